// The side of a queue that runs commands, and waiting for them.
#include "queue.hpp"

using pi::cpu::thread_pool;

namespace {

/// A guest follows a chain of waits through at most this many queues.
constexpr int max_help_depth = 64;
/// A thread of the pool lets other queues have a turn after this many commands.
constexpr unsigned commands_per_turn = 32;

/// Drops the waits that are over, and gives one that is not, or null.
const pi::cpu::milestone* obstacle(pi::cpu::command& next) {
  for (auto& waits = next.waits; !waits.empty(); waits.pop_back())
    if (!waits.back().queue->has_reached(waits.back().sequence)) return &waits.back();
  return nullptr;
}

} // namespace

void pi_queue_t::attend(pi::cpu::seat& place) noexcept {
  auto posted = pi::ref<pi_queue_t>::adopt(this);
  {
    const std::lock_guard lock(lock_);
    is_posted_ = false;
    if (is_driven_.load(std::memory_order_relaxed) || has_reached(last_submitted())) return;
    is_driven_.store(true, std::memory_order_relaxed);
  }
  for (unsigned count = 1; command* const next = head(); ++count) {
    if (const auto* awaited = obstacle(*next)) {
      const pi::cpu::milestone kept = *awaited;
      {
        const std::lock_guard lock(lock_);
        is_posted_ = true;
        is_driven_.store(false, std::memory_order_relaxed);
      }
      return kept.queue->post_when_reached(kept.sequence, posted.detach());
    }
    run_head(place);
    if (count % commands_per_turn == 0 && pool_.has_posted()) break;
  }
  stop_driving();
}

void pi_queue_t::wait_for_pending(std::uint64_t sequence) {
  {
    thread_pool::guest guest(pool_);
    if (help(guest, sequence, 0)) return;
  }
  const thread_pool::sleeping_guest sleeping(pool_);
  std::unique_lock lock(watch_mutex_);
  while (watch(sequence)) progress_.wait(lock);
}

/// Works only towards `sequence`, so that nothing else delays the caller. Gives false if there has
/// been nothing to do for a while.
bool pi_queue_t::help(thread_pool::guest& guest, std::uint64_t sequence, int depth) {
  const auto is_ours = [&](const void* owner) { return owner == this && !has_reached(sequence); };
  guest.look_again();
  for (pi::cpu::spinner spin; !has_reached(sequence);) {
    pi::cpu::seat* const place = guest.take_seat();
    if (place && start_driving()) {
      bool advances = true;
      while (advances && !has_reached(sequence)) {
        if (const auto* awaited = obstacle(*head()))
          advances = depth < max_help_depth && guest.is_of(awaited->queue->pool_) &&
                     awaited->queue->help(guest, awaited->sequence, depth + 1);
        else
          run_head(*place);
      }
      stop_driving();
      return advances;
    }
    if (place && guest.help(is_ours))
      spin = {};
    else if (!spin.pause())
      return false;
  }
  return true;
}

bool pi_queue_t::start_driving() {
  if (is_driven_.load(std::memory_order_relaxed)) return false;
  const std::lock_guard lock(lock_);
  if (is_driven_.load(std::memory_order_relaxed)) return false;
  is_driven_.store(true, std::memory_order_relaxed);
  return true;
}

void pi_queue_t::stop_driving() {
  std::unique_lock lock(lock_);
  is_driven_.store(false, std::memory_order_relaxed);
  if (!has_reached(last_submitted())) post_if_needed(lock);
}

void pi_queue_t::run_head(pi::cpu::seat& place) {
  command& next = *head();
  const auto sequence = next.sequence;
  // Not moved unless it is there, so that the command's cache lines stay shared.
  const auto timed = next.event ? std::move(next.event) : pi::ref<pi_event_t>();
  started_.store(sequence, std::memory_order_relaxed);
  if (timed) timed->times[PI_PROFILING_START] = pi::cpu::now_ns();
  pool_.execute(next.as_task(), place, this);
  if (timed) timed->times[PI_PROFILING_END] = pi::cpu::now_ns();
  last_run_ = &next;
  completed_.store(sequence);
  if (sequence >= watched_.load()) notify_watchers();
}

/// Has the driver notify at `sequence`, and gives false if that is reached. Needs `watch_mutex_`.
bool pi_queue_t::watch(std::uint64_t sequence) {
  watched_.store(std::min(watched_.load(), sequence));
  return !has_reached(sequence);
}

void pi_queue_t::post_when_reached(std::uint64_t sequence, pi_queue waiter) noexcept {
  try {
    const std::lock_guard lock(watch_mutex_);
    if (watch(sequence)) return void(waiting_queues_.emplace(sequence, waiter));
  } catch (const std::bad_alloc&) {
    // It cannot be parked, so the pool tries it again.
  }
  waiter->pool_.post(*waiter);
}

void pi_queue_t::notify_watchers() {
  {
    const std::lock_guard lock(watch_mutex_);
    auto first = waiting_queues_.begin();
    for (; first != waiting_queues_.end() && has_reached(first->first);
         first = waiting_queues_.erase(first))
      first->second->pool_.post(*first->second);
    watched_.store(first == waiting_queues_.end() ? UINT64_MAX : first->first);
  }
  progress_.notify_all();
}
