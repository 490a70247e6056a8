// The tree of devices.
#include "device.hpp"

#include "common/error.hpp"

#include <algorithm>
#include <bit>

using pi::cpu::cpu_list;
using pi::cpu::topology;

namespace {

/// The head of a list of all devices. It only grows.
std::atomic<pi_device> newest_device;
pi::cpu::spin_lock making_lock;

} // namespace

pi_device_t::pi_device_t(pi_device parent, pi_partition made_by, cpu_list cpus,
                         pi::cpu::resource_limits limits)
    : parent(parent), made_by(made_by), cpus(std::move(cpus)), limits(limits),
      older_(newest_device) {
  newest_device = this;
}

pi_device_t& pi_device_t::root() {
  static const pi_device device = [] {
    const pi_device made =
        new pi_device_t(nullptr, {}, pi::cpu::allowed_cpus(), pi::cpu::process_limits());
    // A child could never finish a command that was running at the fork.
    pthread_atfork([] { root().pool.drain(); }, nullptr,
                   [] {
                     for (pi_device each = newest_device; each; each = each->older_)
                       each->pool.forget_threads();
                   });
    return made;
  }();
  return *device;
}

void pi_device_t::stop_all() noexcept {
  for (pi_device each = newest_device; each; each = each->older_) each->pool.stop();
}

std::uint64_t pi_device_t::cache_size() {
  auto size = cache_size_.load(std::memory_order_relaxed);
  if (size != 0) return size;
  size = topology().last_level_cache(cpus, limits.cores);
  // The C library's figure may be that of a whole socket, of which we have a small part.
  if (size == 0)
    size = std::max<std::int64_t>(sysconf(_SC_LEVEL3_CACHE_SIZE), pi::cpu::min_cache_size);
  return cache_size_ = size;
}

std::uint64_t pi_device_t::partitions() const {
  if (limits.cores == 1) return 0;
  std::uint64_t bits = PI_PARTITION_EQUALLY | PI_PARTITION_BY_COUNTS;
  for (unsigned domain = PI_PARTITION_NUMA; domain <= PI_PARTITION_L1_CACHE; domain <<= 1) {
    const auto groups = topology().split(cpus, static_cast<pi_partition>(domain)).size();
    if (groups > 1 && groups <= limits.cores) bits |= domain;
  }
  return bits;
}

std::vector<pi_device> pi_device_t::partition(pi_partition by,
                                              std::span<const std::uint64_t> counts) {
  const bool is_counted = by == PI_PARTITION_EQUALLY || by == PI_PARTITION_BY_COUNTS;
  if (is_counted ? limits.cores == 1
                 : !std::has_single_bit<unsigned>(by) || (partitions() & by) == 0)
    throw pi::error(PI_ERROR_UNSUPPORTED, "the device cannot be partitioned in this way");

  std::vector<pi_device> parts;
  if (!is_counted) {
    const auto groups = topology().split(cpus, by);
    for (const auto& group : groups)
      parts.push_back(
          part(by, group, std::max<std::size_t>(1, group.size() * limits.cores / cpus.size())));
    return parts;
  }

  std::uint64_t left = limits.cores;
  for (const auto count : counts) {
    if (count == 0 || count > left)
      throw pi::error(PI_ERROR_INVALID_VALUE,
                      "each sub-device needs a compute unit, and together they can have " +
                          std::to_string(limits.cores));
    left -= count;
  }
  const auto ordered = topology().by_closeness(cpus);
  const auto start_of = [&](std::uint64_t core) {
    return ordered.begin() + core * ordered.size() / limits.cores;
  };
  for (std::uint64_t first = 0; const auto count : counts) {
    parts.push_back(part(by, {start_of(first), start_of(first + count)}, count));
    first += count;
  }
  return parts;
}

/// Equal parts are one device, so that repeated partitions add no threads.
pi_device pi_device_t::part(pi_partition by, const cpu_list& own_cpus, unsigned cores) {
  const std::lock_guard lock(making_lock);
  for (pi_device each = newest_device; each; each = each->older_)
    if (each->parent == this && each->made_by == by && each->cpus == own_cpus) return each;
  return new pi_device_t(this, by, own_cpus, {cores, limits.memory});
}
