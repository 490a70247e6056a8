// The relational functions. A test gives a bool for a scalar, bools for an marray, and -1 or 0 in
// signed integers for a vec.
#pragma once

#include <sycl/builtins/libm.hpp>

namespace sycl {

#define PISYCL_SCALAR(Type, name, expression)                                                      \
  template <class = void>                                                                          \
  bool name(Type value) noexcept {                                                                 \
    using T = Type;                                                                                \
    const detail::computed_t<T> x = value;                                                         \
    return expression;                                                                             \
  }
#define PISYCL_TEST(name, expression)                                                              \
  PISYCL_FOR_EACH_FLOAT(PISYCL_SCALAR, name, expression) PISYCL_ELEMENTWISE_BY(test, sycl, name)
PISYCL_TEST(isfinite, __builtin_isfinite(x))
PISYCL_TEST(isinf, __builtin_isinf(x))
PISYCL_TEST(isnan, __builtin_isnan(x))
PISYCL_TEST(isnormal, __builtin_isfinite(x) && sycl::fabs(x) >= std::numeric_limits<T>::min())
PISYCL_TEST(signbit, __builtin_signbit(x))
#undef PISYCL_SCALAR

#define PISYCL_SCALAR(T, name, expression)                                                         \
  template <class = void>                                                                          \
  bool name(T x, T y) noexcept {                                                                   \
    return expression;                                                                             \
  }
PISYCL_TEST(isequal, x == y)
PISYCL_TEST(isnotequal, x != y)
PISYCL_TEST(isgreater, x > y)
PISYCL_TEST(isgreaterequal, x >= y)
PISYCL_TEST(isless, x < y)
PISYCL_TEST(islessequal, x <= y)
PISYCL_TEST(islessgreater, (x < y) || (x > y))
PISYCL_TEST(isordered, !sycl::isnan(x) && !sycl::isnan(y))
PISYCL_TEST(isunordered, sycl::isnan(x) || sycl::isnan(y))
#undef PISYCL_SCALAR
#undef PISYCL_TEST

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
  unrolled<Array::shape::size>([&](std::size_t i) { count += is_set(x[i]) ? 1 : 0; });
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

template <class T, class...>
constexpr detail::if_number<T> bitselect(T a, T b, T c) noexcept {
  const auto mask = detail::bits_of(c);
  return detail::from_bits<T>((detail::bits_of(a) & ~mask) | (detail::bits_of(b) & mask));
}
PISYCL_ELEMENTWISE(bitselect)

template <class T, class...>
constexpr detail::if_number<T> select(T a, T b, bool c) noexcept {
  return c ? b : a;
}
template <class First, class Second, class Mask, class = detail::first_array_t<First>>
constexpr auto select(const First& a, const Second& b, const Mask& c) {
  return detail::map([](auto x, auto y, auto z) { return detail::is_set(z) ? y : x; }, a, b, c);
}

} // namespace sycl
