// The relational functions. A test gives a bool for a scalar, bools for an marray, and -1 or 0 in
// signed integers for a vec.
#pragma once

#include <sycl/builtins/libm.hpp>

namespace sycl {

#define PISYCL_TEST_1(name, expression)                                                            \
  template <class T, class = detail::if_float<T>>                                                  \
  bool name(T value) noexcept {                                                                    \
    const detail::computed_t<T> x = value;                                                         \
    return expression;                                                                             \
  }                                                                                                \
  PISYCL_ELEMENTWISE_BY(test, sycl, name)
PISYCL_TEST_1(isfinite, __builtin_isfinite(x))
PISYCL_TEST_1(isinf, __builtin_isinf(x))
PISYCL_TEST_1(isnan, __builtin_isnan(x))
PISYCL_TEST_1(isnormal, __builtin_isfinite(x) && sycl::fabs(x) >= std::numeric_limits<T>::min())
PISYCL_TEST_1(signbit, __builtin_signbit(x))
#undef PISYCL_TEST_1

#define PISYCL_TEST_2(name, expression)                                                            \
  template <class T, class = detail::if_float<T>>                                                  \
  bool name(T x, detail::if_float<T> y) noexcept {                                                 \
    return expression;                                                                             \
  }                                                                                                \
  PISYCL_ELEMENTWISE_BY(test, sycl, name)
PISYCL_TEST_2(isequal, x == y)
PISYCL_TEST_2(isnotequal, x != y)
PISYCL_TEST_2(isgreater, x > y)
PISYCL_TEST_2(isgreaterequal, x >= y)
PISYCL_TEST_2(isless, x < y)
PISYCL_TEST_2(islessequal, x <= y)
PISYCL_TEST_2(islessgreater, (x < y) || (x > y))
PISYCL_TEST_2(isordered, !sycl::isnan(x) && !sycl::isnan(y))
PISYCL_TEST_2(isunordered, sycl::isnan(x) || sycl::isnan(y))
#undef PISYCL_TEST_2

namespace detail {

/// A bool itself, and else the integer's highest bit.
template <class T>
constexpr bool is_set(T x) noexcept {
  if constexpr (std::is_same_v<T, bool>) {
    return x;
  } else {
    return bits_of(x) >> (8 * sizeof(T) - 1) != 0;
  }
}

template <class Array>
constexpr std::size_t count_set(const Array& x) noexcept {
  std::size_t count = 0;
  for (std::size_t i = 0; i < Array::shape::size; ++i) count += is_set(x[i]) ? 1 : 0;
  return count;
}

/// int for a vec, and bool for an marray.
template <class Array>
using verdict_t = std::conditional_t<Array::shape::truth == 1, bool, int>;

} // namespace detail

template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
constexpr bool any(T x) noexcept {
  return detail::is_set(x);
}
template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
constexpr bool all(T x) noexcept {
  return detail::is_set(x);
}
template <class Array>
constexpr detail::verdict_t<Array> any(const Array& x) noexcept {
  return detail::count_set(x) > 0;
}
template <class Array>
constexpr detail::verdict_t<Array> all(const Array& x) noexcept {
  return detail::count_set(x) == Array::shape::size;
}

template <class T, std::enable_if_t<detail::is_number_v<T>, int> = 0>
constexpr T bitselect(T a, T b, T c) noexcept {
  const auto mask = detail::bits_of(c);
  return detail::from_bits<T>((detail::bits_of(a) & ~mask) | (detail::bits_of(b) & mask));
}
PISYCL_ELEMENTWISE(bitselect)

template <class T, std::enable_if_t<detail::is_number_v<T>, int> = 0>
constexpr T select(T a, T b, bool c) noexcept {
  return c ? b : a;
}
template <class A, class B, class Mask, class = detail::first_array_t<A>>
constexpr auto select(const A& a, const B& b, const Mask& c) {
  return detail::map([](auto x, auto y, auto z) { return detail::is_set(z) ? y : x; }, a, b, c);
}

} // namespace sycl
