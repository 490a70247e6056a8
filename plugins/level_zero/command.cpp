#include "level_zero/command.hpp"

#include "level_zero/context.hpp"

namespace pi::ze {
namespace {

// Past either, enqueueing waits for half of them. That bounds the events and the lists.
constexpr std::size_t max_pending_steps = 4096;
constexpr std::size_t max_batches_in_flight = 256;

} // namespace

stream::command::command(stream& target, std::vector<ref<signal>> awaited,
                         command_resources resources)
    : stream_(target), awaited_(std::move(awaited)), resources_(std::move(resources)),
      lock_(target.mutex_) {
  stream_.throw_if_broken();
  if (!std::exchange(stream_.is_busy_, true)) stream_.context_.memory.frees.begin_work();
  if (const ze_command_list_handle_t list = stream_.shared_list_) {
    // Only a barrier with no events waits for what others have appended.
    append_marker(list, {});
    add(stream_.device->compute, append_marker);
  }
}

stream::command::~command() {
  if (!lock_) return;
  hand_over();
  try {
    if (!stream_.broken_) stream_.submit();
  } catch (...) { // We cannot throw a second one. The stream's next call reports it.
  }
}

void stream::command::prepare_launch(pi_gpu_launch& argument, bool prints) {
  is_launch_ = true;
  argument.number = stream_.launch_count_ + 1;
  argument.failure = &stream_.failure();
  argument.print_log = prints ? stream_.logs_.open(argument.number) : nullptr;
}

void stream::command::hand_over() {
  if (!start_) return;
  step_record& last = stream_.pending_.back();
  if (resources_.code || resources_.bytes) last.resources = std::exchange(resources_, {});
  if (std::exchange(is_launch_, false)) last.launch = ++stream_.launch_count_;
}

void stream::command::schedule() {
  stream_.retire();
  batch* const open = stream_.open_;
  if (!open) return;
  // An idle device must not wait for a batch to fill.
  if (++open->command_count >= open->owner.size.value() || stream_.in_flight_.empty() ||
      !stream_.context_.platform.may_batch())
    return stream_.submit();
  if (open->command_count == 1) stream_.context_.streams.flush_soon();
}

command_place stream::command::end() {
  // In a shared list, the barrier holds back what others append next.
  if (stream_.shared_list_) add(stream_.device->compute, append_marker);
  if (!start_) add(*stream_.latest_engine_, append_marker);
  hand_over();
  command_place place{std::move(start_), stream_.pending_.back().done, stream_.step_count_,
                      stream_.launch_count_};
  schedule();

  std::uint64_t surplus = 0;
  if (stream_.pending_.size() > max_pending_steps)
    surplus = stream_.step_count_ - max_pending_steps / 2;
  else if (stream_.in_flight_.size() > max_batches_in_flight)
    surplus = stream_.in_flight_[max_batches_in_flight / 2]->last_step;
  lock_.unlock();
  if (surplus != 0) stream_.drain(surplus);
  return place;
}

} // namespace pi::ze
