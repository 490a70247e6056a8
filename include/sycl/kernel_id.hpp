#pragma once

#include <sycl/detail/kernel_entry.hpp>
#include <sycl/device.hpp>

namespace sycl {
namespace detail {
struct kernel_code;
} // namespace detail

class PISYCL_EXPORT kernel_id {
public:
  kernel_id() = delete;
  explicit kernel_id(const detail::kernel_code& code) noexcept : code_(&code) {}

  const char* get_name() const noexcept;

  friend const detail::kernel_code* identity_of(kernel_id id) noexcept { return id.code_; }
  friend bool operator==(kernel_id a, kernel_id b) noexcept { return a.code_ == b.code_; }
  friend bool operator!=(kernel_id a, kernel_id b) noexcept { return !(a == b); }

private:
  const detail::kernel_code* code_;
};

namespace detail {
/// Throws errc::invalid if the program has no such kernel.
PISYCL_EXPORT kernel_id find_kernel_id(const kernel_name& name);
} // namespace detail

template <class KernelName>
kernel_id get_kernel_id() {
  return detail::find_kernel_id(detail::name_of<KernelName>());
}

/// The kernels of the program and of its loaded libraries.
PISYCL_EXPORT std::vector<kernel_id> get_kernel_ids();

PISYCL_EXPORT bool is_compatible(const std::vector<kernel_id>& ids, const device& dev);

template <class KernelName>
bool is_compatible(const device& dev) {
  return is_compatible({get_kernel_id<KernelName>()}, dev);
}

} // namespace sycl

template <>
struct std::hash<sycl::kernel_id> : sycl::detail::identity_hash<sycl::kernel_id> {};
