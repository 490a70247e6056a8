#include "limits.hpp"

#include "engine/thread_pool.hpp"

#include <algorithm>
#include <fstream>
#include <thread>

namespace pi::cpu {
namespace {

/// Each is 0 if it is missing or is a word such as "max".
struct numbers {
  explicit numbers(const std::string& path) { std::ifstream(path) >> first >> second; }
  std::int64_t first = 0;
  std::int64_t second = 0;
};

void apply_cpu_quota(resource_limits& limits, std::int64_t quota, std::int64_t period) {
  if (quota > 0 && period > 0)
    limits.cores = std::min<std::int64_t>(limits.cores, (quota - 1) / period + 1);
}

void apply_memory_limit(resource_limits& limits, std::int64_t bytes) {
  if (bytes > 0) limits.memory = std::min<std::uint64_t>(limits.memory, bytes);
}

/// `controllers` is empty for cgroup v2.
void apply_group(resource_limits& limits, const std::string& controllers,
                 const std::string& folder) {
  const auto has = [&](const std::string& name) {
    return (',' + controllers + ',').find(',' + name + ',') != std::string::npos;
  };
  if (controllers.empty()) {
    const numbers cpu(folder + "/cpu.max");
    apply_cpu_quota(limits, cpu.first, cpu.second);
    apply_memory_limit(limits, numbers(folder + "/memory.max").first);
  }
  if (has("cpu"))
    apply_cpu_quota(limits, numbers(folder + "/cpu.cfs_quota_us").first,
                    numbers(folder + "/cpu.cfs_period_us").first);
  if (has("memory")) apply_memory_limit(limits, numbers(folder + "/memory.limit_in_bytes").first);
}

} // namespace

resource_limits within_cgroups(resource_limits limits, const std::string& membership,
                               const std::string& mount) {
  std::ifstream lines(membership);
  for (std::string id, controllers, path; std::getline(lines, id, ':') &&
                                          std::getline(lines, controllers, ':') &&
                                          std::getline(lines, path);) {
    // Every ancestor's limit holds too. In a container, only the root of the mount may exist.
    const std::string root = mount + '/' + controllers;
    for (; path.starts_with('/') && path != "/"; path.erase(path.rfind('/')))
      apply_group(limits, controllers, root + path);
    apply_group(limits, controllers, root);
  }
  return limits;
}

std::vector<unsigned> allowed_cpus() {
  cpu_mask mask{};
  if (sched_getaffinity(0, sizeof mask, mask.data()) != 0)
    for (unsigned cpu = 0; cpu < std::max(1U, std::thread::hardware_concurrency()); ++cpu)
      CPU_SET_S(cpu, sizeof mask, mask.data());
  std::vector<unsigned> cpus(CPU_COUNT_S(sizeof mask, mask.data()));
  for (unsigned cpu = 0, found = 0; found < cpus.size(); ++cpu)
    if (CPU_ISSET_S(cpu, sizeof mask, mask.data())) cpus[found++] = cpu;
  return cpus;
}

resource_limits process_limits() {
  const std::uint64_t memory = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  return within_cgroups({static_cast<unsigned>(allowed_cpus().size()), memory}, "/proc/self/cgroup",
                        "/sys/fs/cgroup");
}

} // namespace pi::cpu
