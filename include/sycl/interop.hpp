// SYCL objects to and from a backend's own. docs/interop.md says who owns what.
//
// A native type that a macro can change is also a template argument, so that files which differ in
// that macro link together.
#pragma once

#include <sycl/backend_traits.hpp>
#include <sycl/image.hpp>
#include <sycl/kernel_bundle.hpp>
#include <sycl/local_accessor.hpp>
#include <sycl/queue.hpp>

namespace sycl {
namespace detail {

// These throw errc::backend_mismatch unless the SYCL object is of the backend `of`, and with
// `wants_one` errc::invalid unless there is just one handle.
PISYCL_EXPORT native_handles native_of(backend of, const platform& object, bool wants_one);
PISYCL_EXPORT native_handles native_of(backend of, const device& object, bool wants_one);
PISYCL_EXPORT native_handles native_of(backend of, const context& object, bool wants_one);
PISYCL_EXPORT native_handles native_of(backend of, const queue& object, bool wants_one);
PISYCL_EXPORT native_handles native_of(backend of, const event& object, bool wants_one);
PISYCL_EXPORT native_handles native_of(backend of, const kernel& object, bool wants_one);
PISYCL_EXPORT native_handles native_of(backend of, const bundle_base& object, bundle_state state);
PISYCL_EXPORT native_handles native_of(backend of, const ref<buffer_impl>& object, bool is_image,
                                       bool wants_one);
template <bundle_state State>
native_handles native_of(backend of, const kernel_bundle<State>& object, bool /*wants_one*/) {
  return native_of(of, object, State);
}
template <class T, int D, class A>
native_handles native_of(backend of, const buffer<T, D, A>& object, bool wants_one) {
  return native_of(of, impl_of(object), false, wants_one);
}
template <int D, class A>
native_handles native_of(backend of, const image_base<D, A>& object, bool wants_one) {
  return native_of(of, impl_of(object), true, wants_one);
}

PISYCL_EXPORT platform platform_from(backend of, const native_handles& handles);
PISYCL_EXPORT device device_from(backend of, native_handle handle);
PISYCL_EXPORT context context_from(backend of, native_handle handle, const async_handler& on_error);
PISYCL_EXPORT queue queue_from(backend of, native_handle handle, const context& target,
                               const async_handler& on_error);
PISYCL_EXPORT event event_from(backend of, const native_handles& handles, const context& target);
PISYCL_EXPORT bundle_base bundle_from(backend of, const native_handles& programs,
                                      bundle_state state, const context& target,
                                      const std::vector<device>& devices);
PISYCL_EXPORT bundle_base bundle_from_kernels(backend of, const native_handles& kernels,
                                              const context& target,
                                              const std::vector<device>& devices);
/// Also gives the number of elements.
PISYCL_EXPORT std::pair<ref<buffer_impl>, std::size_t>
buffer_from(backend of, native_handle handle, const context& target, const event& available,
            std::size_t element_size, std::size_t alignment);

struct native_image_shape {
  image_format format;
  std::size_t extent[3];

  template <int Dimensions>
  range<Dimensions> size() const {
    range<Dimensions> result;
    for (int axis = 0; axis < Dimensions; ++axis) result[axis] = extent[axis];
    return result;
  }
};
PISYCL_EXPORT native_image_shape shape_of_image(backend of, native_handle handle,
                                                const context& target, int dimensions);
/// `bytes` is of a new image of that shape.
PISYCL_EXPORT void adopt_image(const ref<buffer_impl>& bytes, backend of, native_handle handle,
                               const context& target, int dimensions, const event& available);

/// 0 unless an OpenCL call caused the error.
PISYCL_EXPORT std::int32_t opencl_error_of(const exception& error) noexcept;

} // namespace detail

template <backend Backend, class T, class Native = backend_return_t<Backend, T>>
Native get_native(const T& object) {
  return detail::from_handles<Native>(
      detail::native_of(Backend, object, detail::is_one_handle<Native>));
}

// In a kernel: the start of the accessor's memory.
template <backend Backend, class T, int D, access_mode Mode, target Where, access::placeholder P>
T* get_native(const accessor<T, D, Mode, Where, P>& acc) {
  return const_cast<T*>(acc.get_pointer().get());
}
template <backend Backend, class T, int D>
T* get_native(const local_accessor<T, D>& acc) {
  return acc.get_pointer().get();
}

template <backend Backend>
platform make_platform(const backend_input_t<Backend, platform>& native) {
  return detail::platform_from(Backend, detail::to_handles(native));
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

/// The queue is in order.
template <backend Backend>
queue make_queue(const backend_input_t<Backend, queue>& native, const context& target,
                 const async_handler& on_error = {}) {
  return detail::queue_from(Backend, detail::to_handle(native), target, on_error);
}

template <backend Backend>
event make_event(const backend_input_t<Backend, event>& native, const context& target) {
  return detail::event_from(Backend, detail::to_handles(native), target);
}

template <backend Backend, bundle_state State>
kernel_bundle<State>
make_kernel_bundle(const backend_input_t<Backend, kernel_bundle<State>>& native,
                   const context& target) {
  return kernel_bundle<State>(detail::bundle_from(Backend, detail::to_handles(native), State,
                                                  target, target.get_devices()));
}

template <backend Backend>
kernel make_kernel(const backend_input_t<Backend, kernel>& native, const context& target) {
  const detail::bundle_base bundle = detail::bundle_from_kernels(
      Backend, detail::to_handles(native), target, target.get_devices());
  return {bundle, bundle.get_kernel_ids().front()};
}

/// The buffer reaches from `native` to the end of its allocation, and writes back to it.
template <backend Backend, class T, int Dimensions = 1,
          class AllocatorT = buffer_allocator<std::remove_const_t<T>>,
          class = backend_input_t<Backend, buffer<T, Dimensions, AllocatorT>>>
buffer<T, Dimensions, AllocatorT>
make_buffer(const backend_input_t<Backend, buffer<T, Dimensions, AllocatorT>>& native,
            const context& target, const event& available = {}) {
  static_assert(Dimensions == 1, "native memory has one dimension; reinterpret the buffer");
  auto [made, count] = detail::buffer_from(Backend, detail::to_handle(native), target, available,
                                           sizeof(T), alignof(T));
  return detail::builder::make<buffer<T, 1, AllocatorT>>(std::move(made), range<1>(count),
                                                         AllocatorT());
}

/// The image is a copy, taken after `available`.
template <backend Backend, int Dimensions = 1, class AllocatorT = image_allocator>
sampled_image<Dimensions, AllocatorT>
make_sampled_image(const backend_input_t<Backend, sampled_image<Dimensions, AllocatorT>>& native,
                   const context& target, image_sampler sampler, const event& available = {}) {
  const detail::native_handle handle = detail::to_handle(native);
  const auto shape = detail::shape_of_image(Backend, handle, target, Dimensions);
  sampled_image<Dimensions, AllocatorT> made(static_cast<const void*>(nullptr), shape.format,
                                             sampler, shape.size<Dimensions>());
  detail::adopt_image(impl_of(made), Backend, handle, target, Dimensions, available);
  return made;
}

/// The same, and it writes back to `native`.
template <backend Backend, int Dimensions = 1, class AllocatorT = image_allocator>
unsampled_image<Dimensions, AllocatorT> make_unsampled_image(
    const backend_input_t<Backend, unsampled_image<Dimensions, AllocatorT>>& native,
    const context& target, const event& available = {}) {
  const detail::native_handle handle = detail::to_handle(native);
  const auto shape = detail::shape_of_image(Backend, handle, target, Dimensions);
  unsampled_image<Dimensions, AllocatorT> made(shape.format, shape.size<Dimensions>());
  detail::adopt_image(impl_of(made), Backend, handle, target, Dimensions, available);
  return made;
}

} // namespace sycl
