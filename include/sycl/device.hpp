#pragma once

#include <sycl/backend.hpp>
#include <sycl/detail/handle.hpp>
#include <sycl/exception.hpp>
#include <sycl/info/descriptors.hpp>

namespace sycl {
namespace detail {

class device_impl;

template <class Selector>
using if_selector =
    decltype(static_cast<int>(std::declval<const Selector&>()(std::declval<const device&>())));

/// The device with the highest score that is not negative. Throws errc::runtime if there is none.
PISYCL_EXPORT ref<device_impl> select_device(callback<int, const device&> score);

} // namespace detail

class PISYCL_EXPORT device : public detail::handle<detail::device_impl> {
public:
  using handle::handle;
  device();
  template <class Selector, detail::if_selector<Selector> = 0>
  explicit device(const Selector& selector) : handle(select(selector)) {}

  backend get_backend() const noexcept;
  bool is_cpu() const { return has(aspect::cpu); }
  bool is_gpu() const { return has(aspect::gpu); }
  bool is_accelerator() const { return has(aspect::accelerator); }
  platform get_platform() const;
  bool has(aspect wanted) const;
  bool has_extension(const std::string& extension) const;
  PISYCL_INFO_INTERFACE

  template <info::partition_property Prop,
            std::enable_if_t<Prop == info::partition_property::partition_equally, int> = 0>
  std::vector<device> create_sub_devices(std::size_t count) const {
    return partition(count);
  }
  template <info::partition_property Prop,
            std::enable_if_t<Prop == info::partition_property::partition_by_counts, int> = 0>
  std::vector<device> create_sub_devices(const std::vector<std::size_t>& counts) const {
    return partition(counts);
  }
  template <
      info::partition_property Prop,
      std::enable_if_t<Prop == info::partition_property::partition_by_affinity_domain, int> = 0>
  std::vector<device> create_sub_devices(info::partition_affinity_domain domain) const {
    return partition(domain);
  }

  static std::vector<device> get_devices(info::device_type type = info::device_type::all);

private:
  template <class Selector>
  static detail::ref<detail::device_impl> select(const Selector& selector) {
    const auto score = [&](const device& candidate) { return selector(candidate); };
    return detail::select_device(detail::callback<int, const device&>(score));
  }
  std::vector<device> partition(std::size_t count) const;
  std::vector<device> partition(const std::vector<std::size_t>& counts) const;
  std::vector<device> partition(info::partition_affinity_domain domain) const;
};

} // namespace sycl

template <>
struct std::hash<sycl::device> : sycl::detail::identity_hash<sycl::device> {};
