#include "gpu/event.hpp"

#include "common/clock.hpp"
#include "common/entry_points.hpp"
#include "common/info.hpp"

using namespace pi::gpu;

pi_event_t::~pi_event_t() {
  for (const driver::event used : {start_, end})
    if (used) queue->device.recycle(used, queue->is_profiled);
}

void pi_event_t::record_start() {
  // Taken now, so that a command never runs when its event could not be made.
  end = queue->device.take_event(queue->is_profiled);
  if (!queue->is_profiled) return;
  start_ = queue->device.take_event(true);
  times_ns_[PI_PROFILING_SUBMIT] = pi::host_time_ns();
  driver::record(start_, queue->stream);
}

void pi_event_t::record_end() {
  place = queue->enqueued();
  driver::record(end, queue->stream);
}

void pi_event_t::wait() const {
  const auto current = queue->device.make_current();
  driver::synchronize(end);
  queue->print(place);
}

pi_event_status pi_event_t::status() const {
  const auto current = queue->device.make_current();
  if (!driver::is_done(end))
    return start_ && driver::is_done(start_) ? PI_EVENT_RUNNING : PI_EVENT_SUBMITTED;
  queue->print(place);
  return PI_EVENT_COMPLETE;
}

std::uint64_t pi_event_t::time_of(pi_profiling_info moment) {
  if (!start_)
    throw pi::error(PI_ERROR_PROFILING_INFO_NOT_AVAILABLE, "the event's queue is not profiled");
  if (moment != PI_PROFILING_SUBMIT) time_execution();
  return times_ns_[moment];
}

void pi_event_t::time_execution() {
  wait();
  std::call_once(timed_, [&] {
    const auto current = queue->device.make_current();
    auto& [submitted, started, ended] = times_ns_;
    started = std::max(submitted, queue->device.host_time_of(start_));
    // A short interval keeps the precision that one from the anchor would lose.
    ended = started + driver::elapsed_ns(start_, end);
  });
}

PI_DEFINE_REFERENCE_COUNTING(Event, pi_event)

void pi::entry::piEventsWait(uint32_t num_events, const pi_event* events) {
  const std::span all(events, num_events);
  for (const pi_event event : all) event->wait();
  for (const pi_event event : all) event->queue->report(event->place);
}

void pi::entry::piEventGetInfo(pi_event event, pi_event_info name, size_t size, void* value,
                               size_t* size_ret) {
  if (name != PI_EVENT_INFO_STATUS) info_result::unknown(name);
  info_result{size, value, size_ret}(event->status());
}

void pi::entry::piEventGetProfilingInfo(pi_event event, pi_profiling_info name, size_t size,
                                        void* value, size_t* size_ret) {
  if (name > PI_PROFILING_END) info_result::unknown(name);
  info_result{size, value, size_ret}(event->time_of(name));
}

void pi::entry::piEnqueueEventsWait(pi_queue queue, uint32_t num_waits, const pi_event* waits,
                                    pi_event* event) {
  enqueue(queue, {num_waits, waits, event}, [](driver::stream) {});
}
