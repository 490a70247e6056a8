#pragma once

#include "object.hpp"

namespace ze_test {

struct allocation final : object {
  char* base = nullptr;
  size_t size = 0;
  ze_memory_type_t type = ZE_MEMORY_TYPE_UNKNOWN;
  /// Null for host memory, and for shared memory of no one device.
  device* owner = nullptr;
  bool resident = false;
  /// The pages around it.
  void* mapping = nullptr;
  size_t mapped = 0;
};

/// The allocation that holds `pointer` or ends shortly before it, or null. It may be freed.
allocation* find_allocation(const void* pointer);

/// Checks that `user` may touch those bytes. Returns null for memory that is not the driver's.
allocation* accessed(const context& home, const device& user, const void* pointer, size_t size);

inline allocation& require_usm(allocation* memory) {
  require(memory, "the memory is not from zeMemAllocHost, zeMemAllocDevice or zeMemAllocShared");
  return *memory;
}

} // namespace ze_test
