#pragma once

#include <sycl/detail/bundle_base.hpp>

namespace sycl {

class PISYCL_EXPORT kernel {
public:
  kernel() = delete;
  /// Throws errc::invalid unless the bundle has the kernel.
  kernel(const detail::bundle_base& bundle, kernel_id id);

  backend get_backend() const noexcept { return bundle_.get_backend(); }
  context get_context() const { return bundle_.get_context(); }
  kernel_bundle<bundle_state::executable> get_kernel_bundle() const;

  PISYCL_INFO_INTERFACE
  template <class Param>
  typename Param::return_type get_info(const device& dev) const {
    return Param::query(*this, dev);
  }

  friend const detail::bundle_base& bundle_of(const kernel& k) noexcept { return k.bundle_; }
  friend const detail::kernel_code* identity_of(const kernel& k) noexcept {
    return identity_of(k.id_);
  }
  friend bool operator==(const kernel& a, const kernel& b) noexcept {
    return a.id_ == b.id_ && a.bundle_ == b.bundle_;
  }
  friend bool operator!=(const kernel& a, const kernel& b) noexcept { return !(a == b); }

private:
  detail::bundle_base bundle_;
  kernel_id id_;
};

} // namespace sycl

template <>
struct std::hash<sycl::kernel> : sycl::detail::identity_hash<sycl::kernel> {};
