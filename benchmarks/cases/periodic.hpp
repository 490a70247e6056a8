// Arrays that repeat a short pattern, so that even huge ones are made and checked at copying speed.
#pragma once

#include "harness.hpp"

#include <cstring>

namespace bench {

/// A prime, so that an index that is off by a power of two meets another value.
constexpr std::size_t period_length = 8191;

/// One period of an array's values. Checks compare bits.
template <class T>
class period {
public:
  template <class Generator>
  explicit period(Generator value_at) : values_(period_length) {
    for (std::size_t i = 0; i < period_length; ++i) values_[i] = static_cast<T>(value_at(i));
  }

  T& operator[](std::size_t index) { return values_[index % period_length]; }
  T operator[](std::size_t index) const { return values_[index % period_length]; }

  /// `size` must be at least one period.
  device_array<T> repeated(std::size_t size) const {
    device_array<T> array(size);
    device::copy(array.data(), values_.data(), period_length * sizeof(T));
    for (std::size_t done = period_length; done < size; done *= 2)
      device::copy(array.data() + done, array.data(), std::min(done, size - done) * sizeof(T));
    return array;
  }

  void repeat_on_host(T* host, std::size_t size) const {
    for (std::size_t at = 0; at < size; at += period_length)
      std::copy_n(values_.data(), std::min(period_length, size - at), host + at);
  }

  void expect_in(const device_array<T>& array) const {
    constexpr std::size_t piece_size = 512 / sizeof(T) * period_length;
    const auto piece = pinned_array<T>(piece_size);
    for (std::size_t first = 0; first < array.size(); first += piece_size) {
      const std::size_t count = std::min(piece_size, array.size() - first);
      device::copy(piece.get(), array.data() + first, count * sizeof(T));
      expect_on_host(piece.get(), count, first);
    }
  }

  /// `host` holds an array's elements from `first` on, where a period starts.
  void expect_on_host(const T* host, std::size_t size, std::size_t first = 0) const {
    const auto differ = [](const void* a, const void* b, std::size_t count) {
      return std::memcmp(a, b, count * sizeof(T)) != 0;
    };
    for (std::size_t at = 0; at < size; at += period_length) {
      if (!differ(host + at, values_.data(), std::min(period_length, size - at))) continue;
      std::size_t i = 0;
      while (!differ(host + at + i, &values_[i], 1)) ++i;
      wrong_result(first + at + i, host[at + i], values_[i]);
    }
  }

private:
  std::vector<T> values_;
};

/// Small numbers from the `first` on.
inline period<float> small_period(std::size_t first) {
  return period<float>([=](std::size_t i) { return small_number(first + i); });
}

} // namespace bench
