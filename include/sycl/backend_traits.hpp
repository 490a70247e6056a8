// Which of a backend's types stands behind each SYCL class.
#pragma once

#include <sycl/backend.hpp>

#include <cstdint>
#include <type_traits>

// As cuda.h declares them, so that a program needs it only if it calls CUDA.
struct CUctx_st;
struct CUstream_st;
struct CUevent_st;
struct CUfunc_st;

namespace sycl {

class context;
class device;
class event;
class kernel;
class queue;
template <class T, int Dimensions, class AllocatorT>
class buffer;

namespace detail {

template <backend Backend, class T>
struct native_type;

#define PISYCL_NATIVE_TYPE(of, sycl_class, native)                                                 \
  template <>                                                                                      \
  struct native_type<backend::of, sycl_class> {                                                    \
    using type = native;                                                                           \
  }
PISYCL_NATIVE_TYPE(ext_oneapi_cuda, device, int);
PISYCL_NATIVE_TYPE(ext_oneapi_cuda, context, CUctx_st*);
PISYCL_NATIVE_TYPE(ext_oneapi_cuda, queue, CUstream_st*);
PISYCL_NATIVE_TYPE(ext_oneapi_cuda, event, CUevent_st*);
PISYCL_NATIVE_TYPE(ext_oneapi_cuda, kernel, CUfunc_st*);
#undef PISYCL_NATIVE_TYPE

template <class T, int Dimensions, class AllocatorT>
struct native_type<backend::ext_oneapi_cuda, buffer<T, Dimensions, AllocatorT>> {
  using type = unsigned long long;
};
template <class T, int Dimensions, class AllocatorT>
struct native_type<backend::ext_oneapi_native_cpu, buffer<T, Dimensions, AllocatorT>> {
  using type = T*;
};

/// Any of those, as PI passes it.
using native_handle = std::uintptr_t;

template <class Native>
native_handle to_handle(Native native) noexcept {
  return (native_handle)native; // From an integer or a pointer.
}
template <class Native>
Native from_handle(native_handle handle) noexcept {
  return (Native)handle;
}

} // namespace detail

template <backend Backend>
class backend_traits {
public:
  template <class T>
  using input_type = typename detail::native_type<Backend, T>::type;
  template <class T>
  using return_type = input_type<T>;
};

template <backend Backend, class T>
using backend_input_t = typename backend_traits<Backend>::template input_type<T>;
template <backend Backend, class T>
using backend_return_t = typename backend_traits<Backend>::template return_type<T>;

} // namespace sycl
