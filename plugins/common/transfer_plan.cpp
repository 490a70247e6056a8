#include "common/transfer_plan.hpp"

#include <algorithm>
#include <utility>

namespace pi {
namespace {

/// Part `index` of `whole` along axis 1 or 2.
pi_rect_copy part_of(pi_rect_copy whole, int axis, std::size_t index) {
  whole.destination =
      static_cast<char*>(whole.destination) +
      index * (axis == 1 ? whole.destination_row_pitch : whole.destination_slice_pitch);
  whole.source = static_cast<const char*>(whole.source) +
                 index * (axis == 1 ? whole.source_row_pitch : whole.source_slice_pitch);
  whole.size[axis] = 1;
  return whole;
}

} // namespace

void split_rectangle(pi_rect_copy whole, std::size_t max_pitch,
                     const std::function<void(const pi_rect_copy&)>& copy) {
  auto& [width, rows, slices] = whole.size;
  if (width == 0 || rows == 0 || slices == 0) return;
  const auto on_both_sides = [&](const auto& holds) {
    return holds(whole.destination_row_pitch, whole.destination_slice_pitch) &&
           holds(whole.source_row_pitch, whole.source_slice_pitch);
  };

  // Rows with no gap are one longer row, and the slices then become the rows.
  for (int round = 0; round < 2; ++round) {
    if (rows != 1 && !on_both_sides([&](size_t row, size_t) { return row == width; })) break;
    width *= rows;
    rows = std::exchange(slices, 1);
    whole.destination_row_pitch = whole.destination_slice_pitch;
    whole.source_row_pitch = whole.source_slice_pitch;
  }
  if (slices == 1) {
    whole.destination_slice_pitch = whole.destination_row_pitch * rows;
    whole.source_slice_pitch = whole.source_row_pitch * rows;
    if (rows == 1) return copy(whole);
  }
  if (on_both_sides([&](size_t row, size_t slice) {
        return width <= row && row <= max_pitch && slice % row == 0 && slice / row >= rows;
      }))
    return copy(whole);

  const int axis = slices > 1 ? 2 : 1;
  for (std::size_t index = 0; index < whole.size[axis]; ++index)
    split_rectangle(part_of(whole, axis, index), max_pitch, copy);
}

std::span<const std::byte> period_of(std::span<const std::byte> pattern) {
  while (pattern.size() > 1 && pattern.size() % 2 == 0 &&
         std::ranges::equal(pattern.first(pattern.size() / 2), pattern.last(pattern.size() / 2)))
    pattern = pattern.first(pattern.size() / 2);
  return pattern;
}

std::vector<std::byte> seed_of(std::span<const std::byte> pattern, std::size_t size) {
  constexpr std::size_t enough = std::size_t{16} << 10;
  std::vector<std::byte> seed;
  while (seed.size() < std::min(size, enough))
    seed.insert(seed.end(), pattern.begin(), pattern.end());
  return seed;
}

} // namespace pi
