#pragma once

#include <pi/pi.h>

#include <cstdint>
#include <map>
#include <mutex>
#include <vector>

namespace pi {

/// The live USM allocations of one context. Callable from any thread.
class usm_registry {
public:
  struct entry {
    /// What the user sees.
    pi_usm_allocation allocation;
    /// The plugin's own, to give the memory back: where it came from, and its true extent.
    void* pool = nullptr;
    void* block = nullptr;
    std::size_t block_size = 0;
  };

  void add(const entry& added);
  /// Throws PI_ERROR_INVALID_VALUE unless `pointer` is the start of a live allocation.
  entry remove(const void* pointer);
  /// The allocation that holds `pointer`, or one of the kind PI_USM_UNKNOWN.
  pi_usm_allocation find(const void* pointer) const;
  /// Removes and gives what the user has not freed.
  std::vector<entry> remove_all();

private:
  using map = std::map<std::uintptr_t, entry>;
  map::const_iterator holder_of(std::uintptr_t address) const;

  mutable std::mutex mutex_;
  map entries_;
};

} // namespace pi
