#pragma once

#include <sycl/detail/export.hpp>

#include <iosfwd>

namespace sycl {

/// `ext_pisycl_plugin` stands for any third party's plugin.
enum class backend : int {
  ext_oneapi_native_cpu,
  ext_oneapi_cuda,
  ext_oneapi_hip,
  opencl,
  ext_oneapi_level_zero,
  ext_pisycl_plugin
};

/// Writes the name that selectors use.
PISYCL_EXPORT std::ostream& operator<<(std::ostream& stream, backend value);

} // namespace sycl
