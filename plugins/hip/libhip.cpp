#include "hip/libhip.hpp"

#include "common/error.hpp"

#include <cstdlib>

namespace pi::hip {
namespace {

pi_result result_for(hipError_t result) {
  switch (result) {
  case hipErrorInvalidValue:
    return PI_ERROR_INVALID_VALUE;
  case hipErrorDeinitialized:
    return PI_ERROR_INVALID_OPERATION;
  case hipErrorOutOfMemory:
    return PI_ERROR_OUT_OF_DEVICE_MEMORY;
  case hipErrorLaunchOutOfResources:
    return PI_ERROR_OUT_OF_RESOURCES;
  case hipErrorNotSupported:
    return PI_ERROR_UNSUPPORTED;
  case hipErrorNotFound:
    return PI_ERROR_INVALID_KERNEL_NAME;
  case hipErrorInvalidImage:
  case hipErrorInvalidKernelFile:
  case hipErrorInvalidSource:
  case hipErrorNoBinaryForGpu:
  case hipErrorSharedObjectInitFailed:
  case hipErrorSharedObjectSymbolNotFound:
    return PI_ERROR_INVALID_BINARY;
  case hipErrorAssert:
  case hipErrorIllegalAddress:
  case hipErrorLaunchFailure:
  case hipErrorLaunchTimeOut:
    return PI_ERROR_EXECUTION_FAILED;
  default:
    return PI_ERROR_UNKNOWN;
  }
}

void close() {
#define PI_HIP_CLOSE(name) api.name = [](auto...) { return hipErrorDeinitialized; };
  PI_HIP_FUNCTIONS(PI_HIP_CLOSE)
#undef PI_HIP_CLOSE
}

} // namespace

constinit functions api{};

void close_at_exit() {
  if (std::atexit(close) != 0) throw std::bad_alloc();
}

void fail(hipError_t result, const std::string& action) {
  const pi_result kind = result_for(result);
  if (result == hipErrorDeinitialized)
    throw error(kind, "cannot " + action + ": HIP has shut down", result);
  platform::fail_with_cause(result, action);
  const std::string name = platform::name_of(result);
  // A fault surfaces in whichever call comes next, so that call's action would mislead.
  throw error(kind,
              kind == PI_ERROR_EXECUTION_FAILED
                  ? "a kernel faulted with " + name +
                        "; the device is unusable until the process ends"
                  : "cannot " + action + ": " + name,
              result);
}

std::uint32_t attribute(int ordinal, hipDeviceAttribute_t name) {
  int value = 0;
  check(api.hipDeviceGetAttribute(&value, name, ordinal), "query the device");
  return value;
}

} // namespace pi::hip
