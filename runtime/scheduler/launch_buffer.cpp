#include "scheduler/launch_buffer.hpp"

#include "support/scope_exit.hpp"

namespace sycl::detail {
namespace {

// A sequence ends where the program's loop comes round, so that the plugin sees the same one again.
// The longer it gets, the less alike the launches at that point need be.
constexpr std::size_t long_enough = 64;
constexpr std::size_t very_long = 96;
constexpr std::size_t longest = 128;

/// A longer pause after a launch costs more than holding it can gain.
tuning_clock::duration patience_for(const pi_launch& launch) {
  return std::chrono::microseconds(5 + (items_of(launch) >> 16));
}

watched_launch watch(const kernel_launch& work, closure_bytes closure) {
  return {work.kernel, work.launch, closure, *work.tuner, work.tuner->observe(work.launch, closure),
          work.buffers};
}

} // namespace

void launch_buffer::add(const kernel_launch& work, closure_bytes closure, pi_event* signal) {
  const watched_launch next = watch(work, closure);
  const tuning_policy& policy = next.tuner.policy;
  const bool is_fusable = next.profile != nullptr && launch_group::is_fusable(next);
  const bool is_small = policy.replays_at(items_of(next.launch));
  const bool holds =
      (is_fusable || is_small) && (policy.is_eager || next.tuner.holding.should_hold());
  if (!holds && !is_holding()) return launch_alone(next, {{}, signal});

  const auto now = tuning_clock::now();
  sends_sequences_ = policy.replays;
  has_sent_ = false;
  ++added_;
  const bool has_joined = gather(next, now);
  const bool has_paid = last_was_small_ || (has_joined && group_.shares_memory());
  const bool may_pay = has_joined || (next.profile == nullptr && next.tuner.is_learning());
  judge_last_hold(has_paid  ? hold_predictor::joined
                  : may_pay ? hold_predictor::unclear
                            : hold_predictor::alone,
                  now);
  if (!holds) return send_all();
  if (!is_fusable) close_group();
  // What is ready waits only for the sake of a sequence of small launches.
  if (!is_small) send_ready();
  last_held_ = &next.tuner;
  last_was_small_ = is_small;
  expects_next_by_ = (has_sent_ ? tuning_clock::now() : now) + patience_for(next.launch);
  deadline_.store((ready_.empty() ? group_since_ : ready_since_) + policy.hold_limit,
                  std::memory_order_release);
}

/// Gives whether it went into one group with the launch before it.
bool launch_buffer::gather(const watched_launch& next, tuning_clock::time_point now) {
  if (!group_.is_empty() && next.profile != nullptr && group_.try_add(next)) return true;
  close_group();
  group_since_ = now;
  takes_short_ = next.profile != nullptr && next.profile->is_element_wise() &&
                 next.tuner.policy.replays_at(items_of(next.launch));
  if (next.profile != nullptr && launch_group::may_have_variant(next))
    group_.try_add(next);
  else
    take(next.kernel, next.launch, next.closure);
  return false;
}

void launch_buffer::launch_now(const kernel_launch& work, closure_bytes closure,
                               std::span<const pi_event> waits, pi_event* signal) {
  launch_alone(watch(work, closure), {waits, signal});
}

void launch_buffer::launch_alone(const watched_launch& next, const ordering& order) {
  direct_ = &order;
  const scope_exit unset([&] { direct_ = nullptr; });
  gather(next, {});
  close_group();
}

void launch_buffer::close_group() {
  if (!group_.is_empty()) group_.drain(*this);
  wanted_of_ready_ = wanted_.size();
}

void launch_buffer::take(pi_kernel kernel, const pi_launch& launch, closure_bytes closure) {
  if (direct_ != nullptr)
    return enqueue_kernel(queue_.owner(), queue_.get(), kernel, launch, closure, direct_->waits,
                          direct_->signal);
  if (ends_sequence(kernel, closure)) send_ready();
  if (ready_.empty()) ready_since_ = group_since_;
  ready_.push_back({closures_.size(), wanted_of_ready_, takes_short_});
  kernels_.push_back(kernel);
  launches_.push_back(launch);
  arguments_.push_back({nullptr, closure.size()});
  closures_.insert(closures_.end(), closure.begin(), closure.end());
}

bool launch_buffer::ends_sequence(pi_kernel kernel, closure_bytes closure) const {
  if (ready_.empty() || added_ < long_enough) return false;
  return added_ >= longest ||
         (kernel == kernels_.front() &&
          (added_ >= very_long ||
           std::ranges::equal(closure, std::span(closures_).first(arguments_.front().size))));
}

void launch_buffer::signal_later(event_impl& event) {
  wanted_.emplace_back(&event);
  if (group_.is_empty()) wanted_of_ready_ = wanted_.size();
}

void launch_buffer::flush() {
  judge_last_hold(hold_predictor::alone, tuning_clock::now());
  send_all();
}

void launch_buffer::judge_last_hold(hold_predictor::outcome if_soon, tuning_clock::time_point now) {
  if (kernel_tuner* const last = std::exchange(last_held_, nullptr))
    last->holding.learn(now > expects_next_by_ ? hold_predictor::late : if_soon);
}

void launch_buffer::send_all() {
  close_group();
  send_ready();
  deadline_.store({}, std::memory_order_release);
}

void launch_buffer::send_ready() {
  has_sent_ = true;
  added_ = 0;
  for (std::size_t i = 0; i < ready_.size(); ++i) {
    arguments_[i].data = &closures_[ready_[i].closure_offset];
    launches_[i].num_args = 1;
    launches_[i].args = &arguments_[i];
  }
  const auto is_shared = [](const ref<event_impl>& event) { return event->owners() > 1; };
  std::size_t sent = 0;
  std::size_t signalled = 0;
  for (std::size_t i = 0; i < ready_.size(); ++i) {
    // An event must not wait for a launch that may take long, or may itself wait for the host.
    const std::size_t due = ready_[i].wanted_before;
    if (ready_[i].is_short) continue;
    if (std::any_of(wanted_.begin() + signalled, wanted_.begin() + due, is_shared)) {
      send(std::exchange(sent, i), i);
      signal_wanted(signalled, due);
    }
    signalled = due;
  }
  send(sent, ready_.size());
  signal_wanted(signalled, wanted_of_ready_);
  wanted_.erase(wanted_.begin(), wanted_.begin() + std::exchange(wanted_of_ready_, 0));
  ready_.clear();
  kernels_.clear();
  launches_.clear();
  arguments_.clear();
  closures_.clear();
}

void launch_buffer::send(std::size_t first, std::size_t last) {
  const pi_function_table& table = queue_.owner().table();
  if (sends_sequences_ && last - first > 1)
    return note(table.piextEnqueueKernelSequence(queue_.get(), last - first, &kernels_[first],
                                                 &launches_[first]),
                "piextEnqueueKernelSequence");
  for (std::size_t i = first; i < last; ++i)
    note(table.piEnqueueKernelLaunch(queue_.get(), kernels_[i], &launches_[i], 0, nullptr, nullptr),
         "piEnqueueKernelLaunch");
}

void launch_buffer::signal_wanted(std::size_t first, std::size_t last) {
  const plugin& api = queue_.owner();
  event_handle marker;
  for (const ref<event_impl>& event : std::span(wanted_).subspan(first, last - first)) {
    if (event->owners() == 1) continue;
    if (!marker)
      note(api.table().piEnqueueEventsWait(queue_.get(), 0, nullptr, marker.out(api)),
           "piEnqueueEventsWait");
    event->native.store(event_handle(marker).detach(), std::memory_order_release);
  }
}

void launch_buffer::note(pi_result result, const char* entry) {
  try {
    queue_.owner().check(result, entry);
  } catch (...) {
    if (!has_failure_.exchange(true)) failure_ = std::current_exception();
  }
}

} // namespace sycl::detail
