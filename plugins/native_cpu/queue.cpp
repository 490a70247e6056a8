// The side of a queue that takes commands.
#include "queue.hpp"

#include "common/entry_points.hpp"

namespace {

/// Past this, enqueueing waits for half of them, so that memory stays bounded.
constexpr std::uint64_t max_pending_commands = 8192;
constexpr unsigned max_unused_events = 4096;

} // namespace

pi_queue_t::pi_queue_t(pi_context context, pi_device device, pi_queue_flags flags)
    : device(device), is_profiling((flags & PI_QUEUE_PROFILING) != 0), context_(context),
      pool_(device->pool), oldest_(new command), newest_(oldest_), last_run_(oldest_) {}

pi_queue_t::~pi_queue_t() {
  while (oldest_) delete std::exchange(oldest_, oldest_->next);
  while (unused_events_) delete std::exchange(unused_events_, unused_events_->next_unused);
}

pi::cpu::command& pi_queue_t::blank_command(lock_type& lock) {
  while (!blank_) {
    // The driver is done with a command once it has run the next.
    const command* const second = oldest_->next.load(std::memory_order_relaxed);
    if (second && second->sequence > known_completed_) known_completed_ = completed_.load();
    if (second && second->sequence <= known_completed_) {
      blank_.reset(std::exchange(oldest_, oldest_->next.load(std::memory_order_relaxed)));
    } else if (!second || last_submitted() - known_completed_ < max_pending_commands) {
      blank_ = std::make_unique<command>();
    } else {
      const auto half = known_completed_ + max_pending_commands / 2;
      lock.unlock();
      wait(half);
      lock.lock();
    }
  }
  blank_->sequence = last_submitted() + 1;
  return *blank_;
}

void pi_queue_t::submit(command& next, std::span<const pi_event> waits, pi_event* event,
                        lock_type& lock) {
  const pi::cpu::task& work = next.as_task();
  const auto sequence = next.sequence;
  bool runs_now = false;
  try {
    for (const pi_event other : waits)
      if (other->queue != this && !other->queue->has_reached(other->sequence))
        next.waits.push_back({pi::ref(other->queue), other->sequence});
    if (event && !unused_events_) {
      unused_events_ = new pi_event_t;
      ++unused_event_count_;
    }
    runs_now = work.is_tiny && next.waits.empty() && has_reached(sequence - 1);
    if (runs_now)
      pool_.note_tiny_command();
    else
      pool_.start();
  } catch (...) {
    next.waits.clear();
    throw;
  }

  pi_event timed = nullptr;
  if (event) {
    *event = std::exchange(unused_events_, unused_events_->next_unused);
    --unused_event_count_;
    (*event)->start(this, sequence);
    if (is_profiling) timed = *event;
  }
  if (timed) timed->times[PI_PROFILING_SUBMIT] = pi::cpu::now_ns();

  if (runs_now) {
    if (timed) timed->times[PI_PROFILING_START] = timed->times[PI_PROFILING_SUBMIT];
    work.run(0, work.units, memory_);
    if (timed) timed->times[PI_PROFILING_END] = pi::cpu::now_ns();
    // Nobody can be waiting for it: its number is published last.
    completed_.store(sequence, std::memory_order_release);
    submitted_.store(sequence, std::memory_order_release);
    return;
  }
  next.event = pi::ref(timed);
  next.next.store(nullptr, std::memory_order_relaxed);
  std::exchange(newest_, blank_.release())->next.store(&next, std::memory_order_release);
  submitted_.store(sequence, std::memory_order_release);
  post_if_needed(lock);
}

/// There are commands to run.
void pi_queue_t::post_if_needed(lock_type& lock) noexcept {
  if (is_posted_ || is_driven_.load(std::memory_order_relaxed)) return;
  is_posted_ = true;
  retain();
  lock.unlock();
  pool_.post(*this);
}

void pi_queue_t::recycle(pi_event event) noexcept {
  const std::lock_guard lock(lock_);
  if (unused_event_count_ >= max_unused_events) return delete event;
  event->next_unused = std::exchange(unused_events_, event);
  ++unused_event_count_;
}

pi_event_status pi_queue_t::status(std::uint64_t sequence) const {
  if (has_reached(sequence)) return PI_EVENT_COMPLETE;
  return started_.load() >= sequence ? PI_EVENT_RUNNING : PI_EVENT_SUBMITTED;
}

namespace pi {

void entry::piQueueCreate(pi_context context, pi_device device, pi_queue_flags flags,
                          pi_queue* queue) {
  *queue = new pi_queue_t(context, device, flags);
}

void entry::piQueueFinish(pi_queue queue) {
  const auto last = queue->last_submitted();
  queue->wait(last);
  queue->failures.report(last);
}

void entry::piextQueueIsIdle(pi_queue queue, pi_bool* idle) {
  *idle = queue->has_reached(queue->last_submitted());
}

} // namespace pi

PI_DEFINE_REFERENCE_COUNTING(Queue, pi_queue)
