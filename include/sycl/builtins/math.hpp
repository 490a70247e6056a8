// The math functions that the C library lacks, or has in a form that does not suit a kernel. They
// keep to OpenCL's limits of error and its special cases.
#pragma once

#include <sycl/builtins/libm.hpp>
#include <sycl/detail/target.hpp>

namespace sycl {

namespace detail::math {

template <class T>
T acospi(T x) noexcept {
  return sycl::acos(x) / pi_v<T>;
}
template <class T>
T asinpi(T x) noexcept {
  return sycl::asin(x) / pi_v<T>;
}
template <class T>
T atanpi(T x) noexcept {
  return sycl::atan(x) / pi_v<T>;
}
template <class T>
T atan2pi(T y, T x) noexcept {
  return sycl::atan2(y, x) / pi_v<T>;
}

/// The exact remainder of `x` over 2, from -1 to 1.
template <class T>
T within_period(T x) noexcept {
  return x - 2 * sycl::rint(x / 2);
}
template <class T>
T sinpi(T x) noexcept {
  T turn = within_period(x);
  if (sycl::fabs(turn) > T{0.5}) turn = sycl::copysign(T{1}, turn) - turn;
  return turn == 0 ? sycl::copysign(T{0}, x) : sycl::sin(pi_v<T> * turn);
}
template <class T>
T cospi(T x) noexcept {
  return sycl::sin(pi_v<T> * (T{0.5} - sycl::fabs(within_period(x))));
}
template <class T>
T tanpi(T x) noexcept {
  return sinpi(x) / cospi(x);
}

template <class T>
T rsqrt(T x) noexcept {
  if constexpr (std::is_same_v<T, float>) {
    return __pisycl_rsqrt(x);
  } else {
    return 1 / sycl::sqrt(x);
  }
}

template <class T>
T mad(T a, T b, T c) noexcept {
  return a * b + c;
}
template <class T>
T maxmag(T x, T y) noexcept {
  if (sycl::fabs(x) > sycl::fabs(y)) return x;
  return sycl::fabs(y) > sycl::fabs(x) ? y : sycl::fmax(x, y);
}
template <class T>
T minmag(T x, T y) noexcept {
  if (sycl::fabs(x) < sycl::fabs(y)) return x;
  return sycl::fabs(y) < sycl::fabs(x) ? y : sycl::fmin(x, y);
}

template <class T>
T powr(T x, T y) noexcept {
  const bool is_undefined = !(x >= 0) || __builtin_isnan(y) ||
                            (y == 0 && (x == 0 || __builtin_isinf(x))) ||
                            (x == 1 && __builtin_isinf(y));
  return is_undefined ? nan_v<T> : sycl::pow(sycl::fabs(x), y);
}

template <class T>
T ldexp(T x, int exponent) noexcept {
  if constexpr (std::is_same_v<T, float>) {
    return __builtin_ldexpf(x, exponent);
  } else {
    return __builtin_ldexp(x, exponent);
  }
}

/// In double, which holds every int.
template <class T>
T pown(T x, int n) noexcept {
  return static_cast<T>(sycl::pow(static_cast<double>(x), static_cast<double>(n)));
}

template <class T>
T rootn(T x, int n) noexcept {
  const bool is_odd = n % 2 != 0;
  if (n == 0 || (x < 0 && !is_odd)) return nan_v<T>;
  const auto magnitude = static_cast<double>(sycl::fabs(x));
  const auto degree = static_cast<double>(n);
  double root = sycl::pow(magnitude, 1 / degree);
  if (std::is_same_v<T, double> && root > 0 && root < infinity_v<double>) {
    // The power magnifies the rounding error of 1 / n by the logarithm of x.
    const double error = sycl::fma(-1 / degree, degree, 1.0) / degree;
    root = sycl::fma(root, error * sycl::log(magnitude), root);
  }
  return is_odd ? sycl::copysign(static_cast<T>(root), x) : static_cast<T>(root);
}

} // namespace detail::math

#define PISYCL_DERIVED(arity, name)                                                                \
  PISYCL_FLOATING(arity, name, detail::math::name<float>, detail::math::name<double>)
PISYCL_DERIVED(1, acospi)
PISYCL_DERIVED(1, asinpi)
PISYCL_DERIVED(1, atanpi)
PISYCL_DERIVED(2, atan2pi)
PISYCL_DERIVED(1, sinpi)
PISYCL_DERIVED(1, cospi)
PISYCL_DERIVED(1, tanpi)
PISYCL_DERIVED(1, rsqrt)
PISYCL_DERIVED(3, mad)
PISYCL_DERIVED(2, maxmag)
PISYCL_DERIVED(2, minmag)
PISYCL_DERIVED(2, powr)
#undef PISYCL_DERIVED

#define PISYCL_SCALAR_WITH_INT(T, name)                                                            \
  template <class = void>                                                                          \
  T name(T x, int n) noexcept {                                                                    \
    return detail::math::name<detail::computed_t<T>>(x, n);                                        \
  }
#define PISYCL_WITH_INT(name)                                                                      \
  PISYCL_FOR_EACH_FLOAT(PISYCL_SCALAR_WITH_INT, name)                                              \
  template <class Array, class Ints, class = detail::first_array_t<Array>>                         \
  auto name(const Array& x, const Ints& n) {                                                       \
    return detail::map([](auto value, int count) { return sycl::name(value, count); }, x, n);      \
  }
PISYCL_WITH_INT(ldexp)
PISYCL_WITH_INT(pown)
PISYCL_WITH_INT(rootn)
#undef PISYCL_WITH_INT
#undef PISYCL_SCALAR_WITH_INT

/// A quiet NaN that has the size of `code`, and as much of it as fits.
#define PISYCL_NAN(T, Code)                                                                        \
  template <class = void>                                                                          \
  T nan(Code code) noexcept {                                                                      \
    return detail::from_bits<T>(detail::bits_of(detail::nan_v<T>) |                                \
                                (code & (std::numeric_limits<Code>::max() >> 1)));                 \
  }
PISYCL_NAN(half, unsigned short)
PISYCL_NAN(float, unsigned)
PISYCL_NAN(double, unsigned long)
PISYCL_NAN(double, unsigned long long)
#undef PISYCL_NAN
PISYCL_ELEMENTWISE(nan)

} // namespace sycl
