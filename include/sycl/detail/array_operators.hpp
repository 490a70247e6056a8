// The operators of vec, its swizzles and marray. They are declared once, and lookup finds them
// through the base class, so a new element type or size costs the compiler no declarations.
#pragma once

#include <sycl/detail/elementwise.hpp>

namespace sycl::detail {

/// What elements an operator takes.
template <class T>
inline constexpr bool takes_any_v = true;
template <class T>
inline constexpr bool takes_numbers_v = !std::is_same_v<T, std::byte>;
template <class T>
inline constexpr bool takes_bits_v = !is_float_v<T>;
template <class T>
inline constexpr bool takes_integers_v = takes_numbers_v<T> && takes_bits_v<T>;

namespace arrays {

template <class Array, class Other>
using if_partner = std::enable_if_t<is_partner_v<first_array_t<Array>, Other>, held_t<Array>>;

template <class L, class R>
if_partner<L, R> common_array(int);
template <class L, class R>
if_partner<R, L> common_array(long);
template <class L, class R>
using common_array_t = decltype(common_array<L, R>(0));

#define PISYCL_BINARY(op, takes)                                                                   \
  template <class L, class R, class Array = common_array_t<L, R>,                                  \
            std::enable_if_t<takes<typename Array::value_type>, int> = 0>                          \
  constexpr auto operator op(const L& lhs, const R& rhs)
#define PISYCL_ARITHMETIC(op, takes)                                                               \
  PISYCL_BINARY(op, takes) {                                                                       \
    const auto& x = detail::as_partner<Array>(lhs);                                                \
    const auto& y = detail::as_partner<Array>(rhs);                                                \
    return detail::generate<Array>(                                                                \
        [&](std::size_t i) { return detail::element(x, i) op detail::element(y, i); });            \
  }                                                                                                \
  template <class L, class R, class Array = if_partner<std::decay_t<L>, R>,                        \
            std::enable_if_t<takes<typename Array::value_type> && std::is_assignable_v<L, Array>,  \
                             int> = 0>                                                             \
  constexpr decltype(auto) operator op## = (L && lhs, const R& rhs) {                              \
    return lhs = lhs op rhs;                                                                       \
  }
#define PISYCL_TEST(op, takes)                                                                     \
  PISYCL_BINARY(op, takes) {                                                                       \
    return detail::test([](const auto& x, const auto& y) { return x op y; },                       \
                        detail::as_partner<Array>(lhs), detail::as_partner<Array>(rhs));           \
  }
PISYCL_ARITHMETIC(+, takes_numbers_v)
PISYCL_ARITHMETIC(-, takes_numbers_v)
PISYCL_ARITHMETIC(*, takes_numbers_v)
PISYCL_ARITHMETIC(/, takes_numbers_v)
PISYCL_ARITHMETIC(%, takes_integers_v)
PISYCL_ARITHMETIC(<<, takes_integers_v)
PISYCL_ARITHMETIC(>>, takes_integers_v)
PISYCL_ARITHMETIC(&, takes_bits_v)
PISYCL_ARITHMETIC(|, takes_bits_v)
PISYCL_ARITHMETIC(^, takes_bits_v)
PISYCL_TEST(&&, takes_numbers_v)
PISYCL_TEST(||, takes_numbers_v)
PISYCL_TEST(==, takes_any_v)
PISYCL_TEST(!=, takes_any_v)
PISYCL_TEST(<, takes_any_v)
PISYCL_TEST(>, takes_any_v)
PISYCL_TEST(<=, takes_any_v)
PISYCL_TEST(>=, takes_any_v)
#undef PISYCL_TEST
#undef PISYCL_ARITHMETIC
#undef PISYCL_BINARY

#define PISYCL_UNARY(op, takes)                                                                    \
  template <class A, std::enable_if_t<is_array_v<A> && takes<typename A::value_type>, int> = 0>    \
  constexpr auto operator op(const A& array)
PISYCL_UNARY(+, takes_numbers_v) {
  return detail::generate<held_t<A>>([&](std::size_t i) { return +array[i]; });
}
PISYCL_UNARY(-, takes_numbers_v) {
  return detail::generate<held_t<A>>([&](std::size_t i) { return -array[i]; });
}
PISYCL_UNARY(~, takes_bits_v) {
  // The complement of a bool would draw a warning.
  using promoted =
      std::conditional_t<std::is_same_v<typename A::value_type, bool>, int, typename A::value_type>;
  return detail::generate<held_t<A>>([&](std::size_t i) { return ~promoted{array[i]}; });
}
PISYCL_UNARY(!, takes_numbers_v) {
  return detail::test([](const auto& x) { return !x; }, array);
}
#undef PISYCL_UNARY

template <class A, class Array = std::decay_t<A>, class T = typename Array::value_type>
using if_steps =
    std::enable_if_t<is_array_v<Array> && takes_numbers_v<T> && !std::is_same_v<T, bool> &&
                         std::is_assignable_v<A, held_t<Array>>,
                     held_t<Array>>;

#define PISYCL_STEP(op, assignment)                                                                \
  template <class A, class = if_steps<A>>                                                          \
  constexpr decltype(auto) operator op(A&& array) {                                                \
    return array assignment 1;                                                                     \
  }                                                                                                \
  template <class A, class Array = if_steps<A>>                                                    \
  constexpr Array operator op(A&& array, int) {                                                    \
    const Array old = array;                                                                       \
    array assignment 1;                                                                            \
    return old;                                                                                    \
  }
PISYCL_STEP(++, +=)
PISYCL_STEP(--, -=)
#undef PISYCL_STEP

} // namespace arrays

} // namespace sycl::detail
