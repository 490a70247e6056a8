// The commands that move memory, or give hints about it.
#include "command_list.hpp"

#include <cstring>

namespace ze_test {
namespace {

void append_copy(ze_command_list_handle_t handle, void* to, const void* from, size_t size,
                 ze_event_handle_t signal, uint32_t count, ze_event_handle_t* waits) {
  auto& list = get<command_list>(handle);
  command copy{.work = [=] { std::memmove(to, from, size); }};
  list.use(copy, to, size);
  list.use(copy, from, size);
  list.append(std::move(copy), signal, count, waits);
}

/// One side of a region copy, as rows of bytes.
struct rows {
  rows(const void* pointer, const ze_copy_region_t& region, size_t row_pitch, size_t slice_pitch)
      : base(static_cast<char*>(const_cast<void*>(pointer))), width(region.width),
        height(region.height), count(height * std::max(region.depth, 1u)), pitch(row_pitch),
        slice(region.depth == 0 ? 0 : slice_pitch),
        origin(region.originX + region.originY * pitch + region.originZ * slice) {
    require_pointer(pointer);
    require(width != 0 && height != 0, "the region is empty", ZE_RESULT_ERROR_INVALID_SIZE);
    require(height == 1 || pitch >= width, "the pitch is less than the width");
    require(count == height || slice >= (height - 1) * pitch + width,
            "the slice pitch is less than a slice");
  }

  char* operator[](size_t i) const {
    return base + origin + i / height * slice + i % height * pitch;
  }
  size_t extent() const { return (*this)[count - 1] + width - base; }

  char* base;
  size_t width, height, count, pitch, slice, origin;
};

bool overlap(const rows& one, const rows& other) {
  for (size_t i = 0, j = 0; i < one.count && j < other.count;) {
    if (one[i] + one.width <= other[j])
      ++i;
    else if (other[j] + other.width <= one[i])
      ++j;
    else
      return true;
  }
  return false;
}

void append_region(ze_command_list_handle_t handle, void* to_base,
                   const ze_copy_region_t* to_region, uint32_t to_pitch, uint32_t to_slice,
                   const void* from_base, const ze_copy_region_t* from_region, uint32_t from_pitch,
                   uint32_t from_slice, ze_event_handle_t signal, uint32_t count,
                   ze_event_handle_t* waits) {
  auto& list = get<command_list>(handle);
  const rows to(to_base, required(to_region), to_pitch, to_slice);
  const rows from(from_base, required(from_region), from_pitch, from_slice);
  require(to.width == from.width && to.height == from.height &&
              to_region->depth == from_region->depth,
          "the regions differ in size");
  command copy{.work = [=] {
    for (size_t i = 0; i < to.count; ++i) std::memcpy(to[i], from[i], to.width);
  }};
  list.use(copy, to_base, to.extent());
  list.use(copy, from_base, from.extent());
  require(!overlap(to, from), "the regions overlap", ZE_RESULT_ERROR_OVERLAPPING_REGIONS);
  list.append(std::move(copy), signal, count, waits);
}

void append_fill(ze_command_list_handle_t handle, void* to, const void* pattern,
                 size_t pattern_size, size_t size, ze_event_handle_t signal, uint32_t count,
                 ze_event_handle_t* waits) {
  auto& list = get<command_list>(handle);
  require_pointer(pattern);
  require(pattern_size != 0 && (pattern_size & (pattern_size - 1)) == 0,
          "the pattern's size is not a power of two", ZE_RESULT_ERROR_INVALID_SIZE);
  require(pattern_size <= list.group->max_fill_pattern,
          "the pattern is over the queue group's maxMemoryFillPatternSize",
          ZE_RESULT_ERROR_INVALID_SIZE);
  command fill{.work = [=, bytes = std::string(static_cast<const char*>(pattern), pattern_size)] {
    auto* out = static_cast<char*>(to);
    for (size_t done = bytes.copy(out, size); done < size; done *= 2)
      std::memcpy(out + done, out, std::min(done, size - done));
  }};
  require_usm(list.use(fill, to, size));
  list.append(std::move(fill), signal, count, waits);
}

void append_timestamp(ze_command_list_handle_t handle, uint64_t* to, ze_event_handle_t signal,
                      uint32_t count, ze_event_handle_t* waits) {
  auto& list = get<command_list>(handle);
  command write{.work = [=] { *to = ticks(device::timestamp_bits); }};
  require_usm(list.use(write, to, sizeof *to));
  list.append(std::move(write), signal, count, waits);
}

void append_prefetch(ze_command_list_handle_t handle, const void* pointer, size_t size) {
  auto& list = get<command_list>(handle);
  command hint;
  require_usm(list.use(hint, pointer, size));
  list.append(std::move(hint));
}

void append_advice(ze_command_list_handle_t handle, ze_device_handle_t target, const void* pointer,
                   size_t size, ze_memory_advice_t advice) {
  get<command_list>(handle).home->member(target);
  require_at_most(advice, ZE_MEMORY_ADVICE_BIAS_UNCACHED);
  append_prefetch(handle, pointer, size);
}

} // namespace

void add_transfers(ze_command_list_dditable_t& table) {
  ZE_EXCLUSIVE(zeCommandList, AppendMemoryCopy, append_copy);
  ZE_EXCLUSIVE(zeCommandList, AppendMemoryCopyRegion, append_region);
  ZE_EXCLUSIVE(zeCommandList, AppendMemoryFill, append_fill);
  ZE_EXCLUSIVE(zeCommandList, AppendWriteGlobalTimestamp, append_timestamp);
  ZE_EXCLUSIVE(zeCommandList, AppendMemoryPrefetch, append_prefetch);
  ZE_EXCLUSIVE(zeCommandList, AppendMemAdvise, append_advice);
}

} // namespace ze_test
