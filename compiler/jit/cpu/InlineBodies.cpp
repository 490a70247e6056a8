// The functions that the vector library computes less accurately than SYCL allows, or more slowly
// than need be, as device code to inline. InlineMath.cpp replaces the calls of C's `name` by
// `inline_name`. Each is within 2.6 ulp.
#include <cstdint>

#define DEVICE_FUNCTION extern "C" [[clang::sycl_external]]
#define HELPER [[gnu::always_inline]] inline

namespace {

constexpr float Infinity = __builtin_huge_valf();
/// Adding this rounds to an integer, which lands in the low bits.
constexpr float Shift = 0x1.8p23F;

/// `OfTwo` and `OfE` are the logarithms of 2 and e to the wanted base.
HELPER float logarithm(float X, float OfTwo, float OfE) {
  constexpr uint32_t RootOfHalf = __builtin_bit_cast(uint32_t, 0.707106781F);

  // X is 2^Exponent * (1 + F), with 1 + F between the roots of 1/2 and 2.
  const bool IsSubnormal = X < 0x1p-126F;
  const auto Bits = __builtin_bit_cast(uint32_t, IsSubnormal ? X * 0x1p23F : X);
  const int Scale = static_cast<int32_t>(Bits - RootOfHalf) >> 23;
  const float F = __builtin_bit_cast(float, Bits - (static_cast<uint32_t>(Scale) << 23)) - 1;
  const float Exponent = static_cast<float>(Scale) - (IsSubnormal ? 23.0F : 0.0F);

  // A minimax fit of (log(1 + F) - F) / F^2, in Estrin's form for a short chain.
  const float Square = F * F;
  const float Low = (0.199620724F * F - 0.250017554F) * Square + (0.333339512F * F - 0.499999911F);
  const float High = (0.087348409F * F - 0.143075213F) * Square + (0.149179742F * F - 0.165705085F);
  const float Curve = High * (Square * Square) + Low;
  const float Result = Exponent * OfTwo + (Square * Curve + F) * OfE;

  const float OfPositive = X < Infinity ? Result : X;
  const float OfOthers = X == 0 ? -Infinity : __builtin_nanf("");
  return X > 0 ? OfPositive : OfOthers;
}

/// A base of powers. `Head + Tail` is the logarithm of 2 to it, and `Head` is short enough for its
/// multiples to be exact.
struct Base {
  float Log2, Log, Head, Tail;
};

HELPER float power(Base Of, float X) {
  // Beyond these the result is 0 or infinite. A NaN stays.
  const float Lowest = -151 / Of.Log2;
  const float Highest = 129 / Of.Log2;
  X = X < Lowest ? Lowest : X;
  X = X > Highest ? Highest : X;

  // The result is 2^Whole * e^R.
  const float Shifted = X * Of.Log2 + Shift;
  const float Whole = Shifted - Shift;
  const float R = ((X - Whole * Of.Head) - Whole * Of.Tail) * Of.Log;

  // A Chebyshev fit of (e^R - 1 - R) / R^2.
  const float Square = R * R;
  const float Curve = (0.00139262508F * Square + (0.00836323288F * R + 0.0416665542F)) * Square +
                      (0.166665767F * R + 0.5F);
  const float Fraction = 1 + (Square * Curve + R);

  // In two factors, since 2^Whole may be no normal number.
  const auto Exponent = __builtin_bit_cast(uint32_t, Shifted) + 2 * 127;
  const uint32_t First = Exponent >> 1 << 23;
  const uint32_t Second = (Exponent << 23) - First;
  return Fraction * __builtin_bit_cast(float, First) * __builtin_bit_cast(float, Second);
}

/// Up to this, three floats hold enough of pi.
constexpr float LargestAngle = 0x1p14F;

/// The sine of X + Quarters * pi / 2, where `Quarters` is 0 or 1. It needs fused multiply-add.
HELPER float sine(float X, int Quarters) {
  // X is R + Turns * pi, with R within pi / 2 of 0. For a cosine `Turns` ends in a half.
  const float Shifted = (X * 0.318309886F + 0.5F * Quarters) + Shift;
  const float Turns = (Shifted - Shift) - 0.5F * Quarters;
  float R = __builtin_fmaf(Turns, -3.14159274F, X);
  R = __builtin_fmaf(Turns, 8.74227766e-08F, R);
  R = __builtin_fmaf(Turns, 3.43024902e-15F, R);

  // A Chebyshev fit of (sin(R) - R) / R^3.
  const float Square = R * R;
  const float Curve =
      ((2.63380778e-06F * Square - 0.000198224455F) * Square + 0.00833323995F) * Square -
      0.166666659F;
  const float Sine = R * Square * Curve + R;
  return __builtin_bit_cast(float, __builtin_bit_cast(uint32_t, Sine) ^
                                       __builtin_bit_cast(uint32_t, Shifted) << 31);
}

/// One Newton step on the library's root.
template <class T>
HELPER T refineCubeRoot(T X, T Root) {
  const T Error = (Root - X / (Root * Root)) * (T(1) / 3);
  return __builtin_isnan(Error) ? Root : Root - Error;
}

} // namespace

DEVICE_FUNCTION float inline_logf(float X) { return logarithm(X, 0.693147181F, 1); }
DEVICE_FUNCTION float inline_log10f(float X) { return logarithm(X, 0.301029996F, 0.434294482F); }
DEVICE_FUNCTION float inline_expf(float X) {
  return power({1.44269504F, 1, 0.693115234375F, 3.19461849e-05F}, X);
}
DEVICE_FUNCTION float inline_exp10f(float X) {
  return power({3.32192809F, 2.30258509F, 0.301025390625F, 4.60503898e-06F}, X);
}
DEVICE_FUNCTION float inline_sinf(float X) {
  if (__builtin_fabsf(X) > LargestAngle) [[unlikely]]
    return __builtin_sinf(X);
  return X == 0 ? X : sine(X, 0);
}
DEVICE_FUNCTION float inline_cosf(float X) {
  if (__builtin_fabsf(X) > LargestAngle) [[unlikely]]
    return __builtin_cosf(X);
  return sine(X, 1);
}
DEVICE_FUNCTION float inline_cbrtf(float X) { return refineCubeRoot(X, __builtin_cbrtf(X)); }
DEVICE_FUNCTION double inline_cbrt(double X) { return refineCubeRoot(X, __builtin_cbrt(X)); }
