#pragma once

#include <sycl/accessor.hpp>
#include <sycl/detail/invoke.hpp>
#include <sycl/detail/launcher.hpp>
#include <sycl/event.hpp>
#include <sycl/ext/oneapi/experimental/graph/states.hpp>
#include <sycl/interop_handle.hpp>
#include <sycl/kernel.hpp>
#include <sycl/local_accessor.hpp>

#include <memory>

namespace sycl {
namespace detail {

struct host_callable : counted {
  virtual void run(const interop_handle& interop) = 0;
};

template <class Callable>
struct host_callable_of final : host_callable {
  static constexpr bool takes_interop = std::is_invocable_v<Callable&, interop_handle>;

  explicit host_callable_of(Callable function) : callable(std::move(function)) {}
  void run([[maybe_unused]] const interop_handle& interop) override {
    if constexpr (takes_interop) {
      callable(interop_handle(interop));
    } else {
      callable();
    }
  }

  Callable callable;
};

/// Keeps a value alive behind a type that the runtime knows.
template <class T>
struct kept final : counted {
  explicit kept(T held) : value(std::move(held)) {}
  T value;
};

} // namespace detail

/// Collects one command and its requirements. Nothing is submitted before the command group's
/// function returns.
class PISYCL_EXPORT handler {
  template <class T, int D, access_mode Mode, target Where>
  using access_to = const detail::buffer_access<T, D, Mode, Where>&;
  using unnamed = detail::unnamed_kernel;

public:
  handler(const handler&) = delete;
  handler& operator=(const handler&) = delete;

  template <class T, int D, access_mode Mode, target Where>
  void require(access_to<T, D, Mode, Where> acc) {
    require_slot(slot_of(acc));
  }
  void depends_on(const event& dependency);
  void depends_on(const std::vector<event>& dependencies);

  template <class KernelName = unnamed, class Kernel>
  void single_task(const Kernel& kernel) {
    detail::launcher launcher(group_, false);
    detail::invoke_single_task<KernelName>(launcher, kernel);
  }

  void single_task(const kernel& object) { launch_native(object, {}); }

  /// For a kernel that was made from a native one. An accessor becomes the address of its first
  /// element, and a local accessor what the backend has for local memory.
  template <class T>
  void set_arg(int index, const T& value) {
    set_argument(index, value, &value);
  }
  template <class... Ts>
  void set_args(const Ts&... values) {
    [[maybe_unused]] int index = 0;
    (set_arg(index++, values), ...);
  }

  // A range has one overload a dimension, so that a number or a braced list converts to it.
  template <class KernelName = unnamed, class... Rest>
  void parallel_for(range<1> size, const Rest&... rest) {
    launch_over<KernelName>(false, size, rest...);
  }
  template <class KernelName = unnamed, class... Rest>
  void parallel_for(range<2> size, const Rest&... rest) {
    launch_over<KernelName>(false, size, rest...);
  }
  template <class KernelName = unnamed, class... Rest>
  void parallel_for(range<3> size, const Rest&... rest) {
    launch_over<KernelName>(false, size, rest...);
  }
  template <class KernelName = unnamed, int Dimensions, class... Rest>
  void parallel_for(nd_range<Dimensions> space, const Rest&... rest) {
    launch_over<KernelName>(true, space, rest...);
  }

  template <class KernelName = unnamed, class Kernel, int Dimensions>
  void parallel_for_work_group(range<Dimensions> groups, const Kernel& kernel) {
    detail::launcher launcher(group_, true);
    detail::invoke_work_groups<KernelName>(launcher, groups, kernel);
  }
  template <class KernelName = unnamed, class Kernel, int Dimensions>
  void parallel_for_work_group(range<Dimensions> groups, range<Dimensions> group_size,
                               const Kernel& kernel) {
    detail::launcher launcher(group_, true);
    detail::invoke_work_groups<KernelName>(launcher, groups, group_size, kernel);
  }

  void use_kernel_bundle(const kernel_bundle<bundle_state::executable>& bundle);
  template <auto& SpecName>
  void set_specialization_constant(detail::constant_type<SpecName> value) {
    store_constant(detail::constant_name<SpecName>(), __builtin_addressof(value), sizeof value);
  }
  template <auto& SpecName>
  detail::constant_type<SpecName> get_specialization_constant() const {
    return detail::read_constant<SpecName>(*this);
  }

  template <class Callable>
  void host_task(Callable&& callable) {
    using task = detail::host_callable_of<std::decay_t<Callable>>;
    set_host_task(new task(std::forward<Callable>(callable)), task::takes_interop);
  }

  void memcpy(void* destination, const void* source, std::size_t bytes) {
    copy_elements(source, destination, 1, bytes);
  }
  template <class T>
  void copy(const T* source, T* destination, std::size_t count) {
    copy_elements(source, destination, sizeof(T), count);
  }
  void memset(void* destination, int value, std::size_t bytes);
  template <class T>
  void fill(void* destination, const T& pattern, std::size_t count) {
    fill_elements(destination, &pattern, sizeof(T), count);
  }
  void prefetch(const void* memory, std::size_t bytes);
  void mem_advise(const void* memory, std::size_t bytes, int advice);

  template <class T, int D, access_mode Mode, target Where, class U>
  void copy(access_to<T, D, Mode, Where> source, U* destination) {
    static_assert(!std::is_const_v<U>, "the destination of a copy must be writable");
    copy_between({&readable(source)}, {nullptr, destination});
  }
  template <class U, class T, int D, access_mode Mode, target Where>
  void copy(const U* source, access_to<T, D, Mode, Where> destination) {
    copy_between({nullptr, source}, {&writable(destination)});
  }
  template <class T, int D, access_mode Mode, target Where, class U>
  void copy(access_to<T, D, Mode, Where> source, std::shared_ptr<U> destination) {
    copy(source, destination.get());
    keep_alive(new detail::kept<std::shared_ptr<U>>(std::move(destination)));
  }
  template <class U, class T, int D, access_mode Mode, target Where>
  void copy(std::shared_ptr<U> source, access_to<T, D, Mode, Where> destination) {
    copy(source.get(), destination);
    keep_alive(new detail::kept<std::shared_ptr<U>>(std::move(source)));
  }
  template <class T, int D, access_mode Mode, target Where, class T2, int D2, access_mode Mode2,
            target Where2>
  void copy(access_to<T, D, Mode, Where> source, access_to<T2, D2, Mode2, Where2> destination) {
    copy_between({&readable(source)}, {&writable(destination)});
  }
  template <class T, int D, access_mode Mode, target Where>
  void fill(access_to<T, D, Mode, Where> destination, const std::remove_const_t<T>& value) {
    fill_slot(writable(destination), &value);
  }
  template <class T, int D, access_mode Mode, target Where>
  void update_host(access_to<T, D, Mode, Where> acc) {
    update_slot(slot_of(acc));
  }

  void ext_oneapi_graph(const ext::oneapi::experimental::command_graph<
                        ext::oneapi::experimental::graph_state::executable>& graph);

  friend detail::command_group& group_of(handler& cgh) noexcept { return cgh.group_; }

private:
  friend class detail::command_group;
  template <auto& SpecName, class Source>
  friend detail::constant_type<SpecName> detail::read_constant(const Source&);
  explicit handler(detail::command_group& group) noexcept : group_(group) {}

  /// One side of a copy: an accessor, or else packed memory.
  struct copy_side {
    const detail::buffer_slot* slot = nullptr;
    const void* memory = nullptr;
  };

  template <class Name, class Space, class... Rest>
  void launch_over(bool has_groups, const Space& space, const Rest&... rest) {
    if constexpr ((std::is_same_v<Rest, kernel> || ...)) {
      launch_native(rest..., detail::shape_of(space));
    } else {
      detail::launcher launcher(group_, has_groups);
      detail::invoke_parallel_for<Name>(launcher, space, rest...);
    }
  }
  template <class T, int D, access_mode Mode, target Where>
  static const detail::buffer_slot& readable(access_to<T, D, Mode, Where> acc) {
    static_assert(Mode == access_mode::read || Mode == access_mode::read_write,
                  "the source of a copy must be readable");
    return slot_of(acc);
  }
  template <class T, int D, access_mode Mode, target Where>
  static const detail::buffer_slot& writable(access_to<T, D, Mode, Where> acc) {
    static_assert(Mode != access_mode::read, "the destination must be writable");
    return slot_of(acc);
  }

  // The last parameter chooses by the argument's base class.
  template <class T>
  void set_argument(int index, const T& value, const void* /*any*/) {
    static_assert(std::is_trivially_copyable_v<T>, "a kernel's argument must be plain data");
    if constexpr (std::is_pointer_v<T> && !std::is_same_v<T, _cl_mem*> &&
                  !std::is_same_v<T, _cl_sampler*>)
      set_pointer(index, value);
    else
      set_bytes(index, &value, sizeof value);
  }
  template <class Accessor, class T, int D, access_mode Mode, target Where>
  void set_argument(int index, const Accessor& acc,
                    const detail::buffer_access<T, D, Mode, Where>* /*base*/) {
    set_slot(index, slot_of(acc));
  }
  template <class Accessor, class T, int D, access_mode Mode>
  void set_argument(int index, const Accessor& acc,
                    const detail::local_access<T, D, Mode>* /*base*/) {
    set_local(index, static_cast<std::uint32_t>(offset_of(acc)));
  }

  void set_bytes(int index, const void* value, std::size_t size);
  void set_pointer(int index, const volatile void* pointer);
  void set_local(int index, std::uint32_t offset);
  void set_slot(int index, const detail::buffer_slot& slot);
  void launch_native(const kernel& object, const detail::launch_shape& shape);
  void store_constant(const char* name, const void* value, std::size_t size);
  void load_constant(const char* name, void* value) const;
  void require_slot(const detail::buffer_slot& slot);
  void set_host_task(detail::ref<detail::host_callable> task, bool takes_interop);
  void copy_elements(const void* source, void* destination, std::size_t size, std::size_t count);
  void fill_elements(void* destination, const void* pattern, std::size_t size, std::size_t count);
  void copy_between(copy_side source, copy_side destination);
  void fill_slot(const detail::buffer_slot& slot, const void* value);
  void update_slot(const detail::buffer_slot& slot);
  void keep_alive(detail::ref<detail::counted> object);

  detail::command_group& group_;
};

} // namespace sycl
