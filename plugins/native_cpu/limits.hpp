#pragma once

#include <cstdint>
#include <sched.h>
#include <span>
#include <string>

namespace pi::cpu {

/// How much of the machine a process may use.
struct resource_limits {
  unsigned cores;
  std::uint64_t memory;
};

/// The calling thread's affinity mask and the physical memory, within the process's cgroups.
resource_limits process_limits();

/// Lowers `limits` to the quotas of cgroup v1 or v2. `membership` is a file like /proc/self/cgroup,
/// and `mount` a folder like /sys/fs/cgroup.
resource_limits within_cgroups(resource_limits limits, const std::string& membership,
                               const std::string& mount);

/// The bytes of last-level cache that `cores` threads can use together on the CPUs of `mask`, or 0
/// if that is not known. `folder` is like /sys/devices/system/cpu.
std::uint64_t last_level_cache(std::span<const cpu_set_t> mask, unsigned cores,
                               const std::string& folder);

} // namespace pi::cpu
