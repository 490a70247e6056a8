#include "level_zero/event.hpp"

#include "common/entry_points.hpp"
#include "common/info.hpp"
#include "level_zero/device_clock.hpp"

using namespace pi::ze;

namespace {

device_clock read_clock(const pi_device_t& device) {
  // The driver's host time is on a clock that it does not name.
  std::uint64_t unused = 0;
  std::uint64_t ticks = 0;
  check(api.zeDeviceGetGlobalTimestamps(device.native, &unused, &ticks), "read the device's clock");
  return {
      device.tick_ns,
      std::min(device.properties.timestampValidBits, device.properties.kernelTimestampValidBits),
      ticks, pi::host_time_ns()};
}

ze_kernel_timestamp_data_t stamps_of(const pi::ze::signal& step) {
  ze_kernel_timestamp_result_t stamps{};
  check(api.zeEventQueryKernelTimestamp(step.native(), &stamps), "read a command's timestamps");
  return stamps.global;
}

} // namespace

std::vector<pi::ref<pi::ze::signal>> pi::ze::signals_to_await(const pi_queue_t& queue,
                                                              const ordering& order) {
  std::vector<ref<signal>> awaited;
  for (const pi_event each : std::span(order.waits, order.num_waits)) {
    if (each->context.get() != queue.context.get())
      throw error(PI_ERROR_INVALID_VALUE, "the command waits for an event of another context");
    if (each->queue) {
      stream& origin = *each->queue->stream;
      if (&origin == queue.stream.get() || origin.is_retired(each->place.last_step)) continue;
      origin.flush(each->place.last_step);
    }
    awaited.push_back(each->place.end);
  }
  return awaited;
}

void pi_event_t::wait() const {
  if (!queue) return place.end->wait();
  queue->stream->wait(place.last_step);
  queue->stream->print(place.last_launch);
}

bool pi_event_t::is_done() const {
  if (!queue) return place.end->is_set();
  if (!queue->stream->is_done(place.last_step)) return false;
  queue->stream->print(place.last_launch);
  return true;
}

ze_event_handle_t pi_event_t::native() {
  if (!queue) return place.end->native();
  std::call_once(proxied_, [&] {
    proxy_ = queue->stream->visible_signal(place.last_step);
    if (proxy_ || place.end->is_visible()) return;
    proxy_ = context->signals.take(signal_kind::host);
    check(api.zeEventHostSignal(proxy_->native()), "signal an event");
  });
  return (proxy_ ? proxy_ : place.end)->native();
}

std::uint64_t pi_event_t::time_of(pi_profiling_info moment) {
  if (!queue || !queue->is_profiled)
    throw pi::error(PI_ERROR_PROFILING_INFO_NOT_AVAILABLE, "the event's queue is not profiled");
  if (moment != PI_PROFILING_SUBMIT) time_execution();
  return times_ns_[moment];
}

void pi_event_t::time_execution() {
  wait();
  std::call_once(timed_, [&] {
    const std::uint64_t first_tick = stamps_of(*place.start).kernelStart;
    const std::uint64_t last_tick = stamps_of(*place.end).kernelEnd;
    const device_clock clock = read_clock(*queue->device);
    auto& [submitted, started, ended] = times_ns_;
    started = clock.host_time_of(first_tick, submitted);
    ended = std::min(started + clock.elapsed_ns(first_tick, last_tick), clock.host_ns);
  });
}

PI_DEFINE_REFERENCE_COUNTING(Event, pi_event)

void pi::entry::piEventsWait(uint32_t num_events, const pi_event* events) {
  const std::span all(events, num_events);
  for (const pi_event event : all) event->wait();
  for (const pi_event event : all)
    if (event->queue) event->queue->stream->report_failure(event->place.last_launch);
}

void pi::entry::piEventGetInfo(pi_event event, pi_event_info name, size_t size, void* value,
                               size_t* size_ret) {
  if (name != PI_EVENT_INFO_STATUS) info_result::unknown(name);
  info_result{size, value, size_ret}(event->is_done() ? PI_EVENT_COMPLETE : PI_EVENT_SUBMITTED);
}

void pi::entry::piEventGetProfilingInfo(pi_event event, pi_profiling_info name, size_t size,
                                        void* value, size_t* size_ret) {
  if (name > PI_PROFILING_END) info_result::unknown(name);
  info_result{size, value, size_ret}(event->time_of(name));
}
