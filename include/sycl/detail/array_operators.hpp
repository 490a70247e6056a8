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

template <class Lhs, class Rhs>
if_partner<Lhs, Rhs> common_array(int);
template <class Lhs, class Rhs>
if_partner<Rhs, Lhs> common_array(long);
template <class Lhs, class Rhs>
using common_array_t = decltype(common_array<Lhs, Rhs>(0));

#define PISYCL_BINARY(op, takes)                                                                   \
  template <class Lhs, class Rhs, class Array = common_array_t<Lhs, Rhs>,                          \
            std::enable_if_t<takes<typename Array::value_type>, int> = 0>                          \
  constexpr auto operator op(const Lhs& lhs, const Rhs& rhs)
#define PISYCL_ARITHMETIC(op, takes)                                                               \
  PISYCL_BINARY(op, takes) {                                                                       \
    const auto& x = detail::as_partner<Array>(lhs);                                                \
    const auto& y = detail::as_partner<Array>(rhs);                                                \
    return detail::generate<Array>(                                                                \
        [&](std::size_t i) { return detail::element(x, i) op detail::element(y, i); });            \
  }                                                                                                \
  template <class Lhs, class Rhs, class Array = if_partner<std::decay_t<Lhs>, Rhs>,                \
            std::enable_if_t<                                                                      \
                takes<typename Array::value_type> && std::is_assignable_v<Lhs, Array>, int> = 0>   \
  constexpr decltype(auto) operator op## = (Lhs && lhs, const Rhs& rhs) {                          \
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
  template <class Operand,                                                                         \
            std::enable_if_t<is_array_v<Operand> && takes<typename Operand::value_type>, int> = 0> \
  constexpr auto operator op(const Operand& array)
PISYCL_UNARY(+, takes_numbers_v) {
  return detail::generate<held_t<Operand>>([&](std::size_t i) { return +array[i]; });
}
PISYCL_UNARY(-, takes_numbers_v) {
  return detail::generate<held_t<Operand>>([&](std::size_t i) { return -array[i]; });
}
PISYCL_UNARY(~, takes_bits_v) {
  // The complement of a bool would draw a warning.
  using promoted = std::conditional_t<std::is_same_v<typename Operand::value_type, bool>, int,
                                      typename Operand::value_type>;
  return detail::generate<held_t<Operand>>([&](std::size_t i) { return ~promoted{array[i]}; });
}
PISYCL_UNARY(!, takes_numbers_v) {
  return detail::test([](const auto& x) { return !x; }, array);
}
#undef PISYCL_UNARY

template <class Operand, class Array = std::decay_t<Operand>, class T = typename Array::value_type>
using if_steps =
    std::enable_if_t<is_array_v<Array> && takes_numbers_v<T> && !std::is_same_v<T, bool> &&
                         std::is_assignable_v<Operand, held_t<Array>>,
                     held_t<Array>>;

#define PISYCL_STEP(op, assignment)                                                                \
  template <class Operand, class = if_steps<Operand>>                                              \
  constexpr decltype(auto) operator op(Operand&& array) {                                          \
    return array assignment 1;                                                                     \
  }                                                                                                \
  template <class Operand, class Array = if_steps<Operand>>                                        \
  constexpr Array operator op(Operand&& array, int) {                                              \
    const Array old = array;                                                                       \
    array assignment 1;                                                                            \
    return old;                                                                                    \
  }
PISYCL_STEP(++, +=)
PISYCL_STEP(--, -=)
#undef PISYCL_STEP

} // namespace arrays

} // namespace sycl::detail
