#include "opencl/context.hpp"

#include "common/checks.hpp"
#include "common/entry_points.hpp"

#include <algorithm>

using namespace pi::opencl;

namespace {

/// That of the largest vector type, which is the most that a driver must grant.
constexpr cl_uint source_alignment = 128;
/// A pool keeps at most this fraction of the device's memory.
constexpr std::size_t cache_divisor = 16;

void* allocate(pi_context context, pi_usm_kind kind, pi_device device, std::size_t size,
               std::size_t alignment) {
  pi::check_allocation(size, alignment);
  pi::common::usm_pool* const pool = context->pool_for(kind, device);
  if (!pool) throw pi::error(PI_ERROR_UNSUPPORTED, "the device has no USM of this kind");
  if (void* const memory = pool->allocate(size, alignment)) return memory;
  throw pi::error(kind == PI_USM_HOST ? PI_ERROR_OUT_OF_HOST_MEMORY : PI_ERROR_OUT_OF_DEVICE_MEMORY,
                  "cannot allocate " + std::to_string(size) + " bytes");
}

} // namespace

class pi_context_t::source final : public pi::common::memory_source {
public:
  source(pi_context_t& owner, pi_usm_kind kind, pi_device_t& device)
      : owner_(owner), kind_(kind), device_(device) {}

  void* allocate(std::size_t size) override {
    require_driver();
    void* const memory = owner_.usm ? from_usm(size) : from_svm(size);
    if (!memory) return nullptr;
    const std::lock_guard lock(owner_.mutex_);
    owner_.allocations_.emplace(memory, size);
    ++owner_.version_;
    return memory;
  }

  void release(void* memory, std::size_t /*size*/) noexcept override {
    {
      const std::lock_guard lock(owner_.mutex_);
      owner_.allocations_.erase(memory);
      ++owner_.version_;
    }
    if (has_ended) return;
    if (owner_.usm)
      owner_.usm->clMemFreeINTEL(owner_.handle, memory);
    else
      api.clSVMFree(owner_.handle, memory);
  }

private:
  void* from_usm(std::size_t size) const {
    const usm_functions& usm = *owner_.usm;
    if (kind_ == PI_USM_HOST)
      return usm.clHostMemAllocINTEL(owner_.handle, nullptr, size, source_alignment, nullptr);
    return (kind_ == PI_USM_SHARED ? usm.clSharedMemAllocINTEL : usm.clDeviceMemAllocINTEL)(
        owner_.handle, device_.id(), nullptr, size, source_alignment, nullptr);
  }

  void* from_svm(std::size_t size) const {
    cl_svm_mem_flags flags = CL_MEM_READ_WRITE;
    if (kind_ != PI_USM_DEVICE)
      flags |= CL_MEM_SVM_FINE_GRAIN_BUFFER |
               (device_.svm & CL_DEVICE_SVM_ATOMICS ? CL_MEM_SVM_ATOMICS : 0);
    return api.clSVMAlloc(owner_.handle, flags, size, source_alignment);
  }

  pi_context_t& owner_;
  pi_usm_kind kind_;
  pi_device_t& device_;
};

pi_context_t::pi_context_t(std::vector<pi_device> members, context_ref handle)
    : devices(std::move(members)), handle(std::move(handle)),
      usm(std::ranges::all_of(devices, &pi_device_t::has_usm) ? &devices[0]->platform.usm
                                                              : nullptr) {}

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
  return &memory.add(
      kind, device, std::make_unique<source>(*this, kind, *holder),
      {source_alignment, holder->get<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE) / cache_divisor});
}

pi_device_t& pi_context_t::member(pi_device device) const {
  for (; device; device = device->parent)
    if (std::ranges::count(devices, device) != 0) return *device;
  throw pi::error(PI_ERROR_INVALID_VALUE, "the device is not one of the context's");
}

std::optional<pi_context_t::place> pi_context_t::locate(const void* pointer) {
  const std::lock_guard lock(mutex_);
  const auto below = allocations_.lower_bound(const_cast<void*>(pointer));
  if (below == allocations_.end()) return std::nullopt;
  const std::size_t offset =
      std::bit_cast<std::uintptr_t>(pointer) - std::bit_cast<std::uintptr_t>(below->first);
  if (offset >= below->second) return std::nullopt;
  return place{below->first, below->second, offset};
}

mem_ref pi_context_t::buffer_over(const place& allocation) const {
  return mem_ref::make("make a buffer over USM", api.clCreateBuffer, cl_context{handle},
                       CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, allocation.size, allocation.base);
}

void pi_context_t::expose_memory(cl_kernel kernel, std::uint64_t& seen) {
  if (usm && seen == 0) {
    const cl_bool yes = CL_TRUE;
    for (const cl_kernel_exec_info kind : {CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
                                           CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
                                           CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL})
      check(api.clSetKernelExecInfo(kernel, kind, sizeof yes, &yes), "let the kernel use USM");
    seen = 1;
  }
  if (usm || seen == version_.load(std::memory_order_acquire)) return;
  std::vector<void*> all;
  const std::lock_guard lock(mutex_);
  for (const auto& [base, size] : allocations_) all.push_back(base);
  if (!all.empty())
    check(api.clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, all.size() * sizeof(void*),
                                  static_cast<const void*>(all.data())),
          "let the kernel use SVM");
  seen = version_;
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
  if (!context->memory.free(pointer))
    throw error(PI_ERROR_INVALID_VALUE,
                "the pointer is not the start of a live allocation of this context");
}

void pi::entry::piextUSMGetMemAllocInfo(pi_context context, const void* pointer,
                                        pi_usm_allocation* allocation) {
  *allocation = context->memory.find(pointer);
}
