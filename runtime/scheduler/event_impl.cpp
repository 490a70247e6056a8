#include "scheduler/event_impl.hpp"

#include "scheduler/executor.hpp"
#include "scheduler/host_pool.hpp"
#include "scheduler/lane_set.hpp"
#include "support/error.hpp"

#include <condition_variable>
#include <unistd.h>
#include <unordered_set>

namespace sycl::detail {
namespace {

/// Guards the lists of all held events. A command that is never held never takes it.
struct held_events {
  std::mutex mutex;
  std::condition_variable released;
};

held_events& held() { return process_wide<held_events>(); }

} // namespace

event_impl::event_impl(lane_set* queue_lanes) : lanes(queue_lanes) {}

event_impl::~event_impl() {
  if (pi_event owned = native.load(std::memory_order_relaxed))
    lanes->api().table().piEventRelease(owned);
}

bool event_impl::is_known_done() const {
  const stage now = current_stage();
  return now == stage::done || (now == stage::enqueued && on_lane->has_passed(number));
}

bool event_impl::is_done() {
  if (is_known_done()) return true;
  return current_stage() == stage::enqueued && lanes->poll(*this);
}

void event_impl::wait() {
  if (current_stage() == stage::held) {
    wait_while_held();
    // To the program that task never returned, and its static objects are being destroyed.
    while (has_task_called_exit && !host_pool::is_own_thread()) pause();
  }
  if (!is_known_done()) lanes->wait(*this);
}

void event_impl::wait_while_held() {
  if (running_here == this) throw_error(errc::invalid, "a host task cannot wait for itself");
  const auto is_released = [&] { return current_stage() != stage::held; };
  if (spin_until(is_released)) return;
  const host_pool::blocked_scope blocked;
  std::unique_lock lock(held().mutex);
  if (held().released.wait_for(lock, std::chrono::seconds(1), is_released)) return;
  // It is no error: the accessor may have been handed to another thread.
  if (follows_own_host_access()) {
    warn("this thread waits for a command that a host_accessor of its own holds back; unless "
         "another thread destroys that accessor, end its scope before the wait");
  }
  held().released.wait(lock, is_released);
}

/// Needs the lock.
bool event_impl::follows_own_host_access() const {
  std::unordered_set<const event_impl*> seen{this};
  for (std::vector<const event_impl*> left{this}; !left.empty();) {
    const event_impl& next = *left.back();
    left.pop_back();
    if (next.current_stage() == stage::held && is_own_host_access(next)) return true;
    for (const auto& dependency : next.wait_list_)
      if (seen.insert(dependency.get()).second) left.push_back(dependency.get());
  }
  return false;
}

bool event_impl::add_successor(held_command& successor) {
  if (current_stage() != stage::held) return false;
  const auto lock = lock_briefly_held(held().mutex);
  if (current_stage() != stage::held) return false;
  successors_.emplace_back(&successor);
  return true;
}

std::vector<ref<held_command>> event_impl::take_successors() {
  std::vector<ref<event_impl>> dependencies; // Released after the lock.
  const auto lock = lock_briefly_held(held().mutex);
  dependencies.swap(wait_list_);
  held().released.notify_all();
  return std::move(successors_);
}

void event_impl::set_wait_list(std::span<const ref<event_impl>> dependencies) {
  if (dependencies.empty()) return;
  const auto lock = lock_briefly_held(held().mutex);
  wait_list_.assign(dependencies.begin(), dependencies.end());
}

void event_impl::keep_places(std::span<event_impl* const> dependencies) {
  enqueued_after_.clear();
  enqueued_after_.reserve(dependencies.size());
  for (const event_impl* each : dependencies) {
    if (each->is_known_done()) continue;
    place& kept = enqueued_after_.emplace_back(each->original,
                                               each->lanes == lanes ? nullptr : each->lanes.get(),
                                               each->on_lane, each->number);
    if (!each->lanes->is_profiling() && each->on_lane->native() != nullptr) continue;
    each->lanes->api().table().piEventRetain(each->native);
    kept.native = event_handle(each->lanes->api(), each->native);
  }
}

std::vector<ref<event_impl>> event_impl::wait_list() const {
  std::unique_lock lock(held().mutex);
  if (current_stage() != stage::enqueued) return wait_list_;
  lock.unlock();
  std::vector<ref<event_impl>> list;
  for (const place& each : enqueued_after_) {
    event_impl& stand_in =
        *list.emplace_back(new event_impl((each.other_lanes ? each.other_lanes : lanes).get()));
    stand_in.original = each.original;
    stand_in.on_lane = each.on_lane;
    stand_in.number = each.number;
    stand_in.native = event_handle(each.native).detach();
    stand_in.set_stage(stage::enqueued);
  }
  return list;
}

void event_impl::set_graph_times(bool may_be_asked, std::uint64_t submitted,
                                 ref<event_impl> first) {
  // Stale links would otherwise form chains.
  if (first) first->graph_times_ = {};
  graph_times_ = {true, may_be_asked, first.get() == this ? nullptr : std::move(first)};
  submit_time = submitted;
}

std::uint64_t profiling_clock() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

bool event_impl::is_same_command(const event_impl& other) const {
  // The address of an event that is gone may be that of a later one.
  return this == &other || (original == other.original && current_stage() == stage::enqueued &&
                            other.current_stage() == stage::enqueued && on_lane == other.on_lane &&
                            number == other.number);
}

} // namespace sycl::detail
