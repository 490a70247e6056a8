#include "opencl/allocations.hpp"

#include <algorithm>
#include <set>

namespace pi::opencl {
namespace {

constexpr std::size_t max_released_bytes = std::size_t{256} << 20;

struct all_contexts {
  std::mutex mutex;
  std::set<allocations*> members;
};

all_contexts& registry() {
  static auto* const instance = new all_contexts;
  return *instance;
}

} // namespace

allocations::allocations(cl_context context, const usm_functions* usm)
    : context_(context), usm_(usm) {
  const std::lock_guard lock(registry().mutex);
  registry().members.insert(this);
}

allocations::~allocations() {
  collect(true);
  const std::lock_guard lock(registry().mutex);
  registry().members.erase(this);
}

void* allocations::from_driver(pi_usm_kind kind, const pi_device_t& device,
                               std::size_t size) const {
  if (usm_ && kind == PI_USM_HOST)
    return usm_->clHostMemAllocINTEL(context_, nullptr, size, alignment, nullptr);
  if (usm_)
    return (kind == PI_USM_SHARED ? usm_->clSharedMemAllocINTEL : usm_->clDeviceMemAllocINTEL)(
        context_, device.id(), nullptr, size, alignment, nullptr);
  cl_svm_mem_flags flags = CL_MEM_READ_WRITE;
  if (kind != PI_USM_DEVICE)
    flags |= CL_MEM_SVM_FINE_GRAIN_BUFFER |
             (device.svm & CL_DEVICE_SVM_ATOMICS ? CL_MEM_SVM_ATOMICS : 0);
  return api.clSVMAlloc(context_, flags, size, alignment);
}

void* allocations::allocate(pi_usm_kind kind, const pi_device_t& device, std::size_t size) {
  require_driver();
  collect(released_bytes_ > max_released_bytes);
  void* memory = from_driver(kind, device, size);
  if (!memory) {
    const std::lock_guard lock(registry().mutex);
    for (allocations* each : registry().members) each->collect(true);
    memory = from_driver(kind, device, size);
  }
  if (!memory) return nullptr;
  const std::lock_guard lock(mutex_);
  live_.emplace(memory, allocation{size, kind, {}});
  ++version_;
  return memory;
}

void allocations::abandon(void* base) noexcept {
  const std::lock_guard lock(mutex_);
  live_.erase(base);
  ++version_;
}

void allocations::release(void* base, std::vector<event_ref> pending) noexcept {
  {
    const std::lock_guard lock(mutex_);
    const auto ended = live_.extract(base);
    if (!ended) return;
    ++version_;
    released_.push_back({base, ended.mapped().size, std::move(pending)});
    released_bytes_ += ended.mapped().size;
  }
  collect();
}

void allocations::collect(bool waits) noexcept {
  if (released_bytes_.load(std::memory_order_relaxed) == 0 || has_ended) return;
  const auto is_pending = [&](cl_event each) {
    cl_int status = CL_COMPLETE;
    if (waits) api.clWaitForEvents(1, &each);
    api.clGetEventInfo(each, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    return status > CL_COMPLETE;
  };
  const default_floating_point environment;
  std::unique_lock lock(mutex_);
  std::vector<released> taken = std::exchange(released_, {});
  lock.unlock();
  std::erase_if(taken, [&](const released& each) {
    if (std::ranges::any_of(each.pending, is_pending)) return false;
    if (usm_)
      usm_->clMemFreeINTEL(context_, each.base);
    else
      api.clSVMFree(context_, each.base);
    released_bytes_ -= each.size;
    return true;
  });
  lock.lock();
  std::ranges::move(taken, std::back_inserter(released_));
}

std::optional<allocations::place> allocations::locate(const void* pointer) {
  const std::lock_guard lock(mutex_);
  const auto below = live_.lower_bound(const_cast<void*>(pointer));
  if (below == live_.end()) return std::nullopt;
  const std::size_t offset =
      std::bit_cast<std::uintptr_t>(pointer) - std::bit_cast<std::uintptr_t>(below->first);
  if (offset >= below->second.size) return std::nullopt;
  return place{below->first, offset, below->second.kind};
}

cl_mem allocations::buffer_over(void* base) {
  require_driver();
  const std::lock_guard lock(mutex_);
  allocation& whole = live_.at(base);
  if (!whole.buffer)
    whole.buffer = mem_ref(api.clCreateBuffer(context_, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR,
                                              whole.size, base, nullptr));
  return whole.buffer;
}

void allocations::list_for(cl_kernel kernel, std::uint64_t& seen) {
  if (seen == version_.load(std::memory_order_acquire)) return;
  std::vector<void*> all;
  const std::lock_guard lock(mutex_);
  for (const auto& [base, each] : live_) all.push_back(base);
  const cl_int result =
      api.clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, all.size() * sizeof(void*),
                              static_cast<const void*>(all.data()));
  // Older drivers refuse an empty list.
  if (!all.empty()) check(result, "let the kernel use SVM");
  seen = version_;
}

} // namespace pi::opencl
