// What an implementation supplies for the bandwidth and peak cases.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

/// Each function submits its work on device memory, and does not wait.
namespace bench::bandwidth {

template <class T>
struct summary {
  T sum, min, max;
};

/// Instantiated for std::uint8_t, std::uint16_t, float and double. Integer sums wrap around.
template <class T>
struct on {
  /// out = 3 * in + 1.
  static void map(T* out, const T* in, std::size_t n);
  static void fill(T* out, T value, std::size_t n);
  static void sum(T* result, const T* in, std::size_t n);
  static void summarize(summary<T>* result, const T* in, std::size_t n);
};

/// Kernels that are tuned by hand to move memory at the device's peak rate. `n` is a multiple of
/// 2^16.
struct peak_kernels {
  /// Adds every word to `total`.
  void (*read)(std::uint32_t* total, const std::uint32_t* in, std::size_t n);
  void (*write)(std::uint32_t* out, std::uint32_t value, std::size_t n);
  void (*copy)(std::uint32_t* out, const std::uint32_t* in, std::size_t n);
};

/// Only CUDA has them. Does not start the device.
std::optional<peak_kernels> hand_tuned();

} // namespace bench::bandwidth
