// Recasts copies and fills in the forms that drivers have.
#pragma once

#include <pi/pi.h>

#include <functional>
#include <span>

namespace pi {

/// Calls `copy` with rectangles that together make up `whole`. Each is either one row, or has row
/// pitches of at most `max_pitch` and slice pitches that are multiples of them.
void split_rectangle(pi_rect_copy whole, std::size_t max_pitch,
                     const std::function<void(const pi_rect_copy&)>& copy);

/// The shortest start of `pattern`, found by halving, whose repetition gives it.
std::span<const std::byte> period_of(std::span<const std::byte> pattern);

} // namespace pi
