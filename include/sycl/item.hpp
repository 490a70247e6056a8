#pragma once

#include <sycl/id.hpp>

namespace sycl {

/// A work-item of a kernel over a range.
template <int Dimensions = 1, bool WithOffset = true>
class item {
public:
  static constexpr int dimensions = Dimensions;

  item() = delete;
  template <bool Other, std::enable_if_t<WithOffset && !Other, int> = 0>
  constexpr item(const item<Dimensions, Other>& other) noexcept
      : item(other.get_id(), other.get_range()) {}

  constexpr id<Dimensions> get_id() const noexcept { return id_; }
  constexpr std::size_t get_id(int dimension) const noexcept { return id_[dimension]; }
  constexpr std::size_t operator[](int dimension) const noexcept { return id_[dimension]; }
  constexpr range<Dimensions> get_range() const noexcept { return range_; }
  constexpr std::size_t get_range(int dimension) const noexcept { return range_[dimension]; }
  template <bool Enabled = WithOffset, std::enable_if_t<Enabled, int> = 0>
  constexpr id<Dimensions> get_offset() const noexcept {
    return offset_;
  }
  /// Counts from the offset.
  constexpr std::size_t get_linear_id() const noexcept {
    return detail::linearize(id_ - offset_, range_);
  }
  constexpr operator detail::size_if_1d<Dimensions>() const noexcept { return id_[0]; }

  friend constexpr bool operator==(const item& lhs, const item& rhs) noexcept {
    return lhs.id_ == rhs.id_ && lhs.range_ == rhs.range_ && lhs.offset_ == rhs.offset_;
  }
  friend constexpr bool operator!=(const item& lhs, const item& rhs) noexcept {
    return !(lhs == rhs);
  }

private:
  friend struct detail::builder;

  /// `index` includes `offset`.
  constexpr item(const id<Dimensions>& index, const range<Dimensions>& extent,
                 const id<Dimensions>& offset = {}) noexcept
      : id_(index), range_(extent), offset_(offset) {}

  id<Dimensions> id_;
  range<Dimensions> range_;
  id<Dimensions> offset_;
};

} // namespace sycl
