#include "topology.hpp"

#include <algorithm>
#include <bit>
#include <filesystem>
#include <fstream>
#include <map>

namespace pi::cpu {

std::string topology::cache_file(unsigned cpu, pi_partition level, const char* name) const {
  // On x86, index 0 is the first level's data cache and 1 its instruction cache.
  const int number =
      1 + std::countr_zero<unsigned>(PI_PARTITION_L1_CACHE) - std::countr_zero<unsigned>(level);
  std::string word;
  std::ifstream(folder_ + "/cpu" + std::to_string(cpu) + "/cache/index" +
                std::to_string(number == 1 ? 0 : number) + '/' + name) >>
      word;
  return word;
}

std::string topology::group_of(unsigned cpu, pi_partition domain) const {
  if (domain != PI_PARTITION_NUMA) return cache_file(cpu, domain, "shared_cpu_list");
  std::error_code missing;
  for (const auto& entry :
       std::filesystem::directory_iterator(folder_ + "/cpu" + std::to_string(cpu), missing))
    if (std::string name = entry.path().filename(); name.starts_with("node")) return name;
  return {};
}

std::vector<cpu_list> topology::split(const cpu_list& cpus, pi_partition domain) const {
  std::map<std::string, std::size_t> places;
  std::vector<cpu_list> groups;
  for (const unsigned cpu : cpus) {
    const auto [place, is_new] = places.try_emplace(group_of(cpu, domain), groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(cpu);
  }
  return groups;
}

cpu_list topology::by_closeness(cpu_list cpus) const {
  // Each pass keeps the order of the one before within its groups.
  for (const auto domain :
       {PI_PARTITION_L1_CACHE, PI_PARTITION_L2_CACHE, PI_PARTITION_L3_CACHE, PI_PARTITION_NUMA}) {
    auto next = cpus.begin();
    for (const auto& group : split(cpus, domain)) next = std::ranges::copy(group, next).out;
  }
  return cpus;
}

std::uint64_t topology::last_level_cache(const cpu_list& cpus, unsigned cores) const {
  for (const auto level : {PI_PARTITION_L3_CACHE, PI_PARTITION_L2_CACHE}) {
    const auto groups = split(cpus, level);
    std::uint64_t kibibytes = 0;
    for (std::size_t i = 0; i < std::min<std::size_t>(groups.size(), cores); ++i)
      kibibytes += std::strtoull(cache_file(groups[i][0], level, "size").c_str(), nullptr, 10);
    if (kibibytes != 0) return kibibytes << 10;
  }
  return 0;
}

} // namespace pi::cpu
