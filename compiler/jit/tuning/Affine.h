// Addresses that are linear in the global id.
#pragma once

#include "Closure.h"

#include <array>

namespace pisycl::jit::tuning {

/// Bytes from a pointer member: Offset + Stride[0] * id[0] + Stride[1] * id[1] + Stride[2] * id[2].
struct Place {
  uint32_t Member;
  std::array<int64_t, 3> Stride;
  int64_t Offset;

  bool operator==(const Place&) const = default;
};

/// Each id carries its range. `LocalSize` is 0 on an axis where it is not known.
std::optional<Place> placeOf(const GlobalAccess& Access, llvm::ArrayRef<uint32_t> LocalSize);

} // namespace pisycl::jit::tuning
