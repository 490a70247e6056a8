#pragma once

#include <pi/pi.h>

#include <map>
#include <mutex>
#include <string>
#include <string_view>

namespace sycl::detail {

struct call;

/// Follows the objects of one plugin through its calls, and keeps bad calls from it. Each finding
/// goes to standard error, since callers ignore the failure of some entries.
class validator {
public:
  explicit validator(std::string backend) : backend_(std::move(backend)) {}

  /// Anything but PI_SUCCESS is the result of a call that must not reach the plugin.
  pi_result before(const call& made) noexcept;
  void after(const call& made, pi_result result) noexcept;

  /// The context, and the kernels that it caches, are no leaks.
  void keep_until_exit(pi_context context);

private:
  struct object {
    std::string_view made_by;
    /// What it belongs to, if anything. A context belongs to itself.
    const void* context = nullptr;
    /// Platforms and devices always have one.
    std::size_t references = 0;
    std::string_view released_by;
    bool is_kept = false;
  };
  struct allocation {
    std::size_t size;
    std::string_view made_by;
    const void* context;
  };

  /// For a call that retains or releases it.
  object& subject_of(const call& made);

  // These throw errc::invalid, and need the mutex.
  void check_handles(const call& made) const;
  void check_memory(const call& made) const;
  void check_span(std::string_view name, const void* start, std::size_t size) const;

  void note_releases(const call& made);
  void note_outputs(const call& made);
  void report_leaks() const;
  void report(std::string_view finding) const;

  const std::string backend_;
  std::mutex mutex_;
  /// By handle and type, since handles of two types may be equal. A released object stays until the
  /// plugin gives its handle again.
  std::map<std::pair<const void*, std::string_view>, object> objects_;
  std::map<std::uintptr_t, allocation> allocations_;
};

} // namespace sycl::detail
