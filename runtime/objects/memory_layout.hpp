// The arithmetic of boxes in row-major arrays.
#pragma once

#include "scheduler/device_work.hpp"
#include "scheduler/region_map.hpp"

#include <sycl/detail/element_box.hpp>

#include <string>

namespace sycl::detail {

/// A box as equally spaced runs of bytes, with runs that touch joined.
struct strided_bytes {
  explicit strided_bytes(const element_box& box);
  /// One run.
  explicit strided_bytes(std::size_t size) : run(size) {}

  std::size_t size() const { return run * rows * slices; }
  bool is_contiguous() const { return rows * slices == 1; }
  /// From the first byte to the last, counted from the start of the array.
  region bounds() const;
  /// The distance from the first byte to that with this index, gaps not counted.
  std::size_t distance_to(std::size_t index) const;

  std::size_t start = 0;
  std::size_t run = 0;
  std::size_t rows = 1;
  std::size_t row_pitch = 0;
  std::size_t slices = 1;
  std::size_t slice_pitch = 0;
};

/// Copies all of `source`, in order, to the start of `destination`, which is no smaller. The
/// pointers are to their first bytes.
device_work copy_of(const std::byte* from, const strided_bytes& source, std::byte* to,
                    const strided_bytes& destination);

/// Throws errc::invalid, with `what` as the subject, if the box reaches out of its array.
void check_within_array(const element_box& box, const char* what);

/// Such as "96 KiB", or "100 bytes" if no larger unit divides it.
std::string describe_size(std::size_t bytes);

} // namespace sycl::detail
