#pragma once

#include <algorithm>
#include <atomic>

namespace sycl::detail {

/// Learns whether holding back the launches of one kernel pays. If it does not, it is tried again
/// ever more seldom. Threads may lose each other's updates, which only costs time.
class hold_predictor {
public:
  /// What came of a launch that was held.
  enum outcome : int {
    /// The next one came soon, and went along with it.
    joined = 1,
    /// It is too early to tell.
    unclear = 0,
    /// Something else came soon, so no time was lost.
    alone = -1,
    /// The device could have been running it.
    late = -8,
  };

  bool is_paying() const { return get(score_) > 0; }

  bool should_hold() {
    if (is_paying()) return true;
    const int left = get(until_retry_) - 1;
    set(until_retry_, left);
    if (left > 0) return false;
    set(score_, 2);
    set(retry_interval_, std::min(2 * get(retry_interval_), 1024));
    set(until_retry_, get(retry_interval_));
    return true;
  }

  /// There is a new reason to try.
  void encourage() {
    set(score_, highest_score / 2);
    set(retry_interval_, first_interval);
    set(until_retry_, first_interval);
  }

  void learn(outcome what) {
    const int score = std::min(get(score_) + what, highest_score);
    set(score_, score);
    if (score == highest_score) set(retry_interval_, first_interval);
  }

private:
  static constexpr int highest_score = 16;
  static constexpr int first_interval = 4;

  static int get(const std::atomic<int>& value) { return value.load(std::memory_order_relaxed); }
  static void set(std::atomic<int>& value, int to) { value.store(to, std::memory_order_relaxed); }

  std::atomic<int> score_ = 0;
  std::atomic<int> until_retry_ = first_interval;
  std::atomic<int> retry_interval_ = first_interval;
};

} // namespace sycl::detail
