#include "scheduler/lane.hpp"

#include <sycl/detail/launch_shape.hpp>

#include <algorithm>
#include <bit>
#include <cstring>

namespace sycl::detail {

lane::~lane() {
  if (scratch_blocks_.empty()) return;
  const pi_function_table& table = queue_.owner().table();
  table.piQueueFinish(native());
  for (void* block : scratch_blocks_) table.piextUSMFree(context_, block);
}

void lane::note_passed(std::uint64_t number) {
  std::uint64_t known = completed_.load(std::memory_order_relaxed);
  while (known < number && !completed_.compare_exchange_weak(known, number)) {
  }
}

void lane::open(const plugin& api, pi_context context, pi_device device, pi_queue_flags flags) {
  if (context_ != nullptr) return;
  if (!queue_) api.piQueueCreate(context, device, flags, queue_.out(api));
  context_ = context;
  device_ = device;
}

void lane::enqueue(const device_work& work, std::span<const pi_event> waits, event_impl& event,
                   bool with_native, bool may_hold) {
  const auto* const kernel = std::get_if<kernel_launch>(&work.action);
  if (kernel != nullptr && kernel->scratch_size != 0) {
    void* const block = scratch(kernel->scratch_size);
    std::memcpy(work.payload.data(), &block, sizeof block);
  }
  pi_event signal = nullptr;
  pi_event* const wanted = with_native ? &signal : nullptr;
  const bool is_tuned = kernel != nullptr && kernel->tuner != nullptr;
  if (is_tuned && may_hold && waits.empty()) {
    launches_.add(*kernel, work.payload, wanted);
  } else {
    flush();
    if (is_tuned)
      launches_.launch_now(*kernel, work.payload, waits, wanted);
    else
      detail::enqueue(queue_.owner(), native(), work, waits, wanted);
  }
  place(event, signal);
}

void lane::place(event_impl& event, pi_event signal) {
  event.native.store(signal, std::memory_order_relaxed);
  event.on_lane = this;
  event.number = last_number() + 1;
  enqueued_.store(event.number, std::memory_order_release);
  event.set_stage(event_impl::stage::enqueued);
}

void lane::mark(event_impl& event) {
  flush();
  if (event.native.load(std::memory_order_relaxed) != nullptr) return;
  pi_event signal = nullptr;
  detail::enqueue(queue_.owner(), native(), {}, {}, &signal);
  event.native.store(signal, std::memory_order_release);
}

void* lane::scratch(std::size_t size) {
  if (size <= scratch_size_) return scratch_blocks_.back();
  const plugin& api = queue_.owner();
  const std::size_t rounded = std::bit_ceil(std::max(size, std::size_t{16} << 10));
  void* block = nullptr;
  api.piextUSMDeviceAlloc(context_, device_, rounded, 128, &block);
  scratch_blocks_.push_back(block);
  scratch_size_ = 0;
  std::byte zero{};
  detail::enqueue(api, native(), {pattern_fill{block, zeroed_scratch_size}, {&zero, 1}}, {},
                  nullptr);
  scratch_size_ = rounded;
  return block;
}

} // namespace sycl::detail
