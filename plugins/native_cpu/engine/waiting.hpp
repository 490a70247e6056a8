// The ways in which a thread waits: spinning first, and then asleep.
#pragma once

#include <atomic>
#include <chrono>
#include <climits>
#include <cstdint>

#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace pi::cpu {

/// Data that different threads write lies this far apart, as prefetchers pair up cache lines.
inline constexpr std::size_t line_size = 128;

/// On CLOCK_MONOTONIC.
inline std::uint64_t now_ns() {
  return std::chrono::steady_clock::now().time_since_epoch().count();
}

/// Sleeps if `word` holds `expected`, for at most `timeout_ns` (under a second) if that is not 0.
/// It may return early.
inline void sleep_on(std::atomic<std::uint32_t>& word, std::uint32_t expected,
                     long timeout_ns = 0) {
  const timespec timeout{0, timeout_ns};
  syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, expected, timeout_ns ? &timeout : nullptr);
}

inline void wake_on(std::atomic<std::uint32_t>& word, int count = INT_MAX) {
  syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, count);
}

/// Paces one busy wait.
class spinner {
public:
  /// A few times what it costs to sleep and be woken.
  static constexpr std::uint64_t patience_ns = 200'000;

  /// Waits for an instant. Gives false once the wait has lasted so long that sleep is better.
  bool pause() {
    __builtin_ia32_pause();
    if (++rounds_ % rounds_between_clocks != 0) return true;
    const auto now = now_ns();
    if (start_ == 0) start_ = now;
    elapsed_ = now - start_;
    // With more threads than cores, the one that we wait for may need this core.
    if (elapsed_ >= next_yield_) {
      sched_yield();
      next_yield_ = elapsed_ + yield_interval_ns;
    }
    return elapsed_ < patience_ns;
  }

  std::uint64_t elapsed_ns() const { return elapsed_; }

private:
  static constexpr std::uint64_t yield_interval_ns = 10'000;
  static constexpr unsigned rounds_between_clocks = 16;

  unsigned rounds_ = 0;
  std::uint64_t start_ = 0;
  std::uint64_t elapsed_ = 0;
  std::uint64_t next_yield_ = yield_interval_ns;
};

/// For sections of at most microseconds. It is cheaper than a mutex, as unlocking is a plain store.
class spin_lock {
public:
  void lock() {
    if (held_.exchange(true, std::memory_order_acquire)) [[unlikely]]
      contend();
  }
  void unlock() { held_.store(false, std::memory_order_release); }

private:
  [[gnu::noinline]] void contend() {
    spinner spin;
    while (held_.load(std::memory_order_relaxed) || held_.exchange(true, std::memory_order_acquire))
      if (!spin.pause()) usleep(50);
  }

  std::atomic<bool> held_{false};
};

} // namespace pi::cpu
