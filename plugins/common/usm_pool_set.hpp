#pragma once

#include "usm_pool.hpp"

#include <pi/pi.h>

namespace pi::common {

/// The USM of one context: a pool for each kind and device. Thread-safe once all pools are added.
class usm_pool_set {
public:
  /// `device` is null for host memory.
  usm_pool& add(pi_usm_kind kind, pi_device device, std::unique_ptr<memory_source> source,
                pool_options options) {
    entries_.push_back({kind, device, std::make_unique<usm_pool>(std::move(source), options)});
    return *entries_.back().pool;
  }

  /// Null if there is none.
  usm_pool* pool_for(pi_usm_kind kind, pi_device device) const {
    for (const entry& each : entries_)
      if (each.kind == kind && each.device == device) return each.pool.get();
    return nullptr;
  }

  /// Does nothing and gives false unless `pointer` is the start of a live allocation. Pools are
  /// tried in the order of `add`.
  bool free(void* pointer) const {
    for (const entry& each : entries_)
      if (each.pool->free(pointer)) return true;
    return false;
  }

  /// Takes any address.
  pi_usm_allocation find(const void* pointer) const {
    for (const entry& each : entries_)
      if (const auto block = each.pool->find(pointer))
        return {each.kind, each.device, block->base, block->size};
    return {PI_USM_UNKNOWN, nullptr, nullptr, 0};
  }

private:
  struct entry {
    pi_usm_kind kind;
    pi_device device;
    std::unique_ptr<usm_pool> pool;
  };
  std::vector<entry> entries_;
};

} // namespace pi::common
