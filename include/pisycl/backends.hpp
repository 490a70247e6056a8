#pragma once

#include <sycl/detail/export.hpp>

#include <string>
#include <vector>

namespace sycl {
class device;
} // namespace sycl

namespace pisycl {

/// The value of ONEAPI_DEVICE_SELECTOR that selects just this device, such as "cuda:0".
PISYCL_EXPORT std::string selector_of(const sycl::device& device);

/// Empty unless the device cannot run SYCL kernels. No standard selector picks such a device.
PISYCL_EXPORT std::string why_no_kernels(const sycl::device& device);

struct absent_backend {
  /// The backend's name, or a plugin's path if that name is not known.
  std::string name;
  std::string reason;
};

/// The backends and plugins that give this program no device, and why.
PISYCL_EXPORT std::vector<absent_backend> absent_backends();

} // namespace pisycl
