#pragma once

#include <sycl/id.hpp>
#include <sycl/range.hpp>

namespace sycl::detail {

/// A part of a row-major array. With fewer than three dimensions, the first ones have size 1.
struct element_box {
  std::size_t element_size = 1;
  std::size_t extent[3] = {1, 1, 1}; ///< Of the whole array.
  std::size_t size[3] = {1, 1, 1};
  std::size_t offset[3] = {0, 0, 0};
};

template <class T, int Dimensions>
element_box make_box(const range<Dimensions>& extent, const range<Dimensions>& size,
                     const id<Dimensions>& offset) noexcept {
  element_box box{sizeof(T)};
  for (int d = 0; d < Dimensions; ++d) {
    box.extent[3 - Dimensions + d] = extent[d];
    box.size[3 - Dimensions + d] = size[d];
    box.offset[3 - Dimensions + d] = offset[d];
  }
  return box;
}

/// The place of `index` in a row-major array.
template <int Dimensions>
std::size_t row_major(const id<Dimensions>& index, const range<Dimensions>& extent) noexcept {
  std::size_t place = index[0];
  if constexpr (Dimensions > 1) place = place * extent[1] + index[1];
  if constexpr (Dimensions > 2) place = place * extent[2] + index[2];
  return place;
}

} // namespace sycl::detail
