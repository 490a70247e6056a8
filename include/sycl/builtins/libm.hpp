// The math functions that the C library also has. The JIT maps them to the target's own.
#pragma once

#include <sycl/builtins/overloads.hpp>
#include <sycl/detail/rounding.hpp>

namespace sycl {

#define PISYCL_LIBM(arity, name) PISYCL_FLOATING(arity, name, __builtin_##name##f, __builtin_##name)
PISYCL_LIBM(1, acos)
PISYCL_LIBM(1, acosh)
PISYCL_LIBM(1, asin)
PISYCL_LIBM(1, asinh)
PISYCL_LIBM(1, atan)
PISYCL_LIBM(1, atanh)
PISYCL_LIBM(1, ceil)
PISYCL_LIBM(1, cos)
PISYCL_LIBM(1, cosh)
PISYCL_LIBM(1, erf)
PISYCL_LIBM(1, erfc)
PISYCL_LIBM(1, exp)
PISYCL_LIBM(1, exp2)
PISYCL_LIBM(1, exp10)
PISYCL_LIBM(1, expm1)
PISYCL_LIBM(1, fabs)
PISYCL_LIBM(1, floor)
PISYCL_LIBM(1, lgamma)
PISYCL_LIBM(1, log)
PISYCL_LIBM(1, log2)
PISYCL_LIBM(1, log10)
PISYCL_LIBM(1, log1p)
PISYCL_LIBM(1, logb)
PISYCL_LIBM(1, rint)
PISYCL_LIBM(1, round)
PISYCL_LIBM(1, sin)
PISYCL_LIBM(1, sinh)
PISYCL_LIBM(1, sqrt)
PISYCL_LIBM(1, tan)
PISYCL_LIBM(1, tanh)
PISYCL_LIBM(1, tgamma)
PISYCL_LIBM(1, trunc)
PISYCL_LIBM(2, atan2)
PISYCL_LIBM(2, copysign)
PISYCL_LIBM(2, fdim)
PISYCL_LIBM(2, fmax)
PISYCL_LIBM(2, fmin)
PISYCL_LIBM(2, fmod)
PISYCL_LIBM(2, hypot)
PISYCL_LIBM(2, pow)
PISYCL_LIBM(2, remainder)
#undef PISYCL_LIBM

namespace detail::math {

inline double cbrt(double x) noexcept {
  double root = __builtin_cbrt(x);
#ifndef __SYCL_DEVICE_ONLY__
  // glibc's scalar function is off by more than the 2 ulp allowed, which a Newton step repairs.
  if (root != 0 && __builtin_isfinite(root)) root -= (root - x / (root * root)) / 3;
#endif
  return root;
}

} // namespace detail::math

PISYCL_FLOATING(1, cbrt, __builtin_cbrtf, detail::math::cbrt)

PISYCL_SCALAR_3(float, fma, __builtin_fmaf)
PISYCL_SCALAR_3(double, fma, __builtin_fma)
// In float the sum would be rounded twice.
PISYCL_SCALAR_3(half, fma, __builtin_fma)
PISYCL_ELEMENTWISE(fma)

PISYCL_SCALAR_2(float, nextafter, __builtin_nextafterf)
PISYCL_SCALAR_2(double, nextafter, __builtin_nextafter)
template <class = void>
half nextafter(half x, half y) noexcept {
  if (x < y || x > y) return detail::neighbour(x, x < y);
  return x == y ? y : x + y;
}
PISYCL_ELEMENTWISE(nextafter)

#define PISYCL_ILOGB(T, function)                                                                  \
  template <class = void>                                                                          \
  int ilogb(T x) noexcept {                                                                        \
    return function(x);                                                                            \
  }
PISYCL_ILOGB(float, __builtin_ilogbf)
PISYCL_ILOGB(double, __builtin_ilogb)
PISYCL_ILOGB(half, __builtin_ilogbf)
#undef PISYCL_ILOGB
PISYCL_ELEMENTWISE(ilogb)

} // namespace sycl
