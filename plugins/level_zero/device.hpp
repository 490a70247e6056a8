#pragma once

#include "common/grid.hpp"
#include "level_zero/owned.hpp"

#include <span>

namespace pi::ze {

/// One index of one command queue group.
struct engine {
  pi_device device;
  std::uint32_t ordinal;
  std::uint32_t index;
  bool only_copies;
  std::size_t max_fill_pattern;
};

struct device_list {
  /// Leaves out the devices that run no kernels.
  void add(pi_platform_t& platform, pi_device parent, std::span<const ze_device_handle_t> natives);

  std::vector<std::unique_ptr<pi_device_t>> owners;
  std::vector<pi_device> handles;
};

} // namespace pi::ze

/// A device or a sub-device. Its properties are read once, and it never changes afterwards.
struct pi_device_t {
  pi_device_t(pi_platform_t& platform, pi_device parent, ze_device_handle_t native);
  pi_device_t(const pi_device_t&) = delete;
  pi_device_t& operator=(const pi_device_t&) = delete;

  pi_device root() { return parent ? parent->root() : this; }
  /// Whether it is `whole`, or a part of it.
  bool is_within(const pi_device_t* whole) const {
    return this == whole || (parent && parent->is_within(whole));
  }
  /// Whether its commands can use that memory.
  bool reaches(const pi_usm_allocation& memory);
  /// Whether submitting a kernel moves all shared memory from the host. What another thread writes
  /// to that memory meanwhile is lost, since Intel's driver protects the pages only after the copy.
  bool migrates_at_submission() const;
  /// Older drivers of Intel's pin too little of a pageable rectangle: they leave out its gaps.
  bool pins_whole_regions() const;
  bool is_cpu() const { return properties.type == ZE_DEVICE_TYPE_CPU; }
  std::string vendor() const;
  /// The driver wants less than its own limit, and pools round up to a page.
  std::uint64_t max_allocation_size() const { return (properties.maxMemAllocSize - 1) & ~4095UL; }

  pi_platform_t& platform;
  const pi_device parent;
  const ze_device_handle_t native;
  ze_device_properties_t properties{};
  ze_device_module_properties_t module{ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES};
  ze_device_memory_access_properties_t access{ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES};
  bool has_float_atomics = false;
  double tick_ns = 0;
  std::uint64_t memory_size = 0;
  std::uint64_t cache_size = 0;
  std::uint32_t max_work_group_size = 0;
  std::vector<std::uint64_t> sub_group_sizes; ///< The default first.
  pi::grid_limits limits{};
  /// Empty if the driver does not tell.
  std::string pci_address;
  std::vector<zes_mem_handle_t> memory_modules;
  /// Its `device` is null if there is none.
  pi::ze::engine compute{};
  /// Those that the settings allow.
  std::vector<pi::ze::engine> copy_engines;
  pi::ze::device_list parts;

private:
  void read_identity();
  void read_limits();
  void read_memory();
  void read_engines();
  void read_management();
};
