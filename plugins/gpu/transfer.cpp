// Copies, fills and hints.
#include "common/checks.hpp"
#include "common/entry_points.hpp"
#include "common/transfer_plan.hpp"
#include "gpu/event.hpp"

#include <bit>
#include <cstring>

using namespace pi::gpu;

namespace {

using bytes = std::span<const std::byte>;

/// `pattern` has 8 or 16 bytes.
void fill_by_kernel(device_context& device, driver::stream stream, void* destination, bytes pattern,
                    std::size_t size) {
  constexpr std::uint32_t block = 256;
  constexpr std::uint32_t words_per_thread = 4;
  std::uint64_t count = size / 8;
  std::uint64_t even = 0;
  std::uint64_t odd = 0;
  std::memcpy(&even, pattern.data(), 8);
  std::memcpy(&odd, pattern.last(8).data(), 8);
  const auto grid = static_cast<std::uint32_t>(std::min<std::uint64_t>(
      count / block / words_per_thread + 1, device.properties.max_grid_size[0]));
  std::array<void*, 4> arguments{static_cast<void*>(&destination), &count, &even, &odd};
  driver::launch(stream, device.fill_kernel(), {grid, 1, 1}, {block, 1, 1}, 0, arguments.data());
}

/// A copy in `stream`, as pi::double_up takes it.
auto copy_in(driver::stream stream) {
  return [stream](void* to, const void* from, std::size_t size) {
    driver::copy(stream, to, from, size);
  };
}

/// For a backend without the kernel. It does not block, since each word travels in its command.
void fill_by_words(driver::stream stream, std::byte* destination, bytes pattern, std::size_t size) {
  for (std::size_t at = 0; at < pattern.size(); at += sizeof(std::uint32_t)) {
    std::uint32_t word = 0;
    std::memcpy(&word, &pattern[at], sizeof word);
    driver::fill(stream, destination + at, word, sizeof word, 1);
  }
  pi::double_up(destination, pattern.size(), size, copy_in(stream));
}

/// Sends a short run of the pattern.
void fill_by_copy(driver::stream stream, std::byte* destination, bytes pattern, std::size_t size) {
  const std::vector<std::byte> seed = pi::seed_of(pattern, size);
  driver::copy(stream, destination, seed.data(), seed.size());
  driver::synchronize(stream); // The driver need not have read the seed yet.
  pi::double_up(destination, seed.size(), size, copy_in(stream));
}

void fill(pi_queue_t& queue, driver::stream stream, void* destination, bytes pattern,
          std::size_t size) {
  const std::size_t width = pattern.size();
  const auto address = reinterpret_cast<std::uintptr_t>(destination);
  // Only a copy reaches pageable memory.
  const bool is_usm = queue.context->memory.find(destination).kind != PI_USM_UNKNOWN;
  if (!is_usm || width > 16 || !std::has_single_bit(width) ||
      address % std::min<std::size_t>(width, 8) != 0)
    return fill_by_copy(stream, static_cast<std::byte*>(destination), pattern, size);
  if (width >= 8 && !driver::fill_binary)
    return fill_by_words(stream, static_cast<std::byte*>(destination), pattern, size);
  if (width >= 8) return fill_by_kernel(queue.device, stream, destination, pattern, size);
  std::uint32_t value = 0;
  std::memcpy(&value, pattern.data(), width);
  driver::fill(stream, destination, value, width, size / width);
}

bool copy_by_staging(pi_queue_t& queue, driver::stream stream, void* destination,
                     const void* source, std::size_t size) {
  if (size < staging::min_size) return false;
  const pi_usm_kind to = queue.context->memory.find(destination).kind;
  const pi_usm_kind from = queue.context->memory.find(source).kind;
  const bool is_to_device = to == PI_USM_DEVICE && from == PI_USM_UNKNOWN;
  return (is_to_device || (from == PI_USM_DEVICE && to == PI_USM_UNKNOWN)) &&
         queue.device.large_copies->copy(stream, destination, source, size, is_to_device);
}

/// How much of a range a hint applies to: only shared memory moves, and only where the host may
/// use it while a kernel runs.
std::size_t movable_size(const pi_queue_t& queue, const void* pointer, std::size_t size) {
  const pi_usm_allocation found = queue.context->memory.find(pointer);
  if (found.kind != PI_USM_SHARED ||
      !(queue.device.properties.features & PI_FEATURE_USM_ATOMIC_SHARED))
    return 0;
  const std::size_t offset = static_cast<const char*>(pointer) - static_cast<char*>(found.base);
  return std::min(size, found.size - offset);
}

} // namespace

void pi::entry::piextUSMEnqueueMemcpy(pi_queue queue, void* destination, const void* source,
                                      size_t size, uint32_t num_waits, const pi_event* waits,
                                      pi_event* event) {
  check_copy({.destination = destination, .source = source, .size = {size, 1, 1}});
  enqueue(queue, {num_waits, waits, event}, [&](driver::stream stream) {
    if (size != 0 && !copy_by_staging(*queue, stream, destination, source, size))
      driver::copy(stream, destination, source, size);
  });
}

void pi::entry::piextUSMEnqueueMemcpyRect(pi_queue queue, const pi_rect_copy* copy,
                                          uint32_t num_waits, const pi_event* waits,
                                          pi_event* event) {
  check_copy(*copy);
  enqueue(queue, {num_waits, waits, event}, [&](driver::stream stream) {
    split_rectangle(*copy, queue->device.properties.max_pitch, [&](const pi_rect_copy& part) {
      if (part.size[1] == 1)
        return driver::copy(stream, part.destination, part.source, part.size[0]);
      driver::copy(stream, part);
    });
  });
}

void pi::entry::piextUSMEnqueueFill(pi_queue queue, void* destination, const void* pattern,
                                    size_t pattern_size, size_t count, uint32_t num_waits,
                                    const pi_event* waits, pi_event* event) {
  const std::size_t size = check_fill(destination, pattern, pattern_size, count);
  const bytes period = pi::period_of({static_cast<const std::byte*>(pattern), pattern_size});
  enqueue(queue, {num_waits, waits, event}, [&](driver::stream stream) {
    if (size != 0) fill(*queue, stream, destination, period, size);
  });
}

void pi::entry::piextUSMEnqueuePrefetch(pi_queue queue, const void* pointer, size_t size,
                                        uint32_t num_waits, const pi_event* waits,
                                        pi_event* event) {
  enqueue(queue, {num_waits, waits, event}, [&](driver::stream stream) {
    if (const std::size_t movable = movable_size(*queue, pointer, size))
      driver::prefetch(stream, pointer, movable, queue->device.properties.ordinal);
  });
}

void pi::entry::piextUSMEnqueueMemAdvise(pi_queue queue, const void* pointer, size_t size,
                                         int32_t advice, uint32_t num_waits, const pi_event* waits,
                                         pi_event* event) {
  enqueue(queue, {num_waits, waits, event}, [&](driver::stream) {
    if (const std::size_t movable = movable_size(*queue, pointer, size))
      driver::advise(pointer, movable, advice, queue->device.properties.ordinal);
  });
}
