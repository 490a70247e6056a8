// The CUDA driver, opened at run time so that the plugin loads without it.
#pragma once

#include "gpu/driver.hpp"

#include <cuda.h>

#include <bit>

namespace pi::cuda {

// cuda.h maps each name to its current symbol, such as cuMemAlloc_v2.
// clang-format off
#define PI_CUDA_FUNCTIONS(X)                                                                       \
  X(cuInit) X(cuDriverGetVersion) X(cuGetErrorName) X(cuGetErrorString)                            \
  X(cuDeviceGetCount) X(cuDeviceGet) X(cuDeviceGetName) X(cuDeviceGetAttribute) X(cuDeviceTotalMem)\
  X(cuDevicePrimaryCtxRetain) X(cuDevicePrimaryCtxRelease) X(cuCtxGetLimit)                        \
  X(cuCtxGetCurrent) X(cuCtxSetCurrent) X(cuCtxSynchronize) X(cuCtxGetDevice) X(cuStreamGetCtx)    \
  X(cuMemAlloc) X(cuMemAllocManaged) X(cuMemHostAlloc) X(cuMemFree) X(cuMemFreeHost)               \
  X(cuMemcpyAsync) X(cuMemcpy3DAsync) X(cuMemsetD8Async) X(cuMemsetD16Async) X(cuMemsetD32Async)   \
  X(cuMemGetAddressRange) X(cuPointerGetAttribute) X(cuArray3DCreate) X(cuArrayDestroy)            \
  X(cuTexObjectCreate) X(cuTexObjectDestroy) X(cuSurfObjectCreate) X(cuSurfObjectDestroy)          \
  X(cuStreamCreate) X(cuStreamDestroy) X(cuStreamSynchronize) X(cuStreamQuery) X(cuStreamWaitEvent)\
  X(cuEventCreate) X(cuEventDestroy) X(cuEventRecord) X(cuEventSynchronize) X(cuEventQuery)        \
  X(cuLibraryLoadData) X(cuLibraryGetModule) X(cuLibraryUnload) X(cuModuleGetFunction)             \
  X(cuModuleLoadDataEx) X(cuModuleUnload) /* For HIP. */                                            \
  X(cuDeviceGetPCIBusId) X(cuMemGetInfo) X(cuArray3DGetDescriptor)                                 \
  X(cuGraphCreate) X(cuGraphDestroy) X(cuGraphAddKernelNode) X(cuGraphInstantiateWithFlags)        \
  X(cuGraphExecKernelNodeSetParams) X(cuGraphLaunch) X(cuGraphExecDestroy)                         \
  X(cuFuncGetAttribute) X(cuFuncSetAttribute) X(cuLaunchKernel) X(cuLaunchKernelEx)
// clang-format on

struct functions {
#define PI_CUDA_POINTER(name) decltype(&::name) name; // NOLINT(bugprone-macro-parentheses)
  PI_CUDA_FUNCTIONS(PI_CUDA_POINTER)
#undef PI_CUDA_POINTER

  // Newer headers map these to symbols that older drivers lack, so we name the first versions.
  CUresult (*event_elapsed_time)(float* milliseconds, CUevent start, CUevent end);
  CUresult (*mem_prefetch_async)(CUdeviceptr memory, size_t size, CUdevice to, CUstream stream);
  CUresult (*mem_advise)(CUdeviceptr memory, size_t size, CUmem_advise advice, CUdevice device);
  /// Null before CUDA 12.3.
  CUresult (*graph_add_dependencies)(CUgraph graph, const CUgraphNode* from, const CUgraphNode* to,
                                     const CUgraphEdgeData* edges, size_t count);
  // These are null before CUDA 12.4.
  CUresult (*module_get_function_count)(unsigned* count, CUmodule module);
  CUresult (*module_enumerate_functions)(CUfunction* functions, unsigned count, CUmodule module);
  CUresult (*func_get_name)(const char** name, CUfunction function);
  CUresult (*func_get_param_info)(CUfunction function, size_t index, size_t* offset, size_t* size);
};

/// Valid after `open_library`.
extern constinit functions api;

/// Throws PI_ERROR_DEVICE_NOT_FOUND with the reason. The library is never closed, since it keeps
/// threads and exit handlers.
void open_library();

/// As in "CUDA_ERROR_NO_DEVICE (no CUDA-capable device is detected)".
std::string describe(CUresult result);
[[noreturn]] void fail(CUresult result, const std::string& action);

/// `action` completes "cannot ...".
inline void check(CUresult result, const char* action) {
  if (result != CUDA_SUCCESS) [[unlikely]]
    fail(result, action);
}

inline CUstream native(gpu::driver::stream handle) { return std::bit_cast<CUstream>(handle); }
inline CUevent native(gpu::driver::event handle) { return std::bit_cast<CUevent>(handle); }
inline CUmodule native(gpu::driver::module handle) { return std::bit_cast<CUmodule>(handle); }
inline CUfunction native(gpu::driver::function handle) { return std::bit_cast<CUfunction>(handle); }
inline CUdeviceptr address(const void* memory) { return std::bit_cast<CUdeviceptr>(memory); }
CUdevice device_at(int ordinal);

/// What the JIT's PTX needs: the memory model of Volta.
inline constexpr std::uint32_t min_capability_major = 7;

/// As `driver::launch`.
void launch(gpu::driver::stream on, gpu::driver::function handle, const extent& grid,
            const extent& block, std::size_t local_memory_size, void** arguments,
            bool waits_itself);

} // namespace pi::cuda
