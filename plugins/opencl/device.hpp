#pragma once

#include "common/spirv_launch.hpp"
#include "opencl/library.hpp"

#include <list>
#include <map>
#include <mutex>
#include <span>

/// A device or a sub-device, with what launches need to know of it. Thread-safe.
struct pi_device_t {
  pi_device_t(pi_platform_t& platform, pi::opencl::device_ref handle, pi_device parent = nullptr);

  template <class Value>
  Value get(cl_device_info name) const {
    return pi::opencl::value_of<Value>(pi::opencl::api.clGetDeviceInfo, id(), name);
  }
  template <class Value>
  std::vector<Value> list(cl_device_info name) const {
    return pi::opencl::list_of<Value>(pi::opencl::api.clGetDeviceInfo, id(), name);
  }
  std::string text(cl_device_info name) const {
    return pi::opencl::text_of(pi::opencl::api.clGetDeviceInfo, id(), name);
  }
  cl_device_id id() const { return handle; }
  bool has(std::string_view extension) const;
  /// Whether it has these bits of what OpenCL 3 made optional. OpenCL 2 has no such queries.
  template <class Value>
  bool offers(cl_device_info name, Value bits) const {
    return text(CL_DEVICE_VERSION).starts_with("OpenCL 2") || (get<Value>(name) & bits) == bits;
  }
  bool has_atomics(cl_device_atomic_capabilities bits) const {
    return offers(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, bits) &&
           offers(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, bits);
  }

  std::vector<pi_device> partition(const std::vector<cl_device_partition_property>& request);
  /// This device or one of its descendants, or null.
  pi_device find(cl_device_id wanted);
  /// What to add to the device's times to get the host's. `sample` is one such difference, from a
  /// host time that was taken a little early.
  std::uint64_t clock_offset(std::uint64_t sample);

  pi_platform_t& platform;
  const pi::opencl::device_ref handle;
  const pi_device parent;
  const std::string extensions;
  const pi_device_type type;
  /// Whether it has Intel's USM. If not, it uses SVM.
  const bool has_usm;
  const cl_device_svm_capabilities svm;
  const std::uint64_t features;
  /// The default first. Just 1 unless the driver's sub-groups are Intel's.
  const std::vector<std::uint64_t> sub_group_sizes;
  const pi::grid_limits limits;
  /// Whether a launch's size need not be a multiple of its work-groups'.
  const bool cuts_groups_short;
  const std::uint32_t max_work_group_size;
  /// That of a sub-buffer's origin.
  const std::size_t base_alignment = std::bit_ceil(get<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8);

private:
  std::mutex mutex_;
  std::map<std::vector<cl_device_partition_property>, std::list<pi_device_t>> parts_;
  std::uint64_t offset_ = 0;
  std::uint64_t offset_time_ = 0;
};

struct pi_platform_t {
  explicit pi_platform_t(cl_platform_id id);

  std::string text(cl_platform_info name) const {
    return pi::opencl::text_of(pi::opencl::api.clGetPlatformInfo, id, name);
  }
  bool is_pocl() const { return text(CL_PLATFORM_NAME) == "Portable Computing Language"; }
  /// Null unless it is one of the devices, or a sub-device that PI made.
  pi_device find(cl_device_id wanted);

  const cl_platform_id id;
  pi::opencl::usm_functions usm{};
  bool has_usm = true;
  std::list<pi_device_t> devices;
  std::once_flag first_kernel;
};

namespace pi::opencl {

inline std::vector<cl_device_id> ids_of(std::span<const pi_device> devices) {
  std::vector<cl_device_id> ids(devices.size());
  std::ranges::transform(devices, ids.begin(), &pi_device_t::id);
  return ids;
}

/// The pi_partition bits.
std::uint64_t partitions_of(const pi_device_t& device);

/// Has the program's exit end the use of the drivers before the exit handlers that are registered
/// by now, which may be theirs.
void end_before_drivers();

} // namespace pi::opencl
