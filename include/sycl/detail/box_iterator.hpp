#pragma once

#include <sycl/detail/element_box.hpp>

#include <vector> // The cheapest header that has the iterator tags and std::reverse_iterator.

namespace sycl::detail {

/// Walks a part of an array of 2 or 3 dimensions in row-major order.
template <class T, int Dimensions>
class box_iterator {
public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = std::remove_const_t<T>;
  using difference_type = std::ptrdiff_t;
  using pointer = T*;
  using reference = T&;

  box_iterator() = default;
  box_iterator(T* first, const range<Dimensions>& extent, const range<Dimensions>& size,
               difference_type place) noexcept
      : first_(first), extent_(extent), size_(size), place_(place) {}
  template <class U, std::enable_if_t<std::is_same_v<const U, T>, int> = 0>
  box_iterator(const box_iterator<U, Dimensions>& other) noexcept
      : box_iterator(other.first_, other.extent_, other.size_, other.place_) {}

  T& operator*() const noexcept { return (*this)[0]; }
  T* operator->() const noexcept { return &**this; }
  T& operator[](difference_type distance) const noexcept {
    auto place = static_cast<std::size_t>(place_ + distance);
    if (size_[1] == extent_[1] && size_[Dimensions - 1] == extent_[Dimensions - 1])
      return first_[place];
    id<Dimensions> index;
    for (int d = Dimensions - 1; d > 0; --d) {
      index[d] = place % size_[d];
      place /= size_[d];
    }
    index[0] = place;
    return first_[row_major(index, extent_)];
  }

  box_iterator& operator+=(difference_type distance) noexcept {
    place_ += distance;
    return *this;
  }
  box_iterator& operator-=(difference_type distance) noexcept { return *this += -distance; }
  box_iterator& operator++() noexcept { return *this += 1; }
  box_iterator& operator--() noexcept { return *this -= 1; }
  box_iterator operator++(int) noexcept { return ++*this - 1; }
  box_iterator operator--(int) noexcept { return --*this + 1; }

  friend box_iterator operator+(box_iterator it, difference_type n) noexcept { return it += n; }
  friend box_iterator operator+(difference_type n, box_iterator it) noexcept { return it += n; }
  friend box_iterator operator-(box_iterator it, difference_type n) noexcept { return it -= n; }
  friend difference_type operator-(const box_iterator& a, const box_iterator& b) noexcept {
    return a.place_ - b.place_;
  }
  friend bool operator==(const box_iterator& a, const box_iterator& b) { return a - b == 0; }
  friend bool operator!=(const box_iterator& a, const box_iterator& b) { return a - b != 0; }
  friend bool operator<(const box_iterator& a, const box_iterator& b) { return a - b < 0; }
  friend bool operator>(const box_iterator& a, const box_iterator& b) { return a - b > 0; }
  friend bool operator<=(const box_iterator& a, const box_iterator& b) { return a - b <= 0; }
  friend bool operator>=(const box_iterator& a, const box_iterator& b) { return a - b >= 0; }

private:
  template <class, int>
  friend class box_iterator;

  T* first_ = nullptr;
  range<Dimensions> extent_;
  range<Dimensions> size_;
  difference_type place_ = 0;
};

} // namespace sycl::detail
