// Unified shared memory. An allocation gives null if its size is 0, if its alignment is not a power
// of two, or if there is not enough memory.
#pragma once

#include <sycl/context.hpp>

namespace sycl {
namespace usm {
enum class alloc : int { host, device, shared, unknown };
} // namespace usm

namespace ext::oneapi::property::usm {
/// A promise that no kernel writes the shared allocation.
struct device_read_only
    : sycl::detail::property_base<device_read_only, sycl::detail::property_id::device_read_only> {};
} // namespace ext::oneapi::property::usm

namespace detail {

/// A further kind, which only the calls below take.
inline constexpr usm::alloc read_only_shared{4};

inline usm::alloc with_hints(usm::alloc kind, const property_list& props) {
  using ext::oneapi::property::usm::device_read_only;
  return kind == usm::alloc::shared && props.has_property<device_read_only>() ? read_only_shared
                                                                              : kind;
}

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
#define PISYCL_USM_FORMS(suffix, parameters, kind, ...)                                            \
  inline void* aligned_alloc##suffix(std::size_t alignment, std::size_t bytes,                     \
                                     PISYCL_LIST parameters, const property_list& props = {}) {    \
    return detail::usm_allocate({bytes, 1, 1, alignment}, __VA_ARGS__,                             \
                                detail::with_hints(kind, props));                                  \
  }                                                                                                \
  template <class T>                                                                               \
  T* aligned_alloc##suffix(std::size_t alignment, std::size_t count, PISYCL_LIST parameters,       \
                           const property_list& props = {}) {                                      \
    return static_cast<T*>(detail::usm_allocate({count, sizeof(T), alignof(T), alignment},         \
                                                __VA_ARGS__, detail::with_hints(kind, props)));    \
  }                                                                                                \
  inline void* malloc##suffix(std::size_t bytes, PISYCL_LIST parameters,                           \
                              const property_list& props = {}) {                                   \
    return detail::usm_allocate({bytes, 1, 1, 0}, __VA_ARGS__, detail::with_hints(kind, props));   \
  }                                                                                                \
  template <class T>                                                                               \
  T* malloc##suffix(std::size_t count, PISYCL_LIST parameters, const property_list& props = {}) {  \
    return static_cast<T*>(detail::usm_allocate({count, sizeof(T), alignof(T), 0}, __VA_ARGS__,    \
                                                detail::with_hints(kind, props)));                 \
  }

PISYCL_USM_FORMS(_device, (const device& dev, const context& ctx), usm::alloc::device, &dev, ctx)
PISYCL_USM_FORMS(_device, (const queue& q), usm::alloc::device, q)
PISYCL_USM_FORMS(_shared, (const device& dev, const context& ctx), usm::alloc::shared, &dev, ctx)
PISYCL_USM_FORMS(_shared, (const queue& q), usm::alloc::shared, q)
PISYCL_USM_FORMS(_host, (const context& ctx), usm::alloc::host, nullptr, ctx)
PISYCL_USM_FORMS(_host, (const queue& q), usm::alloc::host, q)
PISYCL_USM_FORMS(, (const device& dev, const context& ctx, usm::alloc kind), kind, &dev, ctx)
PISYCL_USM_FORMS(, (const queue& q, usm::alloc kind), kind, q)

#undef PISYCL_USM_FORMS
#undef PISYCL_LIST

/// Does not block. The memory is reused only after the context's pending commands have finished.
/// Throws errc::invalid unless `pointer` is null or starts a live allocation of the context.
PISYCL_EXPORT void free(void* pointer, const context& ctx);
PISYCL_EXPORT void free(void* pointer, const queue& q);

PISYCL_EXPORT usm::alloc get_pointer_type(const void* pointer, const context& ctx);
PISYCL_EXPORT device get_pointer_device(const void* pointer, const context& ctx);

} // namespace sycl
