// Which of a backend's types stands behind each SYCL class.
#pragma once

#include <sycl/access.hpp>
#include <sycl/backend.hpp>

#include <cstdint>
#include <type_traits>
#include <vector>

// As the drivers' headers declare them, so that a program needs those only if it calls a driver.
struct CUarray_st;
struct CUctx_st;
struct CUevent_st;
struct CUfunc_st;
struct CUmod_st;
struct CUstream_st;
struct ihipCtx_t;
struct ihipEvent_t;
struct ihipModule_t;
struct ihipModuleSymbol_t;
struct ihipStream_t;
// NOLINTBEGIN(bugprone-reserved-identifier)
struct _cl_command_queue;
struct _cl_context;
struct _cl_device_id;
struct _cl_event;
struct _cl_kernel;
struct _cl_mem;
struct _cl_platform_id;
struct _cl_program;
struct _cl_sampler;
struct _ze_command_list_handle_t;
struct _ze_context_handle_t;
struct _ze_device_handle_t;
struct _ze_driver_handle_t;
struct _ze_event_handle_t;
struct _ze_kernel_handle_t;
struct _ze_module_handle_t;
// NOLINTEND(bugprone-reserved-identifier)

namespace sycl {

class context;
class device;
class event;
class kernel;
class platform;
class queue;
enum class bundle_state : int;
template <bundle_state State>
class kernel_bundle;
template <class T, int Dimensions, class AllocatorT>
class buffer;
template <class T, int Dimensions>
class local_accessor;
template <int Dimensions, class AllocatorT>
class sampled_image;
template <int Dimensions, class AllocatorT>
class unsampled_image;

namespace detail {

template <class Input, class Result = Input>
struct native_pair {
  using input = Input;
  using result = Result;
};
/// One handle goes in, and several may come out.
template <class Handle>
using native_list = native_pair<Handle, std::vector<Handle>>;

template <backend Backend>
struct native_types;

template <>
struct native_types<backend::ext_oneapi_native_cpu> {
  template <class T>
  using buffer = native_pair<T*>;
};

template <>
struct native_types<backend::ext_oneapi_cuda> {
  using platform = native_pair<std::vector<int>>;
  using device = native_pair<int>;
  using queue = native_pair<CUstream_st*>;
  using event = native_pair<CUevent_st*>;
  using bundle = native_list<CUmod_st*>;
  using kernel = native_pair<CUfunc_st*>;
  using image = native_pair<CUarray_st*>;
#ifdef SYCL_EXT_ONEAPI_BACKEND_CUDA_EXPERIMENTAL
  using context = native_list<CUctx_st*>;
  template <class T>
  using buffer = native_pair<T*>;
#else
  using context = native_pair<CUctx_st*>;
  template <class T>
  using buffer = native_pair<unsigned long long>;
#endif
};

template <>
struct native_types<backend::ext_oneapi_hip> {
  using platform = native_pair<std::vector<int>>;
  using device = native_pair<int>;
  using context = native_pair<ihipCtx_t*>;
  using queue = native_pair<ihipStream_t*>;
  using event = native_pair<ihipEvent_t*>;
  using bundle = native_list<ihipModule_t*>;
  using kernel = native_pair<ihipModuleSymbol_t*>;
  template <class T>
  using buffer = native_pair<void*>;
};

template <>
struct native_types<backend::opencl> {
  using platform = native_pair<_cl_platform_id*>;
  using device = native_pair<_cl_device_id*>;
  using context = native_pair<_cl_context*>;
  using queue = native_pair<_cl_command_queue*>;
  using event = native_pair<std::vector<_cl_event*>>;
  using bundle = native_list<_cl_program*>;
  using kernel = native_pair<_cl_kernel*>;
  using image = native_list<_cl_mem*>;
  template <class T>
  using buffer = native_list<_cl_mem*>;
};

template <>
struct native_types<backend::ext_oneapi_level_zero> {
  using platform = native_pair<_ze_driver_handle_t*>;
  using device = native_pair<_ze_device_handle_t*>;
  using context = native_pair<_ze_context_handle_t*>;
  using queue = native_pair<_ze_command_list_handle_t*>;
  using event = native_pair<_ze_event_handle_t*>;
  using bundle = native_list<_ze_module_handle_t*>;
  using kernel = native_pair<_ze_kernel_handle_t*>;
  template <class T>
  using buffer = native_pair<void*>;
};

template <backend Backend, class T>
struct native_type;
// clang-format off
template <backend B> struct native_type<B, platform> : native_types<B>::platform {};
template <backend B> struct native_type<B, device> : native_types<B>::device {};
template <backend B> struct native_type<B, context> : native_types<B>::context {};
template <backend B> struct native_type<B, queue> : native_types<B>::queue {};
template <backend B> struct native_type<B, event> : native_types<B>::event {};
template <backend B> struct native_type<B, kernel> : native_types<B>::kernel {};
template <backend B, bundle_state State>
struct native_type<B, kernel_bundle<State>> : native_types<B>::bundle {};
template <backend B, class T, int D, class A>
struct native_type<B, buffer<T, D, A>> : native_types<B>::template buffer<T> {};
template <backend B, int D, class A>
struct native_type<B, sampled_image<D, A>> : native_types<B>::image {};
template <backend B, int D, class A>
struct native_type<B, unsampled_image<D, A>> : native_types<B>::image {};
// In a kernel, these are plain pointers on every backend.
template <backend B, class T, int D, access_mode Mode, target Where, access::placeholder P>
struct native_type<B, accessor<T, D, Mode, Where, P>> : native_pair<T*> {};
template <backend B, class T, int D>
struct native_type<B, local_accessor<T, D>> : native_pair<T*> {};
// clang-format on

/// Any of those, as PI passes it.
using native_handle = std::uintptr_t;
using native_handles = std::vector<native_handle>;

template <class Native>
inline constexpr bool is_one_handle = std::is_scalar_v<Native>;

template <class Native>
native_handle to_handle(Native native) noexcept {
  return (native_handle)native; // From an integer or a pointer.
}
template <class Native>
Native from_handle(native_handle handle) noexcept {
  return (Native)handle;
}

template <class Native>
native_handles to_handles(const Native& native) {
  native_handles handles;
  if constexpr (is_one_handle<Native>)
    handles.push_back(to_handle(native));
  else
    for (const auto each : native) handles.push_back(to_handle(each));
  return handles;
}
template <class Native>
Native from_handles(const native_handles& handles) {
  if constexpr (is_one_handle<Native>) {
    return from_handle<Native>(handles.front());
  } else {
    Native list;
    for (const native_handle each : handles)
      list.push_back(from_handle<typename Native::value_type>(each));
    return list;
  }
}

} // namespace detail

template <backend Backend>
class backend_traits {
public:
  template <class T>
  using input_type = typename detail::native_type<Backend, T>::input;
  template <class T>
  using return_type = typename detail::native_type<Backend, T>::result;
};

template <backend Backend, class T>
using backend_input_t = typename backend_traits<Backend>::template input_type<T>;
template <backend Backend, class T>
using backend_return_t = typename backend_traits<Backend>::template return_type<T>;

} // namespace sycl
