// Device code: C's complex functions, which std::complex calls. The inverse functions and tanh
// use Kahan's forms, which do not cancel. All
// hold for finite arguments, and keep the sign of a zero on a branch cut.
#pragma once

#include <cmath>
#include <limits>

namespace pisycl::complex_math {

template <class T>
struct Complex {
  T Re, Im;
};

template <class T>
Complex<T> timesI(Complex<T> Z) {
  return {-Z.Im, Z.Re};
}
template <class T>
Complex<T> overI(Complex<T> Z) {
  return {Z.Im, -Z.Re};
}

template <class T>
Complex<T> proj(Complex<T> Z) {
  if (!std::isinf(Z.Re) && !std::isinf(Z.Im)) return Z;
  return {std::numeric_limits<T>::infinity(), std::copysign(T(0), Z.Im)};
}

template <class T>
Complex<T> exp(Complex<T> Z) {
  const T Size = std::exp(Z.Re);
  return {Size * std::cos(Z.Im), Z.Im == 0 ? Z.Im : Size * std::sin(Z.Im)};
}

template <class T>
Complex<T> log(Complex<T> Z) {
  const T Size = std::hypot(Z.Re, Z.Im);
  const T Large = std::fmax(std::abs(Z.Re), std::abs(Z.Im));
  const T Small = std::fmin(std::abs(Z.Re), std::abs(Z.Im));
  const bool NearOne = Size > T(0.75) && Size < T(1.5);
  return {NearOne ? std::log1p((Large - 1) * (Large + 1) + Small * Small) / 2 : std::log(Size),
          std::atan2(Z.Im, Z.Re)};
}

template <class T>
Complex<T> pow(Complex<T> Base, Complex<T> Power) {
  if (Power.Re == 0 && Power.Im == 0) return {1, 0};
  if (Base.Re == 0 && Base.Im == 0 && Power.Re > 0) return {0, 0};
  const Complex<T> L = log(Base);
  return exp(Complex<T>{Power.Re * L.Re - Power.Im * L.Im, Power.Re * L.Im + Power.Im * L.Re});
}

template <class T>
Complex<T> sqrt(Complex<T> Z) {
  if (Z.Re == 0 && Z.Im == 0) return {0, Z.Im};
  // The scale keeps the sum from overflowing, and subnormals from losing bits.
  const T Scale = std::abs(Z.Re) + std::abs(Z.Im) > 1 ? T(0.5) : T(0x1p30);
  const T X = Z.Re * Scale * Scale;
  const T Major = std::sqrt((std::abs(X) + std::hypot(X, Z.Im * Scale * Scale)) / 2) / Scale;
  const T Minor = std::abs(Z.Im) / (2 * Major);
  return {Z.Re >= 0 ? Major : Minor, std::copysign(Z.Re >= 0 ? Minor : Major, Z.Im)};
}

template <class T>
Complex<T> sinh(Complex<T> Z) {
  return {std::sinh(Z.Re) * std::cos(Z.Im), Z.Im == 0 ? Z.Im : std::cosh(Z.Re) * std::sin(Z.Im)};
}

template <class T>
Complex<T> cosh(Complex<T> Z) {
  return {std::cosh(Z.Re) * std::cos(Z.Im),
          Z.Im == 0 ? Z.Im * Z.Re : std::sinh(Z.Re) * std::sin(Z.Im)};
}

template <class T>
Complex<T> tanh(Complex<T> Z) {
  if (std::abs(Z.Re) > T(std::numeric_limits<T>::digits) / 2)
    return {std::copysign(T(1), Z.Re),
            4 * std::sin(Z.Im) * std::cos(Z.Im) * std::exp(-2 * std::abs(Z.Re))};
  const T Tangent = std::tan(Z.Im);
  const T Secant2 = 1 + Tangent * Tangent;
  const T S = std::sinh(Z.Re);
  const T Bottom = 1 + Secant2 * S * S;
  return {Secant2 * std::sqrt(1 + S * S) * S / Bottom, Tangent / Bottom};
}

template <class T>
Complex<T> asin(Complex<T> Z) {
  const auto A = sqrt(Complex<T>{1 - Z.Re, -Z.Im});
  const auto B = sqrt(Complex<T>{1 + Z.Re, Z.Im});
  return {std::atan2(Z.Re, A.Re * B.Re - A.Im * B.Im), std::asinh(A.Re * B.Im - A.Im * B.Re)};
}

template <class T>
Complex<T> acos(Complex<T> Z) {
  const auto A = sqrt(Complex<T>{1 - Z.Re, -Z.Im});
  const auto B = sqrt(Complex<T>{1 + Z.Re, Z.Im});
  return {2 * std::atan2(A.Re, B.Re), std::asinh(B.Re * A.Im - B.Im * A.Re)};
}

template <class T>
Complex<T> acosh(Complex<T> Z) {
  const Complex<T> Angle = acos(Z);
  return {std::abs(Angle.Im), std::copysign(Angle.Re, Z.Im)};
}

template <class T>
Complex<T> atanh(Complex<T> Z) {
  const T X = std::abs(Z.Re);
  const T Distance = std::hypot(1 - X, Z.Im);
  const T Re = Distance < T(0.25) ? std::log(std::hypot(1 + X, Z.Im) / Distance) / 2
                                  : std::log1p(X / Distance / Distance * 4) / 4;
  return {std::copysign(Re, Z.Re), std::atan2(Z.Im, ((1 - X) * (1 + X) - Z.Im * Z.Im) / 2) / 2};
}

template <class T>
Complex<T> sin(Complex<T> Z) {
  return overI(sinh(timesI(Z)));
}
template <class T>
Complex<T> cos(Complex<T> Z) {
  return cosh(timesI(Z));
}
template <class T>
Complex<T> tan(Complex<T> Z) {
  return overI(tanh(timesI(Z)));
}
template <class T>
Complex<T> asinh(Complex<T> Z) {
  return overI(asin(timesI(Z)));
}
template <class T>
Complex<T> atan(Complex<T> Z) {
  return overI(atanh(timesI(Z)));
}

} // namespace pisycl::complex_math
