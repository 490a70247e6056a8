#include "fake_runtime.hpp"

#include <hip/hip_runtime_api.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>

struct ihipCtx_t {};
struct ihipStream_t {};
struct ihipEvent_t {
  std::size_t commands_before = 0;
};
struct ihipModuleSymbol_t {
  std::string name;
};
struct ihipModule_t {
  std::deque<ihipModuleSymbol_t> functions;
};

namespace {

std::array<ihipCtx_t, 2> devices;
thread_local int current = 0;
/// Of all streams, in one order.
std::vector<std::function<void()>> commands;
std::size_t done = 0;

hipError_t later(std::function<void()> command) {
  commands.push_back(std::move(command));
  return hipSuccess;
}

hipError_t run_until(std::size_t end) {
  ++fake::seen().waits;
  while (done < end) commands[done++]();
  return hipSuccess;
}

template <class T, class Value>
hipError_t give(T* result, Value value) {
  *result = value;
  return hipSuccess;
}

template <class T>
hipError_t drop(T* object) {
  delete object;
  return hipSuccess;
}

hipError_t allocate(void** memory, size_t size) {
  return give(memory, std::aligned_alloc(256, size));
}

} // namespace

fake::record& fake::seen() {
  static record all;
  return all;
}

// clang-format off
hipError_t hipInit(unsigned) { return hipSuccess; }
const char* hipGetErrorName(hipError_t) { return "hipErrorOfTheFake"; }
hipError_t hipRuntimeGetVersion(int* version) { return give(version, HIP_VERSION); }
hipError_t hipGetDeviceCount(int* count) { return give(count, 2); }
hipError_t hipGetDevice(int* device) { return give(device, current); }
hipError_t hipSetDevice(int device) { return give(&current, device); }
hipError_t hipCtxGetCurrent(hipCtx_t* context) { return give(context, &devices.at(current)); }
hipError_t hipDevicePrimaryCtxRetain(hipCtx_t* context, int device) { return device < 2 ? give(context, &devices.at(device)) : hipErrorInvalidDevice; }
hipError_t hipDevicePrimaryCtxRelease(int) { return hipSuccess; }
hipError_t hipDeviceGetName(char* name, int, int) { return give(name, '\0'); }
hipError_t hipDeviceTotalMem(size_t* size, int) { return give(size, 1UL << 30); }
hipError_t hipDeviceSynchronize() { return run_until(commands.size()); }
hipError_t hipMalloc(void** memory, size_t size) { return allocate(memory, size); }
hipError_t hipHostMalloc(void** memory, size_t size, unsigned) { return allocate(memory, size); }
hipError_t hipFree(void* memory) { std::free(memory); return hipSuccess; }
hipError_t hipHostFree(void* memory) { return hipFree(memory); }
hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned) { return give(stream, new ihipStream_t); }
hipError_t hipStreamDestroy(hipStream_t stream) { return drop(stream); }
hipError_t hipStreamSynchronize(hipStream_t) { return hipDeviceSynchronize(); }
hipError_t hipStreamQuery(hipStream_t) { return done == commands.size() ? hipSuccess : hipErrorNotReady; }
hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned) { return give(event, new ihipEvent_t); }
hipError_t hipEventDestroy(hipEvent_t event) { return drop(event); }
hipError_t hipEventRecord(hipEvent_t event, hipStream_t) { return give(&event->commands_before, commands.size()); }
hipError_t hipEventSynchronize(hipEvent_t event) { return run_until(event->commands_before); }
hipError_t hipModuleLoadDataEx(hipModule_t* module, const void*, unsigned, hipJitOption*, void**) { return give(module, new ihipModule_t); }
hipError_t hipModuleUnload(hipModule_t module) { return drop(module); }
hipError_t hipModuleGetFunction(hipFunction_t* function, hipModule_t module, const char* name) { return give(function, &module->functions.emplace_back(name)); }
hipError_t hipFuncGetAttribute(int* value, hipFunction_attribute name, hipFunction_t) { return give(value, name == HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 1024 : 0); }
// clang-format on

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int) {
  std::strcpy(properties->gcnArchName, "gfx90a:sramecc+:xnack-");
  return give(&properties->major, 9);
}

hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t name, int) {
  if (name == hipDeviceAttributeWarpSize) return give(value, 64);
  const bool is_grid =
      name >= hipDeviceAttributeMaxGridDimX && name <= hipDeviceAttributeMaxGridDimZ;
  return give(value, is_grid ? INT32_MAX : 1024);
}

hipError_t hipMemcpyAsync(void* to, const void* from, size_t size, hipMemcpyKind, hipStream_t) {
  return later([=] { std::memcpy(to, from, size); });
}

/// As HIP 5.2 answers for pageable memory where the device has XNACK.
hipError_t hipMemGetAddressRange(void** base, size_t* size, void*) {
  *base = nullptr;
  return give(size, SIZE_MAX);
}

/// As HIP 5.2 copies one slice of pageable memory: at once.
hipError_t hipDrvMemcpy3DAsync(const HIP_MEMCPY3D* copy, hipStream_t) {
  for (size_t row = 0; row < copy->Height; ++row)
    std::memcpy(static_cast<char*>(copy->dstHost) + row * copy->dstPitch,
                static_cast<const char*>(copy->srcHost) + row * copy->srcPitch, copy->WidthInBytes);
  return hipSuccess;
}

hipError_t hipMemsetD32Async(void* to, int value, size_t count, hipStream_t) {
  return later([=] { std::fill_n(static_cast<int*>(to), count, value); });
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned x, unsigned y, unsigned z,
                                 unsigned block_x, unsigned block_y, unsigned block_z, unsigned,
                                 hipStream_t, void** arguments, void**) {
  if (std::max({1UL * x * block_x, 1UL * y * block_y, 1UL * z * block_z}) > UINT32_MAX)
    return hipErrorInvalidConfiguration;
  const auto argument = *static_cast<const pi_gpu_launch*>(arguments[1]);
  fake::seen().launches.push_back({function->name, {x, y, z}, argument, current});
  return later([=] {
    const std::string text = std::to_string(argument.number) + ' ';
    if (pi_gpu_print_log* const log = argument.print_log)
      log->reserved += text.copy(log->records + log->reserved, text.size());
  });
}

/// The link gives this the names of the functions that no test reaches.
extern "C" [[gnu::visibility("default")]] hipError_t unreached() { return hipErrorNotSupported; }
