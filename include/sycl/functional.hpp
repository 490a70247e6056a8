// The function objects of reductions and group algorithms, and their identities.
#pragma once

#include <sycl/half.hpp>

#include <functional>
#include <limits>
#include <type_traits>

namespace sycl {

using std::bit_and;
using std::bit_or;
using std::bit_xor;
using std::multiplies;
using std::plus;

// Unlike the standard's, these give their operands' type.
#define PISYCL_FUNCTION_OBJECT(name, expression, ...)                                              \
  template <class T = void>                                                                        \
  struct name {                                                                                    \
    constexpr T operator()(const T& x, const T& y) const { return expression; }                    \
  };                                                                                               \
  template <>                                                                                      \
  struct name<void> {                                                                              \
    using is_transparent = void;                                                                   \
    template <class T, class U>                                                                    \
    constexpr auto operator()(const T& x, const U& y) const -> __VA_ARGS__ {                       \
      return expression;                                                                           \
    }                                                                                              \
  };
PISYCL_FUNCTION_OBJECT(logical_and, (x && y), decltype(x && y))
PISYCL_FUNCTION_OBJECT(logical_or, (x || y), decltype(x || y))
PISYCL_FUNCTION_OBJECT(minimum, (y < x ? y : x), std::common_type_t<T, U>)
PISYCL_FUNCTION_OBJECT(maximum, (x < y ? y : x), std::common_type_t<T, U>)
#undef PISYCL_FUNCTION_OBJECT

namespace detail {

enum class operation { other, add, mul, bit_and, bit_or, bit_xor, all, any, min, max };

template <template <class> class Template, class Op, class T>
inline constexpr bool is_form_of_v =
    std::is_same_v<std::remove_cv_t<Op>, Template<void>> ||
    std::is_same_v<std::remove_cv_t<Op>, Template<std::remove_cv_t<T>>> ||
    std::is_same_v<std::remove_cv_t<Op>, Template<const T>>;

/// Which of the standard function objects `Op` is, as applied to `T`.
template <class Op, class T>
constexpr operation operation_of() noexcept {
  if (is_form_of_v<plus, Op, T>) return operation::add;
  if (is_form_of_v<multiplies, Op, T>) return operation::mul;
  if (is_form_of_v<bit_and, Op, T>) return operation::bit_and;
  if (is_form_of_v<bit_or, Op, T>) return operation::bit_or;
  if (is_form_of_v<bit_xor, Op, T>) return operation::bit_xor;
  if (is_form_of_v<logical_and, Op, T> || is_form_of_v<std::logical_and, Op, T>)
    return operation::all;
  if (is_form_of_v<logical_or, Op, T> || is_form_of_v<std::logical_or, Op, T>)
    return operation::any;
  if (is_form_of_v<minimum, Op, T>) return operation::min;
  if (is_form_of_v<maximum, Op, T>) return operation::max;
  return operation::other;
}

template <class T>
constexpr bool has_identity(operation op) noexcept {
  switch (op) {
  case operation::other:
    return false;
  case operation::bit_and:
  case operation::bit_or:
  case operation::bit_xor:
    return std::is_integral_v<T>;
  case operation::all:
  case operation::any:
    return std::is_same_v<T, bool>;
  default:
    return is_number_v<T>;
  }
}

template <class T>
constexpr T identity_of(operation op) noexcept {
  using limits = std::numeric_limits<T>;
  switch (op) {
  case operation::mul:
  case operation::all:
    return static_cast<T>(1);
  case operation::bit_and:
    return static_cast<T>(-1);
  case operation::min:
    return limits::has_infinity ? limits::infinity() : limits::max();
  case operation::max:
    return limits::has_infinity ? static_cast<T>(-limits::infinity()) : limits::lowest();
  default:
    return T{};
  }
}

template <class Op, class T, bool = has_identity<T>(operation_of<Op, T>())>
struct identity_value {};
template <class Op, class T>
struct identity_value<Op, T, true> {
  static constexpr T value = identity_of<T>(operation_of<Op, T>());
};

} // namespace detail

template <class BinaryOperation, class AccumulatorT>
struct has_known_identity : std::bool_constant<detail::has_identity<std::remove_cv_t<AccumulatorT>>(
                                detail::operation_of<BinaryOperation, AccumulatorT>())> {};
template <class BinaryOperation, class AccumulatorT>
inline constexpr bool has_known_identity_v =
    has_known_identity<BinaryOperation, AccumulatorT>::value;

template <class BinaryOperation, class AccumulatorT>
struct known_identity : detail::identity_value<BinaryOperation, std::remove_cv_t<AccumulatorT>> {};
template <class BinaryOperation, class AccumulatorT>
inline constexpr AccumulatorT known_identity_v =
    known_identity<BinaryOperation, AccumulatorT>::value;

} // namespace sycl
