#include "common/entry_points.hpp"
#include "common/info.hpp"
#include "common/spirv_launch.hpp"
#include "level_zero/platform.hpp"

#include <cmath>

using namespace pi::ze;

namespace {

pi_device_type type_of(const pi_device_t& device) {
  if (device.is_cpu()) return PI_DEVICE_TYPE_CPU;
  return device.properties.type == ZE_DEVICE_TYPE_GPU ? PI_DEVICE_TYPE_GPU
                                                      : PI_DEVICE_TYPE_ACCELERATOR;
}

bool takes_spirv(const pi_device_t& device) {
  return device.module.spirvVersionSupported >= ZE_MAKE_VERSION(1, 2);
}

std::uint64_t features_of(const pi_device_t& device) {
  constexpr auto usable = ZE_MEMORY_ACCESS_CAP_FLAG_RW;
  constexpr auto atomic = ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT_ATOMIC;
  const auto& access = device.access;
  const auto when = [](bool has, pi_device_feature feature) { return has ? feature : 0UL; };
  return when(device.module.flags & ZE_DEVICE_MODULE_FLAG_FP16, PI_FEATURE_FP16) |
         when(device.module.flags & ZE_DEVICE_MODULE_FLAG_FP64, PI_FEATURE_FP64) |
         when(device.module.flags & ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS, PI_FEATURE_ATOMIC64) |
         when(device.tick_ns != 0 && device.properties.kernelTimestampValidBits != 0,
              PI_FEATURE_PROFILING) |
         when(access.hostAllocCapabilities & usable, PI_FEATURE_USM_HOST) |
         when(access.hostAllocCapabilities & atomic, PI_FEATURE_USM_ATOMIC_HOST) |
         when(access.sharedSingleDeviceAllocCapabilities & usable, PI_FEATURE_USM_SHARED) |
         when(access.sharedSingleDeviceAllocCapabilities & atomic, PI_FEATURE_USM_ATOMIC_SHARED) |
         when(access.sharedSystemAllocCapabilities & usable, PI_FEATURE_USM_SYSTEM) |
         when(device.properties.flags & ZE_DEVICE_PROPERTY_FLAG_ECC, PI_FEATURE_ERROR_CORRECTION) |
         when(!device.is_cpu(), PI_FEATURE_DEDICATED_LOCAL_MEMORY) |
         when(!device.memory_modules.empty(), PI_FEATURE_FREE_MEMORY) |
         when(!device.pci_address.empty(), PI_FEATURE_PCI_ADDRESS);
}

/// It names the chip and the driver, since the kernel cache holds their native binaries.
std::string architecture_of(const pi_device_t& device) {
  const pi::spirv_architecture target{device.max_work_group_size, device.limits.warp_size,
                                      device.is_cpu(), (features_of(device) & PI_FEATURE_FP16) != 0,
                                      device.has_float_atomics};
  std::string text = target.text() + " level-zero=" + device.platform.driver_version +
                     " device=" + std::to_string(device.properties.vendorId) + ':' +
                     std::to_string(device.properties.deviceId) + " native=";
  for (const std::uint8_t byte : device.module.nativeKernelSupported.id)
    for (const int digit : {byte >> 4, byte & 15}) text += "0123456789abcdef"[digit];
  return text;
}

std::uint64_t free_memory_of(const pi_device_t& device) {
  if (device.memory_modules.empty())
    throw pi::error(PI_ERROR_UNSUPPORTED,
                    "the driver does not tell its free memory; it needs ZES_ENABLE_SYSMAN=1");
  std::uint64_t sum = 0;
  for (const zes_mem_handle_t each : device.memory_modules) {
    zes_mem_state_t state{ZES_STRUCTURE_TYPE_MEM_STATE};
    check(api.zesMemoryGetState(each, &state), "query the free memory");
    sum += state.free;
  }
  return std::min(sum, device.memory_size);
}

} // namespace

void pi::entry::piDeviceGetInfo(pi_device device, pi_device_info name, size_t size, void* value,
                                size_t* size_ret) {
  const info_result answer{size, value, size_ret};
  const auto& known = device->properties;
  const auto& sides = device->limits.max_block_size;
  switch (name) {
  case PI_DEVICE_INFO_TYPE:
    return answer(type_of(*device));
  case PI_DEVICE_INFO_NAME:
    return answer(known.name);
  case PI_DEVICE_INFO_VENDOR:
    return answer(device->vendor());
  case PI_DEVICE_INFO_VERSION:
    return piPlatformGetInfo(&device->platform, PI_PLATFORM_INFO_VERSION, size, value, size_ret);
  case PI_DEVICE_INFO_DRIVER_VERSION:
    return answer(device->platform.driver_version);
  case PI_DEVICE_INFO_VENDOR_ID:
    return answer(known.vendorId);
  case PI_DEVICE_INFO_BINARY_FORMAT:
    return answer(takes_spirv(*device) ? PI_BINARY_SPIRV : PI_BINARY_UNKNOWN);
  case PI_DEVICE_INFO_WHY_NO_FORMAT:
    if (takes_spirv(*device)) throw error(PI_ERROR_UNSUPPORTED, "the device has a format");
    return answer("its driver does not take SPIR-V 1.2");
  case PI_DEVICE_INFO_ARCHITECTURE:
    return answer(architecture_of(*device));
  case PI_DEVICE_INFO_FEATURES:
    return answer(features_of(*device));
  case PI_DEVICE_INFO_COMPUTE_UNITS:
    return answer(device->limits.compute_units * std::max(1U, known.numEUsPerSubslice));
  case PI_DEVICE_INFO_CLOCK_MHZ:
    return answer(known.coreClockRate);
  case PI_DEVICE_INFO_MAX_WORK_GROUP_SIZE:
    return answer(device->max_work_group_size);
  case PI_DEVICE_INFO_MAX_WORK_ITEM_SIZES:
    return answer({sides[0], sides[1], sides[2]});
  case PI_DEVICE_INFO_SUB_GROUP_SIZES:
    return answer(std::span(device->sub_group_sizes));
  case PI_DEVICE_INFO_VECTOR_SIZE:
    return answer(std::uint64_t{0});
  case PI_DEVICE_INFO_GLOBAL_MEM_SIZE:
    return answer(device->memory_size);
  case PI_DEVICE_INFO_MAX_ALLOC_SIZE:
    return answer(device->max_allocation_size());
  case PI_DEVICE_INFO_CACHE_SIZE:
    return answer(device->cache_size);
  case PI_DEVICE_INFO_CACHE_LINE_SIZE:
    return answer(64); // That of Intel's devices. Level Zero has no query for it.
  case PI_DEVICE_INFO_LOCAL_MEM_SIZE:
    return answer(device->limits.local_memory_size);
  case PI_DEVICE_INFO_MAX_PARAMETER_SIZE:
    return answer(PI_SPIRV_MAX_CLOSURE_SIZE);
  case PI_DEVICE_INFO_TIMER_RESOLUTION_NS:
    return answer(static_cast<std::uint64_t>(std::ceil(device->tick_ns)));
  case PI_DEVICE_INFO_PARTITIONS:
    return answer(device->parts.handles.size() > 1 ? PI_PARTITION_NUMA : 0);
  case PI_DEVICE_INFO_PRINTF_BUFFER_SIZE:
    return answer(PI_GPU_PRINT_LOG_SIZE);
  case PI_DEVICE_INFO_FREE_MEMORY:
    return answer(free_memory_of(*device));
  case PI_DEVICE_INFO_PCI_ADDRESS:
    if (device->pci_address.empty())
      throw error(PI_ERROR_UNSUPPORTED, "the driver does not tell the PCI address");
    return answer(device->pci_address);
  default:
    info_result::unknown(name);
  }
}

void pi::entry::piDevicePartition(pi_device device, pi_partition by, uint32_t /*num_counts*/,
                                  const uint64_t* /*counts*/, uint32_t capacity, pi_device* devices,
                                  uint32_t* count) {
  if (by != PI_PARTITION_NUMA || device->parts.handles.size() < 2)
    throw error(PI_ERROR_UNSUPPORTED,
                "a Level Zero device divides only into the driver's sub-devices, its NUMA domains");
  give_list<pi_device>(device->parts.handles, capacity, devices, count);
}
