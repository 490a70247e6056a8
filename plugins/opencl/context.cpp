#include "opencl/context.hpp"

#include "common/checks.hpp"
#include "common/entry_points.hpp"
#include "opencl/queue.hpp"

#include <algorithm>

using namespace pi::opencl;

namespace {

/// A pool keeps at most this fraction of the device's memory.
constexpr std::size_t cache_divisor = 16;

void* allocate(pi_context context, pi_usm_kind kind, pi_device device, std::size_t size,
               std::size_t alignment) {
  pi::check_allocation(size, alignment);
  pi::common::usm_pool* const pool = context->pool_for(kind, device);
  if (!pool) throw pi::error(PI_ERROR_UNSUPPORTED, "the device has no USM of this kind");
  // Interop makes sub-buffers of it.
  if (kind == PI_USM_DEVICE && device->base_alignment > allocations::alignment)
    alignment = std::max(alignment, device->base_alignment);
  if (void* const memory = pool->allocate(size, alignment)) return memory;
  throw pi::error(kind == PI_USM_HOST ? PI_ERROR_OUT_OF_HOST_MEMORY : PI_ERROR_OUT_OF_DEVICE_MEMORY,
                  "cannot allocate " + std::to_string(size) + " bytes");
}

struct source final : pi::common::memory_source {
  source(pi_context_t& owner, pi_usm_kind kind, pi_device_t& device)
      : owner(owner), kind(kind), device(device) {}

  void* allocate(std::size_t size) override {
    return owner.allocations.allocate(kind, device, size);
  }
  void release(void* memory, std::size_t /*size*/) noexcept override {
    const std::lock_guard lock(owner.releasing);
    owner.allocations.release(memory, pi_queue_t::mark_pending(&owner));
  }

  pi_context_t& owner;
  pi_usm_kind kind;
  pi_device_t& device;
};

} // namespace

pi_context_t::pi_context_t(std::vector<pi_device> members, context_ref handle)
    : devices(std::move(members)), handle(std::move(handle)),
      usm(std::ranges::all_of(devices, &pi_device_t::has_usm) ? &devices[0]->platform.usm
                                                              : nullptr),
      allocations(this->handle, usm) {}

pi_context_t::~pi_context_t() {
  for (const auto& [block, each] : viewed_)
    if (const auto place = allocations.locate(block); place && !each.views.expired())
      allocations.abandon(place->base);
}

pi::common::usm_pool* pi_context_t::pool_for(pi_usm_kind kind, pi_device device) {
  if (auto* const known = memory.pool_for(kind, device)) return known;
  const auto has_kind = [&](pi_device each) {
    if (kind == PI_USM_DEVICE) return usm || each->svm != 0;
    return (each->features & (kind == PI_USM_HOST ? PI_FEATURE_USM_HOST : PI_FEATURE_USM_SHARED)) !=
           0;
  };
  const pi_device holder =
      kind == PI_USM_HOST ? std::ranges::max(devices, {}, has_kind) : &member(device);
  if (!has_kind(holder)) return nullptr;
  // Without concurrent access a whole allocation of the driver's belongs to one side at a time, so
  // the host's use of one block would take its neighbours from a running kernel.
  const bool migrates =
      kind == PI_USM_SHARED && usm && holder->type != PI_DEVICE_TYPE_CPU &&
      !(holder->get<cl_bitfield>(CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL) &
        CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL);
  return &memory.add(
      kind, device, std::make_unique<source>(*this, kind, *holder),
      {.source_alignment = allocations::alignment,
       .cache_limit = holder->get<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE) / cache_divisor,
       .shares_slabs = !migrates});
}

pi_device_t& pi_context_t::member(pi_device device) const {
  for (; device; device = device->parent)
    if (std::ranges::count(devices, device) != 0) return *device;
  throw pi::error(PI_ERROR_INVALID_VALUE, "the device is not one of the context's");
}

void pi_context_t::keep_for(cl_mem view, const void* pointer) {
  const std::lock_guard lock(mutex_);
  std::weak_ptr<void>& views = viewed_[memory.find(pointer).base].views;
  std::shared_ptr<void> token = views.lock();
  if (!token) views = token = std::make_shared<char>();
  has_viewed_ = true;
  const auto drop = [](cl_mem, void* data) { delete static_cast<std::shared_ptr<void>*>(data); };
  check(api.clSetMemObjectDestructorCallback(view, drop, new std::shared_ptr(token)),
        "set a callback");
}

bool pi_context_t::free(void* pointer) {
  if (!has_viewed_.load(std::memory_order_acquire)) return memory.free(pointer);
  const std::lock_guard lock(mutex_);
  const auto found = viewed_.find(pointer);
  const bool was_live =
      found == viewed_.end() ? memory.free(pointer) : !std::exchange(found->second.is_freed, true);
  std::erase_if(viewed_, [&](const auto& each) {
    const bool is_unviewed = each.second.views.expired();
    if (is_unviewed && each.second.is_freed) memory.free(each.first);
    return is_unviewed;
  });
  has_viewed_ = !viewed_.empty();
  return was_live;
}

void pi_context_t::expose_memory(cl_kernel kernel, std::uint64_t& seen) {
  if (!usm) return allocations.list_for(kernel, seen);
  if (seen != 0) return;
  const auto expose = [&](cl_kernel_exec_info kind, std::uint64_t feature) {
    const cl_bool yes = CL_TRUE;
    if (std::ranges::any_of(devices,
                            [&](pi_device each) { return (each->features & feature) == feature; }))
      check(api.clSetKernelExecInfo(kernel, kind, sizeof yes, &yes), "let the kernel use USM");
  };
  expose(CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL, 0);
  expose(CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL, PI_FEATURE_USM_HOST);
  expose(CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL, PI_FEATURE_USM_SHARED);
  seen = 1;
}

void pi::entry::piContextCreate(uint32_t num_devices, const pi_device* devices,
                                pi_context* context) {
  if (num_devices == 0) throw error(PI_ERROR_INVALID_VALUE, "a context needs a device");
  const std::vector members(devices, devices + num_devices);
  const cl_context_properties properties[] = {
      CL_CONTEXT_PLATFORM, std::bit_cast<cl_context_properties>(members[0]->platform.id), 0};
  *context = new pi_context_t(members, context_ref::make("create a context", api.clCreateContext,
                                                         +properties, num_devices,
                                                         ids_of(members).data(), nullptr, nullptr));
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
  if (!context->free(pointer))
    throw error(PI_ERROR_INVALID_VALUE,
                "the pointer is not the start of a live allocation of this context");
}

void pi::entry::piextUSMGetMemAllocInfo(pi_context context, const void* pointer,
                                        pi_usm_allocation* allocation) {
  *allocation = context->memory.find(pointer);
}
