// The adapter's allocations, copies, fills and hints.
#include "common/error.hpp"
#include "cuda/libcuda.hpp"

using namespace pi::cuda;

namespace pi::gpu::driver {

void* allocate(pi_usm_kind kind, std::size_t size) {
  void* host = nullptr;
  CUdeviceptr device = 0;
  CUresult result = CUDA_SUCCESS;
  if (kind == PI_USM_HOST)
    result = api.cuMemHostAlloc(&host, size, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP);
  else if (kind == PI_USM_SHARED)
    result = api.cuMemAllocManaged(&device, size, CU_MEM_ATTACH_GLOBAL);
  else
    result = api.cuMemAlloc(&device, size);
  if (result == CUDA_ERROR_OUT_OF_MEMORY) return nullptr;
  check(result, "allocate memory");
  return kind == PI_USM_HOST ? host : std::bit_cast<void*>(device);
}

void release(pi_usm_kind kind, void* memory) noexcept {
  if (kind == PI_USM_HOST)
    api.cuMemFreeHost(memory);
  else
    api.cuMemFree(address(memory));
}

found_memory find_memory(const void* memory) {
  found_memory found{};
  CUdeviceptr base = 0;
  if (api.cuPointerGetAttribute(&found.ordinal, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                                address(memory)) != CUDA_SUCCESS ||
      api.cuMemGetAddressRange(&base, &found.size, address(memory)) != CUDA_SUCCESS)
    throw error(PI_ERROR_INVALID_VALUE, "the address is not within an allocation of a device");
  found.base = std::bit_cast<void*>(base);
  return found;
}

void copy(stream on, void* destination, const void* source, std::size_t size) {
  check(api.cuMemcpyAsync(address(destination), address(source), size, native(on)), "copy memory");
}

void copy(stream on, const pi_rect_copy& rectangle) {
  const CUDA_MEMCPY3D native_rectangle{
      .srcMemoryType = CU_MEMORYTYPE_UNIFIED,
      .srcDevice = address(rectangle.source),
      .srcPitch = rectangle.source_row_pitch,
      .srcHeight = rectangle.source_slice_pitch / rectangle.source_row_pitch,
      .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
      .dstDevice = address(rectangle.destination),
      .dstPitch = rectangle.destination_row_pitch,
      .dstHeight = rectangle.destination_slice_pitch / rectangle.destination_row_pitch,
      .WidthInBytes = rectangle.size[0],
      .Height = rectangle.size[1],
      .Depth = rectangle.size[2]};
  check(api.cuMemcpy3DAsync(&native_rectangle, native(on)), "copy a rectangle");
}

void fill(stream on, void* destination, std::uint32_t value, std::size_t width, std::size_t count) {
  const auto set = [&](auto function) {
    check(function(address(destination), value, count, native(on)), "fill memory");
  };
  if (width == 1) return set(api.cuMemsetD8Async);
  if (width == 2) return set(api.cuMemsetD16Async);
  set(api.cuMemsetD32Async);
}

void prefetch(stream on, const void* memory, std::size_t size, int ordinal) {
  check(api.mem_prefetch_async(address(memory), size, device_at(ordinal), native(on)),
        "prefetch memory");
}

void advise(const void* memory, std::size_t size, std::int32_t advice, int ordinal) {
  const auto give = [&](CUmem_advise one) {
    check(api.mem_advise(address(memory), size, one, device_at(ordinal)), "give memory advice");
  };
  if (advice >= CU_MEM_ADVISE_SET_READ_MOSTLY && advice <= CU_MEM_ADVISE_UNSET_ACCESSED_BY)
    return give(static_cast<CUmem_advise>(advice));
  // SYCL's 0 restores the default. Any other value is advice for another kind of device.
  if (advice != 0) return;
  give(CU_MEM_ADVISE_UNSET_READ_MOSTLY);
  give(CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION);
  give(CU_MEM_ADVISE_UNSET_ACCESSED_BY);
}

} // namespace pi::gpu::driver
