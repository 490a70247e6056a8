#pragma once

#include <sycl/range.hpp>

namespace sycl {

template <int Dimensions, bool WithOffset>
class item;

/// A point of an index space.
template <int Dimensions = 1>
class id : public detail::index_array<id<Dimensions>, Dimensions> {
public:
  using detail::index_array<id, Dimensions>::index_array;

  constexpr id() noexcept = default;
  constexpr id(const range<Dimensions>& extent) noexcept
      : id(detail::make_index<id>([&](int d) { return extent[d]; })) {}
  template <bool WithOffset>
  constexpr id(const item<Dimensions, WithOffset>& work_item) noexcept : id(work_item.get_id()) {}

  // A template would not convert onward, as to the index of a pointer.
  constexpr operator detail::size_if_1d<Dimensions>() const noexcept { return this->get(0); }
};

id(std::size_t) -> id<1>;
id(std::size_t, std::size_t) -> id<2>;
id(std::size_t, std::size_t, std::size_t) -> id<3>;

namespace detail {

/// The row-major position of `index` in `extent`.
template <int Dimensions>
constexpr std::size_t linearize(const id<Dimensions>& index,
                                const range<Dimensions>& extent) noexcept {
  std::size_t position = index[0];
  if constexpr (Dimensions > 1) position = position * extent[1] + index[1];
  if constexpr (Dimensions > 2) position = position * extent[2] + index[2];
  return position;
}

/// The inverse of linearize. A position past the end gives an index past it in dimension 0.
template <int Dimensions>
constexpr id<Dimensions> delinearize(std::size_t position,
                                     const range<Dimensions>& extent) noexcept {
  id<Dimensions> index;
  unrolled<Dimensions - 1>([&](int axis) {
    const int d = Dimensions - 1 - axis;
    index[d] = position % extent[d];
    position /= extent[d];
  });
  index[0] = position;
  return index;
}

} // namespace detail
} // namespace sycl
