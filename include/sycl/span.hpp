#pragma once

#include <array>
#include <cstddef>
#include <type_traits>

namespace sycl {

inline constexpr std::size_t dynamic_extent = static_cast<std::size_t>(-1);

template <class T, std::size_t Extent = dynamic_extent>
class span;

namespace detail {

/// The number of elements, where a container's type tells it.
template <class Container>
inline constexpr std::size_t static_extent_v = dynamic_extent;
template <class T, std::size_t Count>
inline constexpr std::size_t static_extent_v<T[Count]> = Count;
template <class T, std::size_t Count>
inline constexpr std::size_t static_extent_v<std::array<T, Count>> = Count;
template <class T, std::size_t Count>
inline constexpr std::size_t static_extent_v<span<T, Count>> = Count;

template <class Container>
inline constexpr std::size_t extent_of_v =
    static_extent_v<std::remove_cv_t<std::remove_reference_t<Container>>>;

template <class Container>
using element_of_t = std::remove_pointer_t<decltype(std::data(std::declval<Container&>()))>;

} // namespace detail

/// C++20's std::span, also for C++17. Its iterators are pointers.
template <class T, std::size_t Extent>
class span {
public:
  using element_type = T;
  using value_type = std::remove_cv_t<T>;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using pointer = T*;
  using const_pointer = const T*;
  using reference = T&;
  using const_reference = const T&;
  using iterator = T*;
  using reverse_iterator = std::reverse_iterator<iterator>;
  static constexpr size_type extent = Extent;

  template <size_type Known = Extent,
            std::enable_if_t<Known == 0 || Known == dynamic_extent, int> = 0>
  constexpr span() noexcept {}
  constexpr span(pointer first, size_type count) noexcept : data_(first), size_(count) {}
  template <class End, std::enable_if_t<std::is_convertible_v<End, const_pointer>, int> = 0>
  constexpr span(pointer first, End last) noexcept
      : span(first, static_cast<size_type>(last - first)) {}
  /// From an array, a contiguous container or another span.
  template <
      class Container, class Element = detail::element_of_t<Container>,
      size_type Size = detail::extent_of_v<Container>,
      std::enable_if_t<std::is_convertible_v<Element (*)[], T (*)[]> &&
                           (Extent == dynamic_extent || Size == dynamic_extent || Size == Extent),
                       int> = 0>
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): it does copy a span
  constexpr span(Container&& elements) : span(std::data(elements), std::size(elements)) {}

  constexpr pointer data() const noexcept { return data_; }
  constexpr size_type size() const noexcept { return Extent == dynamic_extent ? size_ : Extent; }
  constexpr size_type size_bytes() const noexcept { return size() * sizeof(T); }
  constexpr bool empty() const noexcept { return size() == 0; }

  constexpr reference operator[](size_type index) const { return data_[index]; }
  constexpr reference front() const { return data_[0]; }
  constexpr reference back() const { return data_[size() - 1]; }
  constexpr iterator begin() const noexcept { return data_; }
  constexpr iterator end() const noexcept { return data_ + size(); }
  constexpr reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  constexpr reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }

  constexpr span<T> first(size_type count) const { return {data_, count}; }
  constexpr span<T> last(size_type count) const { return {end() - count, count}; }
  constexpr span<T> subspan(size_type offset, size_type count = dynamic_extent) const {
    return {data_ + offset, count == dynamic_extent ? size() - offset : count};
  }
  template <size_type Count>
  constexpr span<T, Count> first() const {
    return first(Count);
  }
  template <size_type Count>
  constexpr span<T, Count> last() const {
    return last(Count);
  }
  template <size_type Offset, size_type Count = dynamic_extent>
  constexpr span<T, Count == dynamic_extent && Extent != dynamic_extent ? Extent - Offset : Count>
  subspan() const {
    return subspan(Offset, Count);
  }

private:
  pointer data_ = nullptr;
  size_type size_ = 0;
};

template <class T, class EndOrSize>
span(T*, EndOrSize) -> span<T>;
template <class Container>
span(Container&&) -> span<detail::element_of_t<Container>, detail::extent_of_v<Container>>;

template <class T, std::size_t Extent>
span<const std::byte, Extent == dynamic_extent ? Extent : sizeof(T) * Extent>
as_bytes(span<T, Extent> elements) noexcept {
  return {reinterpret_cast<const std::byte*>(elements.data()), elements.size_bytes()};
}
template <class T, std::size_t Extent, std::enable_if_t<!std::is_const_v<T>, int> = 0>
span<std::byte, Extent == dynamic_extent ? Extent : sizeof(T) * Extent>
as_writable_bytes(span<T, Extent> elements) noexcept {
  return {reinterpret_cast<std::byte*>(elements.data()), elements.size_bytes()};
}

} // namespace sycl
