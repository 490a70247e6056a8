// HIP's runtime, and the few things in which its two platforms differ. One of amd.cpp and
// nvidia.cpp defines those.
#pragma once

#include "gpu/driver.hpp"

#ifdef __HIP_PLATFORM_NVIDIA__
#include "hip/nvidia_prelude.hpp"
#endif
#include <hip/hip_runtime_api.h>

#include <bit>
#include <span>

namespace pi::hip {

// clang-format off
#define PI_HIP_FUNCTIONS(X)                                                                        \
  X(hipInit) X(hipGetDeviceCount) X(hipGetDevice) X(hipDeviceGetName) X(hipDeviceGetAttribute)     \
  X(hipDeviceTotalMem) X(hipDeviceGetPCIBusId) X(hipMemGetInfo) X(hipDeviceSynchronize)            \
  X(hipDevicePrimaryCtxRetain) X(hipDevicePrimaryCtxRelease) X(hipCtxGetCurrent) X(hipSetDevice)   \
  X(hipMalloc) X(hipMallocManaged) X(hipHostMalloc) X(hipFree) X(hipHostFree)                      \
  X(hipMemcpyAsync) X(hipDrvMemcpy3DAsync) X(hipMemsetD8Async) X(hipMemsetD16Async)                \
  X(hipMemsetD32Async) X(hipMemGetAddressRange) X(hipPointerGetAttribute) X(hipMemPrefetchAsync)   \
  X(hipMemAdvise) X(hipStreamCreateWithFlags) X(hipStreamDestroy) X(hipStreamSynchronize)          \
  X(hipStreamQuery) X(hipStreamWaitEvent) X(hipEventCreateWithFlags) X(hipEventDestroy)            \
  X(hipEventRecord) X(hipEventSynchronize) X(hipEventQuery) X(hipEventElapsedTime)                 \
  X(hipModuleLoadDataEx) X(hipModuleUnload) X(hipModuleGetFunction) X(hipFuncGetAttribute)         \
  X(hipModuleLaunchKernel)
// clang-format on

struct functions {
#define PI_HIP_POINTER(name) decltype(&::name) name;
  PI_HIP_FUNCTIONS(PI_HIP_POINTER)
#undef PI_HIP_POINTER
};

/// Valid after `platform::open`.
extern constinit functions api;

/// From the end of the exit handlers that are registered after this call, every function of `api`
/// gives hipErrorDeinitialized. AMD's runtime would use its destroyed objects.
void close_at_exit();

[[noreturn]] void fail(hipError_t result, const std::string& action);
/// `action` completes "cannot ...".
inline void check(hipError_t result, const char* action) {
  if (result != hipSuccess) [[unlikely]]
    fail(result, action);
}

std::uint32_t attribute(int ordinal, hipDeviceAttribute_t name);
/// The runtime's allocation that holds `memory`. Empty for pageable memory.
std::span<std::byte> allocation_of(const void* memory);

inline hipStream_t native(gpu::driver::stream handle) { return std::bit_cast<hipStream_t>(handle); }
inline hipEvent_t native(gpu::driver::event handle) { return std::bit_cast<hipEvent_t>(handle); }
inline hipModule_t native(gpu::driver::module handle) { return std::bit_cast<hipModule_t>(handle); }
inline hipFunction_t native(gpu::driver::function handle) {
  return std::bit_cast<hipFunction_t>(handle);
}
inline hipDeviceptr_t address(const void* memory) { return std::bit_cast<hipDeviceptr_t>(memory); }

/// Each platform also defines the parts of driver.hpp that HIP has no portable call for.
namespace platform {

/// Fills `api`, or throws PI_ERROR_DEVICE_NOT_FOUND with the reason.
void open();
/// Gives all but the devices.
gpu::driver::platform_properties properties();
/// Sets the version, the architecture and what else HIP does not tell alike. Gives false if the
/// JIT cannot compile for the device.
bool complete(gpu::driver::device_properties& device);
/// What `complete` asks for, as in "compute capability 7.0 or later".
extern const char* const requirement;

const char* name_of(hipError_t result);
/// Throws if the platform knows more of this thread's last failure than `result` tells.
void fail_with_cause(hipError_t result, const std::string& action);

void make_current(hipCtx_t context) noexcept;
/// Throws PI_ERROR_INVALID_BINARY where the runtime would crash on it.
void check_binary(std::string_view binary);
/// Sets the memory types of a copy between any two addresses, before it goes into the stream.
void prepare(gpu::driver::stream on, HIP_MEMCPY3D& copy);

} // namespace platform
} // namespace pi::hip
