// The memory that launches touch, and what that allows. It is pure, and knows no device.
#pragma once

#include <pi/tuning.h>

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace sycl::detail {

struct address_range {
  std::uintptr_t begin = 0;
  std::uintptr_t end = UINTPTR_MAX;

  bool overlaps(const address_range& other) const { return begin < other.end && other.begin < end; }
};

/// The memory of the buffer whose accessor has its pointer at `offset` in a closure.
struct buffer_extent {
  std::size_t offset;
  address_range whole;
};

using launch_size = std::span<const std::uint64_t, 3>;

/// One access of one launch.
struct footprint {
  const pi_jit_access* access;
  std::uint32_t offset; ///< Of the pointer, in the closure of the tuned kernel.
  std::uintptr_t pointer;
  address_range touched;
};

/// What a regular access touches.
address_range range_of(const pi_jit_access& access, std::uintptr_t pointer, launch_size size);

/// What an irregular access may touch.
address_range
range_of(const pi_jit_access& access, std::uintptr_t pointer,
         const std::function<std::optional<address_range>(std::uintptr_t)>& allocation_at);

/// Whether each work-item may do `later` straight after `earlier`, with no wait for the others.
bool can_follow(const footprint& earlier, const footprint& later, launch_size size);

/// Fills `pointers` with what holds of `all`, in their order. Only with `tells_alignment` do some
/// count as aligned.
void relate(std::span<const footprint> all, bool tells_alignment,
            std::vector<pi_jit_pointer>& pointers);

/// How many work-items of a row make the widest access to the array with the largest elements. It
/// is 1 unless each array that they step through is aligned and has small elements.
std::uint32_t packing_for(std::span<const footprint> all);

} // namespace sycl::detail
