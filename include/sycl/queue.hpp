#pragma once

#include <sycl/device_selector.hpp>
#include <sycl/handler.hpp>

namespace sycl {
namespace detail {
class queue_impl;
} // namespace detail

class PISYCL_EXPORT queue : public detail::handle<detail::queue_impl> {
  using props = const property_list&;
  using events = const std::vector<event>&;
  using executable = const ext::oneapi::experimental::command_graph<
      ext::oneapi::experimental::graph_state::executable>&;
  using unnamed = detail::unnamed_kernel;
  template <class T, int D, access_mode Mode, target Where>
  using access_to = const detail::buffer_access<T, D, Mode, Where>&;
  // It is checked first, so that a generic lambda for errors is not tried as a selector.
  template <class T>
  using if_context = std::enable_if_t<std::is_convertible_v<const T&, context>, int>;

public:
  explicit queue(props p = {});
  explicit queue(const async_handler& on_error, props p = {});
  explicit queue(const device& dev, props p = {});
  explicit queue(const device& dev, const async_handler& on_error, props p = {});
  explicit queue(const context& ctx, const device& dev, props p = {});
  explicit queue(const context& ctx, const device& dev, const async_handler& on_error,
                 props p = {});
  template <class Selector, detail::if_selector<Selector> = 0>
  explicit queue(const Selector& selector, props p = {}) : queue(device(selector), p) {}
  template <class Selector, detail::if_selector<Selector> = 0>
  explicit queue(const Selector& selector, const async_handler& on_error, props p = {})
      : queue(device(selector), on_error, p) {}
  template <class Context, class Selector, if_context<Context> = 0,
            detail::if_selector<Selector> = 0>
  explicit queue(const Context& ctx, const Selector& selector, props p = {})
      : queue(ctx, device(selector), p) {}
  template <class Context, class Selector, if_context<Context> = 0,
            detail::if_selector<Selector> = 0>
  explicit queue(const Context& ctx, const Selector& selector, const async_handler& on_error,
                 props p = {})
      : queue(ctx, device(selector), on_error, p) {}

  backend get_backend() const noexcept;
  context get_context() const;
  device get_device() const;
  bool is_in_order() const;
  PISYCL_INFO_INTERFACE
  PISYCL_PROPERTY_INTERFACE

  template <class CommandGroup>
  event submit(CommandGroup function) {
    return submit_group(detail::callback<void, handler&>(function));
  }
  /// Never falls back to the second queue, as the specification allows.
  template <class CommandGroup>
  event submit(CommandGroup function, const queue& /*secondary*/) {
    return submit(std::move(function));
  }

  void wait();
  void wait_and_throw();
  void throw_asynchronous();
  /// Whether all commands have finished.
  bool khr_empty() const;
  /// Has the commands start as soon as their dependencies allow, with no further call.
  void khr_flush() const;

  ext::oneapi::experimental::queue_state ext_oneapi_get_state() const;
  /// The graph that the queue records to. Throws errc::invalid if there is none.
  ext::oneapi::experimental::command_graph<> ext_oneapi_get_graph() const;
  event ext_oneapi_graph(executable graph, const event& after = none());
  event ext_oneapi_graph(executable graph, events after);

  template <class KernelName = unnamed, class Kernel>
  event single_task(const Kernel& kernel) {
    return submit([&](handler& cgh) { cgh.single_task<KernelName>(kernel); });
  }
  template <class KernelName = unnamed, class Kernel>
  event single_task(const event& after, const Kernel& kernel) {
    return submit_after(after, [&](handler& cgh) { cgh.single_task<KernelName>(kernel); });
  }
  template <class KernelName = unnamed, class Kernel>
  event single_task(events after, const Kernel& kernel) {
    return submit_after(after, [&](handler& cgh) { cgh.single_task<KernelName>(kernel); });
  }

  // The three forms for a kind of space: with no dependency, with one, and with a list. The further
  // arguments are the template's parameters.
#define PISYCL_PARALLEL_FOR(Space, ...)                                                            \
  template <class KernelName = unnamed, __VA_ARGS__>                                               \
  event parallel_for(Space space, const Rest&... rest) {                                           \
    return submit([&](handler& cgh) { cgh.parallel_for<KernelName>(space, rest...); });            \
  }                                                                                                \
  template <class KernelName = unnamed, __VA_ARGS__>                                               \
  event parallel_for(Space space, const event& after, const Rest&... rest) {                       \
    return submit_after(after,                                                                     \
                        [&](handler& cgh) { cgh.parallel_for<KernelName>(space, rest...); });      \
  }                                                                                                \
  template <class KernelName = unnamed, __VA_ARGS__>                                               \
  event parallel_for(Space space, events after, const Rest&... rest) {                             \
    return submit_after(after,                                                                     \
                        [&](handler& cgh) { cgh.parallel_for<KernelName>(space, rest...); });      \
  }
  PISYCL_PARALLEL_FOR(range<1>, class... Rest)
  PISYCL_PARALLEL_FOR(range<2>, class... Rest)
  PISYCL_PARALLEL_FOR(range<3>, class... Rest)
  PISYCL_PARALLEL_FOR(nd_range<Dimensions>, int Dimensions, class... Rest)
#undef PISYCL_PARALLEL_FOR

  event memcpy(void* destination, const void* source, std::size_t bytes,
               const event& after = none());
  event memcpy(void* destination, const void* source, std::size_t bytes, events after);
  event memset(void* destination, int value, std::size_t bytes, const event& after = none());
  event memset(void* destination, int value, std::size_t bytes, events after);
  event prefetch(const void* memory, std::size_t bytes, const event& after = none());
  event prefetch(const void* memory, std::size_t bytes, events after);
  event mem_advise(const void* memory, std::size_t bytes, int advice, const event& after = none());
  event mem_advise(const void* memory, std::size_t bytes, int advice, events after);

  template <class T>
  event copy(const T* source, T* destination, std::size_t count, const event& after = none()) {
    return submit_after(after, [&](handler& cgh) { cgh.copy(source, destination, count); });
  }
  template <class T>
  event copy(const T* source, T* destination, std::size_t count, events after) {
    return submit_after(after, [&](handler& cgh) { cgh.copy(source, destination, count); });
  }
  template <class T>
  event fill(void* destination, const T& pattern, std::size_t count, const event& after = none()) {
    return submit_after(after, [&](handler& cgh) { cgh.fill(destination, pattern, count); });
  }
  template <class T>
  event fill(void* destination, const T& pattern, std::size_t count, events after) {
    return submit_after(after, [&](handler& cgh) { cgh.fill(destination, pattern, count); });
  }

  // A handler requires the accessors of its copies and fills by itself.
  template <class T, int D, access_mode Mode, target Where, class U>
  event copy(access_to<T, D, Mode, Where> source, U* destination) {
    return submit([&](handler& cgh) { cgh.copy(source, destination); });
  }
  template <class U, class T, int D, access_mode Mode, target Where>
  event copy(const U* source, access_to<T, D, Mode, Where> destination) {
    return submit([&](handler& cgh) { cgh.copy(source, destination); });
  }
  template <class T, int D, access_mode Mode, target Where, class U>
  event copy(access_to<T, D, Mode, Where> source, std::shared_ptr<U> destination) {
    return submit([&](handler& cgh) { cgh.copy(source, destination); });
  }
  template <class U, class T, int D, access_mode Mode, target Where>
  event copy(std::shared_ptr<U> source, access_to<T, D, Mode, Where> destination) {
    return submit([&](handler& cgh) { cgh.copy(source, destination); });
  }
  template <class T, int D, access_mode Mode, target Where, class T2, int D2, access_mode Mode2,
            target Where2>
  event copy(access_to<T, D, Mode, Where> source, access_to<T2, D2, Mode2, Where2> destination) {
    return submit([&](handler& cgh) { cgh.copy(source, destination); });
  }
  template <class T, int D, access_mode Mode, target Where>
  event fill(access_to<T, D, Mode, Where> destination, const std::remove_const_t<T>& value) {
    return submit([&](handler& cgh) { cgh.fill(destination, value); });
  }
  template <class T, int D, access_mode Mode, target Where>
  event update_host(access_to<T, D, Mode, Where> acc) {
    return submit([&](handler& cgh) { cgh.update_host(acc); });
  }

private:
  /// Unlike a default-constructed event, it needs no allocation.
  static event none() noexcept { return event(detail::ref<detail::event_impl>()); }

  template <class Dependencies, class CommandGroup>
  event submit_after(const Dependencies& after, const CommandGroup& function) {
    return submit([&](handler& cgh) {
      cgh.depends_on(after);
      function(cgh);
    });
  }
  event submit_group(detail::callback<void, handler&> function);
  const property_list& properties() const noexcept;
};

} // namespace sycl

template <>
struct std::hash<sycl::queue> : sycl::detail::identity_hash<sycl::queue> {};
