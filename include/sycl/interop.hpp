// SYCL objects to and from a backend's own. The SYCL object never owns one that it was made from.
#pragma once

#include <sycl/backend_traits.hpp>
#include <sycl/buffer.hpp>
#include <sycl/queue.hpp>

namespace sycl {
namespace detail {

// These throw errc::backend_mismatch unless the SYCL object is of the backend `of`.
PISYCL_EXPORT native_handle native_of(backend of, const device& object);
PISYCL_EXPORT native_handle native_of(backend of, const context& object);
PISYCL_EXPORT native_handle native_of(backend of, const queue& object);
PISYCL_EXPORT native_handle native_of(backend of, const event& object);
PISYCL_EXPORT native_handle native_of(backend of, const kernel& object);

PISYCL_EXPORT device device_from(backend of, native_handle handle);
PISYCL_EXPORT context context_from(backend of, native_handle handle, const async_handler& on_error);
PISYCL_EXPORT queue queue_from(backend of, native_handle handle, const context& target,
                               const async_handler& on_error);
PISYCL_EXPORT event event_from(backend of, native_handle handle, const context& target);
PISYCL_EXPORT kernel kernel_from(backend of, native_handle handle, const context& target);
/// Also gives the number of elements.
PISYCL_EXPORT std::pair<ref<buffer_impl>, std::size_t>
buffer_from(backend of, native_handle handle, const context& target, const event& available,
            std::size_t element_size, std::size_t alignment);

} // namespace detail

/// The result is valid for as long as `object` lives.
template <backend Backend, class T>
backend_return_t<Backend, T> get_native(const T& object) {
  return detail::from_handle<backend_return_t<Backend, T>>(detail::native_of(Backend, object));
}

template <backend Backend>
device make_device(const backend_input_t<Backend, device>& native) {
  return detail::device_from(Backend, detail::to_handle(native));
}

template <backend Backend>
context make_context(const backend_input_t<Backend, context>& native,
                     const async_handler& on_error = {}) {
  return detail::context_from(Backend, detail::to_handle(native), on_error);
}

/// The queue is in order. `native` must outlive it and its events.
template <backend Backend>
queue make_queue(const backend_input_t<Backend, queue>& native, const context& target,
                 const async_handler& on_error = {}) {
  return detail::queue_from(Backend, detail::to_handle(native), target, on_error);
}

/// Stands for the work that `native` follows now, so `native` may then be reused or destroyed.
template <backend Backend>
event make_event(const backend_input_t<Backend, event>& native, const context& target) {
  return detail::event_from(Backend, detail::to_handle(native), target);
}

/// `target` has one device. `native` must outlive the kernel and its commands.
template <backend Backend>
kernel make_kernel(const backend_input_t<Backend, kernel>& native, const context& target) {
  return detail::kernel_from(Backend, detail::to_handle(native), target);
}

/// The buffer reaches from `native` to the end of its allocation, and writes back to it.
template <backend Backend, class T, int Dimensions = 1,
          class AllocatorT = buffer_allocator<std::remove_const_t<T>>>
buffer<T, Dimensions, AllocatorT>
make_buffer(const backend_input_t<Backend, buffer<T, Dimensions, AllocatorT>>& native,
            const context& target, const event& available = {}) {
  static_assert(Dimensions == 1, "native memory has one dimension; reinterpret the buffer");
  auto [made, count] = detail::buffer_from(Backend, detail::to_handle(native), target, available,
                                           sizeof(T), alignof(T));
  return detail::builder::make<buffer<T, 1, AllocatorT>>(std::move(made), range<1>(count),
                                                         AllocatorT());
}

} // namespace sycl
