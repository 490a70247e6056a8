// Filling and submitting a stream's lists.
#include "level_zero/stream.hpp"

#include "level_zero/context.hpp"

namespace pi::ze {

stream::stream(pi_context_t& context, pi_device device, const engine& copy_engine)
    : device(device), copy_engine(copy_engine), context_(context),
      failure_(context.memory.take_scratch(sizeof(pi_gpu_failure))),
      logs_(context.memory.scratch()), latest_engine_(&device->compute) {}

void stream::restart(bool is_profiled, ze_command_list_handle_t given) {
  const std::lock_guard lock(mutex_);
  const settings& chosen = context_.platform.settings;
  failure().state = PI_GPU_NO_FAILURE;
  shared_list_ = given;
  is_immediate_ = chosen.is_immediate || given;
  latest_engine_ = &device->compute;
  // A device's own events may lie in memory that another device cannot read.
  const bool is_visible =
      is_immediate_ || chosen.scope == event_scope::host || context_.signals.root_count() > 1;
  kind_ = is_visible ? signal_kind::host : signal_kind::device;
  if (is_profiled) kind_ = signal_kind::timed;
}

ze_command_list_handle_t stream::share() {
  const std::lock_guard lock(mutex_);
  if (shared_list_) return shared_list_;
  throw_if_broken();
  submit();
  const ze_command_list_handle_t list = channel_to(device->compute).immediate_list();
  is_immediate_ = true;
  if (kind_ == signal_kind::device) kind_ = signal_kind::host;
  if (!pending_.empty()) add_step(device->compute, kind_, {}, append_marker);
  return shared_list_ = list;
}

void stream::append_marker(ze_command_list_handle_t list, const step_order& order) {
  check(api.zeCommandListAppendBarrier(list, order.signal, order.wait_count, order.waits),
        "enqueue a barrier");
}

channel& stream::channel_to(const engine& target) {
  for (channel& each : channels_)
    if (&each.target == &target) return each;
  const settings& chosen = context_.platform.settings;
  return channels_.emplace_back(context_.native, target,
                                target.only_copies ? chosen.copy_batch_size : chosen.batch_size);
}

ze_command_list_handle_t stream::list_on(const engine& on) {
  // With one open batch at most, no list is submitted before one that it waits for. Two queues
  // may share an engine, which would then stall.
  if (&on != latest_engine_) submit();
  latest_engine_ = &on;
  if (shared_list_ && &on == &device->compute) return shared_list_;
  if (is_immediate_) return channel_to(on).immediate_list();
  if (!open_) {
    open_ = &channel_to(on).open();
    before_open_ = step_count_;
  }
  return open_->list.get();
}

stream::step_record stream::prepare_step(signal_kind kind, std::vector<ref<signal>> awaited) {
  step_record step{context_.signals.take(kind), {}, std::move(awaited)};
  wait_list_.clear();
  if (!pending_.empty()) {
    step.predecessor = pending_.back().done;
    wait_list_.push_back(step.predecessor->native());
  }
  for (const ref<signal>& each : step.awaited) wait_list_.push_back(each->native());
  return step;
}

void stream::submit() {
  if (!open_) return;
  try {
    if (context_.platform.settings.scope == event_scope::proxy_per_batch && !pending_.empty() &&
        !pending_.back().done->is_visible())
      add_step(*latest_engine_, signal_kind::host, {}, append_marker);
    open_->last_step = step_count_;
    open_->owner.submit(*open_);
    in_flight_.push_back(std::exchange(open_, nullptr));
  } catch (...) {
    broken_ = std::current_exception();
    throw;
  }
}

void stream::flush(std::uint64_t step) {
  const std::lock_guard lock(mutex_);
  throw_if_broken();
  if (is_in_open_batch(step)) submit();
}

bool stream::flush_if_quiet() noexcept {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock) return true;
  if (!open_ || broken_) return false;
  if (std::exchange(seen_by_flusher_, step_count_) != step_count_) return true;
  try {
    submit();
  } catch (...) { // We cannot report it here. The stream's next call does.
  }
  return false;
}

void stream::throw_if_broken() const {
  if (broken_) std::rethrow_exception(broken_);
}

} // namespace pi::ze
