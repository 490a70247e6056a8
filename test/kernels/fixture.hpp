#pragma once

#include <gmock/gmock.h>
#include <support/shared_array.hpp>
#include <sycl/sycl.hpp>

#include <memory>
#include <random>
#include <vector>

/// A queue, and shared memory that lasts until the end of the test.
class kernel_test : public testing::Test {
protected:
  template <class T>
  T* shared(std::size_t count, const T& value = T()) {
    const auto array = std::make_shared<support::shared_array<T>>(q, count, value);
    arrays_.push_back(array);
    return array->data();
  }

  /// Whole numbers from `low` to `high`, so that sums are exact in any order.
  template <class T>
  T* random(std::size_t count, int low, int high) {
    T* const block = shared<T>(count);
    for (std::size_t i = 0; i < count; ++i) {
      block[i] = static_cast<T>(std::uniform_int_distribution<int>(low, high)(engine));
    }
    return block;
  }

  /// `function(input)` as computed by a kernel, which cannot fold it.
  template <class Input, class Function>
  auto on_device(const Input& input, Function function) {
    const Input* const in = shared(1, input);
    auto* const out = shared<decltype(function(input))>(1);
    q.single_task([=] { *out = function(*in); }).wait();
    return *out;
  }

  sycl::queue q;
  std::mt19937_64 engine{2020};

private:
  std::vector<std::shared_ptr<void>> arrays_;
};

/// The elements of anything that has size() and a subscript, for a matcher.
template <class Array>
auto elements(const Array& array) {
  std::vector<std::decay_t<decltype(array[0])>> result;
  for (std::size_t i = 0; i < array.size(); ++i) result.push_back(array[i]);
  return result;
}
template <class T>
std::vector<T> elements(const T* first, std::size_t count) {
  return {first, first + count};
}

/// The map x -> scale * x + shift. Composing them is associative but does not commute, and the type
/// has padding and no known identity.
struct affine {
  std::uint64_t scale = 1;
  std::uint16_t shift = 0;

  friend affine operator+(const affine& f, const affine& g) {
    return {f.scale * g.scale, static_cast<std::uint16_t>(f.shift * g.scale + g.shift)};
  }
  bool operator==(const affine&) const = default;
};
