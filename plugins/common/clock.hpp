#pragma once

#include <chrono>
#include <cstdint>

namespace pi {

/// On CLOCK_MONOTONIC, as PI's profiling times are.
inline std::uint64_t host_time_ns() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

} // namespace pi
