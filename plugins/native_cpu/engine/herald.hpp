#pragma once

#include "engine/waiting.hpp"

#include <algorithm>

namespace pi::cpu {

/// Learns whether a tiny command after a pause announces work for the whole pool, as the clearing
/// of a counter does. If so, the workers can wake while the program submits that work. It only
/// guesses, so threads may race on it.
class herald {
public:
  /// A worker has run out of work.
  void on_sleep() {
    if (state_.exchange(awaited, std::memory_order_relaxed) == seen) judge(false);
  }

  /// Gives whether to wake the workers.
  bool on_tiny_command() {
    if (state_.load(std::memory_order_relaxed) != awaited) return false;
    seen_ns_.store(now_ns(), std::memory_order_relaxed);
    state_.store(seen, std::memory_order_relaxed);
    return credit_.load(std::memory_order_relaxed) > 0;
  }

  void on_shared_task() {
    const auto state = state_.load(std::memory_order_relaxed);
    if (state == busy) return;
    state_.store(busy, std::memory_order_relaxed);
    if (state == seen)
      judge(now_ns() - seen_ns_.load(std::memory_order_relaxed) < spinner::patience_ns);
  }

private:
  enum phase { busy, awaited, seen };
  /// It stops waking them after this many false alarms in a row.
  static constexpr int full_credit = 2;

  void judge(bool was_right) {
    const int less = std::max(credit_.load(std::memory_order_relaxed) - 1, 0);
    credit_.store(was_right ? full_credit : less, std::memory_order_relaxed);
  }

  std::atomic<phase> state_{busy};
  std::atomic<int> credit_{full_credit};
  std::atomic<std::uint64_t> seen_ns_{0};
};

} // namespace pi::cpu
