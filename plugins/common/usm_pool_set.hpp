#pragma once

#include "usm_pool.hpp"

#include <pi/pi.h>

#include <atomic>

namespace pi::common {

/// The USM of one context: a pool for each kind and device. Thread-safe, and only adding a pool
/// takes a lock.
class usm_pool_set {
public:
  /// `device` is null for host memory. `pool_for` gives the first of several that are alike.
  usm_pool& add(pi_usm_kind kind, pi_device device, std::unique_ptr<memory_source> source,
                pool_options options) {
    const std::lock_guard lock(adding_);
    auto& link = entries_.empty() ? first_ : entries_.back().next;
    link.store(&entries_.emplace_back(kind, device, std::move(source), options),
               std::memory_order_release);
    return entries_.back().pool;
  }

  /// Null if there is none.
  usm_pool* pool_for(pi_usm_kind kind, pi_device device) const {
    for (entry* each = first_; each; each = each->next)
      if (each->kind == kind && each->device == device) return &each->pool;
    return nullptr;
  }

  /// Does nothing and gives false unless `pointer` is the start of a live allocation. Pools are
  /// tried in the order of `add`.
  bool free(void* pointer) const {
    for (entry* each = first_; each; each = each->next)
      if (each->pool.free(pointer)) return true;
    return false;
  }

  /// Takes any address.
  pi_usm_allocation find(const void* pointer) const {
    for (entry* each = first_; each; each = each->next)
      if (const auto block = each->pool.find(pointer))
        return {each->kind, each->device, block->base, block->size};
    return {PI_USM_UNKNOWN, nullptr, nullptr, 0};
  }

private:
  struct entry {
    entry(pi_usm_kind kind, pi_device device, std::unique_ptr<memory_source> source,
          pool_options options)
        : kind(kind), device(device), pool(std::move(source), options) {}

    const pi_usm_kind kind;
    const pi_device device;
    usm_pool pool;
    std::atomic<entry*> next = nullptr;
  };

  std::mutex adding_;
  std::list<entry> entries_;
  std::atomic<entry*> first_ = nullptr;
};

} // namespace pi::common
