// The adapter's devices and contexts.
#include "common/error.hpp"
#include "cuda/libcuda.hpp"

using namespace pi::cuda;

namespace pi::gpu::driver {
namespace {

/// The first that takes the JIT's PTX, which has version 8.1.
constexpr int min_driver_version = 12010;

std::uint32_t attribute(CUdevice device, CUdevice_attribute name) {
  int value = 0;
  check(api.cuDeviceGetAttribute(&value, name, device), "query the device");
  return value;
}

std::uint64_t features_of(CUdevice device) {
  std::uint64_t features = PI_FEATURE_FP16 | PI_FEATURE_FP64 | PI_FEATURE_ATOMIC64 |
                           PI_FEATURE_PROFILING | PI_FEATURE_USM_HOST |
                           PI_FEATURE_DEDICATED_LOCAL_MEMORY;
  constexpr std::pair<CUdevice_attribute, pi_device_feature> optional[] = {
      {CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY, PI_FEATURE_USM_SHARED},
      {CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, PI_FEATURE_USM_ATOMIC_SHARED},
      {CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED, PI_FEATURE_USM_ATOMIC_HOST},
      {CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, PI_FEATURE_USM_SYSTEM},
      {CU_DEVICE_ATTRIBUTE_ECC_ENABLED, PI_FEATURE_ERROR_CORRECTION}};
  for (const auto& [name, feature] : optional)
    if (attribute(device, name) != 0) features |= feature;
  return features;
}

device_properties properties_of(int ordinal) {
  const CUdevice device = device_at(ordinal);
  const auto get = [&](CUdevice_attribute name) { return attribute(device, name); };
  std::array<char, 256> name{};
  check(api.cuDeviceGetName(name.data(), name.size() - 1, device), "query the device");
  std::size_t memory_size = 0;
  check(api.cuDeviceTotalMem(&memory_size, device), "query the device");
  const std::string major = std::to_string(get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR));
  const std::string minor = std::to_string(get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
  return {
      .ordinal = ordinal,
      .name = name.data(),
      .version = major + '.' + minor,
      .architecture = "sm_" + major + minor,
      .features = features_of(device),
      .compute_units = get(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
      .warp_size = get(CU_DEVICE_ATTRIBUTE_WARP_SIZE),
      .max_block_size = {get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X),
                         get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
                         get(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)},
      .max_grid_size = {get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X),
                        get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y),
                        get(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z)},
      .memory_size = memory_size,
      .cache_size = get(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
      .local_memory_size = get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
      .max_pitch = get(CU_DEVICE_ATTRIBUTE_MAX_PITCH),
      // The driver has no query for these. They are as NVIDIA documents them for Volta and later.
      .cache_line_size = 128,
      .max_parameter_size = 32764,
      .timer_resolution_ns = 500,
  };
}

} // namespace

platform_properties start() {
  open_library();
  if (const CUresult started = api.cuInit(0); started != CUDA_SUCCESS)
    throw error(PI_ERROR_DEVICE_NOT_FOUND,
                "the NVIDIA driver did not start: " + cuda::describe(started), started);
  int version = 0;
  check(api.cuDriverGetVersion(&version), "query the driver");
  platform_properties platform{.name = "NVIDIA CUDA",
                               .vendor = "NVIDIA Corporation",
                               .version = "CUDA " + std::to_string(version / 1000) + '.' +
                                          std::to_string(version % 1000 / 10),
                               .vendor_id = 0x10de,
                               .binary_format = PI_BINARY_PTX};
  if (version < min_driver_version)
    throw error(PI_ERROR_DEVICE_NOT_FOUND,
                "the NVIDIA driver is for " + platform.version + ", but 12.1 or later is needed");

  int count = 0;
  check(api.cuDeviceGetCount(&count), "count the devices");
  for (int ordinal = 0; ordinal < count; ++ordinal)
    if (attribute(device_at(ordinal), CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) >=
        min_capability_major)
      platform.devices.push_back(properties_of(ordinal));
  if (platform.devices.empty())
    throw error(PI_ERROR_DEVICE_NOT_FOUND, "no NVIDIA GPU has compute capability 7.0 or later");
  return platform;
}

std::uint32_t clock_mhz(int ordinal) {
  return attribute(device_at(ordinal), CU_DEVICE_ATTRIBUTE_CLOCK_RATE) / 1000;
}

std::string pci_address(int ordinal) {
  std::array<char, 32> text{};
  check(api.cuDeviceGetPCIBusId(text.data(), text.size() - 1, device_at(ordinal)),
        "query the device");
  return text.data();
}

context retain_context(int ordinal) {
  CUcontext primary = nullptr;
  check(api.cuDevicePrimaryCtxRetain(&primary, device_at(ordinal)), "open the device");
  return std::bit_cast<context>(primary);
}

void release_context(int ordinal) noexcept {
  if (CUdevice device = 0; api.cuDeviceGet(&device, ordinal) == CUDA_SUCCESS)
    api.cuDevicePrimaryCtxRelease(device);
}

context exchange_context(context next) noexcept {
  // If either call fails, so does the next, which reports it.
  CUcontext previous = nullptr;
  api.cuCtxGetCurrent(&previous);
  if (previous != std::bit_cast<CUcontext>(next))
    api.cuCtxSetCurrent(std::bit_cast<CUcontext>(next));
  return std::bit_cast<context>(previous);
}

void synchronize_context() noexcept { api.cuCtxSynchronize(); }

std::size_t printf_buffer_size() {
  std::size_t size = 0;
  check(api.cuCtxGetLimit(&size, CU_LIMIT_PRINTF_FIFO_SIZE), "query the context");
  return size;
}

std::size_t free_memory() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(api.cuMemGetInfo(&free, &total), "query the device");
  return free;
}

int current_ordinal() {
  CUdevice device = 0; // The same number as its ordinal.
  check(api.cuCtxGetDevice(&device), "find the context's device");
  return device;
}

} // namespace pi::gpu::driver
