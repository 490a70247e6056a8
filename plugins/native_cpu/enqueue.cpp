#include "common/entry_points.hpp"
#include "queue.hpp"

namespace pi {

using cpu::command;

void entry::piEnqueueEventsWait(pi_queue queue, uint32_t num_waits, const pi_event* waits,
                                pi_event* event) {
  queue->enqueue({waits, num_waits}, event,
                 [](command& next) { next.work.emplace<cpu::empty_task>(); });
}

void entry::piEnqueueKernelLaunch(pi_queue queue, pi_kernel kernel, const pi_launch* launch,
                                  uint32_t num_waits, const pi_event* waits, pi_event* event) {
  // Unloading the kernel that is replaced must wait until the queue is unlocked.
  ref<pi_kernel_t> replaced;
  queue->enqueue({waits, num_waits}, event, [&](command& next) {
    next.work.emplace<cpu::kernel_task>(queue->device, kernel, *launch, next.storage,
                                        queue->failures, next.sequence);
    if (next.kernel.get() != kernel) replaced = std::exchange(next.kernel, ref(kernel));
  });
}

void entry::piextUSMEnqueueMemcpy(pi_queue queue, void* destination, const void* source,
                                  size_t size, uint32_t num_waits, const pi_event* waits,
                                  pi_event* event) {
  const pi_rect_copy copy{.destination = destination, .source = source, .size = {size, 1, 1}};
  piextUSMEnqueueMemcpyRect(queue, &copy, num_waits, waits, event);
}

void entry::piextUSMEnqueueMemcpyRect(pi_queue queue, const pi_rect_copy* copy, uint32_t num_waits,
                                      const pi_event* waits, pi_event* event) {
  queue->enqueue({waits, num_waits}, event,
                 [&](command& next) { next.work.emplace<cpu::copy_task>(queue->device, *copy); });
}

void entry::piextUSMEnqueueFill(pi_queue queue, void* destination, const void* pattern,
                                size_t pattern_size, size_t count, uint32_t num_waits,
                                const pi_event* waits, pi_event* event) {
  queue->enqueue({waits, num_waits}, event, [&](command& next) {
    next.work.emplace<cpu::fill_task>(queue->device, destination, pi_bytes{pattern, pattern_size},
                                      count, next.storage);
  });
}

} // namespace pi
