#include "gpu/queue.hpp"

#include "common/entry_points.hpp"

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
      is_profiled((flags & PI_QUEUE_PROFILING) != 0), may_replay((flags & PI_QUEUE_REPLAYS) != 0),
      lane(clean_lane(this->device)), stream(given.value_or(lane.stream)),
      logs_(*context->memory.pool_for(PI_USM_HOST, nullptr)) {}

pi_queue_t::~pi_queue_t() {
  // A lane counts as free once its own stream is idle, and the program's may be gone by now.
  if (stream != lane.stream || !logs_.is_empty()) device.finish();
  replays.reset();
  device.recycle(lane);
}

void pi_queue_t::launch_with_log(const std::function<void(pi_gpu_print_log*)>& launch) {
  const std::lock_guard lock(log_mutex_);
  if (logs_.is_full()) {
    driver::synchronize(stream);
    logs_.flush(UINT64_MAX);
  }
  launch(logs_.open(log_count_ + 1));
  ++log_count_;
}

void pi_queue_t::report(progress done) {
  reported_.store(done.launch, std::memory_order_relaxed);
  print(done);
  pi::report_failure(*lane.failure, done.launch);
}

void pi::entry::piQueueCreate(pi_context context, pi_device device, pi_queue_flags flags,
                              pi_queue* queue) {
  *queue = new pi_queue_t(context, device, flags);
}

PI_DEFINE_REFERENCE_COUNTING(Queue, pi_queue)

void pi::entry::piQueueFinish(pi_queue queue) {
  const progress awaited = queue->enqueued();
  const auto current = queue->device.make_current();
  driver::synchronize(queue->stream);
  queue->report(awaited);
}

void pi::entry::piextQueueIsIdle(pi_queue queue, pi_bool* idle) {
  const progress before = queue->enqueued();
  const auto current = queue->device.make_current();
  *idle = driver::is_done(queue->stream);
  if (*idle) queue->print(before);
}
