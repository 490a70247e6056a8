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

/// `part` has pitches of under 2^32.
void copy_region(stream::command& command, const engine& on, const pi_rect_copy& part) {
  const auto narrow = [](std::size_t size) { return static_cast<std::uint32_t>(size); };
  const auto [width, rows, slices] = part.size;
  const bool is_whole =
      std::max({part.destination_slice_pitch, part.source_slice_pitch, slices}) <= UINT32_MAX;
  // A depth of 0 means two dimensions, and then the slice pitches do not count.
  const ze_copy_region_t region{
      0, 0, 0, narrow(width), narrow(rows), is_whole && slices > 1 ? narrow(slices) : 0};
  for (std::size_t slice = 0; slice < (is_whole ? 1 : slices); ++slice)
    command.step(on, "enqueue a copy", api.zeCommandListAppendMemoryCopyRegion,
                 static_cast<char*>(part.destination) + slice * part.destination_slice_pitch,
                 &region, narrow(part.destination_row_pitch), narrow(part.destination_slice_pitch),
                 static_cast<const char*>(part.source) + slice * part.source_slice_pitch, &region,
                 narrow(part.source_row_pitch), narrow(part.source_slice_pitch));
}

void enqueue_copy(pi_queue queue, const pi_rect_copy& whole, const ordering& order) {
  const std::size_t size = pi::check_copy(whole);
  const route way = route_of(*queue, whole.destination, whole.source);
  usm::scratch_bytes room;
  if (way.reader != way.writer && size != 0)
    room = queue->context->memory.take_scratch(std::min(size, max_staged_size));
  std::byte* const stage = room.get();

  enqueue(queue, order, {{}, std::move(room)}, [&](stream::command& command) {
    // With no pitch allowed, every part is one row.
    pi::split_rectangle(whole, stage ? 0 : UINT32_MAX, [&](const pi_rect_copy& part) {
      const auto [width, rows, slices] = part.size;
      if (rows != 1 || slices != 1) return copy_region(command, *way.reader, part);
      if (!stage) return copy_row(command, *way.reader, part.destination, part.source, width);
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
  // Only a copy reaches pageable memory.
  const bool is_native = target.kind != PI_USM_UNKNOWN && std::has_single_bit(width) &&
                         width <= on.max_fill_pattern &&
                         reinterpret_cast<std::uintptr_t>(destination) % width == 0;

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
    if (movable != 0)
      command.hint("enqueue advice", api.zeCommandListAppendMemAdvise, queue->device->native,
                   pointer, movable, static_cast<ze_memory_advice_t>(advice));
  });
}
