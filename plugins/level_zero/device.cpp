#include "level_zero/device.hpp"

#include "common/info.hpp"
#include "level_zero/platform.hpp"

#include <cstdio>
#include <cstdlib>

using namespace pi::ze;

namespace {

constexpr const char* action = "query a device";
constexpr std::uint32_t intel = 0x8086;

} // namespace

void device_list::add(pi_platform_t& platform, pi_device parent,
                      std::span<const ze_device_handle_t> natives) {
  for (const ze_device_handle_t native : natives) {
    auto made = std::make_unique<pi_device_t>(platform, parent, native);
    if (made->compute.device) handles.push_back(owners.emplace_back(std::move(made)).get());
  }
}

pi_device_t::pi_device_t(pi_platform_t& platform, pi_device parent, ze_device_handle_t native)
    : platform(platform), parent(parent), native(native) {
  read_engines();
  // Intel's NPU has a compute engine, but it runs graphs and takes no modules.
  if (api.zeDeviceGetModuleProperties(native, &module) == ZE_RESULT_ERROR_UNSUPPORTED_FEATURE)
    compute = {};
  if (!compute.device) return;
  read_identity();
  read_limits();
  read_memory();
  read_management();
  parts.add(
      platform, this,
      list_of<ze_device_handle_t>(action, std::bind_front(api.zeDeviceGetSubDevices, native)));
}

bool pi_device_t::reaches(const pi_usm_allocation& memory) {
  if (!memory.device || memory.device->root() == root()) return true;
  if (memory.kind == PI_USM_SHARED) return access.sharedCrossDeviceAllocCapabilities != 0;
  ze_bool_t is_peer = 0;
  check(api.zeDeviceCanAccessPeer(native, memory.device->native, &is_peer), action);
  return is_peer != 0;
}

bool pi_device_t::migrates_at_submission() const {
  return !(properties.flags & ZE_DEVICE_PROPERTY_FLAG_INTEGRATED) &&
         !(access.sharedSingleDeviceAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT);
}

bool pi_device_t::pins_whole_regions() const {
  constexpr std::uint32_t release_25_40 = 0x01030000 + 35563;
  return properties.vendorId != intel || platform.driver_number >= release_25_40;
}

std::string pi_device_t::vendor() const {
  if (properties.vendorId == intel) return "Intel(R) Corporation";
  char text[32];
  std::snprintf(text, sizeof text, "PCI vendor %04x", properties.vendorId);
  return text;
}

void pi_device_t::read_identity() {
  // The newer type gives the timer's frequency, where the older rounds its period to nanoseconds.
  const bool gives_frequency = platform.api_version >= ZE_API_VERSION_1_2;
  properties.stype = gives_frequency ? ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2
                                     : ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES;
  check(api.zeDeviceGetProperties(native, &properties), action);
  const auto resolution = static_cast<double>(properties.timerResolution);
  tick_ns = gives_frequency && resolution != 0 ? 1e9 / resolution : resolution;

  ze_float_atomic_ext_properties_t atomics{ZE_STRUCTURE_TYPE_FLOAT_ATOMIC_EXT_PROPERTIES};
  if (platform.has_extension(ZE_FLOAT_ATOMICS_EXT_NAME)) module.pNext = &atomics;
  check(api.zeDeviceGetModuleProperties(native, &module), action);
  module.pNext = nullptr;
  has_float_atomics = (atomics.fp32Flags & ZE_DEVICE_FP_ATOMIC_EXT_FLAG_GLOBAL_ADD) &&
                      (atomics.fp32Flags & ZE_DEVICE_FP_ATOMIC_EXT_FLAG_LOCAL_ADD);
}

void pi_device_t::read_limits() {
  ze_device_compute_properties_t known{ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES};
  check(api.zeDeviceGetComputeProperties(native, &known), action);
  max_work_group_size = std::min<std::uint32_t>(known.maxTotalGroupSize,
                                                is_cpu() ? 4096 : PI_GPU_MAX_WORK_GROUP_SIZE);

  // The JIT's sub-groups need an extension of Intel's, which Level Zero has no query for.
  if (properties.vendorId == intel)
    sub_group_sizes.assign(known.subGroupSizes,
                           known.subGroupSizes + std::min<std::uint32_t>(known.numSubGroupSizes,
                                                                         ZE_SUBGROUPSIZE_COUNT));
  if (sub_group_sizes.empty()) sub_group_sizes = {1};
  if (const auto usual = std::ranges::find(sub_group_sizes, 16); usual != sub_group_sizes.end())
    std::rotate(sub_group_sizes.begin(), usual, usual + 1);

  const auto side = [&](std::uint32_t most) { return std::min(most, max_work_group_size); };
  limits = {.compute_units = std::max(1U, properties.numSlices * properties.numSubslicesPerSlice),
            .warp_size = static_cast<std::uint32_t>(sub_group_sizes.front()),
            .max_block_size = {side(known.maxGroupSizeX), side(known.maxGroupSizeY),
                               side(known.maxGroupSizeZ)},
            .max_grid_size = {known.maxGroupCountX, known.maxGroupCountY, known.maxGroupCountZ},
            .local_memory_size = known.maxSharedLocalMemory};
}

void pi_device_t::read_memory() {
  check(api.zeDeviceGetMemoryAccessProperties(native, &access), action);
  for (const auto& each : list_of<ze_device_memory_properties_t>(
           action, std::bind_front(api.zeDeviceGetMemoryProperties, native),
           {ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES}))
    memory_size += each.totalSize;
  memory_size = std::max(memory_size, max_allocation_size());
  for (const auto& each : list_of<ze_device_cache_properties_t>(
           action, std::bind_front(api.zeDeviceGetCacheProperties, native),
           {ZE_STRUCTURE_TYPE_DEVICE_CACHE_PROPERTIES}))
    cache_size = std::max(cache_size, each.cacheSize);
}

void pi_device_t::read_engines() {
  const auto groups = list_of<ze_command_queue_group_properties_t>(
      action, std::bind_front(api.zeDeviceGetCommandQueueGroupProperties, native),
      {ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES});
  const settings& chosen = platform.settings;
  std::uint64_t number = 0;
  for (std::uint32_t ordinal = 0; ordinal < groups.size(); ++ordinal) {
    const auto& group = groups[ordinal];
    if (!(group.flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY)) continue;
    if (group.flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE) {
      if (!compute.device) compute = {this, ordinal, 0, false, group.maxMemoryFillPatternSize};
      continue;
    }
    for (std::uint32_t index = 0; index < group.numQueues; ++index, ++number)
      if (chosen.first_copy_engine <= number && number < chosen.end_copy_engine)
        copy_engines.push_back({this, ordinal, index, true, group.maxMemoryFillPatternSize});
  }
}

void pi_device_t::read_management() {
  ze_pci_ext_properties_t pci{ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES};
  if (platform.has_extension(ZE_PCI_PROPERTIES_EXT_NAME) &&
      api.zeDevicePciGetPropertiesExt(native, &pci) == ZE_RESULT_SUCCESS) {
    const auto [domain, bus, device, function] = pci.address;
    pci_address = pi::pci_address(domain, bus, device, function);
  }

  // Only with this variable is a device's handle also one of Sysman, which knows no sub-devices.
  const char* const sysman = std::getenv("ZES_ENABLE_SYSMAN");
  if (!sysman || std::string_view(sysman) != "1") return;
  try {
    for (const zes_mem_handle_t each : list_of<zes_mem_handle_t>(
             action, std::bind_front(api.zesDeviceEnumMemoryModules, root()->native))) {
      zes_mem_properties_t place{ZES_STRUCTURE_TYPE_MEM_PROPERTIES};
      check(api.zesMemoryGetProperties(each, &place), action);
      if (!parent || !place.onSubdevice || place.subdeviceId == properties.subdeviceId)
        memory_modules.push_back(each);
    }
  } catch (const pi::error&) {
    memory_modules.clear(); // The device then lacks the aspect.
  }
}
