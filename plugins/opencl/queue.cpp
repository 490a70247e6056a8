#include "opencl/queue.hpp"

#include "common/clock.hpp"
#include "common/entry_points.hpp"

#include <set>

using namespace pi::opencl;

namespace {

struct live_queues {
  std::mutex mutex;
  std::set<pi_queue> queues;
};

live_queues& registry() {
  static auto* const instance = new live_queues;
  return *instance;
}

} // namespace

pi_queue_t::pi_queue_t(pi_context context, pi_device_t& device, queue_ref handle, bool is_profiled)
    : context(context), device(device), handle(std::move(handle)), is_profiled(is_profiled),
      needs_barriers(value_of<cl_bitfield>(api.clGetCommandQueueInfo,
                                           cl_command_queue{this->handle}, CL_QUEUE_PROPERTIES) &
                     CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
      reports(*context, device) {
  const std::lock_guard lock(registry().mutex);
  registry().queues.insert(this);
}

pi_queue_t::~pi_queue_t() {
  const default_floating_point environment;
  // The context's memory may end with this queue.
  if (!has_ended && command_count != 0) api.clFinish(handle);
  const std::lock_guard lock(registry().mutex);
  registry().queues.erase(this);
}

void pi_queue_t::finish_all() noexcept {
  const std::lock_guard lock(registry().mutex);
  for (const pi_queue each : registry().queues)
    if (each->command_count != 0) api.clFinish(each->handle);
}

std::vector<event_ref> pi_queue_t::mark_pending(pi_context context) noexcept {
  std::vector<event_ref> markers;
  if (has_ended) return markers;
  const default_floating_point environment;
  const std::lock_guard lock(registry().mutex);
  for (const pi_queue each : registry().queues) {
    if (each->context.get() != context || each->finished_count_ == each->command_count) continue;
    if (api.clEnqueueMarkerWithWaitList(each->handle, 0, nullptr, markers.emplace_back().out()) ==
        CL_SUCCESS)
      api.clFlush(each->handle);
  }
  return markers;
}

void pi_queue_t::finish() {
  const default_floating_point environment;
  const std::uint64_t last_launch = launch_count.load(std::memory_order_acquire);
  const std::uint64_t count = command_count.load(std::memory_order_acquire);
  if (!has_ended.load(std::memory_order_relaxed)) check(api.clFinish(handle), "wait for the queue");
  finished_count_.store(count, std::memory_order_release);
  context->allocations.collect();
  reports.report(last_launch);
}

bool pi_queue_t::is_idle() {
  if (has_ended || finished_count_ == command_count) return true;
  const std::lock_guard lock(marker_mutex_);
  if (const std::uint64_t count = command_count; count != marked_count_) {
    event_ref next;
    check(api.clEnqueueMarkerWithWaitList(handle, 0, nullptr, next.out()), "query the queue");
    check(api.clFlush(handle), "query the queue");
    marker_ = std::move(next);
    marked_count_ = count;
  }
  return !marker_ || value_of<cl_int>(api.clGetEventInfo, cl_event{marker_},
                                      CL_EVENT_COMMAND_EXECUTION_STATUS) <= CL_COMPLETE;
}

void pi_queue_t::open_reports(pi_gpu_launch& launch, bool prints, command& before) {
  if (reports.is_full()) {
    check(api.clFinish(handle), "wait for the queue");
    reports.gather(launch_count);
  }
  launch.number = launch_count + 1;
  reports.open(launch, prints, before);
}

command::command(pi_queue queue, std::uint32_t num_waits, const pi_event* waits, pi_event* event)
    : queue_(*queue), result_(event) {
  require_driver();
  for (const pi_event awaited : std::span(waits, num_waits))
    if (awaited->queue.get() != queue) waits_.push_back(awaited->handle);
  if (!event) return;
  event_ = ref<pi_event_t>::adopt(new pi_event_t(queue->context.get(), queue));
  if (queue->is_profiled) event_->submit_time_ns = host_time_ns();
}

void command::note_added(event_ref signal) {
  queue_.command_count.fetch_add(1, std::memory_order_release);
  waits_.clear();
  is_empty_ = false;
  if (!event_) return;
  if (queue_.is_profiled && !event_->first) event_->first = std::move(event_->handle);
  event_->handle = std::move(signal);
}

void command::copy(void* destination, const void* source, std::size_t size) {
  if (size == 0 || destination == source) return;
  const usm_functions* const usm = queue_.context->usm;
  add("copy memory", usm ? usm->clEnqueueMemcpyINTEL : api.clEnqueueSVMMemcpy, CL_FALSE,
      destination, source, size);
}

void command::keep_until_done(std::vector<std::byte> memory) const {
  // Leaked if a call fails, since the driver may still read it.
  auto* const kept = new std::vector(std::move(memory));
  event_ref marker;
  check(api.clEnqueueMarkerWithWaitList(queue_.handle, 0, nullptr, marker.out()),
        "enqueue a marker");
  const auto release = [](cl_event, cl_int, void* data) {
    delete static_cast<decltype(kept)>(data);
  };
  check(api.clSetEventCallback(marker, CL_COMPLETE, release, kept), "set a callback");
}

void command::submit() {
  if (is_empty_ && (event_ || !waits_.empty()))
    add("enqueue a marker", api.clEnqueueMarkerWithWaitList);
  check(api.clFlush(queue_.handle), "flush the queue");
  if (!event_) return;
  event_->last_launch = queue_.launch_count.load(std::memory_order_relaxed);
  *result_ = event_.detach();
}

void pi::entry::piQueueCreate(pi_context context, pi_device device, pi_queue_flags flags,
                              pi_queue* queue) {
  pi_device_t& member = context->member(device);
  const bool is_profiled = (flags & PI_QUEUE_PROFILING) != 0;
  const cl_queue_properties profiling[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
  *queue = new pi_queue_t(context, member,
                          queue_ref::make("create a queue", api.clCreateCommandQueueWithProperties,
                                          cl_context{context->handle}, member.id(),
                                          is_profiled ? +profiling : nullptr),
                          is_profiled);
}

PI_DEFINE_REFERENCE_COUNTING(Queue, pi_queue)

void pi::entry::piQueueFinish(pi_queue queue) { queue->finish(); }

void pi::entry::piextQueueIsIdle(pi_queue queue, pi_bool* idle) { *idle = queue->is_idle(); }

void pi::entry::piEnqueueEventsWait(pi_queue queue, uint32_t num_waits, const pi_event* waits,
                                    pi_event* event) {
  command(queue, num_waits, waits, event).submit();
}
