#include "support/error.hpp"

#include <cstdio>

namespace sycl::detail {

errc errc_of(pi_result result) {
  switch (result) {
  case PI_ERROR_UNSUPPORTED:
    return errc::feature_not_supported;
  case PI_ERROR_INVALID_VALUE:
  case PI_ERROR_INVALID_OPERATION:
  case PI_ERROR_PROFILING_INFO_NOT_AVAILABLE:
    return errc::invalid;
  case PI_ERROR_OUT_OF_HOST_MEMORY:
  case PI_ERROR_OUT_OF_DEVICE_MEMORY:
  case PI_ERROR_OUT_OF_RESOURCES:
    return errc::memory_allocation;
  case PI_ERROR_INVALID_BINARY:
  case PI_ERROR_INVALID_KERNEL_NAME:
    return errc::build;
  case PI_ERROR_INVALID_KERNEL_ARGS:
    return errc::kernel_argument;
  case PI_ERROR_INVALID_WORK_GROUP_SIZE:
  case PI_ERROR_INVALID_GLOBAL_WORK_SIZE:
    return errc::nd_range;
  case PI_ERROR_EXECUTION_FAILED:
    return errc::kernel;
  default:
    return errc::runtime;
  }
}

void warn(std::string_view message) noexcept {
  std::fprintf(stderr, "PiSYCL: %.*s\n", static_cast<int>(message.size()), message.data());
}

} // namespace sycl::detail
