// The geometric functions, of a floating-point scalar or an array of them.
#pragma once

#include <sycl/builtins/math.hpp>

namespace sycl {

namespace detail {

template <class Point, class = void>
struct coordinate {
  using type = Point;
};
template <class Point>
struct coordinate<Point, std::enable_if_t<is_array_v<Point>>> {
  using type = typename Point::value_type;
};
template <class Point>
using coordinate_t = if_float<typename coordinate<Point>::type>;

/// The dot product, before a half is rounded.
template <class P, class Q>
computed_t<coordinate_t<P>> wide_dot(const P& p, const Q& q) noexcept {
  using computed = computed_t<coordinate_t<P>>;
  computed sum = computed{detail::element(p, 0)} * detail::element(q, 0);
  if constexpr (is_array_v<P>) {
    static_assert(is_like_v<P, Q>, "both points must have the same type and size");
    unrolled<P::shape::size - 1>([&](std::size_t i) { sum += computed{p[i + 1]} * q[i + 1]; });
  }
  return sum;
}

/// Gives a point of length 0 as it is.
template <class Point, class Rsqrt>
auto normalize_by(const Point& p, const Rsqrt& rsqrt) noexcept {
  const auto square = detail::wide_dot(p, p);
  const auto scale = square == 0 ? 1 : rsqrt(square);
  const auto scaled = [scale](coordinate_t<Point> x) -> coordinate_t<Point> { return x * scale; };
  if constexpr (is_array_v<Point>) {
    return detail::map(scaled, p);
  } else {
    return scaled(p);
  }
}

} // namespace detail

template <class P, class Q>
detail::coordinate_t<P> dot(const P& p, const Q& q) noexcept {
  return detail::wide_dot(p, q);
}

/// The fourth element of the result, if it has one, is 0.
template <class P, class Q, class T = detail::coordinate_t<P>, class Result = detail::held_t<P>>
Result cross(const P& p, const Q& q) noexcept {
  static_assert(Result::size() == 3 || Result::size() == 4, "cross takes 3 or 4 elements");
  using computed = detail::computed_t<T>;
  const auto minor = [&](int i, int j) { return computed{p[i]} * q[j] - computed{p[j]} * q[i]; };
  Result result;
  result[0] = minor(1, 2);
  result[1] = minor(2, 0);
  result[2] = minor(0, 1);
  return result;
}

template <class P>
detail::coordinate_t<P> length(const P& p) noexcept {
  if constexpr (detail::is_array_v<P>) {
    return sycl::sqrt(detail::wide_dot(p, p));
  } else {
    return sycl::fabs(p);
  }
}
template <class P, class Q>
detail::coordinate_t<P> distance(const P& p, const Q& q) noexcept {
  return sycl::length(p - q);
}
template <class P, class = detail::coordinate_t<P>>
auto normalize(const P& p) noexcept {
  return detail::normalize_by(p, [](auto square) { return 1 / sycl::sqrt(square); });
}

template <class P>
detail::coordinate_t<P> fast_length(const P& p) noexcept {
  return sycl::length(p);
}
template <class P, class Q>
detail::coordinate_t<P> fast_distance(const P& p, const Q& q) noexcept {
  return sycl::distance(p, q);
}
template <class P, class = detail::coordinate_t<P>>
auto fast_normalize(const P& p) noexcept {
  return detail::normalize_by(p, [](auto square) { return sycl::rsqrt(square); });
}

} // namespace sycl
