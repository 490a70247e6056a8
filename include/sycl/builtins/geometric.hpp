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
template <class Point, class Other>
computed_t<coordinate_t<Point>> wide_dot(const Point& p, const Other& q) noexcept {
  using computed = computed_t<coordinate_t<Point>>;
  computed sum = computed{detail::element(p, 0)} * detail::element(q, 0);
  if constexpr (is_array_v<Point>) {
    static_assert(is_like_v<Point, Other>, "both points must have the same type and size");
    unrolled<Point::shape::size - 1>([&](std::size_t i) { sum += computed{p[i + 1]} * q[i + 1]; });
  }
  return sum;
}

template <class Point, class Factor>
auto scaled(const Point& p, Factor factor) noexcept {
  const auto times = [factor](coordinate_t<Point> x) -> coordinate_t<Point> { return x * factor; };
  if constexpr (is_array_v<Point>) {
    return detail::map(times, p);
  } else {
    return times(p);
  }
}

/// The power of two by which to scale a point whose sum of squares has overflowed or lost digits,
/// and else 1. A half's never does, as it is summed in float.
template <class Point, class T>
T rescaling(T square) noexcept {
  if constexpr (std::is_same_v<coordinate_t<Point>, T>) {
    using limits = std::numeric_limits<T>;
    constexpr bool is_float = std::is_same_v<T, float>;
    if (square > limits::max()) return static_cast<T>(is_float ? 0x1p-66 : 0x1p-514);
    if (square < limits::min() / limits::epsilon())
      return static_cast<T>(is_float ? 0x1p100 : 0x1p600);
  }
  return 1;
}

/// Gives a point of length 0 as it is.
template <class Point, class Rsqrt>
auto normalize_by(const Point& p, const Rsqrt& rsqrt) noexcept {
  const auto square = detail::wide_dot(p, p);
  return detail::scaled(p, square == 0 ? 1 : rsqrt(square));
}

} // namespace detail

template <class Point, class Other>
detail::coordinate_t<Point> dot(const Point& p, const Other& q) noexcept {
  return detail::wide_dot(p, q);
}

/// The fourth element of the result, if it has one, is 0.
template <class Point, class Other, class T = detail::coordinate_t<Point>,
          class Result = detail::held_t<Point>>
Result cross(const Point& p, const Other& q) noexcept {
  static_assert(Result::size() == 3 || Result::size() == 4, "cross takes 3 or 4 elements");
  using computed = detail::computed_t<T>;
  const auto minor = [&](int i, int j) { return computed{p[i]} * q[j] - computed{p[j]} * q[i]; };
  Result result;
  result[0] = minor(1, 2);
  result[1] = minor(2, 0);
  result[2] = minor(0, 1);
  return result;
}

template <class Point>
detail::coordinate_t<Point> fast_length(const Point& p) noexcept {
  if constexpr (detail::is_array_v<Point>) {
    return sycl::sqrt(detail::wide_dot(p, p));
  } else {
    return sycl::fabs(p);
  }
}
template <class Point>
detail::coordinate_t<Point> length(const Point& p) noexcept {
  const auto factor = detail::rescaling<Point>(detail::wide_dot(p, p));
  if (__builtin_expect(factor == 1, true)) return sycl::fast_length(p);
  return sycl::fast_length(detail::scaled(p, factor)) / factor;
}
template <class Point, class Other>
detail::coordinate_t<Point> distance(const Point& p, const Other& q) noexcept {
  return sycl::length(p - q);
}
template <class Point, class = detail::coordinate_t<Point>>
auto normalize(const Point& p) noexcept {
  const auto rsqrt = [](auto square) { return 1 / sycl::sqrt(square); };
  const auto factor = detail::rescaling<Point>(detail::wide_dot(p, p));
  if (__builtin_expect(factor == 1, true)) return detail::normalize_by(p, rsqrt);
  return detail::normalize_by(detail::scaled(p, factor), rsqrt);
}

template <class Point, class Other>
detail::coordinate_t<Point> fast_distance(const Point& p, const Other& q) noexcept {
  return sycl::fast_length(p - q);
}
template <class Point, class = detail::coordinate_t<Point>>
auto fast_normalize(const Point& p) noexcept {
  return detail::normalize_by(p, [](auto square) { return sycl::rsqrt(square); });
}

} // namespace sycl
