#pragma once

#include "common/clock.hpp"
#include "level_zero/command.hpp"
#include "level_zero/queue.hpp"

/// The end of one command, or an event of the program's.
struct pi_event_t : pi::ref_counted<pi_event_t> {
  pi_event_t(pi_queue queue, pi::ze::command_place place, std::uint64_t submit_ns)
      : context(queue->context), queue(queue), place(std::move(place)), times_ns_{submit_ns} {}
  pi_event_t(pi_context context, ze_event_handle_t given)
      : context(context), place{.end = pi::ref<pi::ze::signal>::adopt(new pi::ze::signal(given))} {}

  /// Does not report a failed assertion.
  void wait() const;
  bool is_done() const;
  std::uint64_t time_of(pi_profiling_info moment);
  /// One that the host can see.
  ze_event_handle_t native();

  const pi::ref<pi_context_t> context;
  /// Null for an event of the program's.
  const pi::ref<pi_queue_t> queue;
  const pi::ze::command_place place;

private:
  void time_execution();

  std::once_flag timed_;
  std::array<std::uint64_t, 3> times_ns_{}; ///< By pi_profiling_info.
  std::once_flag proxied_;
  pi::ref<pi::ze::signal> proxy_;
};

namespace pi::ze {

/// What PI_ORDERING passes.
struct ordering {
  std::uint32_t num_waits;
  const pi_event* waits;
  pi_event* event;
};

/// Those of the `waits` that the queue's own order does not cover. It submits them.
std::vector<ref<signal>> signals_to_await(const pi_queue_t& queue, const ordering& order);

/// Enqueues one command, whose steps `issue(command)` adds. With none it is a marker.
template <class Issue>
void enqueue(pi_queue queue, const ordering& order, command_resources resources,
             const Issue& issue) {
  const std::uint64_t submit_ns = queue->is_profiled ? host_time_ns() : 0;
  stream::command command(*queue->stream, signals_to_await(*queue, order), std::move(resources));
  issue(command);
  command_place place = command.end();
  if (order.event) *order.event = new pi_event_t(queue, std::move(place), submit_ns);
}

} // namespace pi::ze
