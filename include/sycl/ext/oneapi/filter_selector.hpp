#pragma once

#include <sycl/device_selector.hpp>

namespace sycl::ext::oneapi {

/// Selects by a list of `backend:type:number` terms, such as "cuda:gpu:1,cpu". Among the devices
/// that match, it prefers what the default selector does.
class PISYCL_EXPORT filter_selector : public device_selector {
public:
  /// Throws errc::runtime if `filter` is malformed.
  explicit filter_selector(const std::string& filter);
  filter_selector(const filter_selector& other);
  filter_selector& operator=(const filter_selector& other);
  ~filter_selector() override;

  int operator()(const device& dev) const override;
  /// Has no effect: the selector keeps no state between selections.
  void reset() const {}

private:
  std::vector<device> matches_;
};

} // namespace sycl::ext::oneapi
