#pragma once

#include <sycl/device.hpp>

namespace sycl {
namespace detail {
class platform_impl;
} // namespace detail

class PISYCL_EXPORT platform : public detail::handle<detail::platform_impl> {
public:
  using handle::handle;
  platform();
  template <class Selector, detail::if_selector<Selector> = 0>
  explicit platform(const Selector& selector) : platform(device(selector).get_platform()) {}

  backend get_backend() const noexcept;
  std::vector<device> get_devices(info::device_type type = info::device_type::all) const;
  bool has(aspect wanted) const;
  bool has_extension(const std::string& extension) const;
  /// The context of every queue that is made without one. It holds all devices of the platform.
  context khr_get_default_context() const;
  PISYCL_INFO_INTERFACE

  static std::vector<platform> get_platforms();
};

} // namespace sycl

template <>
struct std::hash<sycl::platform> : sycl::detail::identity_hash<sycl::platform> {};
