#pragma once

#include "gpu/queue.hpp"

/// The end of one command, and on a profiled queue its start.
struct pi_event_t : pi::ref_counted<pi_event_t> {
  explicit pi_event_t(pi_queue queue) : queue(queue) {}
  ~pi_event_t();

  // Called before and after the command goes into the stream, with the device current.
  void record_start();
  void record_end();

  /// Does not report a failed assertion.
  void wait() const;
  pi_event_status status() const;
  std::uint64_t time_of(pi_profiling_info moment);

  const pi::ref<pi_queue_t> queue;
  pi::gpu::driver::event end = nullptr;
  /// The program's own event, which `end` follows.
  pi::gpu::driver::event given = nullptr;
  pi::gpu::progress place;

private:
  void time_execution();

  pi::gpu::driver::event start_ = nullptr;
  std::once_flag timed_;
  std::array<std::uint64_t, 3> times_ns_{}; ///< By pi_profiling_info.
};

namespace pi::gpu {

/// What PI_ORDERING passes.
struct ordering {
  std::uint32_t num_waits;
  const pi_event* waits;
  pi_event* event;
};

/// Enqueues one command. `issue(stream)` runs with the device current.
template <class Issue>
void enqueue(pi_queue queue, const ordering& order, const Issue& issue) {
  const auto current = queue->device.make_current();
  for (const pi_event awaited : std::span(order.waits, order.num_waits))
    if (awaited->queue.get() != queue) driver::wait_for(queue->stream, awaited->end);
  if (!order.event) return issue(queue->stream);

  auto event = ref<pi_event_t>::adopt(new pi_event_t(queue));
  event->record_start();
  issue(queue->stream);
  event->record_end();
  *order.event = event.detach();
}

} // namespace pi::gpu
