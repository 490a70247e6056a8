#include "level_zero/context.hpp"

#include "common/checks.hpp"
#include "common/entry_points.hpp"

using namespace pi::ze;

namespace {

/// With more than this waiting to be freed, an allocation first waits for the pending commands.
constexpr std::size_t max_deferred_bytes = std::size_t{256} << 20;

owned<ze_context_handle_t> create_context(const pi_platform_t& platform) {
  const ze_context_desc_t desc{ZE_STRUCTURE_TYPE_CONTEXT_DESC};
  return create("create a context", api.zeContextDestroy, api.zeContextCreate, platform.native,
                &desc);
}

void* allocate(pi_context context, memory_kind kind, pi_device device, std::size_t size,
               std::size_t alignment) {
  pi::check_allocation(size, alignment);
  if (kind != memory_kind::host) context->check_member(device);
  pi::common::usm_pool& pool = context->memory.pool_for(kind, device);
  // The program cannot know when a batch is submitted, so it could not keep off this memory then.
  if (is_shared(kind) && device->migrates_at_submission()) context->platform.stop_batching();
  deferred_frees& frees = context->memory.frees;
  const auto reclaim = [&] { frees.force([&] { context->streams.finish_all(); }); };

  if (frees.bytes() > max_deferred_bytes) reclaim();
  void* memory = pool.allocate(size, alignment);
  if (!memory && frees.bytes() != 0) {
    reclaim();
    memory = pool.allocate(size, alignment);
  }
  if (memory) return memory;
  const std::string amount = "cannot allocate " + std::to_string(size) + " bytes ";
  if (!device) throw pi::error(PI_ERROR_OUT_OF_HOST_MEMORY, amount + "of pinned host memory");
  throw pi::error(PI_ERROR_OUT_OF_DEVICE_MEMORY, amount + "on " + device->properties.name);
}

} // namespace

pi_context_t::pi_context_t(std::span<const pi_device> members, ze_context_handle_t given)
    : platform(members.front()->platform), devices(members.begin(), members.end()),
      owner(given ? nullptr : create_context(platform)), native(given ? given : owner.get()),
      memory(native, devices, platform.settings), signals(native, devices), streams(*this) {
  platform.add(this);
}

void pi_context_t::check_member(pi_device device) const {
  if (!device || std::ranges::none_of(devices, std::bind_front(&pi_device_t::is_within, device)))
    throw pi::error(PI_ERROR_INVALID_VALUE, "the device is not one of the context's");
}

void pi::entry::piContextCreate(uint32_t num_devices, const pi_device* devices,
                                pi_context* context) {
  if (num_devices == 0) throw error(PI_ERROR_INVALID_VALUE, "a context needs a device");
  const std::span members(devices, num_devices);
  for (const pi_device each : members)
    if (&each->platform != &members.front()->platform)
      throw error(PI_ERROR_INVALID_VALUE, "the devices of a context must be of one driver");
  *context = new pi_context_t(members);
}

PI_DEFINE_REFERENCE_COUNTING(Context, pi_context)

void pi::entry::piextUSMHostAlloc(pi_context context, size_t size, size_t alignment,
                                  void** pointer) {
  *pointer = allocate(context, memory_kind::host, nullptr, size, alignment);
}

void pi::entry::piextUSMDeviceAlloc(pi_context context, pi_device device, size_t size,
                                    size_t alignment, void** pointer) {
  *pointer = allocate(context, memory_kind::device, device, size, alignment);
}

void pi::entry::piextUSMSharedAlloc(pi_context context, pi_device device, size_t size,
                                    size_t alignment, void** pointer) {
  *pointer = allocate(context, memory_kind::shared, device, size, alignment);
}

void pi::entry::piextUSMReadOnlySharedAlloc(pi_context context, pi_device device, size_t size,
                                            size_t alignment, void** pointer) {
  *pointer = allocate(context, memory_kind::read_only_shared, device, size, alignment);
}

void pi::entry::piextUSMFree(pi_context context, void* pointer) {
  if (!context->memory.free(pointer))
    throw error(PI_ERROR_INVALID_VALUE,
                "the pointer is not the start of a live allocation of this context");
  if (context->memory.frees.bytes() != 0) context->streams.poll_all();
}

void pi::entry::piextUSMGetMemAllocInfo(pi_context context, const void* pointer,
                                        pi_usm_allocation* allocation) {
  *allocation = context->memory.find(pointer);
}
