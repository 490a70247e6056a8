// Comes before HIP's header on NVIDIA's platform, where each HIP function is an inline call of the
// CUDA runtime or of the driver.
#pragma once

#include "cuda/libcuda.hpp"

#include <cuda_runtime_api.h>
#include <hip/hip_version.h>

// The driver is opened at run time. One that is missing here is an undefined symbol at link time.
#define cuInit pi::cuda::api.cuInit
#define cuDeviceGetName pi::cuda::api.cuDeviceGetName
#define cuDeviceTotalMem_v2 pi::cuda::api.cuDeviceTotalMem_v2
#define cuDevicePrimaryCtxRetain pi::cuda::api.cuDevicePrimaryCtxRetain
#define cuDevicePrimaryCtxRelease_v2 pi::cuda::api.cuDevicePrimaryCtxRelease_v2
#define cuCtxGetCurrent pi::cuda::api.cuCtxGetCurrent
#define cuCtxSetCurrent pi::cuda::api.cuCtxSetCurrent
#define cuMemcpy3DAsync_v2 pi::cuda::api.cuMemcpy3DAsync_v2
#define cuMemsetD8Async pi::cuda::api.cuMemsetD8Async
#define cuMemsetD16Async pi::cuda::api.cuMemsetD16Async
#define cuMemsetD32Async pi::cuda::api.cuMemsetD32Async
#define cuMemGetAddressRange_v2 pi::cuda::api.cuMemGetAddressRange_v2
#define cuPointerGetAttribute pi::cuda::api.cuPointerGetAttribute
#define cuModuleLoadDataEx pi::cuda::api.cuModuleLoadDataEx
#define cuModuleUnload pi::cuda::api.cuModuleUnload
#define cuModuleGetFunction pi::cuda::api.cuModuleGetFunction
#define cuFuncGetAttribute pi::cuda::api.cuFuncGetAttribute
#define cuLaunchKernel pi::cuda::api.cuLaunchKernel

// What CUDA has removed or changed since. Those that are only declared are never called.
#if HIP_VERSION_MAJOR < 7 && CUDA_VERSION >= 12000
cudaError_t cudaBindTexture(...);
cudaError_t cudaBindTexture2D(...);
cudaError_t cudaGetTextureAlignmentOffset(...);
#endif

#if HIP_VERSION_MAJOR < 7 && CUDA_VERSION >= 13000
cudaError_t cudaLaunchCooperativeKernelMultiDevice(...);
CUresult cuCtxCreate(CUcontext* context, unsigned flags, CUdevice device);
inline constexpr auto cudaDevAttrCooperativeMultiDeviceLaunch = cudaDevAttrMax;

struct cuda_12_properties : cudaDeviceProp {
  int clockRate, memoryClockRate, computeMode, cooperativeMultiDeviceLaunch,
      kernelExecTimeoutEnabled;
};
#define cudaDeviceProp cuda_12_properties

inline cudaError_t cudaMemAdvise(const void* memory, size_t size, cudaMemoryAdvise advice,
                                 int device) {
  return cudaMemAdvise(memory, size, advice, {cudaMemLocationTypeDevice, device});
}
inline cudaError_t cudaMemPrefetchAsync(const void* memory, size_t size, int device,
                                        cudaStream_t stream) {
  return cudaMemPrefetchAsync(memory, size, {cudaMemLocationTypeDevice, device}, 0, stream);
}
#endif
