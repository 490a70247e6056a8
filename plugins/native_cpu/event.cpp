#include "common/entry_points.hpp"
#include "common/info.hpp"
#include "queue.hpp"

void pi_event_t::start(pi_queue owner, std::uint64_t place) noexcept {
  reset_references();
  owner->retain();
  queue = owner;
  sequence = place;
}

void pi_event_t::destroy() noexcept {
  const auto owner = pi::ref<pi_queue_t>::adopt(queue);
  owner->recycle(this);
}

namespace pi {

void entry::piEventsWait(uint32_t num_events, const pi_event* events) {
  const std::span all(events, num_events);
  for (const pi_event event : all) event->queue->wait(event->sequence);
  for (const pi_event event : all) event->queue->failures.report(event->sequence);
}

void entry::piEventGetInfo(pi_event event, pi_event_info name, size_t size, void* value,
                           size_t* size_ret) {
  if (name != PI_EVENT_INFO_STATUS) info_result::unknown(name);
  info_result{size, value, size_ret}(event->queue->status(event->sequence));
}

void entry::piEventGetProfilingInfo(pi_event event, pi_profiling_info name, size_t size,
                                    void* value, size_t* size_ret) {
  if (name > PI_PROFILING_END) info_result::unknown(name);
  if (!event->queue->is_profiling)
    throw error(PI_ERROR_PROFILING_INFO_NOT_AVAILABLE, "the event's queue does not profile");
  if (name != PI_PROFILING_SUBMIT) event->queue->wait(event->sequence);
  info_result{size, value, size_ret}(event->times[name]);
}

} // namespace pi

PI_DEFINE_REFERENCE_COUNTING(Event, pi_event)
