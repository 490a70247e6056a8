#include "gpu/queue.hpp"

#include "common/entry_points.hpp"
#include "common/kernel_reports.hpp"

using namespace pi::gpu;

namespace {

lane clean_lane(device_context& device) {
  const auto current = device.make_current();
  const lane taken = device.take_lane();
  taken.failure->state = PI_GPU_NO_FAILURE;
  return taken;
}

} // namespace

pi_queue_t::pi_queue_t(pi_context context, pi_device device, pi_queue_flags flags,
                       std::optional<driver::stream> given)
    : context(context), device(context->member(device)),
      is_profiled((flags & PI_QUEUE_PROFILING) != 0), lane(clean_lane(this->device)),
      stream(given.value_or(lane.stream)) {}

pi_queue_t::~pi_queue_t() {
  // A lane counts as free once its own stream is idle, and the program's may be gone by now.
  if (stream != lane.stream) device.finish();
  device.recycle(lane);
}

void pi_queue_t::report_failure(std::uint64_t last_launch) const {
  pi::report_failure(*lane.failure, last_launch);
}

void pi::entry::piQueueCreate(pi_context context, pi_device device, pi_queue_flags flags,
                              pi_queue* queue) {
  *queue = new pi_queue_t(context, device, flags);
}

PI_DEFINE_REFERENCE_COUNTING(Queue, pi_queue)

void pi::entry::piQueueFinish(pi_queue queue) {
  const std::uint64_t last_launch = queue->launch_count.load(std::memory_order_relaxed);
  const auto current = queue->device.make_current();
  driver::synchronize(queue->stream);
  queue->report_failure(last_launch);
}

void pi::entry::piextQueueIsIdle(pi_queue queue, pi_bool* idle) {
  const auto current = queue->device.make_current();
  *idle = driver::is_done(queue->stream);
}
