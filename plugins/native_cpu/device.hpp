#pragma once

#include "engine/thread_pool.hpp"
#include "limits.hpp"

#include <pi/pi.h>

namespace pi::cpu {

inline constexpr std::size_t max_local_memory_size = std::size_t{256} << 10;
/// Work below this size is taken to fit the cache, without asking.
inline constexpr std::size_t min_cache_size = std::size_t{2} << 20;
inline constexpr std::size_t max_closure_size = std::size_t{64} << 10;

/// Of the last level, for all the device's cores together. The first call reads a file for each
/// core.
std::uint64_t cache_size();

} // namespace pi::cpu

/// The one device: all the cores that the process may use.
struct pi_device_t {
  const pi::cpu::resource_limits limits = pi::cpu::process_limits();
  pi::cpu::thread_pool pool{limits.cores};
  /// What the USM of all contexts takes.
  std::atomic<std::uint64_t> mapped_bytes{0};
};
