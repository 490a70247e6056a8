#pragma once

#include "engine/waiting.hpp"

#include <cstddef>
#include <memory>
#include <new>

namespace pi::cpu {

/// Aligned memory that is kept for the next use.
class scratch {
public:
  /// The content is lost if it has to grow. Throws std::bad_alloc.
  std::byte* reserve(std::size_t size) {
    if (size > capacity_) [[unlikely]] {
      const std::size_t rounded = (size + line_size - 1) / line_size * line_size;
      memory_.reset(static_cast<std::byte*>(::operator new(rounded, std::align_val_t(line_size))));
      capacity_ = rounded;
    }
    return memory_.get();
  }

private:
  struct deleter {
    void operator()(std::byte* memory) const {
      ::operator delete(memory, std::align_val_t(line_size));
    }
  };
  std::unique_ptr<std::byte, deleter> memory_;
  std::size_t capacity_ = 0;
};

/// Work made of units that may run in any order, on any threads.
struct task {
  /// Runs the units [begin, end), with memory that is the calling thread's own.
  virtual void run(std::uint64_t begin, std::uint64_t end, scratch& memory) const noexcept = 0;

  std::uint64_t units = 0;
  /// Units are handed out in multiples of this.
  std::uint64_t granule = 1;
  /// It is certain to take no longer than handing it to another thread would.
  bool is_tiny = false;
  /// The time that one thread took for the last similar task, for each of its `items`. It is 0
  /// until that has been measured.
  std::atomic<float>* ns_per_item = nullptr;
  std::uint64_t items = 0;

protected:
  ~task() = default;
};

} // namespace pi::cpu
