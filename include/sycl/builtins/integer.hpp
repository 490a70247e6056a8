// The integer functions. common.hpp has min, max and clamp.
#pragma once

#include <sycl/builtins/overloads.hpp>

namespace sycl {

namespace detail {

template <class T>
using if_integer = std::enable_if_t<std::is_integral_v<T> && !std::is_same_v<T, bool>, T>;
template <class T>
using if_int32 = std::enable_if_t<sizeof(T) == 4, if_integer<T>>;

template <class T>
inline constexpr int width_v = 8 * sizeof(T);

/// An integer of `Bytes` with the signedness of `T`.
template <class T, std::size_t Bytes>
using resized_t =
    std::conditional_t<std::is_signed_v<T>, std::make_signed_t<unsigned_of_size_t<Bytes>>,
                       unsigned_of_size_t<Bytes>>;

template <class T>
constexpr bool is_negative([[maybe_unused]] T x) noexcept {
  if constexpr (std::is_signed_v<T>) {
    return x < 0;
  } else {
    return false;
  }
}

template <class T>
constexpr T saturated(bool is_too_low) noexcept {
  return is_too_low ? std::numeric_limits<T>::min() : std::numeric_limits<T>::max();
}

} // namespace detail

template <class T, class...>
constexpr detail::if_integer<T> abs_diff(T x, T y) noexcept {
  const auto a = detail::bits_of(x);
  const auto b = detail::bits_of(y);
  return static_cast<T>(x < y ? b - a : a - b);
}
template <class T>
constexpr detail::if_integer<T> abs(T x) noexcept {
  return sycl::abs_diff(x, T{0});
}

template <class T, class...>
constexpr detail::if_integer<T> add_sat(T x, T y) noexcept {
  T sum = 0;
  return __builtin_add_overflow(x, y, &sum) ? detail::saturated<T>(detail::is_negative(y)) : sum;
}
template <class T, class...>
constexpr detail::if_integer<T> sub_sat(T x, T y) noexcept {
  T difference = 0;
  return __builtin_sub_overflow(x, y, &difference) ? detail::saturated<T>(y > 0) : difference;
}

template <class T, class...>
constexpr detail::if_integer<T> hadd(T x, T y) noexcept {
  return static_cast<T>((x & y) + ((x ^ y) >> 1));
}
template <class T, class...>
constexpr detail::if_integer<T> rhadd(T x, T y) noexcept {
  return static_cast<T>((x | y) - ((x ^ y) >> 1));
}

template <class T>
constexpr detail::if_integer<T> clz(T x) noexcept {
  if (x == 0) return detail::width_v<T>;
  if constexpr (sizeof(T) == 8) return static_cast<T>(__builtin_clzll(detail::bits_of(x)));
  return static_cast<T>(__builtin_clz(static_cast<unsigned>(detail::bits_of(x))) -
                        (32 - detail::width_v<T>));
}
template <class T>
constexpr detail::if_integer<T> ctz(T x) noexcept {
  if (x == 0) return detail::width_v<T>;
  if constexpr (sizeof(T) == 8) return static_cast<T>(__builtin_ctzll(detail::bits_of(x)));
  return static_cast<T>(__builtin_ctz(static_cast<unsigned>(x)));
}
template <class T>
constexpr detail::if_integer<T> popcount(T x) noexcept {
  return static_cast<T>(__builtin_popcountll(detail::bits_of(x)));
}

template <class T, class...>
constexpr detail::if_integer<T> rotate(T v, T count) noexcept {
  constexpr unsigned mask = detail::width_v<T> - 1;
  const auto left = static_cast<unsigned>(count) & mask;
  return static_cast<T>(detail::bits_of(v) << left | detail::bits_of(v) >> ((0 - left) & mask));
}

template <class T, class...>
constexpr detail::if_integer<T> mul_hi(T x, T y) noexcept {
  if constexpr (sizeof(T) < 8) {
    using wide = detail::resized_t<T, sizeof(T) == 4 ? 8 : 4>;
    return static_cast<T>(wide{x} * wide{y} >> detail::width_v<T>);
  } else {
    // Devices have no 128-bit integer, so this is long multiplication by halves.
    constexpr std::uint64_t low = 0xffffffff;
    const std::uint64_t a = detail::bits_of(x);
    const std::uint64_t b = detail::bits_of(y);
    const std::uint64_t first = (a >> 32) * (b & low) + ((a & low) * (b & low) >> 32);
    const std::uint64_t second = (a & low) * (b >> 32) + (first & low);
    const std::uint64_t high = (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
    return static_cast<T>(high - (detail::is_negative(x) ? b : 0) -
                          (detail::is_negative(y) ? a : 0));
  }
}
template <class T, class...>
constexpr detail::if_integer<T> mad_hi(T a, T b, T c) noexcept {
  return static_cast<T>(detail::bits_of(sycl::mul_hi(a, b)) + detail::bits_of(c));
}
template <class T, class...>
constexpr detail::if_integer<T> mad_sat(T a, T b, T c) noexcept {
  // The exact result is (high, low), and it fits if high only extends the sign of low.
  detail::bits_t<T> low = 0;
  const auto product =
      static_cast<detail::bits_t<T>>(std::uint64_t{detail::bits_of(a)} * detail::bits_of(b));
  const int carry = __builtin_add_overflow(product, detail::bits_of(c), &low) ? 1 : 0;
  const auto high = static_cast<T>(sycl::mul_hi(a, b) + carry - (detail::is_negative(c) ? 1 : 0));
  const auto result = static_cast<T>(low);
  const bool fits = high == static_cast<T>(detail::is_negative(result) ? -1 : 0);
  return fits ? result : detail::saturated<T>(detail::is_negative(high));
}

template <class T, class...>
constexpr detail::if_int32<T> mad24(T x, T y, T z) noexcept {
  return static_cast<T>(detail::bits_of(x) * detail::bits_of(y) + detail::bits_of(z));
}
template <class T, class...>
constexpr detail::if_int32<T> mul24(T x, T y) noexcept {
  return sycl::mad24(x, y, T{0});
}

template <
    class High, class Low, class = detail::if_integer<High>,
    std::enable_if_t<(sizeof(High) < 8) && std::is_same_v<Low, detail::bits_t<High>>, int> = 0>
constexpr detail::resized_t<High, 2 * sizeof(High)> upsample(High high, Low low) noexcept {
  const detail::unsigned_of_size_t<2 * sizeof(High)> upper = detail::bits_of(high);
  return static_cast<detail::resized_t<High, 2 * sizeof(High)>>(upper << detail::width_v<High> |
                                                                low);
}

PISYCL_ELEMENTWISE(abs)
PISYCL_ELEMENTWISE(abs_diff)
PISYCL_ELEMENTWISE(add_sat)
PISYCL_ELEMENTWISE(sub_sat)
PISYCL_ELEMENTWISE(hadd)
PISYCL_ELEMENTWISE(rhadd)
PISYCL_ELEMENTWISE(clz)
PISYCL_ELEMENTWISE(ctz)
PISYCL_ELEMENTWISE(popcount)
PISYCL_ELEMENTWISE(rotate)
PISYCL_ELEMENTWISE(mul_hi)
PISYCL_ELEMENTWISE(mad_hi)
PISYCL_ELEMENTWISE(mad_sat)
PISYCL_ELEMENTWISE(mad24)
PISYCL_ELEMENTWISE(mul24)
PISYCL_ELEMENTWISE(upsample)

} // namespace sycl
