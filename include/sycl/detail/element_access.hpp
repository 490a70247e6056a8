// What all kinds of accessor share: subscripts and the container interface.
#pragma once

#include <sycl/access.hpp>
#include <sycl/detail/box_iterator.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {

template <class T, access::address_space Space>
class atomic;

namespace detail {

/// How many dimensions the memory of an accessor has.
constexpr int at_least_1(int dimensions) { return dimensions == 0 ? 1 : dimensions; }

/// How an element is handed out.
template <class T>
struct plain_element {
  using value_type = T;
  using type = T&;
  static type at(T* address) noexcept { return *address; }
};

template <class T, access::address_space Space>
struct atomic_element {
  using value_type = T;
  using type = atomic<T, Space>;
  static type at(T* address) noexcept { return type(multi_ptr<T, Space>(address)); }
};

template <class T, access_mode Mode, access::address_space Space>
using element_for =
    std::conditional_t<Mode == access_mode::atomic, atomic_element<T, Space>,
                       plain_element<std::conditional_t<Mode == access_mode::read, const T, T>>>;

/// An accessor of which `Given` subscripts are known.
template <class Element, int Dimensions, int Given>
struct partial_subscript {
  typename Element::value_type* first;
  range<Dimensions> extent;
  std::size_t place;

  decltype(auto) operator[](std::size_t index) const noexcept {
    const std::size_t next = place * extent[Given] + index;
    if constexpr (Given + 1 == Dimensions) {
      return Element::at(first + next);
    } else {
      return partial_subscript<Element, Dimensions, Given + 1>{first, extent, next};
    }
  }
};

/// `Self` gives `first()`, the address of its first element; `extent()`, the range of the array
/// that holds it; and `shape()`, its own range.
template <class Self, class Element, int Dimensions>
class subscripts {
public:
  typename Element::type operator[](id<Dimensions> index) const noexcept {
    return Element::at(self().first() + row_major(index, self().extent()));
  }
  // As a template it loses to the other for an item<1>, which converts to both.
  template <int D = Dimensions>
  decltype(auto) operator[](std::size_t index) const noexcept {
    if constexpr (D == 1) {
      return Element::at(self().first() + index);
    } else {
      return partial_subscript<Element, D, 1>{self().first(), self().extent(), index};
    }
  }

protected:
  const Self& self() const noexcept { return static_cast<const Self&>(*this); }
};

template <class Self, class Element>
class subscripts<Self, Element, 0> {
public:
  operator typename Element::type() const noexcept { return Element::at(self().first()); }

protected:
  const Self& self() const noexcept { return static_cast<const Self&>(*this); }
};

template <class Self, class Element, int Dimensions>
class element_access : public subscripts<Self, Element, Dimensions> {
  static_assert(Dimensions >= 0 && Dimensions <= 3, "an accessor has 0 to 3 dimensions");

  template <class T>
  using iterator_over = std::conditional_t<(Dimensions > 1), box_iterator<T, Dimensions>, T*>;

public:
  using value_type = typename Element::value_type;
  using reference = value_type&;
  using const_reference = const value_type&;
  using iterator = iterator_over<value_type>;
  using const_iterator = iterator_over<const value_type>;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;
  using difference_type = std::ptrdiff_t;
  using size_type = std::size_t;

  range<at_least_1(Dimensions)> get_range() const noexcept { return this->self().shape(); }
  size_type size() const noexcept { return get_range().size(); }
  size_type byte_size() const noexcept { return size() * sizeof(value_type); }
  size_type max_size() const noexcept { return __PTRDIFF_MAX__ / sizeof(value_type); }
  bool empty() const noexcept { return size() == 0; }
  size_type get_count() const noexcept { return size(); }
  size_type get_size() const noexcept { return byte_size(); }

  iterator begin() const noexcept {
    if constexpr (Dimensions > 1) {
      return {this->self().first(), this->self().extent(), get_range(), 0};
    } else {
      return this->self().first();
    }
  }
  iterator end() const noexcept { return begin() + static_cast<difference_type>(size()); }
  const_iterator cbegin() const noexcept { return begin(); }
  const_iterator cend() const noexcept { return end(); }
  reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }
  const_reverse_iterator crbegin() const noexcept { return const_reverse_iterator(cend()); }
  const_reverse_iterator crend() const noexcept { return const_reverse_iterator(cbegin()); }

  friend bool operator==(const Self& a, const Self& b) noexcept {
    return identity_of(a) == identity_of(b);
  }
  friend bool operator!=(const Self& a, const Self& b) noexcept { return !(a == b); }
};

} // namespace detail
} // namespace sycl

/// The members that name the class itself: swap, and assignment through 0 dimensions.
#define PISYCL_ACCESSOR_MEMBERS(name)                                                              \
  using base::base;                                                                                \
  void swap(name& other) noexcept { std::swap(*this, other); }                                     \
  template <int D = Dimensions, std::enable_if_t<D == 0 && base::is_assignable, int> = 0>          \
  const name& operator=(const typename base::value_type& value) const {                            \
    *this->begin() = value;                                                                        \
    return *this;                                                                                  \
  }
