#include "objects/memory_layout.hpp"

#include "support/error.hpp"

#include <algorithm>

namespace sycl::detail {
namespace {

/// `layout` with the runs, rows and slices of `shape`, if it is contiguous and so fits any.
strided_bytes shaped_like(const strided_bytes& shape, strided_bytes layout) {
  if (!layout.is_contiguous()) return layout;
  layout = shape;
  layout.row_pitch = shape.run;
  layout.slice_pitch = shape.run * shape.rows;
  return layout;
}

/// Such as "4x8", without the dimensions that the array does not have.
std::string describe(const std::size_t (&values)[3], int first, const char* separator) {
  std::string text;
  for (int d = first; d < 3; ++d) text += concat(d == first ? "" : separator, values[d]);
  return text;
}

} // namespace

strided_bytes::strided_bytes(const element_box& box) {
  if (std::ranges::count(box.size, 0) != 0) return;
  row_pitch = box.extent[2] * box.element_size;
  slice_pitch = box.extent[1] * row_pitch;
  start =
      box.offset[0] * slice_pitch + box.offset[1] * row_pitch + box.offset[2] * box.element_size;
  run = box.size[2] * box.element_size;
  rows = box.size[1];
  slices = box.size[0];
  if (run == row_pitch) run *= std::exchange(rows, 1);
  if (rows == 1) {
    rows = std::exchange(slices, 1);
    row_pitch = slice_pitch;
    if (run == row_pitch) run *= std::exchange(rows, 1);
    slice_pitch = rows * row_pitch;
  }
}

region strided_bytes::bounds() const {
  return {start, run == 0 ? start : start + distance_to(size() - 1) + 1};
}

std::size_t strided_bytes::distance_to(std::size_t index) const {
  if (is_contiguous()) return index;
  const std::size_t row = index / run;
  return row / rows * slice_pitch + row % rows * row_pitch + index % run;
}

device_work copy_of(const std::byte* from, const strided_bytes& source, std::byte* to,
                    const strided_bytes& destination) {
  const std::size_t size = source.size();
  if (size == 0) return {};
  if (source.is_contiguous() && destination.is_contiguous()) return {linear_copy{to, from, size}};

  const strided_bytes in = shaped_like(destination, source);
  const strided_bytes out = shaped_like(source, destination);
  if (in.size() == size && in.run == out.run && in.rows == out.rows) {
    return {rect_copies{{to,
                         out.row_pitch,
                         out.slice_pitch,
                         from,
                         in.row_pitch,
                         in.slice_pitch,
                         {in.run, in.rows, in.slices}}}};
  }

  // The shapes differ, so each piece ends where a run of either does.
  rect_copies pieces;
  for (std::size_t done = 0; done < size;) {
    const std::size_t length =
        std::min(source.run - done % source.run, destination.run - done % destination.run);
    pieces.push_back({to + destination.distance_to(done),
                      length,
                      length,
                      from + source.distance_to(done),
                      length,
                      length,
                      {length, 1, 1}});
    done += length;
  }
  return {std::move(pieces)};
}

void check_within_array(const element_box& box, const char* what) {
  for (int d = 0; d < 3; ++d) {
    if (box.size[d] <= box.extent[d] && box.offset[d] <= box.extent[d] - box.size[d]) continue;
    int first = 0;
    while (first < d && box.extent[first] == 1) ++first;
    throw_error(errc::invalid, what, " of range ", describe(box.size, first, "x"), " at offset ",
                describe(box.offset, first, ","), " does not fit in a buffer of range ",
                describe(box.extent, first, "x"));
  }
}

std::string describe_size(std::size_t bytes) {
  const char* unit = " bytes";
  for (const char* larger : {" KiB", " MiB", " GiB", " TiB"}) {
    if (bytes == 0 || bytes % 1024 != 0) break;
    bytes /= 1024;
    unit = larger;
  }
  return concat(bytes, unit);
}

} // namespace sycl::detail
