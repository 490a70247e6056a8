// Timing, inputs and checks that the cases share.
#pragma once

#include "implementation.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <stdexcept>
#include <vector>

namespace bench {

/// Times operations. The first call of an operation, which may compile a kernel, is not counted.
class timer {
public:
  /// An operation runs untimed for the warm-up, then timed for the budget. If both are zero it runs
  /// only twice, which is enough to check it.
  timer(double budget_seconds, double warm_up_seconds)
      : budget_(budget_seconds), warm_up_(warm_up_seconds) {}

  /// The median time of `operation`, over batches that each end with a wait for the device.
  double seconds(const std::function<void()>& operation) const;

  /// Billions of `work` units a second.
  double rate(double work, const std::function<void()>& operation) const {
    return work / seconds(operation) / 1e9;
  }

  /// The median of what `measure` returns, for a case that times a part of its operation. A wait
  /// for the device follows each call.
  double median_of(const std::function<double()>& measure) const;

private:
  double budget_;
  double warm_up_;
};

struct benchmark {
  std::string name;
  std::string kind; ///< The runner applies its targets by kind.
  std::string unit;
  /// Returns the figure, and throws if the results are wrong.
  std::function<double(const timer&)> run;
  /// Only kernels need a warm-up.
  enum { with_kernels, without_kernels } work = with_kernels;
};

std::vector<benchmark> overhead_cases();
std::vector<benchmark> memory_cases();
std::vector<benchmark> reduction_cases();
std::vector<benchmark> compute_cases();
std::vector<benchmark> feature_cases();
std::vector<benchmark> sequence_cases();
std::vector<benchmark> fusion_cases();
std::vector<benchmark> bandwidth_cases();
/// Empty unless the implementation has hand-tuned kernels.
std::vector<benchmark> peak_cases();

inline std::size_t sized(std::size_t cpu, std::size_t gpu) { return device::is_gpu() ? gpu : cpu; }

/// Scrambled bits of an index.
inline std::uint32_t noise(std::size_t index) {
  std::uint32_t bits = static_cast<std::uint32_t>(index) * 0x9e3779b1u;
  bits = (bits ^ (bits >> 15)) * 0x85ebca6bu;
  return (bits ^ (bits >> 13)) * 0xc2b2ae35u;
}

/// Uncorrelated odd numbers from -7 to 7. Their sums, and sums of their products, stay far below
/// 2^24 and so are exact in float.
inline int small_number(std::size_t index) { return static_cast<int>(noise(index) >> 29) * 2 - 7; }

[[noreturn]] void wrong_result(std::size_t index, double actual, double expected);

inline void expect(std::size_t index, double actual, double expected, double tolerance = 0) {
  if (!(std::abs(actual - expected) <= tolerance)) wrong_result(index, actual, expected);
}

/// Uninitialized host memory that the device can access.
template <class T>
std::unique_ptr<T[], void (*)(void*)> pinned_array(std::size_t size) {
  T* const memory = static_cast<T*>(device::allocate_pinned(size * sizeof(T)));
  if (!memory) throw std::bad_alloc();
  return {memory, device::free_pinned};
}

/// An array in device memory. It moves in pieces, so the host needs no copy of a large one.
template <class T>
class device_array {
public:
  /// Starts spoiled.
  explicit device_array(std::size_t size)
      : data_(static_cast<T*>(device::allocate(size * sizeof(T))), device::free), size_(size) {
    if (!data_) throw std::bad_alloc();
    spoil();
  }

  template <class Generator>
  device_array(std::size_t size, Generator value_at) : device_array(size) {
    for_each_piece([&](T* piece, std::size_t first, std::size_t count) {
      for (std::size_t i = 0; i < count; ++i) piece[i] = value_at(first + i);
      device::copy(data() + first, piece, count * sizeof(T));
    });
  }

  T* data() const { return data_.get(); }
  std::size_t size() const { return size_; }

  /// Sets every bit, which is no result of any case.
  void spoil() const {
    device::set(data(), 0xff, size_ * sizeof(T));
    device::wait();
  }

  T at(std::size_t index) const {
    T value;
    device::copy(&value, data() + index, sizeof(T));
    return value;
  }

  /// Calls `visit(index, value)` for every element.
  template <class Visitor>
  void read(Visitor visit) const {
    for_each_piece([&](T* piece, std::size_t first, std::size_t count) {
      device::copy(piece, data() + first, count * sizeof(T));
      for (std::size_t i = 0; i < count; ++i) visit(first + i, piece[i]);
    });
  }

  template <class Generator>
  void expect_each(Generator expected_at, double tolerance = 0) const {
    read([&](std::size_t i, T value) { expect(i, value, expected_at(i), tolerance); });
  }

private:
  template <class Action>
  void for_each_piece(Action action) const {
    std::vector<T> piece(std::min<std::size_t>(size_, 1 << 20));
    for (std::size_t first = 0; first < size_; first += piece.size())
      action(piece.data(), first, std::min(piece.size(), size_ - first));
  }

  std::unique_ptr<T, void (*)(void*)> data_;
  std::size_t size_;
};

/// `size` small numbers, from the `first` on.
template <class T>
device_array<T> small_numbers(std::size_t size, std::size_t first = 0) {
  return {size, [=](std::size_t i) { return static_cast<T>(small_number(first + i)); }};
}

} // namespace bench
