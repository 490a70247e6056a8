// The two float functions that the vector library computes less accurately than SYCL allows, as
// device code to inline. InlineMath.cpp replaces the calls of `name` by `inline_name`.
#include <cstdint>

#define DEVICE_FUNCTION extern "C" [[clang::sycl_external]]

/// Within 2 ulp, with or without fused multiply-add.
DEVICE_FUNCTION float inline_log(float X) {
  constexpr float Infinity = __builtin_huge_valf();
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
  const float Result = Exponent * 0.693147181F + (Square * Curve + F);

  const float OfPositive = X < Infinity ? Result : X;
  const float OfOthers = X == 0 ? -Infinity : __builtin_nanf("");
  return X > 0 ? OfPositive : OfOthers;
}

/// One Newton step on the library's root.
DEVICE_FUNCTION float inline_cbrt(float X) {
  const float Root = __builtin_cbrtf(X);
  const float Error = (Root - X / (Root * Root)) * (1.0F / 3);
  return __builtin_isnan(Error) ? Root : Root - Error;
}
