// Waiting for a stream's steps, and retiring them.
#include "level_zero/command.hpp"
#include "level_zero/context.hpp"

namespace pi::ze {
namespace {

/// How long a marker on an otherwise empty list may take.
constexpr std::uint64_t marker_timeout_ns = 20'000'000;

} // namespace

void stream::retire() {
  std::uint64_t done = retired_;
  const auto release_steps = [&] {
    std::uint64_t last_launch = 0;
    for (; retired_ < done; ++retired_) {
      last_launch = std::max(last_launch, pending_.front().launch);
      pending_.pop_front();
    }
    if (last_launch != 0) print(last_launch);
  };
  while (!in_flight_.empty() && is_ready(api.zeFenceQueryStatus(in_flight_.front()->fence.get()))) {
    batch& oldest = *in_flight_.front();
    oldest.owner.recycle(oldest);
    in_flight_.pop_front();
    done = oldest.last_step;
    release_steps();
  }
  if (is_immediate_ && in_flight_.empty()) {
    done = std::max(done, seen_done_);
    while (done < step_count_ && record_of(done + 1).done->is_set()) ++done;
    release_steps();
  }
  if (pending_.empty() && std::exchange(is_busy_, false)) context_.memory.frees.end_work();
}

bool stream::poll() {
  const std::lock_guard lock(mutex_);
  retire();
  return pending_.empty() && in_flight_.empty() && !open_;
}

ref<signal> stream::find_visible(std::uint64_t step) {
  throw_if_broken();
  if (is_retired(step)) return {};
  // Steps end in order, so any later one that the host can see will do.
  while (step <= step_count_ && !record_of(step).done->is_visible()) ++step;
  if (step > step_count_) add_step(*latest_engine_, signal_kind::host, {}, append_marker);
  if (is_in_open_batch(step)) submit();
  return record_of(step).done;
}

ref<signal> stream::visible_signal(std::uint64_t step) {
  const std::lock_guard lock(mutex_);
  return find_visible(step);
}

void stream::wait(std::uint64_t step) {
  if (is_retired(step)) return;
  if (const ref<signal> end = visible_signal(step)) end->wait();
  const std::lock_guard lock(mutex_);
  seen_done_ = std::max(seen_done_, step);
  retire();
}

bool stream::is_done(std::uint64_t step) {
  if (is_retired(step)) return true;
  const std::lock_guard lock(mutex_);
  throw_if_broken();
  if (is_in_open_batch(step)) return false;
  retire();
  const ref<signal> end = find_visible(step);
  return !end || end->is_set();
}

void stream::drain(std::uint64_t step) {
  std::unique_lock lock(mutex_);
  throw_if_broken();
  submit();
  for (retire(); !is_retired(step) || (pending_.empty() && !in_flight_.empty()); retire()) {
    if (in_flight_.empty()) {
      const ref<signal> end = record_of(step).done;
      lock.unlock();
      end->wait();
      lock.lock();
      seen_done_ = std::max(seen_done_, step);
      continue;
    }
    batch& oldest = *in_flight_.front();
    ++oldest.waiters;
    lock.unlock();
    const ze_result_t result = api.zeFenceHostSynchronize(oldest.fence.get(), UINT64_MAX);
    lock.lock();
    --oldest.waiters;
    check(result, "wait for a command list");
  }
}

void stream::mark_shared_list() { command(*this, {}, {}).end(); }

void stream::finish() {
  if (shared_list_) mark_shared_list();
  drain();
}

bool stream::is_idle() {
  if (!is_done(step_count_)) return false;
  if (!shared_list_) return true;
  // A list tells nothing of itself, so only a marker shows that others left nothing in it.
  mark_shared_list();
  const ref<signal> end = visible_signal(step_count_);
  return !end || is_ready(api.zeEventHostSynchronize(end->native(), marker_timeout_ns));
}

} // namespace pi::ze
