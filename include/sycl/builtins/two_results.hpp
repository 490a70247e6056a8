// The math functions that give a second result through a pointer or a multi_ptr. None passes that
// pointer to a library, so a private variable behind it stays in a register.
#pragma once

#include <sycl/builtins/libm.hpp>

namespace sycl {

namespace detail::math {

template <class T, class Ptr>
T sincos(T x, Ptr cosine) noexcept {
  *cosine = sycl::cos(x);
  return sycl::sin(x);
}

template <class T, class Ptr>
T modf(T x, Ptr whole) noexcept {
  *whole = sycl::trunc(x);
  return sycl::copysign(sycl::fabs(x) == infinity_v<T> ? T{0} : x - sycl::trunc(x), x);
}

template <class T, class Ptr>
T fract(T x, Ptr whole) noexcept {
  *whole = sycl::floor(x);
  if (x == 0 || sycl::fabs(x) == infinity_v<T>) return sycl::copysign(T{0}, x);
  const T fraction = x - sycl::floor(x);
  return fraction >= 1 ? neighbour(T{1}, false) : fraction;
}

template <class T, class Ptr>
T frexp(T x, Ptr exponent) noexcept {
  using limits = std::numeric_limits<computed_t<T>>;
  using bits = bits_t<computed_t<T>>;
  constexpr int fraction_bits = limits::digits - 1;
  constexpr bits exponent_mask = 2 * limits::max_exponent - 1;
  constexpr int exponent_of_half = limits::max_exponent - 2;

  computed_t<T> value = x;
  *exponent = 0;
  if (value == 0 || !__builtin_isfinite(value)) return x;
  const bool is_subnormal = sycl::fabs(value) < limits::min();
  if (is_subnormal) value /= limits::epsilon();
  const bits pattern = bits_of(value);
  *exponent = static_cast<int>(pattern >> fraction_bits & exponent_mask) - exponent_of_half -
              (is_subnormal ? fraction_bits : 0);
  return from_bits<decltype(value)>((pattern & ~(exponent_mask << fraction_bits)) |
                                    bits{exponent_of_half} << fraction_bits);
}

template <class T, class Ptr>
T lgamma_r(T x, Ptr sign) noexcept {
  const T whole = sycl::floor(x);
  const bool is_negative = x == 0 ? sycl::copysign(T{1}, x) < 0
                                  : x < 0 && x != whole && sycl::floor(whole / 2) != whole / 2;
  *sign = is_negative ? -1 : 1;
  return sycl::lgamma(x);
}

/// Gives the quotient's sign and its lowest seven bits.
template <class T, class Ptr>
T remquo(T x, T y, Ptr quotient) noexcept {
  const computed_t<T> divisor = sycl::fabs(y);
  const auto low = sycl::fmod(computed_t<T>{sycl::fabs(x)}, 128 * divisor);
  const auto count = sycl::rint(low / divisor - sycl::remainder(low, divisor) / divisor);
  const int magnitude = __builtin_isnan(count) ? 0 : static_cast<int>(count) % 128;
  *quotient = (x < 0) == (y < 0) ? magnitude : -magnitude;
  return sycl::remainder(x, y);
}

/// Applies `function(x[i]..., &second[i])` for each element, and stores all of `*second` after.
template <class Function, class Ptr, class Array, class... Rest>
held_t<Array> map_two_results(const Function& function, Ptr second, const Array& x,
                              const Rest&... rest) {
  held_t<std::remove_reference_t<decltype(*second)>> seconds;
  const auto firsts = detail::generate<held_t<Array>>(
      [&](std::size_t i) { return function(x[i], rest[i]..., &seconds[i]); });
  *second = seconds;
  return firsts;
}

} // namespace detail::math

#define PISYCL_SCALAR(T, name)                                                                     \
  template <class Ptr>                                                                             \
  T name(T x, Ptr second) noexcept {                                                               \
    return detail::math::name(x, second);                                                          \
  }
#define PISYCL_TWO_RESULTS(name)                                                                   \
  PISYCL_FOR_EACH_FLOAT(PISYCL_SCALAR, name)                                                       \
  template <class Array, class Ptr, class = detail::first_array_t<Array>>                          \
  auto name(const Array& x, Ptr second) {                                                          \
    return detail::math::map_two_results([](auto... args) { return sycl::name(args...); }, second, \
                                         x);                                                       \
  }
PISYCL_TWO_RESULTS(sincos)
PISYCL_TWO_RESULTS(modf)
PISYCL_TWO_RESULTS(fract)
PISYCL_TWO_RESULTS(frexp)
PISYCL_TWO_RESULTS(lgamma_r)
#undef PISYCL_TWO_RESULTS
#undef PISYCL_SCALAR

#define PISYCL_SCALAR(T, name)                                                                     \
  template <class Ptr>                                                                             \
  T name(T x, T y, Ptr quotient) noexcept {                                                        \
    return detail::math::name(x, y, quotient);                                                     \
  }
PISYCL_FOR_EACH_FLOAT(PISYCL_SCALAR, remquo)
#undef PISYCL_SCALAR

template <class Dividend, class Divisor, class Ptr, class = detail::first_array_t<Dividend>>
auto remquo(const Dividend& x, const Divisor& y, Ptr quotient) {
  return detail::math::map_two_results([](auto... args) { return sycl::remquo(args...); }, quotient,
                                       x, y);
}

} // namespace sycl
