#pragma once

#include <pi/pi.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sycl::detail {

class validator;

/// What calls go through on their way to a plugin.
struct layers {
  bool trace = false;
  bool validate = false;
};

/// A backend's function table. No entry is null: an optional one that the plugin lacks has a
/// default, or fails with PI_ERROR_UNSUPPORTED. After tear_down every entry fails.
class plugin {
public:
  using init_function = pi_result (*)(pi_plugin*);

  /// Opens the library at `path`. Throws errc::runtime with the reason if it is not a usable
  /// plugin.
  explicit plugin(const std::string& path, layers wanted = {});
  /// For a plugin that is linked into the program.
  explicit plugin(init_function init, layers wanted = {});
  plugin(const plugin&) = delete;
  plugin& operator=(const plugin&) = delete;
  ~plugin();

  /// Finishes pending work and closes the library.
  void tear_down() noexcept;

  /// Tells validation that a context is never released, and neither are its kernels.
  void keep_until_exit(pi_context context) const;

  /// The name in selectors, such as "cuda".
  const std::string& backend() const noexcept { return backend_; }
  const std::string& version() const noexcept { return version_; }

  /// For calls whose failure the caller handles or ignores.
  const pi_function_table& table() const noexcept { return table_; }

  // A method for each entry point, with its name and parameters, that throws if the call fails.
#define PI_ENTRY(name, need, ...)                                                                  \
  template <class... Args>                                                                         \
  void name(Args... args) const {                                                                  \
    check(table_.name(args...), #name);                                                            \
  }
#include <pi/entry_points.def>

  /// Throws a sycl::exception with the plugin's message unless `result` is a success. `result`
  /// is from this thread's latest call.
  void check(pi_result result, const char* entry) const {
    if (result != PI_SUCCESS) [[unlikely]]
      throw_failure(result, entry);
  }
  /// The same, but gives false for PI_ERROR_UNSUPPORTED.
  bool check_optional(pi_result result, const char* entry) const {
    if (result != PI_ERROR_UNSUPPORTED) check(result, entry);
    return result == PI_SUCCESS;
  }
  /// Whether the plugin itself defines the entry of this name.
  bool offers(std::string_view entry) const;
  /// Why this thread's latest call failed.
  std::string last_error() const;

  std::string text(pi_platform platform, pi_platform_info name) const;
  std::string text(pi_device device, pi_device_info name) const;
  std::uint64_t number(pi_device device, pi_device_info name) const;
  std::vector<std::uint64_t> numbers(pi_device device, pi_device_info name) const;
  std::uint64_t number(pi_kernel kernel, pi_kernel_group_info name) const;
  std::uint64_t number(pi_event event, pi_event_info name) const;
  std::uint64_t number(pi_event event, pi_profiling_info name) const;

  /// Each is empty if the plugin does not tell.
  std::vector<std::string> extensions(pi_platform platform) const;
  std::vector<std::string> extensions(pi_device device) const;
  std::vector<std::string> kernel_names(pi_program program) const;
  std::string binary(pi_program program) const;

  std::vector<pi_platform> platforms() const;
  std::vector<pi_device> devices(pi_context context) const;
  std::vector<pi_device> devices(pi_platform platform) const;
  /// The pi_partition bits of the device.
  std::uint64_t partitions(pi_device device) const;
  /// The widest affinity domain that splits the device, or 0.
  pi_partition next_domain(pi_device device) const;
  std::vector<pi_device> partition(pi_device device, pi_partition by,
                                   std::span<const std::uint64_t> counts = {}) const;

private:
  bool is_torn_down() const noexcept { return layer_slot_ < 0; }
  void start(init_function init, layers wanted);
  [[noreturn, gnu::cold]] void throw_failure(pi_result result, const char* entry) const;

  pi_function_table table_{};
  std::string backend_;
  std::string version_;
  void* library_ = nullptr;
  std::vector<std::string_view> unsupported_;
  std::unique_ptr<validator> validator_;
  /// Which set of wrappers serves this plugin, or -1 after tear_down.
  int layer_slot_ = -1;
};

/// Owns one reference to a PI object, or nothing. The plugin outlives it.
template <class Handle, auto Retain, auto Release>
class pi_handle {
public:
  pi_handle() = default;
  /// Takes over the caller's reference.
  pi_handle(const plugin& owner, Handle handle) noexcept : owner_(&owner), handle_(handle) {}
  pi_handle(const pi_handle& other) noexcept : owner_(other.owner_), handle_(other.handle_) {
    if (handle_) (owner_->table().*Retain)(handle_);
  }
  pi_handle(pi_handle&& other) noexcept : owner_(other.owner_), handle_(other.detach()) {}
  pi_handle& operator=(pi_handle other) noexcept {
    std::swap(owner_, other.owner_);
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~pi_handle() { reset(); }

  void reset() noexcept {
    if (handle_) (owner_->table().*Release)(detach());
  }
  /// The output argument of a call that makes the object: `p.piQueueCreate(..., queue.out(p))`.
  Handle* out(const plugin& owner) noexcept {
    reset();
    owner_ = &owner;
    return &handle_;
  }
  /// Hands the reference to the caller.
  Handle detach() noexcept { return std::exchange(handle_, nullptr); }

  Handle get() const noexcept { return handle_; }
  const plugin& owner() const noexcept { return *owner_; }
  explicit operator bool() const noexcept { return handle_ != nullptr; }

private:
  const plugin* owner_ = nullptr;
  Handle handle_ = nullptr;
};

#define PISYCL_HANDLE(type, Object)                                                                \
  pi_handle<type, &pi_function_table::pi##Object##Retain, &pi_function_table::pi##Object##Release>
using context_handle = PISYCL_HANDLE(pi_context, Context);
using queue_handle = PISYCL_HANDLE(pi_queue, Queue);
using event_handle = PISYCL_HANDLE(pi_event, Event);
using program_handle = PISYCL_HANDLE(pi_program, Program);
using kernel_handle = PISYCL_HANDLE(pi_kernel, Kernel);
using mem_handle = PISYCL_HANDLE(pi_mem, Mem);
#undef PISYCL_HANDLE

} // namespace sycl::detail
