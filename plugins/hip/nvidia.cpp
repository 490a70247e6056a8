// HIP on NVIDIA's platform, whose handles are CUDA's. Images and the rest come from pi_cuda_shared.
#include "hip/libhip.hpp"

using namespace pi::hip;

namespace pi::hip::platform {

const char* const requirement = "compute capability 7.0 or later";

void open() {
  cuda::open_library();
#define PI_HIP_BIND(name) api.name = ::name;
  PI_HIP_FUNCTIONS(PI_HIP_BIND)
#undef PI_HIP_BIND
}

gpu::driver::platform_properties properties() {
  int version = 0;
  check(hipDriverGetVersion(&version), "query the driver");
  return {.name = "HIP on NVIDIA CUDA",
          .vendor = "NVIDIA Corporation",
          .version = "HIP " + std::to_string(HIP_VERSION_MAJOR) + '.' +
                     std::to_string(HIP_VERSION_MINOR) + " on CUDA " +
                     std::to_string(version / 1000) + '.' + std::to_string(version % 1000 / 10),
          .vendor_id = 0x10de,
          .binary_format = PI_BINARY_PTX};
}

bool complete(gpu::driver::device_properties& device) {
  const std::uint32_t major = attribute(device.ordinal, hipDeviceAttributeComputeCapabilityMajor);
  const std::uint32_t minor = attribute(device.ordinal, hipDeviceAttributeComputeCapabilityMinor);
  device.version = std::to_string(major) + '.' + std::to_string(minor);
  device.architecture = "sm_" + std::to_string(major) + std::to_string(minor);

  const auto get = [&](cudaDeviceAttr name) {
    int value = 0;
    check(hipCUDAErrorTohipError(cudaDeviceGetAttribute(&value, name, device.ordinal)),
          "query the device");
    return value;
  };
  device.local_memory_size = get(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  if (get(cudaDevAttrHostNativeAtomicSupported) != 0) device.features |= PI_FEATURE_USM_ATOMIC_HOST;
  return major >= cuda::min_capability_major;
}

const char* name_of(hipError_t result) { return hipGetErrorName(result); }

void fail_with_cause(hipError_t result, const std::string& action) {
  // HIP has no code for most faults. The runtime numbers its errors as the driver does.
  const cudaError_t cause = cudaGetLastError();
  if (result == hipErrorUnknown && hipCUDAErrorTohipError(cause) == result)
    cuda::fail(static_cast<CUresult>(cause), action);
}

void make_current(hipCtx_t context) noexcept { static_cast<void>(hipCtxSetCurrent(context)); }

void check_binary(std::string_view /*binary*/) {} // The driver parses PTX with care.

void prepare(gpu::driver::stream /*on*/, HIP_MEMCPY3D& copy) {
  copy.srcMemoryType = copy.dstMemoryType = CU_MEMORYTYPE_UNIFIED;
}

} // namespace pi::hip::platform

namespace pi::gpu::driver {

std::size_t printf_buffer_size() {
  std::size_t size = 0;
  check(hipDeviceGetLimit(&size, hipLimitPrintfFifoSize), "query the context");
  return size;
}

context context_of(stream handle) {
  CUcontext owner = nullptr;
  cuda::check(cuda::api.cuStreamGetCtx(native(handle), &owner), "find the stream's context");
  return std::bit_cast<context>(owner);
}

} // namespace pi::gpu::driver
