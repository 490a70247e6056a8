#include "common/entry_points.hpp"
#include "level_zero/event.hpp"

using namespace pi::ze;

void pi::entry::piQueueCreate(pi_context context, pi_device device, pi_queue_flags flags,
                              pi_queue* queue) {
  context->check_member(device);
  const bool is_profiled = (flags & PI_QUEUE_PROFILING) != 0;
  *queue =
      new pi_queue_t(context, context->streams.take(device, is_profiled, nullptr), is_profiled);
}

PI_DEFINE_REFERENCE_COUNTING(Queue, pi_queue)

void pi::entry::piQueueFinish(pi_queue queue) {
  const std::uint64_t last_launch = queue->stream->launch_count();
  queue->stream->finish();
  queue->stream->print(last_launch);
  queue->stream->report_failure(last_launch);
}

void pi::entry::piextQueueIsIdle(pi_queue queue, pi_bool* idle) {
  const std::uint64_t last_launch = queue->stream->launch_count();
  *idle = queue->stream->is_idle();
  if (*idle) queue->stream->print(last_launch);
}

void pi::entry::piEnqueueEventsWait(pi_queue queue, uint32_t num_waits, const pi_event* waits,
                                    pi_event* event) {
  enqueue(queue, {num_waits, waits, event}, {}, [](stream::command&) {});
}
