// The platform, and what devices answer.
#include "common/entry_points.hpp"
#include "common/info.hpp"
#include "device.hpp"
#include "processor.hpp"

#include <pi/cpu_kernel.h>

#include <array>

struct pi_platform_t {};

namespace pi {
namespace {

pi_platform_t the_platform;

constexpr std::uint64_t features =
    PI_FEATURE_FP16 | PI_FEATURE_FP64 | PI_FEATURE_ATOMIC64 | PI_FEATURE_PROFILING |
    PI_FEATURE_USM_HOST | PI_FEATURE_USM_SHARED | PI_FEATURE_USM_ATOMIC_HOST |
    PI_FEATURE_USM_ATOMIC_SHARED | PI_FEATURE_USM_SYSTEM | PI_FEATURE_HOST_MEMORY;

} // namespace

void entry::piTearDown(void*) { pi_device_t::stop_all(); }

void entry::piPlatformsGet(uint32_t capacity, pi_platform* platforms, uint32_t* count) {
  give_list(std::array{&the_platform}, capacity, platforms, count);
}

void entry::piPlatformGetInfo(pi_platform, pi_platform_info name, size_t size, void* value,
                              size_t* size_ret) {
  const info_result answer{size, value, size_ret};
  switch (name) {
  case PI_PLATFORM_INFO_NAME:
    return answer("PiSYCL Native CPU");
  case PI_PLATFORM_INFO_VENDOR:
    return answer("PiSYCL");
  case PI_PLATFORM_INFO_VERSION:
    return answer(PI_PLUGIN_VERSION);
  default:
    info_result::unknown(name);
  }
}

void entry::piDevicesGet(pi_platform, uint32_t capacity, pi_device* devices, uint32_t* count) {
  give_list(std::array{&pi_device_t::root()}, capacity, devices, count);
}

void entry::piDevicePartition(pi_device device, pi_partition by, uint32_t num_counts,
                              const uint64_t* counts, uint32_t capacity, pi_device* devices,
                              uint32_t* count) {
  give_list(device->partition(by, {counts, num_counts}), capacity, devices, count);
}

void entry::piDeviceGetInfo(pi_device device, pi_device_info name, size_t size, void* value,
                            size_t* size_ret) {
  const info_result answer{size, value, size_ret};
  switch (name) {
  case PI_DEVICE_INFO_TYPE:
    return answer(PI_DEVICE_TYPE_CPU);
  case PI_DEVICE_INFO_NAME:
    return answer(cpu::processor::name());
  case PI_DEVICE_INFO_VENDOR:
    return answer(cpu::processor::vendor());
  case PI_DEVICE_INFO_VERSION:
    return answer("x86-64");
  case PI_DEVICE_INFO_DRIVER_VERSION:
    return answer(PI_PLUGIN_VERSION);
  case PI_DEVICE_INFO_VENDOR_ID:
    return answer(cpu::processor::vendor_id());
  case PI_DEVICE_INFO_BINARY_FORMAT:
    return answer(PI_BINARY_HOST_ELF);
  case PI_DEVICE_INFO_ARCHITECTURE:
    return answer(cpu::processor::fingerprint());
  case PI_DEVICE_INFO_FEATURES:
    return answer(features);
  case PI_DEVICE_INFO_COMPUTE_UNITS:
    return answer(device->limits.cores);
  case PI_DEVICE_INFO_CLOCK_MHZ:
    return answer(cpu::processor::clock_mhz());
  case PI_DEVICE_INFO_MAX_WORK_GROUP_SIZE:
    return answer(PI_CPU_MAX_WORK_GROUP_SIZE);
  case PI_DEVICE_INFO_MAX_WORK_ITEM_SIZES:
    return answer(
        {PI_CPU_MAX_WORK_GROUP_SIZE, PI_CPU_MAX_WORK_GROUP_SIZE, PI_CPU_MAX_WORK_GROUP_SIZE});
  case PI_DEVICE_INFO_SUB_GROUP_SIZES:
    return answer({PI_CPU_SUB_GROUP_SIZES});
  case PI_DEVICE_INFO_VECTOR_SIZE:
    return answer(cpu::processor::vector_size());
  case PI_DEVICE_INFO_GLOBAL_MEM_SIZE:
  case PI_DEVICE_INFO_MAX_ALLOC_SIZE:
    return answer(device->limits.memory);
  case PI_DEVICE_INFO_CACHE_SIZE:
    return answer(device->cache_size());
  case PI_DEVICE_INFO_CACHE_LINE_SIZE:
    return answer(64);
  case PI_DEVICE_INFO_LOCAL_MEM_SIZE:
    return answer(cpu::max_local_memory_size);
  case PI_DEVICE_INFO_MAX_PARAMETER_SIZE:
    return answer(cpu::max_closure_size);
  case PI_DEVICE_INFO_TIMER_RESOLUTION_NS:
    return answer(1);
  case PI_DEVICE_INFO_PRINTF_BUFFER_SIZE:
    return answer(UINT64_MAX);
  case PI_DEVICE_INFO_PARTITIONS:
    return answer(device->partitions());
  default:
    info_result::unknown(name);
  }
}

} // namespace pi
