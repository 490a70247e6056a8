#include "cuda/libcuda.hpp"

#include "common/error.hpp"

#include <dlfcn.h>

namespace pi::cuda {
namespace {

pi_result result_for(CUresult result) {
  switch (result) {
  case CUDA_ERROR_INVALID_VALUE:
    return PI_ERROR_INVALID_VALUE;
  case CUDA_ERROR_DEINITIALIZED:
    return PI_ERROR_INVALID_OPERATION;
  case CUDA_ERROR_OUT_OF_MEMORY:
    return PI_ERROR_OUT_OF_DEVICE_MEMORY;
  case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES:
    return PI_ERROR_OUT_OF_RESOURCES;
  case CUDA_ERROR_NOT_SUPPORTED:
    return PI_ERROR_UNSUPPORTED;
  case CUDA_ERROR_NOT_FOUND:
    return PI_ERROR_INVALID_KERNEL_NAME;
  case CUDA_ERROR_INVALID_IMAGE:
  case CUDA_ERROR_INVALID_PTX:
  case CUDA_ERROR_INVALID_SOURCE:
  case CUDA_ERROR_NO_BINARY_FOR_GPU:
  case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
    return PI_ERROR_INVALID_BINARY;
  case CUDA_ERROR_ASSERT:
  case CUDA_ERROR_HARDWARE_STACK_ERROR:
  case CUDA_ERROR_ILLEGAL_ADDRESS:
  case CUDA_ERROR_ILLEGAL_INSTRUCTION:
  case CUDA_ERROR_INVALID_ADDRESS_SPACE:
  case CUDA_ERROR_INVALID_PC:
  case CUDA_ERROR_LAUNCH_FAILED:
  case CUDA_ERROR_LAUNCH_TIMEOUT:
  case CUDA_ERROR_MISALIGNED_ADDRESS:
    return PI_ERROR_EXECUTION_FAILED;
  default:
    return PI_ERROR_UNKNOWN;
  }
}

} // namespace

constinit functions api{};

void open_library() {
  void* const library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
  if (!library)
    throw error(PI_ERROR_DEVICE_NOT_FOUND, std::string("no NVIDIA driver: ") + dlerror());
  // The driver would load its compiler on first use. That would end before the program's older
  // static objects, and then hang when a destructor launches a new kernel.
  dlopen("libnvidia-ptxjitcompiler.so.1", RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
  const auto find = [&]<class Pointer>(Pointer& slot, const char* symbol) {
    return (slot = reinterpret_cast<Pointer>(dlsym(library, symbol))) != nullptr;
  };
  const auto require = [&](auto& slot, const char* symbol) {
    if (!find(slot, symbol))
      throw error(PI_ERROR_DEVICE_NOT_FOUND,
                  std::string("the NVIDIA driver is too old: libcuda.so.1 has no ") + symbol);
  };
#define PI_CUDA_QUOTE(symbol) #symbol
#define PI_CUDA_REQUIRE(name) require(api.name, PI_CUDA_QUOTE(name));
  PI_CUDA_FUNCTIONS(PI_CUDA_REQUIRE)
  require(api.event_elapsed_time, "cuEventElapsedTime");
  require(api.mem_prefetch_async, "cuMemPrefetchAsync");
  require(api.mem_advise, "cuMemAdvise");
  find(api.graph_add_dependencies, "cuGraphAddDependencies_v2");
  find(api.module_get_function_count, "cuModuleGetFunctionCount");
  find(api.module_enumerate_functions, "cuModuleEnumerateFunctions");
  find(api.func_get_name, "cuFuncGetName");
  find(api.func_get_param_info, "cuFuncGetParamInfo");
}

std::string describe(CUresult result) {
  const char* name = nullptr;
  const char* meaning = nullptr;
  api.cuGetErrorName(result, &name);
  api.cuGetErrorString(result, &meaning);
  if (name && meaning) return std::string(name) + " (" + meaning + ')';
  if (result == CUDA_ERROR_DEINITIALIZED)
    return "the program is exiting, and the NVIDIA driver has already shut down";
  if (result == CUDA_ERROR_STUB_LIBRARY) return "libcuda.so.1 is the toolkit's stub, not a driver";
  return "CUDA error " + std::to_string(result);
}

void fail(CUresult result, const std::string& action) {
  const pi_result kind = result_for(result);
  // A fault surfaces in whichever call comes next, so that call's action would mislead.
  throw error(kind,
              kind == PI_ERROR_EXECUTION_FAILED
                  ? "a kernel faulted with " + describe(result) +
                        "; the device is unusable until the process ends"
                  : "cannot " + action + ": " + describe(result),
              result);
}

CUdevice device_at(int ordinal) {
  CUdevice device = 0;
  check(api.cuDeviceGet(&device, ordinal), "find the device");
  return device;
}

} // namespace pi::cuda
