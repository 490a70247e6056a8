#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstddef>

namespace sycl::detail {

/// An array of default-constructed elements that grows on access. Elements never move, and no
/// access takes a lock. One that reaches an existing element does not allocate.
template <class T>
class growing_table {
public:
  growing_table() = default;
  growing_table(const growing_table&) = delete;
  growing_table& operator=(const growing_table&) = delete;
  ~growing_table() {
    for (const auto& chunk : chunks_) delete[] chunk.load();
  }

  T& operator[](std::size_t index) {
    // Each chunk is twice the size of the one before.
    const std::size_t place = index + first_chunk_size;
    const std::size_t size = std::bit_floor(place);
    std::atomic<T*>& chunk = chunks_[std::countr_zero(size)];
    T* elements = chunk.load(std::memory_order_acquire);
    if (!elements) [[unlikely]] {
      T* const fresh = new T[size];
      if (chunk.compare_exchange_strong(elements, fresh))
        elements = fresh;
      else
        delete[] fresh;
    }
    return elements[place - size];
  }

private:
  static constexpr std::size_t first_chunk_size = 16;
  std::array<std::atomic<T*>, 64> chunks_{};
};

} // namespace sycl::detail
