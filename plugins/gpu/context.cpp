#include "gpu/context.hpp"

#include "common/checks.hpp"
#include "common/entry_points.hpp"

#include <unistd.h>

#include <algorithm>

using namespace pi::gpu;

namespace {

/// A pool keeps at most this fraction of the memory that it draws on.
constexpr std::size_t cache_divisor = 16;

std::size_t host_memory_size() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

class driver_memory final : public pi::common::memory_source {
public:
  driver_memory(device_context& device, pi_usm_kind kind, std::size_t capacity)
      : device_(device), kind_(kind), capacity_(capacity) {}

  void* allocate(std::size_t size) override {
    // The driver would grant shared memory of any size, and stall the machine trying to pin.
    if (size > capacity_) return nullptr;
    const auto current = device_.make_current();
    return driver::allocate(kind_, size);
  }

  void release(void* memory, std::size_t /*size*/) noexcept override {
    const auto current = device_.make_current();
    driver::release(kind_, memory);
  }

private:
  device_context& device_;
  pi_usm_kind kind_;
  std::size_t capacity_;
};

void* allocate(pi_context context, pi_usm_kind kind, pi_device device, std::size_t size,
               std::size_t alignment) {
  pi::check_allocation(size, alignment);
  if (kind != PI_USM_HOST) context->member(device);
  pi::common::usm_pool* const pool = context->memory.pool_for(kind, device);
  if (!pool) throw pi::error(PI_ERROR_UNSUPPORTED, "the device has no shared memory");
  if (void* const memory = pool->allocate(size, alignment)) return memory;
  const std::string amount = "cannot allocate " + std::to_string(size) + " bytes ";
  if (kind == PI_USM_HOST)
    throw pi::error(PI_ERROR_OUT_OF_HOST_MEMORY, amount + "of pinned host memory");
  throw pi::error(PI_ERROR_OUT_OF_DEVICE_MEMORY, amount + "on " + device->properties.name);
}

} // namespace

pi_context_t::pi_context_t(std::span<const pi_device> members, driver::context given)
    : devices(members.begin(), members.end()),
      adopted(given ? std::make_unique<device_context>(members.front()->properties, given)
                    : nullptr) {
  const auto add_pool = [&](pi_usm_kind kind, pi_device_t& device, std::size_t capacity) {
    memory.add(kind, kind == PI_USM_HOST ? nullptr : &device,
               std::make_unique<driver_memory>(member(&device), kind, capacity),
               {driver::allocation_alignment, capacity / cache_divisor});
  };
  for (pi_device device : devices) {
    member(device).open();
    add_pool(PI_USM_DEVICE, *device, device->properties.memory_size);
    if (device->properties.features & PI_FEATURE_USM_SHARED)
      add_pool(PI_USM_SHARED, *device, device->properties.memory_size);
  }
  add_pool(PI_USM_HOST, *devices.front(), host_memory_size());
}

device_context& pi_context_t::member(pi_device device) const {
  if (std::ranges::find(devices, device) == devices.end())
    throw pi::error(PI_ERROR_INVALID_VALUE, "the device is not one of the context's");
  return adopted ? *adopted : device->shared;
}

pi_device pi_context_t::only_device(const char* object) const {
  if (devices.size() == 1) return devices.front();
  throw pi::error(PI_ERROR_INVALID_VALUE, std::string("a native ") + object +
                                              " is of one device; make a context of just that one");
}

void pi::entry::piContextCreate(uint32_t num_devices, const pi_device* devices,
                                pi_context* context) {
  if (num_devices == 0) throw error(PI_ERROR_INVALID_VALUE, "a context needs a device");
  *context = new pi_context_t({devices, num_devices});
}

PI_DEFINE_REFERENCE_COUNTING(Context, pi_context)

void pi::entry::piextUSMHostAlloc(pi_context context, size_t size, size_t alignment,
                                  void** pointer) {
  *pointer = allocate(context, PI_USM_HOST, nullptr, size, alignment);
}

void pi::entry::piextUSMDeviceAlloc(pi_context context, pi_device device, size_t size,
                                    size_t alignment, void** pointer) {
  *pointer = allocate(context, PI_USM_DEVICE, device, size, alignment);
}

void pi::entry::piextUSMSharedAlloc(pi_context context, pi_device device, size_t size,
                                    size_t alignment, void** pointer) {
  *pointer = allocate(context, PI_USM_SHARED, device, size, alignment);
}

void pi::entry::piextUSMFree(pi_context context, void* pointer) {
  if (!context->memory.free(pointer))
    throw error(PI_ERROR_INVALID_VALUE,
                "the pointer is not the start of a live allocation of this context");
}

void pi::entry::piextUSMGetMemAllocInfo(pi_context context, const void* pointer,
                                        pi_usm_allocation* allocation) {
  *allocation = context->memory.find(pointer);
}
