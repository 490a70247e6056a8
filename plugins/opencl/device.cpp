// What a device can do, and its sub-devices.
#include "opencl/device.hpp"

#include "common/clock.hpp"
#include "common/entry_points.hpp"
#include "common/info.hpp"

#include <algorithm>

using namespace pi::opencl;

namespace {

constexpr std::pair<pi_partition, cl_device_affinity_domain> domains[] = {
    {PI_PARTITION_NUMA, CL_DEVICE_AFFINITY_DOMAIN_NUMA},
    {PI_PARTITION_L4_CACHE, CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE},
    {PI_PARTITION_L3_CACHE, CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE},
    {PI_PARTITION_L2_CACHE, CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE},
    {PI_PARTITION_L1_CACHE, CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE}};

pi_device_type type_of(const pi_device_t& device) {
  const auto bits = device.get<cl_device_type>(CL_DEVICE_TYPE);
  if (bits & CL_DEVICE_TYPE_CPU) return PI_DEVICE_TYPE_CPU;
  return bits & CL_DEVICE_TYPE_GPU ? PI_DEVICE_TYPE_GPU : PI_DEVICE_TYPE_ACCELERATOR;
}

std::uint64_t features_of(const pi_device_t& device) {
  std::uint64_t features = PI_FEATURE_FP16; // The JIT supplies it where the device does not.
  const auto add_if = [&](std::uint64_t bits, bool condition) { features |= condition ? bits : 0; };
  add_if(PI_FEATURE_FP64, device.get<cl_device_fp_config>(CL_DEVICE_DOUBLE_FP_CONFIG) != 0);
  add_if(PI_FEATURE_ATOMIC64,
         device.has("cl_khr_int64_base_atomics") && device.has("cl_khr_int64_extended_atomics"));
  add_if(PI_FEATURE_PROFILING,
         device.get<cl_bitfield>(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES) & CL_QUEUE_PROFILING_ENABLE);
  add_if(PI_FEATURE_DEDICATED_LOCAL_MEMORY,
         device.get<cl_uint>(CL_DEVICE_LOCAL_MEM_TYPE) == CL_LOCAL);
  add_if(PI_FEATURE_ERROR_CORRECTION, device.get<cl_bool>(CL_DEVICE_ERROR_CORRECTION_SUPPORT));
  add_if(PI_FEATURE_NO_DENORMALS,
         !(device.get<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_DENORM));
  add_if(PI_FEATURE_PCI_ADDRESS, device.has("cl_khr_pci_bus_info"));
  if (!device.has_usm) {
    add_if(PI_FEATURE_USM_HOST | PI_FEATURE_USM_SHARED,
           device.svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER);
    add_if(PI_FEATURE_USM_ATOMIC_HOST | PI_FEATURE_USM_ATOMIC_SHARED,
           device.svm & CL_DEVICE_SVM_ATOMICS);
    add_if(PI_FEATURE_USM_SYSTEM, device.svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM);
    return features;
  }
  const auto host = device.get<cl_bitfield>(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL);
  const auto shared =
      device.get<cl_bitfield>(CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL);
  add_if(PI_FEATURE_USM_HOST, host != 0);
  add_if(PI_FEATURE_USM_SHARED, shared != 0);
  add_if(PI_FEATURE_USM_ATOMIC_HOST,
         host & CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL);
  add_if(PI_FEATURE_USM_ATOMIC_SHARED,
         shared & CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL);
  add_if(PI_FEATURE_USM_SYSTEM,
         device.get<cl_bitfield>(CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL) != 0);
  return features;
}

/// Only Intel's are used. PoCL's work only if the whole work-group calls each function.
std::vector<std::uint64_t> sub_group_sizes_of(const pi_device_t& device) {
  if (!device.has("cl_intel_spirv_subgroups") || !device.has("cl_intel_required_subgroup_size") ||
      !device.offers<cl_bool>(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, CL_TRUE))
    return {1};
  std::vector<std::uint64_t> sizes = device.list<std::size_t>(CL_DEVICE_SUB_GROUP_SIZES_INTEL);
  if (sizes.empty() || !std::ranges::all_of(sizes, [](auto size) {
        return std::has_single_bit(size) && size <= 64;
      }))
    return {1};
  const std::uint64_t preferred = device.type == PI_DEVICE_TYPE_CPU
                                      ? device.get<cl_uint>(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT)
                                      : 16;
  if (const auto found = std::ranges::find(sizes, preferred); found != sizes.end())
    std::rotate(sizes.begin(), found, found + 1);
  return sizes;
}

std::uint32_t group_size_of(const pi_device_t& device) {
  return std::clamp<std::size_t>(device.get<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE), 1,
                                 device.type == PI_DEVICE_TYPE_CPU ? 4096 : 1024);
}

pi::grid_limits limits_of(const pi_device_t& device) {
  std::vector<std::size_t> sides = device.list<std::size_t>(CL_DEVICE_MAX_WORK_ITEM_SIZES);
  sides.resize(3, 1);
  const std::uint32_t most = group_size_of(device);
  const auto side = [&](int axis) {
    return static_cast<std::uint32_t>(std::min<std::size_t>(sides[axis], most));
  };
  pi::grid_limits limits{device.get<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS),
                         16,
                         {side(0), side(1), side(2)},
                         {INT32_MAX, INT32_MAX, INT32_MAX},
                         device.get<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE)};
  // A CPU pays for each work-group, and runs a row as one loop.
  if (device.type == PI_DEVICE_TYPE_CPU)
    limits.max_free_block_size = limits.row_length = std::bit_floor(most);
  return limits;
}

} // namespace

pi_device_t::pi_device_t(pi_platform_t& platform, device_ref handle, pi_device parent)
    : platform(platform), handle(std::move(handle)), parent(parent),
      extensions(' ' + text(CL_DEVICE_EXTENSIONS) + ' '), type(type_of(*this)),
      has_usm(platform.has_usm && has("cl_intel_unified_shared_memory") &&
              get<cl_bitfield>(CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL) != 0),
      svm(get<cl_device_svm_capabilities>(CL_DEVICE_SVM_CAPABILITIES)),
      features(features_of(*this)), sub_group_sizes(sub_group_sizes_of(*this)),
      limits(limits_of(*this)),
      // A range check only slows a CPU, and a GPU's driver wants a build option for this.
      cuts_groups_short(type == PI_DEVICE_TYPE_CPU &&
                        get<cl_bool>(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT)),
      max_work_group_size(group_size_of(*this)) {}

bool pi_device_t::has(std::string_view extension) const {
  return extensions.find(' ' + std::string(extension) + ' ') != std::string::npos;
}

std::vector<pi_device>
pi_device_t::partition(const std::vector<cl_device_partition_property>& request) {
  const std::lock_guard lock(mutex_);
  if (!parts_.contains(request)) {
    require_driver();
    cl_uint count = 0;
    check(api.clCreateSubDevices(id(), request.data(), 0, nullptr, &count), "partition the device");
    std::vector<cl_device_id> ids(count);
    check(api.clCreateSubDevices(id(), request.data(), count, ids.data(), nullptr),
          "partition the device");
    for (const cl_device_id each : ids)
      parts_[request].emplace_back(platform, device_ref(each), this);
  }
  std::vector<pi_device> handles;
  for (pi_device_t& part : parts_[request]) handles.push_back(&part);
  return handles;
}

pi_device pi_device_t::find(cl_device_id wanted) {
  if (wanted == id()) return this;
  const std::lock_guard lock(mutex_);
  for (auto& [request, parts] : parts_)
    for (pi_device_t& part : parts)
      if (const pi_device found = part.find(wanted)) return found;
  return nullptr;
}

std::uint64_t pi_device_t::clock_offset(std::uint64_t sample) {
  // One offset keeps the order of events, but the two clocks drift.
  constexpr std::uint64_t lifetime_ns = 1'000'000'000;
  const std::lock_guard lock(mutex_);
  if (offset_time_ == 0 || pi::host_time_ns() - offset_time_ > lifetime_ns) {
    offset_ = sample;
    offset_time_ = pi::host_time_ns();
  }
  return offset_;
}

std::uint64_t pi::opencl::partitions_of(const pi_device_t& device) {
  if (device.get<cl_uint>(CL_DEVICE_PARTITION_MAX_SUB_DEVICES) < 2) return 0;
  std::uint64_t bits = 0;
  for (const auto way : device.list<cl_device_partition_property>(CL_DEVICE_PARTITION_PROPERTIES)) {
    if (way == CL_DEVICE_PARTITION_EQUALLY) bits |= PI_PARTITION_EQUALLY;
    if (way == CL_DEVICE_PARTITION_BY_COUNTS) bits |= PI_PARTITION_BY_COUNTS;
  }
  for (const auto& [bit, domain] : domains)
    if (device.get<cl_device_affinity_domain>(CL_DEVICE_PARTITION_AFFINITY_DOMAIN) & domain)
      bits |= bit;
  return bits;
}

void pi::entry::piDevicePartition(pi_device device, pi_partition by, uint32_t num_counts,
                                  const uint64_t* counts, uint32_t capacity, pi_device* devices,
                                  uint32_t* count) {
  if (!std::has_single_bit(static_cast<unsigned>(by)) || !(partitions_of(*device) & by))
    throw error(PI_ERROR_UNSUPPORTED, "the device cannot be partitioned in this way");
  std::vector<cl_device_partition_property> request;
  if (const auto* const found =
          std::ranges::find(domains, by, [](auto& each) { return each.first; });
      found != std::end(domains)) {
    request = {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, static_cast<std::intptr_t>(found->second)};
  } else {
    std::uint64_t left = device->limits.compute_units;
    const std::span wanted(counts, num_counts);
    const auto fits = [&](std::uint64_t units) {
      return units != 0 && units <= std::exchange(left, left - units);
    };
    if (wanted.empty() || !std::ranges::all_of(wanted, fits))
      throw error(PI_ERROR_INVALID_VALUE,
                  "the counts must be positive, and add up to at most the device's " +
                      std::to_string(device->limits.compute_units) + " compute units");
    request = {by == PI_PARTITION_EQUALLY ? CL_DEVICE_PARTITION_EQUALLY
                                          : CL_DEVICE_PARTITION_BY_COUNTS};
    request.insert(request.end(), wanted.begin(),
                   by == PI_PARTITION_EQUALLY ? wanted.begin() + 1 : wanted.end());
    if (by == PI_PARTITION_BY_COUNTS) request.push_back(CL_DEVICE_PARTITION_BY_COUNTS_LIST_END);
  }
  request.push_back(0);
  give_list<pi_device>(device->partition(request), capacity, devices, count);
}
