#pragma once

#include <sycl/detail/vec_interface.hpp>

namespace sycl {

using byte = std::uint8_t;

struct elem {
  static constexpr int x = 0, y = 1, z = 2, w = 3;
  static constexpr int r = 0, g = 1, b = 2, a = 3;
  static constexpr int s0 = 0, s1 = 1, s2 = 2, s3 = 3, s4 = 4, s5 = 5, s6 = 6, s7 = 7;
  static constexpr int s8 = 8, s9 = 9, sA = 10, sB = 11, sC = 12, sD = 13, sE = 14, sF = 15;
};

namespace detail {

template <int... Indices>
constexpr bool are_distinct() noexcept {
  unsigned seen = 0;
  for (const int index : {Indices...}) {
    const unsigned bit = 1U << (index - no_index);
    if ((seen & bit) != 0) return false;
    seen |= bit;
  }
  return true;
}

/// A view of some elements of a vec. `Element` is const if the vec is.
template <class Element, int... Indices>
class swizzled : public vec_interface<swizzled<Element, Indices...>, std::remove_const_t<Element>,
                                      sizeof...(Indices)> {
  using held = vec<std::remove_const_t<Element>, sizeof...(Indices)>;
  static constexpr bool is_writable = !std::is_const_v<Element> && are_distinct<Indices...>();

public:
  constexpr explicit swizzled(Element* elements) noexcept : elements_(elements) {}
  swizzled(const swizzled&) = default;

  /// Assignment writes through the view. It reads all of `source` first, which may overlap it.
  template <class Source, std::enable_if_t<is_writable && is_partner_v<held, Source>, int> = 0>
  // NOLINTNEXTLINE(misc-unconventional-assign-operator): the view itself does not change
  constexpr const swizzled& operator=(const Source& source) const {
    const held values(detail::as_partner<held>(source));
    int position = 0;
    (write(Indices, values[position++]), ...);
    return *this;
  }
  // Volatile, so that the template above is the better match for a view of the same type.
  void operator=(const volatile swizzled&) const volatile = delete;

  constexpr Element& operator[](int position) const {
    const int index = index_at(position);
    return elements_[index == no_index ? 0 : index];
  }

  template <int... Positions>
  constexpr auto view() const noexcept {
    return swizzled<Element, index_at(Positions)...>(elements_);
  }

private:
  static constexpr int index_at(int position) noexcept {
    int index = no_index;
    int current = 0;
    ((index = current++ == position ? Indices : index), ...);
    return index;
  }
  constexpr void write(int index, const Element& value) const {
    if (index != no_index) elements_[index] = value;
  }

  Element* elements_;
};

} // namespace detail

/// A short vector, stored as an array of scalars. Three elements take the room of four.
template <class DataT, int NumElements>
class vec : public detail::vec_interface<vec<DataT, NumElements>, DataT, NumElements> {
  static_assert(detail::is_number_v<DataT> || std::is_same_v<DataT, std::byte>,
                "the elements of a vec are numbers or std::byte");
  static constexpr std::size_t slots = NumElements == 3 ? 4 : NumElements;

public:
  constexpr vec() = default;
  template <int Count = NumElements, std::enable_if_t<(Count > 1), int> = 0>
  constexpr explicit vec(const DataT& value) {
    detail::unrolled<NumElements>([&](std::size_t i) { values_[i] = value; });
  }
  template <class... Args, std::enable_if_t<detail::fills_v<DataT, NumElements, Args...>, int> = 0>
  constexpr vec(const Args&... args) {
    DataT* out = values_;
    (detail::append(out, args), ...);
  }

  template <class T, std::enable_if_t<std::is_convertible_v<const T&, DataT>, int> = 0>
  constexpr vec& operator=(const T& value) {
    return *this = vec(static_cast<DataT>(value));
  }

  constexpr DataT& operator[](int index) { return values_[index]; }
  constexpr const DataT& operator[](int index) const { return values_[index]; }

  template <int... Indices>
  constexpr auto view() noexcept {
    return detail::swizzled<DataT, Indices...>(values_);
  }
  template <int... Indices>
  constexpr auto view() const noexcept {
    return detail::swizzled<const DataT, Indices...>(values_);
  }

private:
  alignas(sizeof(DataT) * slots < 64 ? sizeof(DataT) * slots : 64) DataT values_[slots] = {};
};

template <class T, class... U,
          std::enable_if_t<!detail::is_array_v<T> && (std::is_same_v<T, U> && ...), int> = 0>
vec(T, U...) -> vec<T, sizeof...(U) + 1>;
template <class Element, int... Indices>
vec(detail::swizzled<Element, Indices...>) -> vec<std::remove_const_t<Element>, sizeof...(Indices)>;

PISYCL_ARRAY_ALIASES(vec, )

} // namespace sycl
