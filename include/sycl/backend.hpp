#pragma once

#include <sycl/detail/export.hpp>

#include <iosfwd>
#include <type_traits>

namespace sycl {

/// `ext_pisycl_plugin` stands for any third party's plugin.
enum class backend : int {
  ext_oneapi_native_cpu,
  ext_oneapi_cuda,
  ext_oneapi_hip,
  opencl,
  ext_oneapi_level_zero,
  ext_pisycl_plugin,
  cuda = ext_oneapi_cuda
};

/// One binary runs on them all, if their plugins are present.
template <backend Backend>
struct is_backend_active : std::true_type {};

/// Writes the name that selectors use.
PISYCL_EXPORT std::ostream& operator<<(std::ostream& stream, backend value);

} // namespace sycl
