#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace pi::cpu {

/// How much of the machine a process may use.
struct resource_limits {
  unsigned cores;
  std::uint64_t memory;
};

/// The numbers of the CPUs in the calling thread's affinity mask.
std::vector<unsigned> allowed_cpus();

/// The calling thread's affinity mask and the physical memory, within the process's cgroups.
resource_limits process_limits();

/// Lowers `limits` to the quotas of cgroup v1 or v2. `membership` is a file like /proc/self/cgroup,
/// and `mount` a folder like /sys/fs/cgroup.
resource_limits within_cgroups(resource_limits limits, const std::string& membership,
                               const std::string& mount);

} // namespace pi::cpu
