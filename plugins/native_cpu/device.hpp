#pragma once

#include "engine/thread_pool.hpp"
#include "limits.hpp"
#include "topology.hpp"

#include <span>

namespace pi::cpu {

inline constexpr std::size_t max_local_memory_size = std::size_t{256} << 10;
inline constexpr std::size_t max_closure_size = std::size_t{64} << 10;
/// Work below this size is taken to fit the cache, without asking.
inline constexpr std::size_t min_cache_size = std::size_t{2} << 20;

} // namespace pi::cpu

/// All the cores that the process may use, or a part of them. A device is never destroyed, because
/// a program may exit while other threads still use it.
struct pi_device_t {
  /// The device that is no other's part.
  static pi_device_t& root();
  /// Finishes the pending work of all devices, and ends their threads.
  static void stop_all() noexcept;

  /// As piDevicePartition.
  std::vector<pi_device> partition(pi_partition by, std::span<const std::uint64_t> counts);
  /// The pi_partition bits that `partition` takes.
  std::uint64_t partitions() const;
  /// Of the last level, for all its cores together. The first call reads a file for each core.
  std::uint64_t cache_size();

  const pi_device parent;
  const pi_partition made_by;
  const pi::cpu::cpu_list cpus;
  /// Under a quota, there are fewer cores than CPUs.
  const pi::cpu::resource_limits limits;
  pi::cpu::thread_pool pool{limits.cores, cpus, parent == nullptr};
  /// Of the root: what the USM of all contexts takes.
  std::atomic<std::uint64_t> mapped_bytes{0};

private:
  pi_device_t(pi_device parent, pi_partition made_by, pi::cpu::cpu_list cpus,
              pi::cpu::resource_limits limits);
  pi_device part(pi_partition by, const pi::cpu::cpu_list& own_cpus, unsigned cores);

  std::atomic<std::uint64_t> cache_size_{0};
  /// The device that was made before this one.
  pi_device older_;
};
