#pragma once

#include <atomic>
#include <bit>
#include <cstdint>

namespace sycl::detail {

/// Which launches of a kernel are known to end soon, or else to fill the device. They lose
/// nothing if they run one after another. Threads may lose each other's updates.
class brevity {
public:
  /// A kernel that may wait for another must be able to run beside it.
  explicit brevity(bool is_independent) : is_independent_(is_independent) {}

  bool covers(std::uint64_t items) const { return items <= items_.load(std::memory_order_relaxed); }
  /// It says so once the kernel has come a few times, and then ever more seldom.
  bool wants_trial(std::uint64_t items) {
    if (!is_independent_ || covers(items)) return false;
    const unsigned count = ++chances_;
    return count >= 4 && (count <= 12 || std::has_single_bit(count));
  }
  void learn(std::uint64_t items) { items_.store(items, std::memory_order_relaxed); }

private:
  const bool is_independent_;
  std::atomic<std::uint64_t> items_ = 0;
  std::atomic<unsigned> chances_ = 0;
};

} // namespace sycl::detail
