// Copies, fills and hints.
#include "common/checks.hpp"
#include "common/entry_points.hpp"
#include "common/transfer_plan.hpp"
#include "opencl/queue.hpp"

using namespace pi::opencl;

namespace {

/// That of the largest vector type.
constexpr std::size_t max_pattern_size = 128;
/// Up to this many rows are cheaper one by one than through buffers.
constexpr std::size_t few_rows = 8;

/// Only buffers have a rectangle copy. Gives false unless the sides can be one each, or host
/// memory.
bool copy_through_buffers(command& work, const pi_queue_t& queue, const pi_rect_copy& part) {
  allocations& memory = queue.context->allocations;
  const auto to = memory.locate(part.destination);
  const auto from = memory.locate(part.source);
  if (to ? from && to->base == from->base : !from) return false;
  const auto origin = [](const auto& side, std::size_t row_pitch) {
    const std::size_t offset = side ? side->offset : 0;
    return std::array<std::size_t, 3>{offset % row_pitch, offset / row_pitch, 0};
  };
  const auto target = origin(to, part.destination_row_pitch);
  const auto start = origin(from, part.source_row_pitch);
  const auto [to_row, to_slice] =
      std::pair(part.destination_row_pitch, part.destination_slice_pitch);
  const auto [from_row, from_slice] = std::pair(part.source_row_pitch, part.source_slice_pitch);
  const auto buffer = [&](const auto& side) {
    // A command on a buffer does not migrate the shared USM beneath it.
    const bool is_fixed = side && (side->kind != PI_USM_SHARED || !queue.context->usm ||
                                   queue.device.type == PI_DEVICE_TYPE_CPU);
    return is_fixed ? memory.buffer_over(side->base) : nullptr;
  };
  const cl_mem destination = buffer(to), source = buffer(from);
  if ((to && !destination) || (from && !source)) return false;
  constexpr const char* action = "copy a rectangle";
  if (to && from) {
    work.add(action, api.clEnqueueCopyBufferRect, source, destination, start.data(), target.data(),
             +part.size, from_row, from_slice, to_row, to_slice);
  } else if (to) {
    work.add(action, api.clEnqueueWriteBufferRect, destination, CL_FALSE, target.data(),
             start.data(), +part.size, to_row, to_slice, from_row, from_slice, part.source);
  } else {
    work.add(action, api.clEnqueueReadBufferRect, source, CL_FALSE, start.data(), target.data(),
             +part.size, from_row, from_slice, to_row, to_slice, part.destination);
  }
  return true;
}

} // namespace

void pi::entry::piextUSMEnqueueMemcpy(pi_queue queue, void* destination, const void* source,
                                      size_t size, uint32_t num_waits, const pi_event* waits,
                                      pi_event* event) {
  check_copy({.destination = destination, .source = source, .size = {size, 1, 1}});
  command work(queue, num_waits, waits, event);
  work.copy(destination, source, size);
  work.submit();
}

void pi::entry::piextUSMEnqueueMemcpyRect(pi_queue queue, const pi_rect_copy* whole,
                                          uint32_t num_waits, const pi_event* waits,
                                          pi_event* event) {
  check_copy(*whole);
  command work(queue, num_waits, waits, event);
  split_rectangle(*whole, SIZE_MAX, [&](const pi_rect_copy& part) {
    if (part.size[1] * part.size[2] > few_rows && copy_through_buffers(work, *queue, part)) return;
    for (std::size_t slice = 0; slice < part.size[2]; ++slice)
      for (std::size_t row = 0; row < part.size[1]; ++row)
        work.copy(static_cast<char*>(part.destination) + slice * part.destination_slice_pitch +
                      row * part.destination_row_pitch,
                  static_cast<const char*>(part.source) + slice * part.source_slice_pitch +
                      row * part.source_row_pitch,
                  part.size[0]);
  });
  work.submit();
}

void pi::entry::piextUSMEnqueueFill(pi_queue queue, void* destination, const void* pattern,
                                    size_t pattern_size, size_t count, uint32_t num_waits,
                                    const pi_event* waits, pi_event* event) {
  const std::size_t size = check_fill(destination, pattern, pattern_size, count);
  const auto period = period_of({static_cast<const std::byte*>(pattern), pattern_size});
  pi_context_t& context = *queue->context;
  command work(queue, num_waits, waits, event);
  if (size == 0) return work.submit();
  if (std::has_single_bit(period.size()) && period.size() <= max_pattern_size &&
      std::bit_cast<std::uintptr_t>(destination) % period.size() == 0 &&
      context.allocations.locate(destination)) {
    work.add("fill memory",
             context.usm ? context.usm->clEnqueueMemFillINTEL : api.clEnqueueSVMMemFill,
             destination, period.data(), period.size(), size);
  } else {
    std::vector<std::byte> seed = seed_of(period, size);
    work.copy(destination, seed.data(), seed.size());
    const std::size_t filled = seed.size();
    work.keep_until_done(std::move(seed));
    double_up(destination, filled, size,
              [&](void* to, const void* from, std::size_t bytes) { work.copy(to, from, bytes); });
  }
  work.submit();
}

void pi::entry::piextUSMEnqueuePrefetch(pi_queue queue, const void* pointer, size_t size,
                                        uint32_t num_waits, const pi_event* waits,
                                        pi_event* event) {
  command work(queue, num_waits, waits, event);
  const usm_functions* const usm = queue->context->usm;
  const pi_usm_allocation found = queue->context->memory.find(pointer);
  if (usm && usm->clEnqueueMigrateMemINTEL && found.kind == PI_USM_SHARED && size != 0 &&
      queue->device.type != PI_DEVICE_TYPE_CPU) {
    const std::size_t offset = static_cast<const char*>(pointer) - static_cast<char*>(found.base);
    work.add("prefetch memory", usm->clEnqueueMigrateMemINTEL, pointer,
             std::min(size, found.size - offset), 0);
  }
  work.submit();
}
