// The side of a lane_set that sees held launches on their way.
#include "scheduler/flusher.hpp"
#include "scheduler/lane_set.hpp"

namespace sycl::detail {
namespace {

/// A program that has just held a launch is likely to hold another, and waking the flusher for it
/// would cost more than a few idle rounds of that.
constexpr auto linger = 5 * max_hold;
/// The lock is mostly held for far less.
constexpr auto retry_delay = max_hold / 10;

} // namespace

void lane_set::watch_held(lane& target) {
  has_held_.store(true, std::memory_order_relaxed);
  const std::uint64_t generation = flusher::generation();
  if (watched_in_ == generation) return;
  if (flusher::watch(*this))
    watched_in_ = generation;
  else
    target.flush();
}

bool lane_set::is_holding() const { return std::ranges::any_of(lanes_, &lane::is_holding); }

void lane_set::flush() {
  if (!is_holding()) return;
  const std::lock_guard lock(mutex_);
  for (lane& each : lanes_) each.flush();
}

std::optional<tuning_clock::time_point> lane_set::flush_overdue(tuning_clock::time_point now) {
  if (has_held_.exchange(false, std::memory_order_relaxed)) last_held_seen_ = now;
  auto next = now + max_hold;
  std::unique_lock lock(mutex_, std::defer_lock);
  for (lane& each : lanes_) {
    const auto due = each.deadline();
    if (due == tuning_clock::time_point()) continue;
    if (due > now)
      next = std::min(next, due);
    else if (lock || lock.try_lock())
      each.flush();
    else
      next = std::min(next, now + retry_delay);
  }
  if (now - last_held_seen_ < linger || !(lock || lock.try_lock()) || is_holding()) return next;
  watched_in_ = 0;
  return std::nullopt;
}

} // namespace sycl::detail
