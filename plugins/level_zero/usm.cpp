#include "level_zero/usm.hpp"

#include <unistd.h>

namespace pi::ze {
namespace {

constexpr std::size_t page_size = 4096;
/// By default a pool keeps at most this fraction of the memory that it draws on.
constexpr std::size_t cache_divisor = 16;
constexpr std::size_t scratch_cache_size = std::size_t{48} << 20;

class driver_memory final : public common::memory_source {
public:
  driver_memory(ze_context_handle_t context, deferred_frees& frees, memory_kind kind,
                pi_device device, std::size_t max_size)
      : context_(context), frees_(frees), kind_(kind), device_(device), max_size_(max_size) {}

  void* allocate(std::size_t size) override {
    if (size > max_size_) return nullptr;
    void* memory = nullptr;
    const ze_result_t result = ask_driver(size, &memory);
    if (result == ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY ||
        result == ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY ||
        result == ZE_RESULT_ERROR_UNSUPPORTED_SIZE)
      return nullptr;
    check(result, "allocate memory");
    owned<void*> block(
        memory, enter_in_ledger([context = context_, memory] { api.zeMemFree(context, memory); }));
    const std::lock_guard lock(mutex_);
    blocks_.emplace(memory, std::move(block));
    return memory;
  }

  void release(void* memory, std::size_t size) noexcept override {
    std::unique_lock lock(mutex_);
    auto block = blocks_.extract(memory);
    lock.unlock();
    frees_.release(std::move(block.mapped()), size);
  }

private:
  ze_result_t ask_driver(std::size_t size, void** memory) const {
    const ze_host_mem_alloc_desc_t host{ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    ze_device_mem_alloc_desc_t device{ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
    if (kind_ == memory_kind::host)
      return api.zeMemAllocHost(context_, &host, size, page_size, memory);
    if (kind_ == memory_kind::device)
      return api.zeMemAllocDevice(context_, &device, size, page_size, device_->native, memory);
    if (kind_ == memory_kind::read_only_shared) device.flags = ZE_DEVICE_MEM_ALLOC_FLAG_BIAS_CACHED;
    return api.zeMemAllocShared(context_, &device, &host, size, page_size, device_->native, memory);
  }

  ze_context_handle_t context_;
  deferred_frees& frees_;
  memory_kind kind_;
  pi_device device_;
  std::size_t max_size_;
  std::mutex mutex_;
  std::map<void*, owned<void*>> blocks_;
};

std::size_t host_memory_size() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

std::size_t max_host_allocation(std::span<const pi_device> devices) {
  std::size_t most = host_memory_size();
  for (const pi_device each : devices) most = std::min(most, each->max_allocation_size());
  return most;
}

} // namespace

void deferred_frees::release(owned<void*> memory, std::size_t size) {
  const std::lock_guard lock(mutex_);
  waiting_.push_back({std::move(memory), size, ++count_});
  bytes_ += size;
  if (busy_streams_ == 0) free_up_to(count_);
}

void deferred_frees::begin_work() {
  const std::lock_guard lock(mutex_);
  ++busy_streams_;
}

void deferred_frees::end_work() {
  const std::lock_guard lock(mutex_);
  if (--busy_streams_ == 0) free_up_to(count_);
}

void deferred_frees::force(const std::function<void()>& finish) {
  std::unique_lock lock(mutex_);
  const std::uint64_t last = count_;
  lock.unlock();
  finish();
  lock.lock();
  free_up_to(last);
}

void deferred_frees::free_up_to(std::uint64_t number) {
  auto next = waiting_.begin();
  for (; next != waiting_.end() && next->number <= number; ++next) bytes_ -= next->size;
  waiting_.erase(waiting_.begin(), next);
}

usm::usm(ze_context_handle_t context, std::span<const pi_device> devices, const settings& chosen)
    : context_(context), settings_(chosen), max_host_size_(max_host_allocation(devices)),
      scratch_(std::make_unique<driver_memory>(context, frees, memory_kind::host, nullptr,
                                               max_host_size_),
               {page_size, scratch_cache_size}) {}

common::pool_options usm::options_for(memory_kind kind, pi_device device) const {
  const std::size_t capacity = device ? device->memory_size : host_memory_size();
  const settings::pool& given = settings_.pools[static_cast<std::size_t>(kind)];
  common::pool_options options{page_size,
                               settings_.max_pool_size.value_or(capacity / cache_divisor)};
  options.max_pooled_size =
      settings_.has_pool ? given.max_pooled_size.value_or(options.max_pooled_size) : 0;
  options.capacity = given.capacity.value_or(options.capacity);
  options.min_slab_size = given.min_slab_size.value_or(options.min_slab_size);
  // Without concurrent access a whole allocation of the driver's belongs to one side at a time, so
  // the host's use of one block would take its neighbours from a running kernel.
  options.shares_slabs =
      kind != memory_kind::shared || given.max_pooled_size ||
      (device->access.sharedSingleDeviceAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT);
  return options;
}

common::usm_pool& usm::pool_for(memory_kind kind, pi_device device) {
  constexpr pi_usm_kind kinds[] = {PI_USM_HOST, PI_USM_DEVICE, PI_USM_SHARED, PI_USM_SHARED};
  const pi_usm_kind seen_as = kinds[static_cast<std::size_t>(kind)];
  common::usm_pool_set& pools = kind == memory_kind::read_only_shared ? read_only_ : writable_;
  if (common::usm_pool* const found = pools.pool_for(seen_as, device)) return *found;
  if (is_shared(kind) &&
      !(device->access.sharedSingleDeviceAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_RW))
    throw error(PI_ERROR_UNSUPPORTED, "the device has no shared memory");
  // Two threads may each add one, of which the second then serves just this allocation.
  const std::size_t max_size = device ? device->max_allocation_size() : max_host_size_;
  return pools.add(seen_as, device,
                   std::make_unique<driver_memory>(context_, frees, kind, device, max_size),
                   options_for(kind, device));
}

pi_usm_allocation usm::find(const void* pointer) const {
  const pi_usm_allocation found = writable_.find(pointer);
  return found.kind != PI_USM_UNKNOWN ? found : read_only_.find(pointer);
}

usm::scratch_bytes usm::take_scratch(std::size_t size) {
  if (void* const memory = scratch_.allocate(size, 0))
    return {static_cast<std::byte*>(memory), {&scratch_}};
  throw error(PI_ERROR_OUT_OF_HOST_MEMORY,
              "cannot allocate " + std::to_string(size) + " bytes of host memory for a command");
}

} // namespace pi::ze
