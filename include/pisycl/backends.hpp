#pragma once

#include <sycl/detail/export.hpp>

#include <string>
#include <vector>

namespace pisycl {

struct absent_backend {
  /// The backend's name, or a plugin's path if that name is not known.
  std::string name;
  std::string reason;
};

/// The backends and plugins that give this program no device, and why.
PISYCL_EXPORT std::vector<absent_backend> absent_backends();

} // namespace pisycl
