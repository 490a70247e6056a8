#include "common/entry_points.hpp"
#include "common/info.hpp"
#include "opencl/queue.hpp"

using namespace pi::opencl;

namespace {

void wait_for(const pi_event_t& event) {
  const default_floating_point environment;
  const cl_event handle = event.handle;
  if (!has_ended.load(std::memory_order_relaxed))
    check(api.clWaitForEvents(1, &handle), "wait for a command");
}

std::uint64_t time_of(const pi_event_t& event, pi_profiling_info moment) {
  if (event.submit_time_ns == 0)
    throw pi::error(PI_ERROR_PROFILING_INFO_NOT_AVAILABLE, "the event's queue is not profiled");
  if (moment == PI_PROFILING_SUBMIT) return event.submit_time_ns;
  wait_for(event);
  const auto read = [](cl_event of, cl_profiling_info name) {
    return value_of<cl_ulong>(api.clGetEventProfilingInfo, of, name);
  };
  const cl_event first = event.first ? event.first : event.handle;
  const std::uint64_t offset = event.queue->device.clock_offset(
      event.submit_time_ns - read(first, CL_PROFILING_COMMAND_QUEUED));
  const cl_ulong start = read(first, CL_PROFILING_COMMAND_START);
  const cl_ulong end = std::max(start, read(event.handle, CL_PROFILING_COMMAND_END));
  return std::max(event.submit_time_ns, offset + (moment == PI_PROFILING_START ? start : end));
}

} // namespace

PI_DEFINE_REFERENCE_COUNTING(Event, pi_event)

void pi::entry::piEventsWait(uint32_t num_events, const pi_event* events) {
  const std::span all(events, num_events);
  for (const pi_event event : all) wait_for(*event);
  for (const pi_event event : all)
    if (event->queue) event->queue->reports.report(event->last_launch);
}

void pi::entry::piEventGetInfo(pi_event event, pi_event_info name, size_t size, void* value,
                               size_t* size_ret) {
  if (name != PI_EVENT_INFO_STATUS) info_result::unknown(name);
  // A negative status is a failure, which the wait reports.
  const cl_int status = has_ended ? CL_COMPLETE
                                  : value_of<cl_int>(api.clGetEventInfo, cl_event{event->handle},
                                                     CL_EVENT_COMMAND_EXECUTION_STATUS);
  info_result{size, value, size_ret}(status <= CL_COMPLETE  ? PI_EVENT_COMPLETE
                                     : status == CL_RUNNING ? PI_EVENT_RUNNING
                                                            : PI_EVENT_SUBMITTED);
}

void pi::entry::piEventGetProfilingInfo(pi_event event, pi_profiling_info name, size_t size,
                                        void* value, size_t* size_ret) {
  if (name > PI_PROFILING_END) info_result::unknown(name);
  info_result{size, value, size_ret}(time_of(*event, name));
}
