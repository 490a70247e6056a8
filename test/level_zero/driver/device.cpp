// The devices, their properties and their clock.
#include "object.hpp"

#include <chrono>
#include <cstdio>

namespace ze_test {
namespace {

constexpr engine_group engine_groups[] = {{true, 128, 4}, {false, 4, 2}};

device* roots[2];
uint64_t start_ns;

uint64_t host_ns() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

device* make_device(uint32_t index, device* root) {
  const auto made = std::make_shared<device>();
  made->index = index;
  if (root) made->root = root;
  publish(made, nullptr, nullptr);
  return made.get();
}

void list_devices(const auto& devices, uint32_t* count, ze_device_handle_t* handles) {
  enumerate(count, handles, std::size(devices), [&](auto& out, size_t i) {
    out = static_cast<ze_device_handle_t>(devices[i]->handle);
  });
}

void get_devices(ze_driver_handle_t handle, uint32_t* count, ze_device_handle_t* devices) {
  get<driver>(handle);
  list_devices(roots, count, devices);
}

void get_sub_devices(ze_device_handle_t handle, uint32_t* count, ze_device_handle_t* devices) {
  list_devices(get<device>(handle).sub_devices, count, devices);
}

void get_properties(ze_device_handle_t handle, ze_device_properties_t* properties) {
  const auto& self = get<device>(handle);
  const bool in_hertz = required(properties).stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2;
  auto& out = cleared(properties, in_hertz ? ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2
                                           : ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES);
  const bool is_part = self.root != &self;
  out.type = ZE_DEVICE_TYPE_GPU;
  out.vendorId = 0x8086;
  out.deviceId = 0x7e57;
  out.flags = is_part ? ZE_DEVICE_PROPERTY_FLAG_SUBDEVICE : 0;
  if (has("integration")) out.flags |= ZE_DEVICE_PROPERTY_FLAG_INTEGRATED;
  out.subdeviceId = is_part ? self.index : 0;
  out.coreClockRate = 1000;
  out.maxMemAllocSize = device::max_allocation;
  out.maxHardwareContexts = 1024;
  out.numThreadsPerEU = 8;
  out.physicalEUSimdWidth = 8;
  out.numEUsPerSubslice = 4;
  out.numSubslicesPerSlice = 1;
  out.numSlices = is_part ? 1 : 2;
  out.timerResolution = in_hertz ? 1'000'000'000 / device::tick_ns : device::tick_ns;
  out.timestampValidBits = device::timestamp_bits;
  out.kernelTimestampValidBits = device::kernel_timestamp_bits;
  out.uuid = {{0x7e, 0x57, uint8_t(self.root->index), uint8_t(is_part ? self.index + 1 : 0)}};
  std::snprintf(out.name, sizeof out.name, "Level Zero test device %u", self.root->index);
}

void get_compute(ze_device_handle_t handle, ze_device_compute_properties_t* properties) {
  get<device>(handle);
  auto& out = cleared(properties, ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES);
  out.maxTotalGroupSize = device::max_group_size;
  out.maxGroupSizeX = out.maxGroupSizeY = out.maxGroupSizeZ = device::max_group_size;
  out.maxGroupCountX = device::max_group_count[0];
  out.maxGroupCountY = device::max_group_count[1];
  out.maxGroupCountZ = device::max_group_count[2];
  out.maxSharedLocalMemory = device::local_memory;
  out.numSubGroupSizes = std::size(device::sub_group_sizes);
  std::ranges::copy(device::sub_group_sizes, out.subGroupSizes);
}

void get_module(ze_device_handle_t handle, ze_device_module_properties_t* properties) {
  if (get<device>(handle).root->index == 1 && !has("modules"))
    throw failure{ZE_RESULT_ERROR_UNSUPPORTED_FEATURE};
  auto& out = cleared(properties, ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES);
  out.spirvVersionSupported = ZE_MAKE_VERSION(1, 2);
  out.flags = ZE_DEVICE_MODULE_FLAG_FP16 | ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS;
  out.fp16flags = out.fp32flags = ZE_DEVICE_FP_FLAG_DENORM | ZE_DEVICE_FP_FLAG_INF_NAN |
                                  ZE_DEVICE_FP_FLAG_ROUND_TO_NEAREST | ZE_DEVICE_FP_FLAG_FMA;
  if (has("fp64")) {
    out.flags |= ZE_DEVICE_MODULE_FLAG_FP64;
    out.fp64flags =
        out.fp32flags | ZE_DEVICE_FP_FLAG_ROUND_TO_ZERO | ZE_DEVICE_FP_FLAG_ROUND_TO_INF;
  }
  out.maxArgumentsSize = device::max_arguments_size;
  out.printfBufferSize = 1 << 20;
  if (auto* atomics = chained<ze_float_atomic_ext_properties_t>(
          out.pNext, ZE_STRUCTURE_TYPE_FLOAT_ATOMIC_EXT_PROPERTIES))
    cleared(atomics, atomics->stype).fp32Flags =
        ZE_DEVICE_FP_ATOMIC_EXT_FLAG_GLOBAL_ADD | ZE_DEVICE_FP_ATOMIC_EXT_FLAG_LOCAL_ADD;
}

void get_queue_groups(ze_device_handle_t handle, uint32_t* count,
                      ze_command_queue_group_properties_t* groups) {
  get<device>(handle);
  enumerate(count, groups, engine_group_count(), [](auto& out, size_t i) {
    cleared(&out, ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES);
    out.flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY;
    if (engine_groups[i].computes) out.flags |= ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE;
    out.maxMemoryFillPatternSize = engine_groups[i].max_fill_pattern;
    out.numQueues = engine_groups[i].queues;
  });
}

void get_memory(ze_device_handle_t handle, uint32_t* count, ze_device_memory_properties_t* all) {
  get<device>(handle);
  enumerate(count, all, 1, [](auto& out, size_t) {
    cleared(&out, ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES);
    out = {out.stype, out.pNext, 0, 2000, 64, device::memory_size, "DDR"};
  });
}

void get_access(ze_device_handle_t handle, ze_device_memory_access_properties_t* properties) {
  get<device>(handle);
  auto& out = cleared(properties, ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES);
  constexpr auto access = ZE_MEMORY_ACCESS_CAP_FLAG_RW | ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC;
  out.hostAllocCapabilities = out.deviceAllocCapabilities = access;
  if (has("shared"))
    out.sharedSingleDeviceAllocCapabilities = out.sharedCrossDeviceAllocCapabilities = access;
}

void get_caches(ze_device_handle_t handle, uint32_t* count, ze_device_cache_properties_t* caches) {
  get<device>(handle);
  enumerate(count, caches, 1, [](auto& out, size_t) {
    cleared(&out, ZE_STRUCTURE_TYPE_DEVICE_CACHE_PROPERTIES).cacheSize = 1 << 20;
  });
}

void get_images(ze_device_handle_t handle, ze_device_image_properties_t* properties) {
  get<device>(handle);
  cleared(properties, ZE_STRUCTURE_TYPE_DEVICE_IMAGE_PROPERTIES);
}

void get_pci(ze_device_handle_t handle, ze_pci_ext_properties_t* properties) {
  const auto& self = get<device>(handle);
  auto& out = cleared(properties, ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES);
  out.address = {0, 0x3a + self.root->index, 0, 0};
  out.maxSpeed = {-1, -1, -1};
}

void can_access_peer(ze_device_handle_t handle, ze_device_handle_t peer, ze_bool_t* can) {
  required(can) = get<device>(handle).reaches(get<device>(peer));
}

void get_p2p(ze_device_handle_t handle, ze_device_handle_t peer,
             ze_device_p2p_properties_t* properties) {
  auto& out = cleared(properties, ZE_STRUCTURE_TYPE_DEVICE_P2P_PROPERTIES);
  if (get<device>(handle).reaches(get<device>(peer)))
    out.flags = ZE_DEVICE_P2P_PROPERTY_FLAG_ACCESS;
}

void get_status(ze_device_handle_t handle) { get<device>(handle); }

void get_timestamps(ze_device_handle_t handle, uint64_t* on_host, uint64_t* on_device) {
  get<device>(handle);
  required(on_host) = host_ns();
  required(on_device) = ticks(device::timestamp_bits);
}

} // namespace

void make_devices() {
  start_ns = host_ns();
  for (const uint32_t i : {0, 1}) roots[i] = make_device(i, nullptr);
  for (const uint32_t i : {0, 1}) roots[0]->sub_devices.push_back(make_device(i, roots[0]));
}

uint32_t engine_group_count() { return has("copy") ? 2 : 1; }

const engine_group& engine_group_at(uint32_t ordinal) {
  require(ordinal < engine_group_count(), "the device has no queue group of that ordinal");
  return engine_groups[ordinal];
}

uint64_t ticks(uint32_t bits) {
  // The two widths disagree from the start, and the narrow one wraps after two seconds.
  constexpr uint64_t first =
      (uint64_t{3} << device::kernel_timestamp_bits) - 2'000'000'000 / device::tick_ns;
  return (first + (host_ns() - start_ns) / device::tick_ns) & ((uint64_t{1} << bits) - 1);
}

ZE_TABLE(ze, Device, ze_device_dditable_t) {
  ZE_SHARED(zeDevice, Get, get_devices);
  ZE_SHARED(zeDevice, GetSubDevices, get_sub_devices);
  ZE_SHARED(zeDevice, GetProperties, get_properties);
  ZE_SHARED(zeDevice, GetComputeProperties, get_compute);
  ZE_SHARED(zeDevice, GetModuleProperties, get_module);
  ZE_SHARED(zeDevice, GetCommandQueueGroupProperties, get_queue_groups);
  ZE_SHARED(zeDevice, GetMemoryProperties, get_memory);
  ZE_SHARED(zeDevice, GetMemoryAccessProperties, get_access);
  ZE_SHARED(zeDevice, GetCacheProperties, get_caches);
  ZE_SHARED(zeDevice, GetImageProperties, get_images);
  ZE_SHARED(zeDevice, PciGetPropertiesExt, get_pci);
  ZE_SHARED(zeDevice, CanAccessPeer, can_access_peer);
  ZE_SHARED(zeDevice, GetP2PProperties, get_p2p);
  ZE_SHARED(zeDevice, GetStatus, get_status);
  ZE_SHARED(zeDevice, GetGlobalTimestamps, get_timestamps);
}

} // namespace ze_test
