#include "objects/command_group.hpp"

#include "interop/interop_state.hpp"
#include "objects/shared_with_host.hpp"
#include "programs/kernel_code.hpp"
#include "scheduler/reclaimer.hpp"
#include "support/error.hpp"

#include <cstring>

namespace sycl::detail {

void command_group::record(callback<void, handler&> function) {
  handler cgh(*this);
  function(cgh);
}

void command_group::depend_on(const ref<event_impl>& event) {
  if (!event) return;
  const bool is_recorded = event->is_recorded();
  involves_graph_ |= is_recorded;
  follows_submitted_command_ |= event->lanes && !is_recorded;
  queue_.lanes->note_upstream(event->lanes.get());
  if (!event->is_known_done() || is_recorded) events_.push_back(event);
}

void command_group::require(accessor_impl& accessor) {
  if (is_required(accessor)) return;
  if (accessor.where == target::host_buffer)
    throw_error(errc::invalid, "a command group cannot use a host accessor");
  if (accessor.buffer_start % base_alignment != 0) {
    throw_error(errc::invalid, "a sub-buffer starts at byte ", accessor.buffer_start, ", but ",
                device().label(), " needs a multiple of ", base_alignment);
  }
  accessors_.reserve(usual_accessors);
  accessors_.emplace_back(&accessor);
}

void command_group::set_command(node_type type, command next, std::span<const std::byte> payload) {
  if (std::exchange(has_command_, true))
    throw_error(errc::invalid, "a command group can hold only one kernel, copy or host task");
  type_ = type;
  command_ = std::move(next);
  if (payload.empty()) return;
  payload_ = {static_cast<std::byte*>(arena_.allocate(payload.size())), payload.size()};
  std::memcpy(payload_.data(), payload.data(), payload.size());
}

ref<event_impl> command_group::submit() {
  if (kernel_ != nullptr)
    complete_kernel();
  else
    streams_.clear();
  return dispatch();
}

ref<event_impl> command_group::dispatch() {
  for (const auto& stream : streams_) depend_on(stream->clear());
  ref<event_impl> event;
  if (!accessors_.empty()) {
    event = submit_with_buffers();
  } else if (events_.empty()) {
    event = execute_and_print({});
  } else {
    std::pmr::vector<event_impl*> dependencies(events_.size(), &arena_);
    std::ranges::transform(events_, dependencies.begin(), &ref<event_impl>::get);
    event = execute_and_print(dependencies);
  }
  if (kept_) reclaimer::run_after({event}, [kept = std::move(kept_)] {});
  return event;
}

ref<event_impl> command_group::submit_with_buffers() {
  requirements_.reserve(accessors_.size());
  for (const auto& accessor : accessors_) {
    if (accessor->storage->is_expired)
      throw_error(errc::invalid, "the buffer of an accessor was destroyed before the submission");
    requirements_.emplace_back(accessor->storage.get(), accessor->use);
  }
  node_list<tracked_event> dependencies(&arena_);
  dependencies.reserve(events_.size() + 2 * accessors_.size());
  for (auto& event : events_) dependencies.emplace_back(std::move(event));

  const buffer_locks locks(requirements_, arena_);
  std::optional<mutex_bracket> bracket;
  if (std::ranges::any_of(requirements_,
                          [](auto& each) { return each.buffer->users_mutex != nullptr; }))
    dependencies.emplace_back(bracket.emplace(requirements_).opening());
  // This comes first, so that all accessors to one buffer get the same memory.
  for (const auto& [storage, use] : requirements_)
    if (use.writes) storage->was_written.store(true, std::memory_order_relaxed);
  for (std::size_t i = 0; i < accessors_.size(); ++i)
    requirements_[i].use.memory = choose_memory(*accessors_[i]);
  if (kernel_ != nullptr && code_of(*kernel_).takes_buffer_pointers) require_around_ranges();

  ref<event_impl> event;
  generate<buffer_storage>(requirements_, dependencies, [&](const auto& all) {
    for (const tracked_event& each : all) queue_.lanes->note_upstream(each->lanes.get());
    event = execute_and_print(borrow(all));
    return tracked_event(event);
  });
  if (bracket) bracket->close(*command_of(event), *event);
  return event;
}

// To touch these parts is undefined, but programs do, the SYCL-CTS among them.
void command_group::require_around_ranges() {
  for (std::size_t i = 0; i < accessors_.size(); ++i) {
    auto around = requirements_[i];
    const region whole = around.use.ordered;
    const region range = around.use.data;
    around.use.discards = false;
    for (const region part : {region{whole.begin, range.begin}, region{range.end, whole.end}}) {
      around.use.data = part;
      if (part.begin < part.end) requirements_.push_back(around);
    }
  }
}

ref<event_impl> command_group::execute_and_print(event_span dependencies) {
  ref<event_impl> event = execute(dependencies);
  for (const auto& stream : streams_) event = stream->print_after(event);
  return event;
}

memory_id command_group::choose_memory(const accessor_impl& accessor) const {
  buffer_storage& storage = *accessor.storage;
  if (const auto* const task = std::get_if<host_task>(&command_)) {
    if (!task->takes_interop || accessor.where == target::host_task) return storage.host_memory();
  } else if (std::holds_alternative<host_update>(command_)) {
    return storage.host_memory();
  }
  return storage.device_memory(*queue_.lanes);
}

std::byte* command_group::address_of(const accessor_impl& accessor) const {
  const auto& [storage, use] = requirements_[index_of(accessor)];
  return storage->address(use.memory) + use.data.begin;
}

void command_group::prepare_for_tuning(kernel_launch& kernel,
                                       std::pmr::vector<buffer_extent>& buffers) {
  buffers.reserve(captured_.size());
  for (const auto& [offset, accessor] : captured_) {
    const std::uintptr_t number = index_of(*accessor) + 1;
    const auto& [storage, use] = requirements_[number - 1];
    const auto begin = std::bit_cast<std::uintptr_t>(storage->address(use.memory));
    buffers.push_back({offset + offsetof(buffer_slot, first), {begin, begin + storage->size()}});
    // The device only compares these, and a launch that repeats should have the same closure.
    std::memcpy(payload_.data() + offset + offsetof(buffer_slot, state), &number, sizeof number);
  }
  kernel.buffers = buffers;
}

ref<event_impl> command_group::execute(event_span dependencies) {
  lane_set& lanes = *queue_.lanes;
  if (auto* const work = std::get_if<device_work>(&command_)) {
    for (const auto& [offset, accessor] : captured_) {
      void* const first = address_of(*accessor);
      std::memcpy(payload_.data() + offset + offsetof(buffer_slot, first), &first, sizeof first);
    }
    work->payload = payload_;
    std::pmr::vector<buffer_extent> buffers(&arena_);
    if (auto* const kernel = std::get_if<kernel_launch>(&work->action); kernel && kernel->tuner)
      prepare_for_tuning(*kernel, buffers);
    return detail::submit(lanes, *work, dependencies);
  }
  auto* const task = std::get_if<host_task>(&command_);
  if (task == nullptr) return detail::submit(lanes, accessor_work(), dependencies);

  for (const auto& accessor : accessors_) {
    // An earlier task may be reading it through the same placeholder.
    if (void* const first = address_of(*accessor); accessor->host_first != first)
      accessor->host_first = first;
  }
  if (task->takes_interop) {
    interop_state state{.lanes = &lanes};
    for (std::size_t i = 0; i < accessors_.size(); ++i) {
      const auto& [storage, use] = requirements_[i];
      state.memories.push_back({accessors_[i], storage->allocations()[std::size_t(use.memory)]});
    }
    return submit_host(
        &lanes,
        [callable = std::move(task->callable), state = std::move(state)]() mutable {
          state.run(*callable);
        },
        dependencies);
  }
  const interop_handle interop(device().platform().get_backend(), nullptr);
  return submit_host(
      &lanes, [callable = std::move(task->callable), interop] { callable->run(interop); },
      dependencies);
}

device_work command_group::accessor_work() const {
  if (const auto* const copy = std::get_if<accessor_copy>(&command_)) {
    const strided_bytes packed((copy->source ? copy->source : copy->destination)->layout.size());
    return copy_of(copy->source ? address_of(*copy->source)
                                : static_cast<const std::byte*>(copy->source_memory),
                   copy->source ? copy->source->layout : packed,
                   copy->destination ? address_of(*copy->destination)
                                     : static_cast<std::byte*>(copy->destination_memory),
                   copy->destination ? copy->destination->layout : packed);
  }
  const auto* const fill = std::get_if<accessor_fill>(&command_);
  if (fill == nullptr || fill->destination->layout.size() == 0) return {};
  const strided_bytes& layout = fill->destination->layout;
  return {pattern_fill{address_of(*fill->destination), layout.run / payload_.size(), layout.rows,
                       layout.row_pitch, layout.slices, layout.slice_pitch},
          payload_};
}

} // namespace sycl::detail
