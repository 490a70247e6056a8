// PI objects to and from the driver's. Modules and kernels come in by program.cpp and kernel.cpp.
#include "common/entry_points.hpp"
#include "common/info.hpp"
#include "level_zero/event.hpp"
#include "level_zero/program.hpp"

#include <bit>

using namespace pi::ze;

namespace {

template <class Handle>
Handle native_of(uintptr_t handle, const char* what) {
  if (handle == 0)
    throw pi::error(PI_ERROR_INVALID_VALUE, std::string("the native ") + what + " is null");
  return std::bit_cast<Handle>(handle);
}

/// Looks among the sub-devices too. Null if there is none.
pi_device find_device(std::span<const pi_device> candidates, ze_device_handle_t native) {
  for (const pi_device each : candidates) {
    if (each->native == native) return each;
    if (const pi_device part = find_device(each->parts.handles, native)) return part;
  }
  return nullptr;
}

} // namespace

void pi::entry::piextPlatformGetNativeHandle(pi_platform platform, uintptr_t* handle) {
  *handle = std::bit_cast<uintptr_t>(platform->native);
}

void pi::entry::piextDeviceGetNativeHandle(pi_device device, uintptr_t* handle) {
  *handle = std::bit_cast<uintptr_t>(device->native);
}

void pi::entry::piextContextGetNativeHandle(pi_context context, pi_device device,
                                            uintptr_t* handle) {
  context->check_member(device);
  *handle = std::bit_cast<uintptr_t>(context->native);
}

void pi::entry::piextQueueGetNativeHandle(pi_queue queue, uintptr_t* handle) {
  *handle = std::bit_cast<uintptr_t>(queue->stream->share());
}

void pi::entry::piextEventGetNativeHandle(pi_event event, uintptr_t* handle) {
  *handle = std::bit_cast<uintptr_t>(event->native());
}

void pi::entry::piextProgramGetNativeHandle(pi_program program, uintptr_t* handle) {
  *handle = std::bit_cast<uintptr_t>(program->modules.front());
}

void pi::entry::piextKernelGetNativeHandle(pi_kernel kernel, uintptr_t* handle) {
  *handle = std::bit_cast<uintptr_t>(kernel->native);
}

void pi::entry::piextKernelGetNativeProgram(pi_kernel kernel, uintptr_t* handle) {
  if (!kernel->module)
    throw error(PI_ERROR_UNSUPPORTED, "the module of a kernel from make_kernel is not known");
  *handle = std::bit_cast<uintptr_t>(kernel->module);
}

void pi::entry::piextContextCreateWithNativeHandle(pi_platform platform, uintptr_t handle,
                                                   pi_context* context) {
  const auto given = native_of<ze_context_handle_t>(handle, "context");
  // A context does not tell its devices, so one that we did not make counts as having all.
  std::vector<pi_device> members = platform->devices.handles;
  platform->for_each_context([&](const pi_context_t& each) {
    if (each.owner.get() == given) members = each.devices;
  });
  *context = new pi_context_t(members, given);
}

void pi::entry::piextContextGetDevices(pi_context context, uint32_t capacity, pi_device* devices,
                                       uint32_t* count) {
  give_list<pi_device>(context->devices, capacity, devices, count);
}

void pi::entry::piextQueueCreateWithNativeHandle(pi_context context, uintptr_t handle,
                                                 pi_device* device, pi_queue* queue) {
  const auto given = native_of<ze_command_list_handle_t>(handle, "command list");
  std::shared_ptr<stream> over = context->streams.find(given);
  if (!over && context->devices.size() != 1)
    throw error(PI_ERROR_INVALID_VALUE,
                "a native command list does not tell its device; make a context of just that one");
  if (!over) over = context->streams.take(context->devices.front(), false, given);
  *device = over->device;
  *queue = new pi_queue_t(context, std::move(over), false);
}

void pi::entry::piextEventCreateWithNativeHandle(pi_context context, uintptr_t handle,
                                                 pi_event* event) {
  *event = new pi_event_t(context, native_of<ze_event_handle_t>(handle, "event"));
}

void pi::entry::piextNativeMemGetAllocInfo(pi_context context, uintptr_t handle,
                                           pi_usm_allocation* allocation) {
  const auto* const address = native_of<const void*>(handle, "memory");
  // The driver would give the whole of a pool's slab.
  *allocation = context->memory.find(address);
  if (allocation->device) return;
  constexpr const char* action = "query native memory";
  ze_memory_allocation_properties_t known{ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES};
  ze_device_handle_t holder = nullptr;
  check(api.zeMemGetAllocProperties(context->native, address, &known, &holder), action);
  const bool is_shared = known.type == ZE_MEMORY_TYPE_SHARED;
  const pi_device owner = find_device(context->devices, holder);
  if ((!is_shared && known.type != ZE_MEMORY_TYPE_DEVICE) || !owner)
    throw error(PI_ERROR_INVALID_VALUE, "the memory is not on a device of the context");
  *allocation = {is_shared ? PI_USM_SHARED : PI_USM_DEVICE, owner};
  check(api.zeMemGetAddressRange(context->native, address, &allocation->base, &allocation->size),
        action);
}
