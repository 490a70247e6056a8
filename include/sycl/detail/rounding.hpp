// Conversions between numbers under a chosen rounding mode.
#pragma once

#include <sycl/half.hpp>

namespace sycl {

enum class rounding_mode { automatic, rte, rtz, rtp, rtn };

namespace detail {

/// The neighbour of `x`, which is no NaN, above or below it.
template <class T>
constexpr T neighbour(T x, bool above) noexcept {
  using limits = std::numeric_limits<T>;
  if (x == 0) return above ? limits::denorm_min() : -limits::denorm_min();
  return from_bits<T>((x > 0) == above ? bits_of(x) + 1 : bits_of(x) - 1);
}

/// The sign of `rounded - exact`, which neither type may be able to compute.
template <class Float, class Exact>
constexpr int rounding_direction(Float rounded, Exact exact) noexcept {
  if constexpr (std::is_integral_v<Exact>) {
    using wide = std::conditional_t<std::is_signed_v<Exact>, std::int64_t, std::uint64_t>;
    if (rounded >= (std::is_signed_v<Exact> ? 0x1p63F : 0x1p64F)) return 1;
    if (rounded < -0x1p63F) return -1;
    const auto whole = static_cast<wide>(rounded);
    return (whole > exact) - (whole < exact);
  } else {
    return (rounded > exact) - (rounded < exact);
  }
}

template <rounding_mode Mode>
float round_to_integer(float x) noexcept {
  if constexpr (Mode == rounding_mode::rte) return __builtin_rintf(x);
  if constexpr (Mode == rounding_mode::rtp) return __builtin_ceilf(x);
  return Mode == rounding_mode::rtn ? __builtin_floorf(x) : x;
}
template <rounding_mode Mode>
double round_to_integer(double x) noexcept {
  if constexpr (Mode == rounding_mode::rte) return __builtin_rint(x);
  if constexpr (Mode == rounding_mode::rtp) return __builtin_ceil(x);
  return Mode == rounding_mode::rtn ? __builtin_floor(x) : x;
}

template <class To, rounding_mode Mode, class From>
To convert(From x) noexcept {
  if constexpr (std::is_same_v<From, std::byte>) {
    return convert<To, Mode>(static_cast<unsigned char>(x));
  } else if constexpr (std::is_same_v<To, std::byte>) {
    return std::byte{convert<unsigned char, Mode>(x)};
  } else if constexpr (is_float_v<From> && !is_float_v<To>) {
    // The automatic mode is that of the source's type, so it does not truncate as a cast does.
    constexpr rounding_mode mode = Mode == rounding_mode::automatic ? rounding_mode::rte : Mode;
    return static_cast<To>(round_to_integer<mode>(x));
  } else if constexpr (is_float_v<To> && Mode != rounding_mode::automatic &&
                       Mode != rounding_mode::rte) {
    const auto nearest = static_cast<To>(x);
    if (Mode == rounding_mode::rtz && nearest == 0) return nearest;
    const bool upward = Mode == rounding_mode::rtp || (Mode == rounding_mode::rtz && nearest < 0);
    return rounding_direction(nearest, x) == (upward ? -1 : 1) ? neighbour(nearest, upward)
                                                               : nearest;
  } else {
    return static_cast<To>(x);
  }
}

} // namespace detail
} // namespace sycl
