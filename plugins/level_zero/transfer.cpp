// Copies, fills and hints.
#include "common/checks.hpp"
#include "common/entry_points.hpp"
#include "common/transfer_plan.hpp"
#include "level_zero/event.hpp"

#include <bit>

using namespace pi::ze;

namespace {

constexpr std::size_t max_staged_size = std::size_t{8} << 20;

/// The engines that read and write. They differ if no one device reaches both sides.
struct route {
  const engine* reader;
  const engine* writer;
};

route route_of(const pi_queue_t& queue, const void* destination, const void* source) {
  const pi_usm_allocation to = queue.context->memory.find(destination);
  const pi_usm_allocation from = queue.context->memory.find(source);
  for (const pi_device device : {queue.device, from.device, to.device}) {
    if (!device || !device->reaches(from) || !device->reaches(to)) continue;
    // Copy engines are built for the bus. Within a device, its compute engine is the faster.
    const bool crosses_bus =
        device == queue.device &&
        (to.kind == PI_USM_DEVICE ? !from.device : from.kind == PI_USM_DEVICE && !to.device);
    const engine* const chosen = crosses_bus ? &queue.stream->copy_engine : &device->compute;
    return {chosen, chosen};
  }
  return {&from.device->compute, &to.device->compute};
}

void copy_row(stream::command& command, const engine& on, void* to, const void* from,
              std::size_t size) {
  command.step(on, "enqueue a copy", api.zeCommandListAppendMemoryCopy, to, from, size);
}

/// From the first byte of one side to the end of its last row.
std::size_t reach_of(const pi_rect_copy& part, std::size_t row_pitch, std::size_t slice_pitch) {
  const auto [width, rows, slices] = part.size;
  return (slices - 1) * slice_pitch + (rows - 1) * row_pitch + width;
}

/// `part` has row pitches of under 2^32.
void copy_region(stream::command& command, const engine& on, const pi_rect_copy& part) {
  const auto [width, rows, slices] = part.size;
  if (rows == 1 && slices == 1) return copy_row(command, on, part.destination, part.source, width);
  // The slice pitches have 32 bits, and Intel's driver computes its offsets in as many.
  if (std::max(reach_of(part, part.destination_row_pitch, part.destination_slice_pitch),
               reach_of(part, part.source_row_pitch, part.source_slice_pitch)) > UINT32_MAX) {
    const int axis = slices > 1 ? 2 : 1;
    pi_rect_copy half = part;
    const std::size_t first = half.size[axis] /= 2;
    copy_region(command, on, half);
    half.size[axis] = part.size[axis] - first;
    half.destination =
        static_cast<char*>(part.destination) +
        first * (axis == 2 ? part.destination_slice_pitch : part.destination_row_pitch);
    half.source = static_cast<const char*>(part.source) +
                  first * (axis == 2 ? part.source_slice_pitch : part.source_row_pitch);
    return copy_region(command, on, half);
  }
  const auto narrow = [](std::size_t size) { return static_cast<std::uint32_t>(size); };
  // A depth of 0 means two dimensions, which have no slice pitch.
  const auto if_deep = [&](std::size_t size) { return slices > 1 ? narrow(size) : 0; };
  const ze_copy_region_t region{0, 0, 0, narrow(width), narrow(rows), if_deep(slices)};
  command.step(on, "enqueue a copy", api.zeCommandListAppendMemoryCopyRegion, part.destination,
               &region, narrow(part.destination_row_pitch), if_deep(part.destination_slice_pitch),
               part.source, &region, narrow(part.source_row_pitch),
               if_deep(part.source_slice_pitch));
}

/// Whether the driver can copy it as a rectangle of `size` bytes, and not only row by row.
bool takes_region(const pi_queue_t& queue, const pi_rect_copy& whole, std::size_t size) {
  const auto is_pinned = [&](const void* side, std::size_t row_pitch, std::size_t slice_pitch) {
    return reach_of(whole, row_pitch, slice_pitch) <= size ||
           queue.context->memory.find(side).kind != PI_USM_UNKNOWN;
  };
  return queue.device->pins_whole_regions() ||
         (is_pinned(whole.destination, whole.destination_row_pitch,
                    whole.destination_slice_pitch) &&
          is_pinned(whole.source, whole.source_row_pitch, whole.source_slice_pitch));
}

void enqueue_copy(pi_queue queue, const pi_rect_copy& whole, const ordering& order) {
  const std::size_t size = pi::check_copy(whole);
  const route way = route_of(*queue, whole.destination, whole.source);
  usm::scratch_bytes room;
  if (way.reader != way.writer && size != 0)
    room = queue->context->memory.take_scratch(std::min(size, max_staged_size));
  std::byte* const stage = room.get();
  // With no pitch allowed, every part is one row.
  const std::size_t max_pitch = !stage && takes_region(*queue, whole, size) ? UINT32_MAX : 0;

  enqueue(queue, order, {{}, std::move(room)}, [&](stream::command& command) {
    pi::split_rectangle(whole, max_pitch, [&](const pi_rect_copy& part) {
      if (!stage) return copy_region(command, *way.reader, part);
      const std::size_t width = part.size[0];
      for (std::size_t done = 0; done < width; done += max_staged_size) {
        const std::size_t piece = std::min(width - done, max_staged_size);
        copy_row(command, *way.reader, stage, static_cast<const char*>(part.source) + done, piece);
        copy_row(command, *way.writer, static_cast<char*>(part.destination) + done, stage, piece);
      }
    });
  });
}

/// How much of a range a hint applies to: only shared memory moves.
std::size_t movable_size(const pi_queue_t& queue, const void* pointer, std::size_t size) {
  const pi_usm_allocation found = queue.context->memory.find(pointer);
  if (found.kind != PI_USM_SHARED || !queue.device->reaches(found)) return 0;
  const std::size_t offset = static_cast<const char*>(pointer) - static_cast<char*>(found.base);
  return std::min(size, found.size - offset);
}

} // namespace

void pi::entry::piextUSMEnqueueMemcpy(pi_queue queue, void* destination, const void* source,
                                      size_t size, uint32_t num_waits, const pi_event* waits,
                                      pi_event* event) {
  enqueue_copy(queue, {destination, size, size, source, size, size, {size, 1, 1}},
               {num_waits, waits, event});
}

void pi::entry::piextUSMEnqueueMemcpyRect(pi_queue queue, const pi_rect_copy* copy,
                                          uint32_t num_waits, const pi_event* waits,
                                          pi_event* event) {
  enqueue_copy(queue, *copy, {num_waits, waits, event});
}

void pi::entry::piextUSMEnqueueFill(pi_queue queue, void* destination, const void* pattern,
                                    size_t pattern_size, size_t count, uint32_t num_waits,
                                    const pi_event* waits, pi_event* event) {
  const std::size_t size = check_fill(destination, pattern, pattern_size, count);
  if (size == 0) return piEnqueueEventsWait(queue, num_waits, waits, event);
  const auto period = period_of({static_cast<const std::byte*>(pattern), pattern_size});
  const std::size_t width = period.size();
  const pi_usm_allocation target = queue->context->memory.find(destination);
  const engine& on = (queue->device->reaches(target) ? queue->device : target.device)->compute;
  // Intel's driver 22.43 misplaces the end of a fill of two-byte patterns that starts within a
  // word.
  const std::size_t alignment = width == 2 ? 4 : width;
  // Only a copy reaches pageable memory.
  const bool is_native = target.kind != PI_USM_UNKNOWN && std::has_single_bit(width) &&
                         width <= on.max_fill_pattern &&
                         reinterpret_cast<std::uintptr_t>(destination) % alignment == 0;

  const std::vector<std::byte> run = seed_of(period, is_native ? width : size);
  usm::scratch_bytes room = queue->context->memory.take_scratch(run.size());
  std::byte* const seed = room.get();
  std::ranges::copy(run, seed);

  enqueue(queue, {num_waits, waits, event}, {{}, std::move(room)}, [&](stream::command& command) {
    if (is_native)
      return command.step(on, "enqueue a fill", api.zeCommandListAppendMemoryFill, destination,
                          seed, width, size);
    const auto copy = std::bind_front(copy_row, std::ref(command), std::cref(on));
    copy(destination, seed, run.size());
    double_up(destination, run.size(), size, copy);
  });
}

void pi::entry::piextUSMEnqueuePrefetch(pi_queue queue, const void* pointer, size_t size,
                                        uint32_t num_waits, const pi_event* waits,
                                        pi_event* event) {
  const std::size_t movable = movable_size(*queue, pointer, size);
  enqueue(queue, {num_waits, waits, event}, {}, [&](stream::command& command) {
    if (movable != 0)
      command.hint("enqueue a prefetch", api.zeCommandListAppendMemoryPrefetch, pointer, movable);
  });
}

void pi::entry::piextUSMEnqueueMemAdvise(pi_queue queue, const void* pointer, size_t size,
                                         int32_t advice, uint32_t num_waits, const pi_event* waits,
                                         pi_event* event) {
  const bool is_known = advice >= 0 && advice <= ZE_MEMORY_ADVICE_BIAS_UNCACHED;
  const std::size_t movable = is_known ? movable_size(*queue, pointer, size) : 0;
  enqueue(queue, {num_waits, waits, event}, {}, [&](stream::command& command) {
    if (movable == 0) return;
    const auto give = [&](ze_memory_advice_t one) {
      command.hint("enqueue advice", api.zeCommandListAppendMemAdvise, queue->device->native,
                   pointer, movable, one);
    };
    if (advice != 0) return give(static_cast<ze_memory_advice_t>(advice));
    // SYCL's 0 restores the default, where Level Zero's would make the memory read-mostly.
    give(ZE_MEMORY_ADVICE_CLEAR_READ_MOSTLY);
    give(ZE_MEMORY_ADVICE_CLEAR_PREFERRED_LOCATION);
    give(ZE_MEMORY_ADVICE_CLEAR_NON_ATOMIC_MOSTLY);
  });
}
