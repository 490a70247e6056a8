// Platforms, devices, contexts, queues and events to and from the driver's.
#include "common/entry_points.hpp"
#include "common/info.hpp"
#include "opencl/program.hpp"
#include "opencl/queue.hpp"

using namespace pi::opencl;

namespace {

pi_device known_device(pi_platform_t& platform, cl_device_id id) {
  if (const pi_device found = platform.find(id)) return found;
  throw pi::error(PI_ERROR_INVALID_VALUE, "the native object is on a device of another platform, "
                                          "or on a sub-device that SYCL did not make");
}

/// An event of `context` that follows one of another.
event_ref bridge(cl_context context, cl_event given) {
  event_ref made = event_ref::make("create an event", api.clCreateUserEvent, context);
  event_ref held = event_ref::shared(made.number());
  const auto pass_on = [](cl_event, cl_int status, void* data) {
    const event_ref follower(static_cast<cl_event>(data));
    api.clSetUserEventStatus(follower, status);
  };
  check(api.clSetEventCallback(given, CL_COMPLETE, pass_on, held), "set a callback");
  *held.out() = nullptr;
  return made;
}

template <class Reference>
void retain(std::uintptr_t handle) {
  *Reference::shared(handle).out() = nullptr;
}

} // namespace

void pi::entry::piextPlatformGetNativeHandle(pi_platform platform, uintptr_t* handle) {
  *handle = std::bit_cast<uintptr_t>(platform->id);
}

void pi::entry::piextDeviceGetNativeHandle(pi_device device, uintptr_t* handle) {
  *handle = device->handle.number();
}

void pi::entry::piextContextGetNativeHandle(pi_context context, pi_device /*device*/,
                                            uintptr_t* handle) {
  *handle = context->handle.number();
}

void pi::entry::piextQueueGetNativeHandle(pi_queue queue, uintptr_t* handle) {
  *handle = queue->handle.number();
}

void pi::entry::piextEventGetNativeHandle(pi_event event, uintptr_t* handle) {
  *handle = (event->given ? event->given : event->handle).number();
}

void pi::entry::piextNativeHandleRetain(pi_native_kind kind, uintptr_t handle) {
  constexpr void (*by_kind[])(uintptr_t) = {
      retain<device_ref>,  retain<context_ref>, retain<queue_ref>, retain<event_ref>,
      retain<program_ref>, retain<kernel_ref>,  retain<mem_ref>};
  if (kind >= std::size(by_kind))
    throw error(PI_ERROR_INVALID_VALUE, "there is no such kind of native object");
  require_driver();
  by_kind[kind](handle);
}

void pi::entry::piextContextCreateWithNativeHandle(pi_platform platform, uintptr_t handle,
                                                   pi_context* context) {
  context_ref given = context_ref::shared(handle);
  std::vector<pi_device> members;
  for (const cl_device_id id :
       list_of<cl_device_id>(api.clGetContextInfo, cl_context{given}, CL_CONTEXT_DEVICES))
    members.push_back(known_device(*platform, id));
  if (members.empty()) throw error(PI_ERROR_INVALID_VALUE, "the native context has no device");
  *context = new pi_context_t(std::move(members), std::move(given));
}

void pi::entry::piextContextGetDevices(pi_context context, uint32_t capacity, pi_device* devices,
                                       uint32_t* count) {
  give_list<pi_device>(context->devices, capacity, devices, count);
}

void pi::entry::piextQueueCreateWithNativeHandle(pi_context context, uintptr_t handle,
                                                 pi_device* device, pi_queue* queue) {
  queue_ref given = queue_ref::shared(handle);
  const cl_command_queue native = given;
  require_owner(*context,
                value_of<cl_context>(api.clGetCommandQueueInfo, native, CL_QUEUE_CONTEXT));
  *device =
      known_device(context->devices[0]->platform,
                   value_of<cl_device_id>(api.clGetCommandQueueInfo, native, CL_QUEUE_DEVICE));
  *queue = new pi_queue_t(context, context->member(*device), std::move(given), false);
}

void pi::entry::piextEventCreateWithNativeHandle(pi_context context, uintptr_t handle,
                                                 pi_event* event) {
  auto made = ref<pi_event_t>::adopt(new pi_event_t(context, nullptr));
  made->handle = event_ref::shared(handle);
  const cl_event given = made->handle;
  // Another queue may wait for a command only once it is flushed.
  if (const auto queue =
          value_of<cl_command_queue>(api.clGetEventInfo, given, CL_EVENT_COMMAND_QUEUE);
      queue &&
      value_of<cl_int>(api.clGetEventInfo, given, CL_EVENT_COMMAND_EXECUTION_STATUS) == CL_QUEUED)
    check(api.clFlush(queue), "flush the event's queue");
  if (value_of<cl_context>(api.clGetEventInfo, given, CL_EVENT_CONTEXT) != context->handle)
    made->given = std::exchange(made->handle, bridge(context->handle, given));
  *event = made.detach();
}
