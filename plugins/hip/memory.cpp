// The adapter's allocations, copies, fills and hints.
#include "common/error.hpp"
#include "hip/libhip.hpp"

using namespace pi::hip;

std::span<std::byte> pi::hip::allocation_of(const void* memory) {
  hipDeviceptr_t base{};
  std::size_t size = 0;
  // With XNACK, HIP 5.2 takes all other memory for one allocation that has the largest size.
  if (api.hipMemGetAddressRange(&base, &size, address(memory)) != hipSuccess || size == SIZE_MAX)
    return {};
  return {std::bit_cast<std::byte*>(base), size};
}

namespace pi::gpu::driver {

void* allocate(pi_usm_kind kind, std::size_t size) {
  constexpr unsigned host_flags =
      hipHostMallocPortable | hipHostMallocMapped | hipHostMallocCoherent;
  void* memory = nullptr;
  const hipError_t result = kind == PI_USM_HOST ? api.hipHostMalloc(&memory, size, host_flags)
                            : kind == PI_USM_SHARED
                                ? api.hipMallocManaged(&memory, size, hipMemAttachGlobal)
                                : api.hipMalloc(&memory, size);
  if (result == hipErrorOutOfMemory) return nullptr;
  check(result, "allocate memory");
  return memory;
}

void release(pi_usm_kind kind, void* memory) noexcept {
  (kind == PI_USM_HOST ? api.hipHostFree : api.hipFree)(memory);
}

found_memory find_memory(const void* memory) {
  const std::span<std::byte> whole = allocation_of(memory);
  found_memory found{.base = whole.data(), .size = whole.size()};
  if (whole.empty() ||
      api.hipPointerGetAttribute(&found.ordinal, HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                                 address(memory)) != hipSuccess)
    throw error(PI_ERROR_INVALID_VALUE, "the address is not within an allocation of a device");
  return found;
}

void copy(stream on, void* destination, const void* source, std::size_t size) {
  check(api.hipMemcpyAsync(destination, source, size, hipMemcpyDefault, native(on)), "copy memory");
}

void copy(stream on, const pi_rect_copy& rectangle) {
  // The fields have 32 bits in older versions for AMD.
  HIP_MEMCPY3D whole{};
  whole.srcHost = rectangle.source;
  whole.srcDevice = address(rectangle.source);
  whole.srcPitch = rectangle.source_row_pitch;
  whole.srcHeight = rectangle.source_slice_pitch / rectangle.source_row_pitch;
  whole.dstHost = rectangle.destination;
  whole.dstDevice = address(rectangle.destination);
  whole.dstPitch = rectangle.destination_row_pitch;
  whole.dstHeight = rectangle.destination_slice_pitch / rectangle.destination_row_pitch;
  whole.WidthInBytes = rectangle.size[0];
  whole.Height = rectangle.size[1];
  whole.Depth = rectangle.size[2];
  platform::prepare(on, whole);
  check(api.hipDrvMemcpy3DAsync(&whole, native(on)), "copy a rectangle");
}

void fill(stream on, void* destination, std::uint32_t value, std::size_t width, std::size_t count) {
  const auto set = [&](auto function) {
    check(function(address(destination), static_cast<int>(value), count, native(on)),
          "fill memory");
  };
  if (width == 1) return set(api.hipMemsetD8Async);
  if (width == 2) return set(api.hipMemsetD16Async);
  set(api.hipMemsetD32Async);
}

void prefetch(stream on, const void* memory, std::size_t size, int ordinal) {
  check(api.hipMemPrefetchAsync(memory, size, ordinal, native(on)), "prefetch memory");
}

void advise(const void* memory, std::size_t size, std::int32_t advice, int ordinal) {
  const auto give = [&](hipMemoryAdvise one) {
    check(api.hipMemAdvise(memory, size, one, ordinal), "give memory advice");
  };
  // From 1 on, as CUDA and AMD's platform number them. HIP on NVIDIA's starts at 0.
  constexpr hipMemoryAdvise known[] = {
      hipMemAdviseSetReadMostly,        hipMemAdviseUnsetReadMostly,
      hipMemAdviseSetPreferredLocation, hipMemAdviseUnsetPreferredLocation,
      hipMemAdviseSetAccessedBy,        hipMemAdviseUnsetAccessedBy};
  if (advice >= 1 && advice <= std::ssize(known)) return give(known[advice - 1]);
  // SYCL's 0 restores the default. Any other value is advice for another kind of device.
  if (advice != 0) return;
  give(hipMemAdviseUnsetReadMostly);
  give(hipMemAdviseUnsetPreferredLocation);
  give(hipMemAdviseUnsetAccessedBy);
}

} // namespace pi::gpu::driver
