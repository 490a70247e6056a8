// How a built-in function gets its overloads. A scalar one is a template with no parameter to
// deduce: it converts arguments as a plain function does, but yields to the C library's function of
// the same name where a program has both in scope. Where the specification has a template parameter
// for each argument, a trailing pack takes the further ones, should a caller spell them out.
#pragma once

#include <sycl/detail/elementwise.hpp>

/// Applies the scalar function `name` to each element of a vec, a swizzle or an marray. An argument
/// that is a scalar stands for every element.
#define PISYCL_ELEMENTWISE_BY(apply, space, name)                                                  \
  template <class... Args, class Lead = ::sycl::detail::first_array_t<Args...>>                    \
  auto name(const Args&... args) {                                                                 \
    return ::sycl::detail::apply([](auto... x) { return space::name(x...); },                      \
                                 ::sycl::detail::as_argument<Lead>(args)...);                      \
  }
#define PISYCL_ELEMENTWISE(name) PISYCL_ELEMENTWISE_BY(map, sycl, name)

#define PISYCL_FOR_EACH_FLOAT(apply, ...)                                                          \
  apply(float, __VA_ARGS__) apply(double, __VA_ARGS__) apply(half, __VA_ARGS__)

// Define `name` for each floating-point type as a call of a function for float or for double. Half
// is computed in float.
#define PISYCL_SCALAR_1(T, name, function)                                                         \
  template <class = void>                                                                          \
  T name(T x) noexcept {                                                                           \
    return function(x);                                                                            \
  }
#define PISYCL_SCALAR_2(T, name, function)                                                         \
  template <class = void>                                                                          \
  T name(T x, T y) noexcept {                                                                      \
    return function(x, y);                                                                         \
  }
#define PISYCL_SCALAR_3(T, name, function)                                                         \
  template <class = void>                                                                          \
  T name(T x, T y, T z) noexcept {                                                                 \
    return function(x, y, z);                                                                      \
  }
#define PISYCL_FLOATING(arity, name, for_float, for_double)                                        \
  PISYCL_SCALAR_##arity(float, name, for_float) PISYCL_SCALAR_##arity(double, name, for_double)    \
      PISYCL_SCALAR_##arity(half, name, for_float) PISYCL_ELEMENTWISE(name)

namespace sycl::detail {

template <class Lead, class Argument>
constexpr decltype(auto) as_argument(const Argument& argument) {
  if constexpr (is_array_v<Argument>) {
    return (argument);
  } else {
    return static_cast<typename Lead::value_type>(argument);
  }
}

/// The type in which a floating-point type is computed.
template <class T>
using computed_t = std::conditional_t<is_half_v<T>, float, T>;

template <class T>
using if_float = std::enable_if_t<is_float_v<T>, T>;

template <class T>
using if_number = std::enable_if_t<is_number_v<T>, T>;

template <class T>
inline constexpr T pi_v = static_cast<T>(3.14159265358979323846);
template <class T>
inline constexpr T nan_v = std::numeric_limits<T>::quiet_NaN();
template <class T>
inline constexpr T infinity_v = std::numeric_limits<T>::infinity();

} // namespace sycl::detail
