// What the C++ library and Clang expect a runtime library to define, as device code.
#include "ComplexMath.h"

#include <cstddef>
#include <cstdlib>

#define DEVICE_FUNCTION [[clang::sycl_external]]

// NOLINTBEGIN(bugprone-reserved-identifier): these are the implementation's names.
namespace {

template <class T>
T unitIfInfinite(T X) {
  return __builtin_elementwise_copysign(__builtin_isinf(X) ? T(1) : T(0), X);
}
template <class T>
T zeroIfNan(T X) {
  return __builtin_isnan(X) ? T(0) : X;
}
template <class T>
constexpr T Infinity = __builtin_huge_valf();

/// Clang calls this once the plain formula has given two NaNs, to find the infinities that ISO C's
/// annex G asks for.
template <class T>
auto multiply(T A, T B, T C, T D) {
  const auto Direction = [](T& Real, T& Imaginary) {
    const bool Infinite = __builtin_isinf(Real) || __builtin_isinf(Imaginary);
    Real = Infinite ? unitIfInfinite(Real) : zeroIfNan(Real);
    Imaginary = Infinite ? unitIfInfinite(Imaginary) : zeroIfNan(Imaginary);
    return Infinite;
  };
  const T Real = A * C - B * D;
  const T Imaginary = A * D + B * C;
  const bool Overflows = __builtin_isinf(A * C) || __builtin_isinf(B * D) ||
                         __builtin_isinf(A * D) || __builtin_isinf(B * C);
  const bool LeftInfinite = Direction(A, B);
  const bool RightInfinite = Direction(C, D);
  if (__builtin_isnan(Real) && __builtin_isnan(Imaginary) &&
      (LeftInfinite || RightInfinite || Overflows))
    return __builtin_complex(Infinity<T> * (A * C - B * D), Infinity<T> * (A * D + B * C));
  return __builtin_complex(Real, Imaginary);
}

/// Smith's method, which does not square the divisor, and annex G's zeros and infinities.
template <class T>
auto divide(T A, T B, T C, T D) {
  if (C == 0 && D == 0) {
    const T Scale = __builtin_elementwise_copysign(Infinity<T>, C);
    return __builtin_complex(Scale * A, Scale * B);
  }
  const bool TopFinite = __builtin_isfinite(A) && __builtin_isfinite(B);
  const bool BottomFinite = __builtin_isfinite(C) && __builtin_isfinite(D);
  const auto Scaled = [&](T Scale) {
    return __builtin_complex(Scale * (A * C + B * D), Scale * (B * C - A * D));
  };
  if (BottomFinite && (__builtin_isinf(A) || __builtin_isinf(B))) {
    A = unitIfInfinite(A);
    B = unitIfInfinite(B);
    return Scaled(Infinity<T>);
  }
  if (TopFinite && (__builtin_isinf(C) || __builtin_isinf(D))) {
    C = unitIfInfinite(C);
    D = unitIfInfinite(D);
    return Scaled(0);
  }
  if (__builtin_elementwise_abs(C) >= __builtin_elementwise_abs(D)) {
    const T Ratio = D / C;
    const T Bottom = C + D * Ratio;
    return __builtin_complex((A + B * Ratio) / Bottom, (B - A * Ratio) / Bottom);
  }
  const T Ratio = C / D;
  const T Bottom = C * Ratio + D;
  return __builtin_complex((A * Ratio + B) / Bottom, (B * Ratio - A) / Bottom);
}

namespace math = pisycl::complex_math;

math::Complex<float> parts(_Complex float Z) { return {__real__ Z, __imag__ Z}; }
math::Complex<double> parts(_Complex double Z) { return {__real__ Z, __imag__ Z}; }

template <class T>
auto whole(math::Complex<T> Z) {
  return __builtin_complex(Z.Re, Z.Im);
}

} // namespace

extern "C" {
#define COMPLEX_FUNCTION(Name, T, Suffix)                                                          \
  DEVICE_FUNCTION _Complex T c##Name##Suffix(_Complex T Z) { return whole(math::Name(parts(Z))); }
#define COMPLEX_FUNCTIONS(T, Suffix)                                                               \
  COMPLEX_FUNCTION(acos, T, Suffix)                                                                \
  COMPLEX_FUNCTION(acosh, T, Suffix)                                                               \
  COMPLEX_FUNCTION(asin, T, Suffix)                                                                \
  COMPLEX_FUNCTION(asinh, T, Suffix)                                                               \
  COMPLEX_FUNCTION(atan, T, Suffix)                                                                \
  COMPLEX_FUNCTION(atanh, T, Suffix)                                                               \
  COMPLEX_FUNCTION(cos, T, Suffix)                                                                 \
  COMPLEX_FUNCTION(cosh, T, Suffix)                                                                \
  COMPLEX_FUNCTION(exp, T, Suffix)                                                                 \
  COMPLEX_FUNCTION(log, T, Suffix)                                                                 \
  COMPLEX_FUNCTION(proj, T, Suffix)                                                                \
  COMPLEX_FUNCTION(sin, T, Suffix)                                                                 \
  COMPLEX_FUNCTION(sinh, T, Suffix)                                                                \
  COMPLEX_FUNCTION(sqrt, T, Suffix)                                                                \
  COMPLEX_FUNCTION(tan, T, Suffix)                                                                 \
  COMPLEX_FUNCTION(tanh, T, Suffix)                                                                \
  DEVICE_FUNCTION T cabs##Suffix(_Complex T Z) { return std::hypot(__real__ Z, __imag__ Z); }      \
  DEVICE_FUNCTION T carg##Suffix(_Complex T Z) { return std::atan2(__imag__ Z, __real__ Z); }      \
  DEVICE_FUNCTION _Complex T cpow##Suffix(_Complex T Base, _Complex T Power) {                     \
    return whole(math::pow(parts(Base), parts(Power)));                                            \
  }
COMPLEX_FUNCTIONS(float, f)
COMPLEX_FUNCTIONS(double, )

DEVICE_FUNCTION _Complex float __mulsc3(float A, float B, float C, float D) {
  return multiply(A, B, C, D);
}
DEVICE_FUNCTION _Complex double __muldc3(double A, double B, double C, double D) {
  return multiply(A, B, C, D);
}
DEVICE_FUNCTION _Complex float __divsc3(float A, float B, float C, float D) {
  return divide(A, B, C, D);
}
DEVICE_FUNCTION _Complex double __divdc3(double A, double B, double C, double D) {
  return divide(A, B, C, D);
}

// The C library's are calls that no loop vectorizes, and CUDA's hides its constants from LLVM.
DEVICE_FUNCTION float fdimf(float X, float Y) noexcept { return X <= Y ? 0 : X - Y; }
DEVICE_FUNCTION double fdim(double X, double Y) noexcept { return X <= Y ? 0 : X - Y; }

DEVICE_FUNCTION int memcmp(const void* Left, const void* Right, std::size_t Size) noexcept {
  const auto* A = static_cast<const unsigned char*>(Left);
  const auto* B = static_cast<const unsigned char*>(Right);
  for (std::size_t I = 0; I < Size; ++I)
    if (A[I] != B[I]) return A[I] - B[I];
  return 0;
}

DEVICE_FUNCTION const void* memchr(const void* Bytes, int Wanted, std::size_t Size) noexcept {
  const auto* At = static_cast<const unsigned char*>(Bytes);
  for (; Size != 0; --Size, ++At)
    if (*At == static_cast<unsigned char>(Wanted)) return At;
  return nullptr;
}

DEVICE_FUNCTION int strcmp(const char* Left, const char* Right) noexcept {
  for (; *Left != 0 && *Left == *Right; ++Left) ++Right;
  return static_cast<unsigned char>(*Left) - static_cast<unsigned char>(*Right);
}

DEVICE_FUNCTION div_t div(int A, int B) noexcept { return {A / B, A % B}; }
DEVICE_FUNCTION ldiv_t ldiv(long A, long B) noexcept { return {A / B, A % B}; }
DEVICE_FUNCTION lldiv_t lldiv(long long A, long long B) noexcept { return {A / B, A % B}; }

DEVICE_FUNCTION std::size_t strlen(const char* Text) noexcept {
  std::size_t Length = 0;
  while (Text[Length] != 0) ++Length;
  return Length;
}
}
// NOLINTEND(bugprone-reserved-identifier)
