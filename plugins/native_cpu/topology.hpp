// Which CPUs share caches and memory.
#pragma once

#include <pi/pi.h>

#include <string>
#include <vector>

namespace pi::cpu {

/// The kernel's numbers of some CPUs.
using cpu_list = std::vector<unsigned>;

class topology {
public:
  explicit topology(std::string folder = "/sys/devices/system/cpu") : folder_(std::move(folder)) {}

  /// The groups of `cpus` that share `domain`. CPUs of which that is not known are one group.
  std::vector<cpu_list> split(const cpu_list& cpus, pi_partition domain) const;
  /// `cpus` in an order in which neighbours share the most.
  cpu_list by_closeness(cpu_list cpus) const;
  /// The bytes of last-level cache that `cores` threads can use together, or 0 if that is not
  /// known.
  std::uint64_t last_level_cache(const cpu_list& cpus, unsigned cores) const;

private:
  /// A name that is equal for CPUs that share `domain`, or "".
  std::string group_of(unsigned cpu, pi_partition domain) const;
  std::string cache_file(unsigned cpu, pi_partition level, const char* name) const;

  std::string folder_;
};

} // namespace pi::cpu
