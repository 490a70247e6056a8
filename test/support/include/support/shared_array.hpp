#pragma once

#include <sycl/sycl.hpp>

#include <cstddef>
#include <memory>
#include <vector>

namespace support {

/// An array in shared USM that frees itself. Kernels capture `data()`.
template <class T>
class shared_array {
public:
  shared_array(const sycl::queue& queue, std::size_t size, const T& value = T())
      : queue_(queue), data_(sycl::malloc_shared<T>(size, queue)), size_(size) {
    std::uninitialized_fill_n(data_, size_, value);
  }
  shared_array(const shared_array&) = delete;
  shared_array& operator=(const shared_array&) = delete;
  ~shared_array() {
    queue_.wait();
    sycl::free(data_, queue_);
  }

  T* data() const { return data_; }
  std::size_t size() const { return size_; }
  T* begin() const { return data_; }
  T* end() const { return data_ + size_; }
  T& operator[](std::size_t index) const { return data_[index]; }

  /// Waits for the queue and returns a copy, for GoogleTest's container matchers.
  std::vector<T> values() {
    queue_.wait_and_throw();
    return {begin(), end()};
  }

private:
  sycl::queue queue_;
  T* data_;
  std::size_t size_;
};

} // namespace support
