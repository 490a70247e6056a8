// Contexts, which hold nothing but their memory.
#include "context.hpp"

#include "common/checks.hpp"
#include "common/entry_points.hpp"

#include <sys/mman.h>

namespace pi {
namespace {

constexpr std::size_t page_size = std::size_t{4} << 10;
constexpr std::size_t huge_page_size = std::size_t{2} << 20;
constexpr std::size_t source_alignment = 256;

class mapped_memory final : public common::memory_source {
public:
  void* allocate(std::size_t size) override {
    // Linux would promise more memory than there is, and kill the process that then uses it.
    void* memory = nullptr;
    if (size > device_->limits.memory) return nullptr;
    if (device_->mapped_bytes.fetch_add(size) + size <= device_->limits.memory) memory = map(size);
    if (!memory) device_->mapped_bytes -= size;
    return memory;
  }

  void release(void* memory, std::size_t size) noexcept override {
    const std::size_t offset = reinterpret_cast<std::uintptr_t>(memory) % page_size_for(size);
    munmap(static_cast<char*>(memory) - offset, offset + size);
    device_->mapped_bytes -= size;
  }

private:
  static std::size_t page_size_for(std::size_t size) {
    return size >= huge_page_size ? huge_page_size : page_size;
  }

  static void* map(std::size_t size) {
    // Arrays that start at the same place in their pages compete for the same cache sets, and make
    // loads seem to depend on stores. So each starts at another place.
    static std::atomic<unsigned> count;
    const std::size_t page = page_size_for(size);
    const std::size_t offset = count++ % 16 * (2 * page_size + 5 * source_alignment) % page;
    const std::size_t length = (offset + size + page_size - 1) / page_size * page_size;
    const std::size_t slack = page - page_size;

    void* const mapping =
        mmap(nullptr, length + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) return nullptr;
    const std::size_t head = -reinterpret_cast<std::uintptr_t>(mapping) % page;
    char* const start = static_cast<char*>(mapping) + head;
    if (head != 0) munmap(mapping, head);
    if (head != slack) munmap(start + length, slack - head);
    if (page == huge_page_size) madvise(start, length, MADV_HUGEPAGE);
    return start + offset;
  }

  const pi_device device_ = &pi_device_t::root();
};

common::usm_pool& add_pool(common::usm_pool_set& pools, pi_usm_kind kind, pi_device device) {
  return pools.add(kind, device, std::make_unique<mapped_memory>(),
                   {.source_alignment = source_alignment,
                    .cache_limit = pi_device_t::root().limits.memory / 16});
}

common::usm_pool& pool_for(pi_context context, pi_usm_kind kind, pi_device device) {
  if (auto* pool = context->memory.pool_for(kind, device)) return *pool;
  if (!device) throw error(PI_ERROR_INVALID_VALUE, "the allocation has no device");
  return add_pool(context->memory, kind, device);
}

void* allocate(pi_context context, pi_usm_kind kind, pi_device device, std::size_t size,
               std::size_t alignment) {
  check_allocation(size, alignment);
  if (void* memory = pool_for(context, kind, device).allocate(size, alignment)) return memory;
  const pi_device_t& root = pi_device_t::root();
  throw error(device ? PI_ERROR_OUT_OF_DEVICE_MEMORY : PI_ERROR_OUT_OF_HOST_MEMORY,
              "cannot allocate " + std::to_string(size) + " bytes: the CPU device has " +
                  std::to_string(root.limits.memory) + ", of which " +
                  std::to_string(root.mapped_bytes) + " are in use");
}

} // namespace

void entry::piContextCreate(uint32_t num_devices, const pi_device*, pi_context* context) {
  if (num_devices == 0) throw error(PI_ERROR_INVALID_VALUE, "a context needs a device");
  *context = new pi_context_t;
}

void entry::piextUSMHostAlloc(pi_context context, size_t size, size_t alignment, void** pointer) {
  *pointer = allocate(context, PI_USM_HOST, nullptr, size, alignment);
}

void entry::piextUSMDeviceAlloc(pi_context context, pi_device device, size_t size, size_t alignment,
                                void** pointer) {
  *pointer = allocate(context, PI_USM_DEVICE, device, size, alignment);
}

void entry::piextUSMSharedAlloc(pi_context context, pi_device device, size_t size, size_t alignment,
                                void** pointer) {
  *pointer = allocate(context, PI_USM_SHARED, device, size, alignment);
}

void entry::piextUSMFree(pi_context context, void* pointer) {
  if (!context->memory.free(pointer))
    throw error(PI_ERROR_INVALID_VALUE,
                "the pointer to free is not the start of a live allocation of this context");
}

void entry::piextUSMGetMemAllocInfo(pi_context context, const void* pointer,
                                    pi_usm_allocation* allocation) {
  *allocation = context->memory.find(pointer);
}

} // namespace pi

pi_context_t::pi_context_t() {
  for (const auto kind : {PI_USM_DEVICE, PI_USM_SHARED})
    pi::add_pool(memory, kind, &pi_device_t::root());
  pi::add_pool(memory, PI_USM_HOST, nullptr);
}

PI_DEFINE_REFERENCE_COUNTING(Context, pi_context)
