#pragma once

#include <sycl/bit_cast.hpp>

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <limits>
#include <type_traits>

namespace sycl {

namespace detail {

/// Rounds a double to odd, so that rounding the result to half is not a double rounding.
template <class T>
constexpr float narrow_to_float(T value) noexcept {
  const auto nearest = static_cast<float>(value);
  if constexpr (std::is_floating_point_v<T> && sizeof(T) > sizeof(float)) {
    if (nearest < value || nearest > value) {
      const bool is_further_out = value > 0 ? nearest > value : nearest < value;
      return from_bits<float>((bits_of(nearest) - (is_further_out ? 1 : 0)) | 1U);
    }
  }
  return nearest;
}

} // namespace detail

/// IEEE binary16. An operation with a half or an integer gives a half, and one with a wider
/// floating-point number gives that type.
class half {
public:
  half() = default;
  template <class T, std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>, int> = 0>
  constexpr half(T value) noexcept
      : value_(static_cast<_Float16>(detail::narrow_to_float(value))) {}

  constexpr operator float() const noexcept { return static_cast<float>(value_); }

  constexpr half operator+() const noexcept { return *this; }
  constexpr half operator-() const noexcept { return -static_cast<float>(value_); }

private:
  _Float16 value_;
};

namespace detail {

template <class T>
inline constexpr bool is_half_v = std::is_same_v<std::remove_cv_t<T>, half>;
template <class T>
inline constexpr bool is_float_v = std::is_floating_point_v<T> || is_half_v<T>;
template <class T>
inline constexpr bool is_number_v = std::is_arithmetic_v<T> || is_half_v<T>;

template <class Lhs, class Rhs>
using half_result_t =
    std::enable_if_t<(is_half_v<Lhs> && (is_half_v<Rhs> || std::is_integral_v<Rhs>)) ||
                         (std::is_integral_v<Lhs> && is_half_v<Rhs>),
                     half>;

} // namespace detail

#define PISYCL_HALF_OPERATOR(op)                                                                   \
  template <class Lhs, class Rhs>                                                                  \
  constexpr detail::half_result_t<Lhs, Rhs> operator op(const Lhs& lhs, const Rhs& rhs) noexcept { \
    return static_cast<float>(lhs) op static_cast<float>(rhs);                                     \
  }                                                                                                \
  template <class Rhs, std::enable_if_t<detail::is_number_v<Rhs>, int> = 0>                        \
  constexpr half& operator op## = (half & lhs, const Rhs& rhs) noexcept {                          \
    return lhs = lhs op rhs;                                                                       \
  }
PISYCL_HALF_OPERATOR(+)
PISYCL_HALF_OPERATOR(-)
PISYCL_HALF_OPERATOR(*)
PISYCL_HALF_OPERATOR(/)
#undef PISYCL_HALF_OPERATOR

constexpr half& operator++(half& x) noexcept { return x += 1; }
constexpr half& operator--(half& x) noexcept { return x -= 1; }
constexpr half operator++(half& x, int) noexcept {
  const half old = x;
  ++x;
  return old;
}
constexpr half operator--(half& x, int) noexcept {
  const half old = x;
  --x;
  return old;
}

template <class Char, class Traits>
std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in, half& x) {
  double value = 0;
  in >> value;
  x = value;
  return in;
}

} // namespace sycl

template <>
struct std::hash<sycl::half> {
  std::size_t operator()(sycl::half x) const noexcept { return std::hash<float>()(x); }
};

template <>
class std::numeric_limits<sycl::half> : public std::numeric_limits<float> {
public:
  static constexpr int digits = 11;
  static constexpr int digits10 = 3;
  static constexpr int max_digits10 = 5;
  static constexpr int min_exponent = -13;
  static constexpr int min_exponent10 = -4;
  static constexpr int max_exponent = 16;
  static constexpr int max_exponent10 = 4;

  static constexpr sycl::half min() noexcept { return 0x1p-14F; }
  static constexpr sycl::half max() noexcept { return 65504.0F; }
  static constexpr sycl::half lowest() noexcept { return -max(); }
  static constexpr sycl::half epsilon() noexcept { return 0x1p-10F; }
  static constexpr sycl::half round_error() noexcept { return 0.5F; }
  static constexpr sycl::half denorm_min() noexcept { return 0x1p-24F; }
  static constexpr sycl::half infinity() noexcept { return from_bits(0x7c00); }
  static constexpr sycl::half quiet_NaN() noexcept { return from_bits(0x7e00); }
  static constexpr sycl::half signaling_NaN() noexcept { return from_bits(0x7d00); }

private:
  static constexpr sycl::half from_bits(std::uint16_t bits) noexcept {
    return sycl::bit_cast<sycl::half>(bits);
  }
};
