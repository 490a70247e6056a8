// The common functions, of which min, max and clamp also take integers.
#pragma once

#include <sycl/builtins/libm.hpp>

namespace sycl {

// The empty pack of arguments makes these three yield to a program's own, or the standard
// library's.
template <class T, class = T, class... None, std::enable_if_t<sizeof...(None) == 0, int> = 0>
constexpr detail::if_number<T> min(T x, T y, None...) noexcept {
  return y < x ? y : x;
}
template <class T, class = T, class... None, std::enable_if_t<sizeof...(None) == 0, int> = 0>
constexpr detail::if_number<T> max(T x, T y, None...) noexcept {
  return x < y ? y : x;
}
template <class T, class = T, class = T, class... None,
          std::enable_if_t<sizeof...(None) == 0, int> = 0>
constexpr detail::if_number<T> clamp(T x, T low, T high, None...) noexcept {
  if constexpr (std::is_integral_v<T>) {
    return sycl::min(sycl::max(x, low), high);
  } else {
    return sycl::fmin(sycl::fmax(x, low), high);
  }
}

template <class T>
constexpr detail::if_float<T> degrees(T radians) noexcept {
  return radians * static_cast<detail::computed_t<T>>(180 / detail::pi_v<double>);
}
template <class T>
constexpr detail::if_float<T> radians(T degrees) noexcept {
  return degrees * static_cast<detail::computed_t<T>>(detail::pi_v<double> / 180);
}

template <class T, class...>
constexpr detail::if_float<T> mix(T x, T y, T a) noexcept {
  return x + (detail::computed_t<T>{y} - x) * a;
}

template <class T, class...>
constexpr detail::if_float<T> step(T edge, T x) noexcept {
  return static_cast<T>(x < edge ? 0 : 1);
}
template <class T, class...>
detail::if_float<T> smoothstep(T edge0, T edge1, T x) noexcept {
  // The specification gives this very formula, so a half is rounded at each step.
  const T t = sycl::clamp<T>((x - edge0) / (edge1 - edge0), 0, 1);
  return t * t * (3 - 2 * t);
}

/// Keeps the sign of a zero, and gives 0 for a NaN.
template <class T>
detail::if_float<T> sign(T x) noexcept {
  if (x < 0 || x > 0) return sycl::copysign(T{1}, x);
  return x == 0 ? x : T{0};
}

PISYCL_ELEMENTWISE(min)
PISYCL_ELEMENTWISE(max)
PISYCL_ELEMENTWISE(clamp)
PISYCL_ELEMENTWISE(degrees)
PISYCL_ELEMENTWISE(radians)
PISYCL_ELEMENTWISE(mix)
PISYCL_ELEMENTWISE(sign)

// In these two the scalars come first, but the array's type is the first template parameter.
template <class Edge, class Array, class = detail::first_array_t<Edge>>
auto step(const Edge& edge, const Array& x) {
  return detail::map([](auto... args) { return sycl::step(args...); }, edge, x);
}
template <class Array, class = detail::first_array_t<Array>>
auto step(typename Array::value_type edge, const Array& x) {
  return sycl::step(detail::held_t<Array>(edge), x);
}
template <class Edge0, class Edge1, class Array, class = detail::first_array_t<Edge0>>
auto smoothstep(const Edge0& edge0, const Edge1& edge1, const Array& x) {
  return detail::map([](auto... args) { return sycl::smoothstep(args...); }, edge0, edge1, x);
}
template <class Array, class = detail::first_array_t<Array>>
auto smoothstep(typename Array::value_type edge0, typename Array::value_type edge1,
                const Array& x) {
  return sycl::smoothstep(detail::held_t<Array>(edge0), detail::held_t<Array>(edge1), x);
}

} // namespace sycl
