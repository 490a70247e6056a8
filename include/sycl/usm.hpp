// Unified shared memory. An allocation gives null if its size is 0, if its alignment is not a power
// of two, or if there is not enough memory.
#pragma once

#include <sycl/context.hpp>

namespace sycl {
namespace usm {
enum class alloc : int { host, device, shared, unknown };
} // namespace usm

namespace detail {

struct usm_request {
  std::size_t count;
  std::size_t element_size;
  std::size_t element_alignment;
  std::size_t alignment; ///< The user's, or 0.
};

PISYCL_EXPORT void* usm_allocate(const usm_request& request, const queue& q, usm::alloc kind);
/// `dev` may be null for host memory.
PISYCL_EXPORT void* usm_allocate(const usm_request& request, const device* dev, const context& ctx,
                                 usm::alloc kind);
/// Throws what an allocation of this kind would.
PISYCL_EXPORT void check_usm_support(const device& dev, const context& ctx, usm::alloc kind);

} // namespace detail

// The four forms of an allocation: in bytes or elements, with or without an alignment.
#define PISYCL_LIST(...) __VA_ARGS__
#define PISYCL_USM_FORMS(suffix, parameters, ...)                                                  \
  inline void* aligned_alloc##suffix(std::size_t alignment, std::size_t bytes,                     \
                                     PISYCL_LIST parameters, const property_list& = {}) {          \
    return detail::usm_allocate({bytes, 1, 1, alignment}, __VA_ARGS__);                            \
  }                                                                                                \
  template <class T>                                                                               \
  T* aligned_alloc##suffix(std::size_t alignment, std::size_t count, PISYCL_LIST parameters,       \
                           const property_list& = {}) {                                            \
    return static_cast<T*>(                                                                        \
        detail::usm_allocate({count, sizeof(T), alignof(T), alignment}, __VA_ARGS__));             \
  }                                                                                                \
  inline void* malloc##suffix(std::size_t bytes, PISYCL_LIST parameters,                           \
                              const property_list& = {}) {                                         \
    return detail::usm_allocate({bytes, 1, 1, 0}, __VA_ARGS__);                                    \
  }                                                                                                \
  template <class T>                                                                               \
  T* malloc##suffix(std::size_t count, PISYCL_LIST parameters, const property_list& = {}) {        \
    return static_cast<T*>(detail::usm_allocate({count, sizeof(T), alignof(T), 0}, __VA_ARGS__));  \
  }

PISYCL_USM_FORMS(_device, (const device& dev, const context& ctx), &dev, ctx, usm::alloc::device)
PISYCL_USM_FORMS(_device, (const queue& q), q, usm::alloc::device)
PISYCL_USM_FORMS(_shared, (const device& dev, const context& ctx), &dev, ctx, usm::alloc::shared)
PISYCL_USM_FORMS(_shared, (const queue& q), q, usm::alloc::shared)
PISYCL_USM_FORMS(_host, (const context& ctx), nullptr, ctx, usm::alloc::host)
PISYCL_USM_FORMS(_host, (const queue& q), q, usm::alloc::host)
PISYCL_USM_FORMS(, (const device& dev, const context& ctx, usm::alloc kind), &dev, ctx, kind)
PISYCL_USM_FORMS(, (const queue& q, usm::alloc kind), q, kind)

#undef PISYCL_USM_FORMS
#undef PISYCL_LIST

/// Does not block. The memory is reused only after the context's pending commands have finished.
/// Throws errc::invalid unless `pointer` is null or starts a live allocation of the context.
PISYCL_EXPORT void free(void* pointer, const context& ctx);
PISYCL_EXPORT void free(void* pointer, const queue& q);

PISYCL_EXPORT usm::alloc get_pointer_type(const void* pointer, const context& ctx);
PISYCL_EXPORT device get_pointer_device(const void* pointer, const context& ctx);

} // namespace sycl
