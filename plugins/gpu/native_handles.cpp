// PI objects to and from the driver's.
#include "common/entry_points.hpp"
#include "common/info.hpp"
#include "gpu/event.hpp"
#include "gpu/platform.hpp"

#include <algorithm>
#include <bit>

using namespace pi::gpu;

namespace {

/// CU_STREAM_PER_THREAD and hipStreamPerThread.
constexpr uintptr_t per_thread_stream = 2;

pi_device device_at(int ordinal, std::span<const pi_device> candidates) {
  const auto found = std::ranges::find(candidates, ordinal,
                                       [](pi_device each) { return each->properties.ordinal; });
  return found == candidates.end() ? nullptr : *found;
}

} // namespace

void pi::entry::piextDeviceGetNativeHandle(pi_device device, uintptr_t* handle) {
  *handle = device->properties.ordinal;
}

void pi::entry::piextContextGetNativeHandle(pi_context context, pi_device device,
                                            uintptr_t* handle) {
  *handle = std::bit_cast<uintptr_t>(context->member(device).native_context());
}

void pi::entry::piextQueueGetNativeHandle(pi_queue queue, uintptr_t* handle) {
  *handle = std::bit_cast<uintptr_t>(queue->stream);
}

void pi::entry::piextEventGetNativeHandle(pi_event event, uintptr_t* handle) {
  *handle = std::bit_cast<uintptr_t>(event->given ? event->given : event->end);
}

void pi::entry::piextContextCreateWithNativeHandle(pi_platform platform, uintptr_t handle,
                                                   pi_context* context) {
  if (handle == 0) throw error(PI_ERROR_INVALID_VALUE, "the native context is null");
  const auto given = std::bit_cast<driver::context>(handle);
  const current_context current(given, false);
  // Where the driver refuses it, the thread's own context would pass for it.
  if (driver::exchange_context(given) != given)
    throw error(PI_ERROR_INVALID_VALUE, "the native context is not one of the driver's");
  const pi_device owner = device_at(driver::current_ordinal(), platform->handles);
  if (!owner) throw error(PI_ERROR_INVALID_VALUE, "the native context is on an unusable device");
  *context =
      new pi_context_t({&owner, 1}, given == owner->shared.native_context() ? nullptr : given);
}

void pi::entry::piextContextGetDevices(pi_context context, uint32_t capacity, pi_device* devices,
                                       uint32_t* count) {
  give_list<pi_device>(context->devices, capacity, devices, count);
}

void pi::entry::piextQueueCreateWithNativeHandle(pi_context context, uintptr_t handle,
                                                 pi_device* device, pi_queue* queue) {
  if (handle == per_thread_stream)
    throw error(
        PI_ERROR_INVALID_VALUE,
        "the per-thread default stream cannot be a queue, since any thread may submit to one");
  const auto stream = std::bit_cast<driver::stream>(handle);
  // The default stream is that of whichever context is current.
  const auto current = context->member(context->devices.front()).make_current();
  const auto owner =
      std::ranges::find(context->devices, driver::context_of(stream),
                        [&](pi_device each) { return context->member(each).native_context(); });
  if (owner == context->devices.end())
    throw error(PI_ERROR_INVALID_VALUE, "the native stream is of another context");
  *device = *owner;
  *queue = new pi_queue_t(context, *owner, PI_QUEUE_DEFAULT, stream);
}

void pi::entry::piextEventCreateWithNativeHandle(pi_context context, uintptr_t handle,
                                                 pi_event* event) {
  if (handle == 0) throw error(PI_ERROR_INVALID_VALUE, "the native event is null");
  // An event of our own stands for its latest recording, so the program may record it again.
  const auto given = std::bit_cast<driver::event>(handle);
  const auto waiter =
      ref<pi_queue_t>::adopt(new pi_queue_t(context, context->devices.front(), PI_QUEUE_DEFAULT));
  enqueue(waiter.get(), {0, nullptr, event},
          [&](driver::stream stream) { driver::wait_for(stream, given); });
  (*event)->given = given;
}

void pi::entry::piextNativeMemGetAllocInfo(pi_context context, uintptr_t handle,
                                           pi_usm_allocation* allocation) {
  const auto* const address = std::bit_cast<const void*>(handle);
  // The driver would give the whole of a pool's block.
  *allocation = context->memory.find(address);
  if (allocation->device != nullptr) return;
  const auto current = context->member(context->devices.front()).make_current();
  const driver::found_memory found = driver::find_memory(address);
  const pi_device owner = device_at(found.ordinal, context->devices);
  if (allocation->kind == PI_USM_HOST || !owner)
    throw error(PI_ERROR_INVALID_VALUE, "the memory is not on a device of the context");
  *allocation = {PI_USM_DEVICE, owner, found.base, found.size};
}
