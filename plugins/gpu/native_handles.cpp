// PI objects to and from the driver's.
#include "common/entry_points.hpp"
#include "gpu/event.hpp"
#include "gpu/platform.hpp"

#include <algorithm>
#include <bit>

using namespace pi::gpu;

namespace {

/// The device whose shared context is `native`.
pi_device owner_of(driver::context native, std::span<const pi_device> candidates) {
  const current_context current(native);
  const int ordinal = driver::current_ordinal();
  for (pi_device device : candidates) {
    if (device->properties.ordinal != ordinal) continue;
    device->open();
    if (device->native_context() == native) return device;
    throw pi::error(PI_ERROR_INVALID_VALUE, "only a device's primary context can be used");
  }
  throw pi::error(PI_ERROR_INVALID_VALUE, "the native object is of another device");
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
  *handle = std::bit_cast<uintptr_t>(event->end);
}

void pi::entry::piextNativeContextGetDevice(pi_platform platform, uintptr_t handle,
                                            pi_device* device) {
  if (handle == 0) throw error(PI_ERROR_INVALID_VALUE, "the native context is null");
  *device = owner_of(std::bit_cast<driver::context>(handle), platform->handles);
}

void pi::entry::piextQueueCreateWithNativeHandle(pi_context context, uintptr_t handle,
                                                 pi_device* device, pi_queue* queue) {
  const auto stream = std::bit_cast<driver::stream>(handle);
  // The default stream is that of whichever context is current.
  const auto current = context->devices.front()->make_current();
  *device = owner_of(driver::context_of(stream), context->devices);
  *queue = new pi_queue_t(context, *device, PI_QUEUE_DEFAULT, stream);
}

void pi::entry::piextEnqueueNativeEventWait(pi_queue queue, uintptr_t handle) {
  if (handle == 0) throw error(PI_ERROR_INVALID_VALUE, "the native event is null");
  const auto current = queue->device.make_current();
  driver::wait_for(queue->stream, std::bit_cast<driver::event>(handle));
}

void pi::entry::piextNativeMemGetAllocInfo(pi_context context, uintptr_t handle,
                                           pi_usm_allocation* allocation) {
  const auto* const address = std::bit_cast<const void*>(handle);
  // The driver would give the whole of a pool's block.
  *allocation = context->memory.find(address);
  if (allocation->device != nullptr) return;
  const auto current = context->devices.front()->make_current();
  const driver::found_memory found = driver::find_memory(address);
  const auto owner = std::ranges::find(context->devices, found.ordinal,
                                       [](pi_device each) { return each->properties.ordinal; });
  if (allocation->kind == PI_USM_HOST || owner == context->devices.end())
    throw error(PI_ERROR_INVALID_VALUE, "the memory is not on a device of the context");
  *allocation = {PI_USM_DEVICE, *owner, found.base, found.size};
}
