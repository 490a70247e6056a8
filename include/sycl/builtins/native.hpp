// The float functions that trade accuracy for speed.
#pragma once

#include <sycl/builtins/math.hpp>

namespace sycl {

/// Accuracy and range are the target's.
namespace native {

inline float divide(float x, float y) noexcept { return __pisycl_native_divide(x, y); }
inline float recip(float x) noexcept { return divide(1, x); }
inline float sqrt(float x) noexcept { return __pisycl_native_sqrt(x); }
inline float rsqrt(float x) noexcept { return __pisycl_native_rsqrt(x); }
inline float sin(float x) noexcept { return __pisycl_native_sin(x); }
inline float cos(float x) noexcept { return __pisycl_native_cos(x); }
inline float tan(float x) noexcept { return divide(sin(x), cos(x)); }
inline float exp2(float x) noexcept { return __pisycl_native_exp2(x); }
inline float exp(float x) noexcept { return exp2(x * 1.44269504F); }
inline float exp10(float x) noexcept { return exp2(x * 3.32192809F); }
inline float log2(float x) noexcept { return __pisycl_native_log2(x); }
inline float log(float x) noexcept { return log2(x) * 0.693147181F; }
inline float log10(float x) noexcept { return log2(x) * 0.301029996F; }
inline float powr(float x, float y) noexcept { return exp2(y * log2(x)); }

PISYCL_ELEMENTWISE_BY(map, native, divide)
PISYCL_ELEMENTWISE_BY(map, native, recip)
PISYCL_ELEMENTWISE_BY(map, native, sqrt)
PISYCL_ELEMENTWISE_BY(map, native, rsqrt)
PISYCL_ELEMENTWISE_BY(map, native, sin)
PISYCL_ELEMENTWISE_BY(map, native, cos)
PISYCL_ELEMENTWISE_BY(map, native, tan)
PISYCL_ELEMENTWISE_BY(map, native, exp2)
PISYCL_ELEMENTWISE_BY(map, native, exp)
PISYCL_ELEMENTWISE_BY(map, native, exp10)
PISYCL_ELEMENTWISE_BY(map, native, log2)
PISYCL_ELEMENTWISE_BY(map, native, log)
PISYCL_ELEMENTWISE_BY(map, native, log10)
PISYCL_ELEMENTWISE_BY(map, native, powr)

} // namespace native

/// These promise ten bits over the whole range and the usual special cases, which the native forms
/// do not, so they are the accurate functions.
namespace half_precision {

inline float divide(float x, float y) noexcept { return x / y; }
inline float recip(float x) noexcept { return 1 / x; }
PISYCL_ELEMENTWISE_BY(map, half_precision, divide)
PISYCL_ELEMENTWISE_BY(map, half_precision, recip)
using sycl::cos, sycl::exp, sycl::exp2, sycl::exp10, sycl::log, sycl::log2, sycl::log10;
using sycl::powr, sycl::rsqrt, sycl::sin, sycl::sqrt, sycl::tan;

} // namespace half_precision

} // namespace sycl
