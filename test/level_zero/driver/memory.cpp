#include "memory.hpp"

#include <cstring>
#include <deque>
#include <map>
#include <sys/mman.h>

namespace ze_test {
namespace {

constexpr size_t page = 4096;
/// So many bytes of new memory are not zero. More would slow down tests of large allocations.
constexpr size_t poisoned = 256 << 10;
/// So many freed allocations keep their addresses, so that a use of one is known or faults.
constexpr size_t quarantined = 256;

struct heap {
  std::map<const void*, std::shared_ptr<allocation>> by_base;
  std::deque<allocation*> freed;
};

/// An allocation counts under its own name, not among the objects.
void count_allocations(int change) {
  counter("allocations") += change;
  counter("objects") -= change;
}

void allocate(context& home, ze_memory_type_t type, device* owner, size_t size, size_t alignment,
              void** out) {
  required(out) = nullptr;
  require(size != 0, "the size is zero", ZE_RESULT_ERROR_UNSUPPORTED_SIZE);
  require((alignment & (alignment - 1)) == 0, "the alignment is not a power of two",
          ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT);
  if (size > device::max_allocation) throw failure{ZE_RESULT_ERROR_UNSUPPORTED_SIZE};
  if (alignment > device::max_allocation) throw failure{ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT};
  if (owner && owner->root->allocated + size > device::memory_size)
    throw failure{ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY};

  const auto made = std::make_shared<allocation>();
  alignment = std::max(alignment, page);
  // At least one spare byte follows, so that a pointer to the end is in no other allocation.
  made->mapped = size + alignment;
  made->mapping = mmap(nullptr, made->mapped, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (made->mapping == MAP_FAILED) throw failure{ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY};
  made->base = static_cast<char*>(made->mapping) +
               (-reinterpret_cast<uintptr_t>(made->mapping) & (alignment - 1));
  made->size = size;
  made->type = type;
  made->owner = owner;
  std::memset(made->base, 0xcd, std::min(size, poisoned));
  if (owner) owner->root->allocated += size;
  immortal<heap>().by_base[made->base] = made;
  publish(made, &home);
  count_allocations(1);
  *out = made->base;
}

void check(const ze_host_mem_alloc_desc_t* desc) {
  require_at_most(typed(desc, ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC).flags, 0xf);
}

void check(const ze_device_mem_alloc_desc_t* desc) {
  require_at_most(typed(desc, ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC).flags, 7);
  require(desc->ordinal == 0, "the device has no memory of that ordinal");
}

void allocate_host(ze_context_handle_t handle, const ze_host_mem_alloc_desc_t* desc, size_t size,
                   size_t alignment, void** out) {
  check(desc);
  allocate(get<context>(handle), ZE_MEMORY_TYPE_HOST, nullptr, size, alignment, out);
}

void allocate_device(ze_context_handle_t handle, const ze_device_mem_alloc_desc_t* desc,
                     size_t size, size_t alignment, ze_device_handle_t owner, void** out) {
  auto& home = get<context>(handle);
  check(desc);
  allocate(home, ZE_MEMORY_TYPE_DEVICE, &home.member(owner), size, alignment, out);
}

void allocate_shared(ze_context_handle_t handle, const ze_device_mem_alloc_desc_t* device_desc,
                     const ze_host_mem_alloc_desc_t* host_desc, size_t size, size_t alignment,
                     ze_device_handle_t owner, void** out) {
  auto& home = get<context>(handle);
  check(device_desc);
  check(host_desc);
  require(has("shared"), "the devices have no shared memory", ZE_RESULT_ERROR_UNSUPPORTED_FEATURE);
  allocate(home, ZE_MEMORY_TYPE_SHARED, owner ? &home.member(owner) : nullptr, size, alignment,
           out);
}

/// The live allocation of that context with a byte at `pointer`, or null.
allocation* holder(ze_context_handle_t handle, const void* pointer) {
  const auto& home = get<context>(handle);
  require_pointer(pointer);
  auto* found = find_allocation(pointer);
  const bool holds = found && found->alive && pointer < found->base + found->size;
  return holds && found->home == &home ? found : nullptr;
}

void free_memory(ze_context_handle_t handle, void* pointer) {
  auto* memory = holder(handle, pointer);
  require(memory && memory->base == pointer,
          "the pointer is not the start of a live allocation of the context");
  require(memory->home->indirect_kernels == 0,
          "memory is freed while a kernel with indirect access is pending",
          ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE);
  destroy(*memory);
  count_allocations(-1);
  if (memory->owner) memory->owner->root->allocated -= memory->size;
  mprotect(memory->mapping, memory->mapped, PROT_NONE);
  madvise(memory->mapping, memory->mapped, MADV_DONTNEED);

  auto& all = immortal<heap>();
  all.freed.push_back(memory);
  if (all.freed.size() <= quarantined) return;
  const allocation* oldest = all.freed.front();
  all.freed.pop_front();
  munmap(oldest->mapping, oldest->mapped);
  all.by_base.erase(oldest->base);
}

void get_properties(ze_context_handle_t handle, const void* pointer,
                    ze_memory_allocation_properties_t* properties, ze_device_handle_t* owner) {
  const auto* memory = holder(handle, pointer);
  auto& out = cleared(properties, ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES);
  if (!memory) return;
  out.type = memory->type;
  out.id = reinterpret_cast<uintptr_t>(memory->handle);
  out.pageSize = page;
  if (owner)
    *owner = memory->owner ? static_cast<ze_device_handle_t>(memory->owner->handle) : nullptr;
}

ze_result_t get_range(ze_context_handle_t handle, const void* pointer, void** base, size_t* size) {
  const auto* memory = holder(handle, pointer);
  if (!memory) return ZE_RESULT_ERROR_UNKNOWN;
  if (base) *base = memory->base;
  if (size) *size = memory->size;
  return ZE_RESULT_SUCCESS;
}

} // namespace

allocation* find_allocation(const void* pointer) {
  const auto& all = immortal<heap>().by_base;
  const auto after = all.upper_bound(pointer);
  if (after == all.begin()) return nullptr;
  auto* found = std::prev(after)->second.get();
  return pointer < static_cast<char*>(found->mapping) + found->mapped ? found : nullptr;
}

allocation* accessed(const context& home, const device& user, const void* pointer, size_t size) {
  require_pointer(pointer);
  auto* memory = find_allocation(pointer);
  if (!memory) return nullptr;
  require(memory->alive, "the memory is already freed");
  require(memory->home == &home, "the memory belongs to another context");
  const size_t offset = static_cast<const char*>(pointer) - memory->base;
  require(offset <= memory->size && size <= memory->size - offset,
          "the range runs past the end of its allocation", ZE_RESULT_ERROR_INVALID_SIZE);
  require(memory->type != ZE_MEMORY_TYPE_DEVICE || user.reaches(*memory->owner),
          "the memory is on a device that this one cannot access");
  return memory;
}

ZE_TABLE(ze, Mem, ze_mem_dditable_t) {
  ZE_SHARED(zeMem, AllocHost, allocate_host);
  ZE_SHARED(zeMem, AllocDevice, allocate_device);
  ZE_SHARED(zeMem, AllocShared, allocate_shared);
  ZE_SHARED(zeMem, Free, free_memory);
  ZE_SHARED(zeMem, GetAllocProperties, get_properties);
  ZE_SHARED(zeMem, GetAddressRange, get_range);
}

} // namespace ze_test
