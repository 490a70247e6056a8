// The adapter's devices and contexts. A hipDevice_t is the device's ordinal.
#include "common/error.hpp"
#include "hip/libhip.hpp"

using namespace pi::hip;

namespace pi::gpu::driver {
namespace {

std::uint64_t features_of(int ordinal) {
  std::uint64_t features = PI_FEATURE_FP16 | PI_FEATURE_FP64 | PI_FEATURE_ATOMIC64 |
                           PI_FEATURE_PROFILING | PI_FEATURE_USM_HOST |
                           PI_FEATURE_DEDICATED_LOCAL_MEMORY;
  constexpr std::pair<hipDeviceAttribute_t, pi_device_feature> optional[] = {
      {hipDeviceAttributeManagedMemory, PI_FEATURE_USM_SHARED},
      {hipDeviceAttributeConcurrentManagedAccess, PI_FEATURE_USM_ATOMIC_SHARED},
      {hipDeviceAttributePageableMemoryAccess, PI_FEATURE_USM_SYSTEM},
      {hipDeviceAttributeEccEnabled, PI_FEATURE_ERROR_CORRECTION}};
  for (const auto& [name, feature] : optional)
    if (attribute(ordinal, name) != 0) features |= feature;
  return features;
}

device_properties properties_of(int ordinal) {
  const auto get = [&](hipDeviceAttribute_t name) { return attribute(ordinal, name); };
  std::array<char, 256> name{};
  check(api.hipDeviceGetName(name.data(), name.size() - 1, ordinal), "query the device");
  std::size_t memory_size = 0;
  check(api.hipDeviceTotalMem(&memory_size, ordinal), "query the device");
  return {
      .ordinal = ordinal,
      .name = name.data(),
      .features = features_of(ordinal),
      .compute_units = get(hipDeviceAttributeMultiprocessorCount),
      .warp_size = get(hipDeviceAttributeWarpSize),
      .max_block_size = {get(hipDeviceAttributeMaxBlockDimX), get(hipDeviceAttributeMaxBlockDimY),
                         get(hipDeviceAttributeMaxBlockDimZ)},
      .max_grid_size = {get(hipDeviceAttributeMaxGridDimX), get(hipDeviceAttributeMaxGridDimY),
                        get(hipDeviceAttributeMaxGridDimZ)},
      .memory_size = memory_size,
      .cache_size = get(hipDeviceAttributeL2CacheSize),
      .local_memory_size = get(hipDeviceAttributeMaxSharedMemoryPerBlock),
      .max_pitch = get(hipDeviceAttributeMaxPitch),
      // HIP has no query for these. AMD's runtime has room for larger arguments than CUDA's.
      .cache_line_size = 128,
      .max_parameter_size = 32764,
      .timer_resolution_ns = 1000,
  };
}

} // namespace

platform_properties start() {
  platform::open();
  int count = 0;
  hipError_t started = api.hipInit(0);
  if (started == hipSuccess) started = api.hipGetDeviceCount(&count);
  if (started != hipSuccess)
    throw error(PI_ERROR_DEVICE_NOT_FOUND,
                std::string("the HIP runtime found no GPU: ") + platform::name_of(started),
                started);
  close_at_exit();

  platform_properties found = platform::properties();
  for (int ordinal = 0; ordinal < count; ++ordinal)
    if (device_properties device = properties_of(ordinal); platform::complete(device))
      found.devices.push_back(std::move(device));
  if (found.devices.empty())
    throw error(PI_ERROR_DEVICE_NOT_FOUND, std::string("no GPU has ") + platform::requirement);
  return found;
}

std::uint32_t clock_mhz(int ordinal) {
  return attribute(ordinal, hipDeviceAttributeClockRate) / 1000;
}

std::string pci_address(int ordinal) {
  std::array<char, 32> text{};
  check(api.hipDeviceGetPCIBusId(text.data(), text.size() - 1, ordinal), "query the device");
  return text.data();
}

context retain_context(int ordinal) {
  hipCtx_t primary = nullptr;
  check(api.hipDevicePrimaryCtxRetain(&primary, ordinal), "open the device");
  return std::bit_cast<context>(primary);
}

void release_context(int ordinal) noexcept { api.hipDevicePrimaryCtxRelease(ordinal); }

context exchange_context(context next) noexcept {
  hipCtx_t previous = nullptr;
  // If this fails, so does the next call, which reports it.
  if (api.hipCtxGetCurrent(&previous) == hipSuccess && previous != std::bit_cast<hipCtx_t>(next))
    platform::make_current(std::bit_cast<hipCtx_t>(next));
  return std::bit_cast<context>(previous);
}

void synchronize_context() noexcept { api.hipDeviceSynchronize(); }

std::size_t free_memory() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(api.hipMemGetInfo(&free, &total), "query the device");
  return free;
}

int current_ordinal() {
  int ordinal = 0;
  check(api.hipGetDevice(&ordinal), "find the context's device");
  return ordinal;
}

} // namespace pi::gpu::driver
