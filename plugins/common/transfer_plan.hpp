// Recasts copies and fills in the forms that drivers have.
#pragma once

#include <pi/pi.h>

#include <functional>
#include <span>
#include <vector>

namespace pi {

/// Calls `copy` with rectangles that together make up `whole`. Each is either one row, or has row
/// pitches of at most `max_pitch` and slice pitches that are multiples of them.
void split_rectangle(pi_rect_copy whole, std::size_t max_pitch,
                     const std::function<void(const pi_rect_copy&)>& copy);

/// The shortest start of `pattern`, found by halving, whose repetition gives it.
std::span<const std::byte> period_of(std::span<const std::byte> pattern);

// Any fill can be made of copies: of a seed from the host, and then of what is filled.
/// Whole patterns, at most `size` bytes of them.
std::vector<std::byte> seed_of(std::span<const std::byte> pattern, std::size_t size);
/// Calls `copy(to, from, bytes)` until the first `filled` bytes have become `size`.
template <class Copy>
void double_up(void* destination, std::size_t filled, std::size_t size, const Copy& copy) {
  for (; filled < size; filled *= 2)
    copy(static_cast<std::byte*>(destination) + filled, destination,
         std::min(filled, size - filled));
}

} // namespace pi
