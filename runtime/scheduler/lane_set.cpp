#include "scheduler/lane_set.hpp"

#include "scheduler/flusher.hpp"
#include "scheduler/host_pool.hpp"
#include "scheduler/reclaimer.hpp"
#include "support/error.hpp"

#include <algorithm>
#include <map>

namespace sycl::detail {
namespace {

constexpr std::uint32_t renewed_exact_budget = 1024;

std::atomic<std::uint64_t> hold_count = 0;

/// The sets that may have commands of the user's pending.
struct open_sets {
  std::mutex mutex;
  std::map<const lane_set*, ref<lane_set>> sets;
};

open_sets& registry() {
  static auto* const instance = new open_sets;
  return *instance;
}

} // namespace

lane_set::lane_set(context_impl& context, device_impl& device, const options& wanted)
    : context_(&context), device_(device), in_order_(wanted.in_order), profiling_(wanted.profiling),
      replays_(!profiling_ && context.kernels(device).policy().replays),
      errors_(wanted.on_error, context.on_error) {}

ref<lane_set> lane_set::open(context_impl& context, device_impl& device, const options& wanted) {
  ref<lane_set> set = new lane_set(context, device, wanted);
  const std::lock_guard lock(registry().mutex);
  registry().sets.emplace(set.get(), set);
  return set;
}

ref<event_impl> lane_set::adopt(context_impl& context, event_handle native) {
  const ref<lane_set> set = new lane_set(context, *impl_of(context.devices.front()), {});
  ref<event_impl> event = new event_impl(set.get());
  set->lanes_[0].place(*event, native.detach());
  return event;
}

void lane_set::close() {
  std::vector<ref<event_impl>> pending;
  add_pending(pending);
  reclaimer::run_after(std::move(pending), [set = ref<lane_set>(this)] {
    {
      const std::lock_guard lock(registry().mutex);
      registry().sets.erase(set.get());
    }
    std::unique_lock lock(set->mutex_);
    set->is_retired_ = true;
    for (lane& each : set->lanes_) {
      each.flush();
      each.latest = each.spare = nullptr;
    }
    const bool is_watched = set->watched_in_ != 0;
    lock.unlock();
    if (is_watched) flusher::forget(*set);
  });
  errors_.close();
}

std::uint64_t lane_set::last_hold_serial() { return hold_count; }

bool lane_set::pending_in(const context_impl& context, std::uint64_t serial,
                          std::vector<ref<event_impl>>& events) {
  bool is_all = true;
  const std::lock_guard registry_lock(registry().mutex);
  for (const auto& [key, set] : registry().sets) {
    if (&set->context() != &context || set->is_known_empty()) continue;
    const std::lock_guard lock(set->mutex_);
    const auto oldest =
        std::ranges::find(set->held_, event_impl::stage::held, &event_impl::current_stage);
    if (oldest != set->held_.end() && (*oldest)->hold_serial <= serial) {
      events.push_back(*oldest);
      is_all = false;
    }
    set->add_enqueued(events);
  }
  return is_all;
}

std::vector<ref<lane_set>> lane_set::all_open() {
  const std::lock_guard lock(registry().mutex);
  std::vector<ref<lane_set>> sets;
  for (const auto& [key, set] : registry().sets) sets.push_back(set);
  return sets;
}

void lane_set::finish_all_enqueued() {
  for (const auto& set : all_open()) set->finish_enqueued();
}

void lane_set::flush_all() {
  for (const auto& set : all_open()) set->flush();
}

void lane_set::flush_for_fork() {
  for (const auto& set : all_open())
    if (set->device_.survives_fork()) set->flush();
}

void lane_set::add_pending(std::vector<ref<event_impl>>& events) {
  if (is_known_empty()) return;
  const std::lock_guard lock(mutex_);
  if (!held_.empty())
    events.insert(events.end(), in_order_ ? std::prev(held_.end()) : held_.begin(), held_.end());
  add_enqueued(events);
}

bool lane_set::is_known_empty() const {
  return held_count_ == 0 && std::ranges::all_of(lanes_, &lane::is_known_idle);
}

void lane_set::add_enqueued(std::vector<ref<event_impl>>& events) const {
  for (const lane& each : lanes_)
    if (each.latest && !each.is_known_idle()) events.push_back(each.latest);
}

ref<event_impl> lane_set::try_enqueue(const device_work& work, event_span dependencies) {
  const auto lock = lock_for(dependencies);
  ref<event_impl> event;
  if (!in_order_ || held_.empty() || work.is_implicit) enqueue_locked(work, dependencies, event);
  return event;
}

lane_set::held_place lane_set::hold(event_impl& event, std::vector<ref<event_impl>>& dependencies) {
  const std::lock_guard lock(mutex_);
  if (in_order_) {
    if (!held_.empty()) dependencies.push_back(held_.back());
    if (!lanes_[0].is_known_idle()) dependencies.push_back(lanes_[0].latest);
  }
  held_count_ = held_.size() + 1;
  event.hold_serial = ++hold_count;
  return held_.emplace(held_.end(), &event);
}

void lane_set::enqueue_held(const device_work& work, event_span dependencies, event_impl& event) {
  ref<event_impl> owned = &event;
  const auto lock = lock_for(dependencies);
  enqueue_locked(work, dependencies, owned);
}

void lane_set::forget(held_place place) {
  const std::lock_guard lock(mutex_);
  held_.erase(place);
  held_count_ = held_.size();
  released_count_.store(released_count_ + 1, std::memory_order_relaxed);
}

void lane_set::wait_for_backlog() {
  // A host task may be what the others wait for.
  if (host_pool::is_own_thread()) return;
  while (held_count_ > many_held / 2) {
    const std::uint64_t released = released_count_;
    if (released == stalled_at_) return;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
    if (released_count_ == released) stalled_at_ = released;
  }
}

void lane_set::add_upstream(const lane_set* other) {
  const std::lock_guard lock(mutex_);
  upstream_.insert(other);
}

void lane_set::deliver_with_upstream() {
  std::vector<ref<lane_set>> reached{this};
  for (std::size_t next = 0; next < reached.size(); ++next) {
    lane_set& current = *reached[next];
    std::unique_lock lock(current.mutex_);
    const std::set<const lane_set*> keys = current.upstream_;
    lock.unlock();
    if (keys.empty()) continue;
    const std::lock_guard registry_lock(registry().mutex);
    for (const lane_set* key : keys) {
      const auto found = registry().sets.find(key);
      if (found != registry().sets.end() && std::ranges::count(reached, found->second) == 0)
        reached.push_back(found->second);
    }
  }
  for (const auto& set : reached) set->errors_.deliver();
}

/// Gives the dependencies on other sets their native events first, so that no thread holds the
/// locks of two sets.
std::unique_lock<std::mutex> lane_set::lock_for(event_span dependencies) {
  for (event_impl* dependency : dependencies) {
    if (dependency->lanes.get() == this || dependency->is_known_done()) continue;
    const std::lock_guard lock(dependency->lanes->mutex_);
    dependency->lanes->native_of(*dependency);
  }
  return std::unique_lock(mutex_);
}

/// Makes `event` if it is null.
void lane_set::enqueue_locked(const device_work& work, event_span dependencies,
                              ref<event_impl>& event) {
  trial_.look();
  const bool is_trial = replays_ && !in_order_ && trial_.wants(work);
  const bool is_gregarious = !in_order_ && work.is_gregarious();
  lane& target = choose_lane(work, is_gregarious, dependencies);
  // If the last event was wanted, this one likely is too, and comes cheaper with its command.
  const bool with_native = seal(target, dependencies) || profiling_ || is_retired_ || is_trial;

  waits_.clear();
  auto follows = target.follows;
  bool is_solitary = !is_gregarious;
  for (event_impl* dependency : dependencies) {
    if (dependency->is_known_done() || dependency->on_lane == &target) continue;
    if (dependency->lanes.get() == this) {
      std::uint64_t& followed = follows[dependency->on_lane - lanes_.data()];
      if (followed >= dependency->number) continue;
      followed = dependency->number;
    }
    waits_.push_back(native_of(*dependency));
    is_solitary |= dependency->lanes.get() != this || dependency->on_lane->has_solitary();
  }

  if (!event) event = take_event(target);
  event->note_enqueued_after(dependencies);
  target.enqueue(work, waits_, *event, with_native,
                 !profiling_ && !is_retired_ && !is_shared_ && !is_trial);
  if (is_trial) trial_.start(api(), work, event->native);
  if (target.is_holding()) watch_held(target);
  if (is_solitary) target.last_solitary = event->number;
  target.follows = follows;
  if (is_retired_ || target.latest == event) return;
  target.spare = std::exchange(target.latest, event);
}

lane& lane_set::choose_lane(const device_work& work, bool is_gregarious, event_span dependencies) {
  const bool transfers = work.is_large_transfer() && (work.is_implicit || !in_order_) &&
                         !device_.has(PI_FEATURE_HOST_MEMORY);
  const std::span<lane> all(lanes_);
  const std::span<lane> choices =
      transfers ? all.subspan(lane::compute_count) : all.first(in_order_ ? 1 : lane::compute_count);

  const auto pick = [&]() -> lane& {
    if (choices.size() == 1) return choices[0];
    // It goes behind a dependency if that costs it no further wait, or only one for brief kernels.
    for (const event_impl* dependency : dependencies) {
      if (dependency->is_known_done()) continue;
      for (lane& each : choices) {
        if (dependency->on_lane != &each) continue;
        if (is_gregarious ? each.has_solitary() && dependency->number >= each.last_solitary
                          : dependency->number == each.last_number())
          return each;
      }
    }
    const auto idle = std::ranges::find_if(choices, [&](const lane& each) {
      return is_gregarious ? !each.has_solitary() : each.is_known_idle();
    });
    return idle != choices.end() ? *idle : choices[turn_++ % choices.size()];
  };
  lane& chosen = pick();
  const int flags = (transfers ? PI_QUEUE_TRANSFER : 0) | (profiling_ ? PI_QUEUE_PROFILING : 0) |
                    (replays_ ? PI_QUEUE_REPLAYS : 0);
  chosen.open(api(), context_->native(), device_.native(), static_cast<pi_queue_flags>(flags));
  return chosen;
}

/// Before a further command: gives the last one a native event if it may yet be asked about.
/// Returns whether it may.
bool lane_set::seal(lane& target, event_span dependencies) {
  event_impl* const last = target.latest.get();
  if (last == nullptr || target.is_known_idle()) return false;
  const std::size_t others = last->owners() - 1;
  if (others == 0) return false;
  // A link of a chain is seldom asked about again.
  if ((others == 1 && last->trackers.load(std::memory_order_relaxed) != 0) ||
      std::ranges::find(dependencies, last) != dependencies.end()) {
    const std::uint32_t budget = exact_budget_.load(std::memory_order_relaxed);
    if (budget == 0) return false;
    exact_budget_.store(budget - 1, std::memory_order_relaxed);
  }
  if (target.is_holding())
    target.signal_later(*last);
  else
    native_of(*last);
  return true;
}

ref<event_impl> lane_set::take_event(lane& target) {
  for (ref<event_impl>* kept : {&target.latest, &target.spare}) {
    if (!*kept || (*kept)->owners() != 1) continue;
    event_impl& event = **kept;
    if (pi_event old = event.native.load(std::memory_order_relaxed)) {
      api().table().piEventRelease(old);
      event.native.store(nullptr, std::memory_order_relaxed);
    }
    event.submit_time = 0;
    return &event;
  }
  return new event_impl(this);
}

/// Needs the lock of the event's set, unless the event has a native one already.
pi_event lane_set::native_of(event_impl& event) {
  if (pi_event known = event.native.load(std::memory_order_acquire)) return known;
  if (event.number != event.on_lane->last_number()) exact_budget_ = renewed_exact_budget;
  event.on_lane->mark(event);
  return event.native;
}

void lane_set::wait(event_impl& event) {
  lane& own = *event.on_lane;
  // Read first: an event gets its native one before its lane moves on.
  const std::uint64_t last = own.last_number();
  flush();
  if (pi_event native = event.native.load(std::memory_order_acquire))
    return note_wait(api().table().piEventsWait(1, &native), "piEventsWait", own, event.number);
  if (event.number != last) exact_budget_ = renewed_exact_budget;
  note_wait(api().table().piQueueFinish(own.native()), "piQueueFinish", own, last);
}

bool lane_set::poll(event_impl& event) {
  const pi_function_table& table = api().table();
  lane& own = *event.on_lane;
  const std::uint64_t last = own.last_number();
  flush();
  // A query that fails counts as done, so that the wait reports why.
  if (pi_event native = event.native.load(std::memory_order_acquire)) {
    std::uint64_t status = PI_EVENT_COMPLETE;
    table.piEventGetInfo(native, PI_EVENT_INFO_STATUS, sizeof status, &status, nullptr);
    if (status != PI_EVENT_COMPLETE) return false;
  } else {
    pi_bool idle = 1;
    table.piextQueueIsIdle(own.native(), &idle);
    if (idle == 0) {
      // A busy lane may never be idle, so the next poll needs a native event.
      const std::lock_guard lock(mutex_);
      if (event.number != last) native_of(event);
      return false;
    }
  }
  wait(event);
  return true;
}

void lane_set::finish() {
  if (held_count_ != 0) {
    std::unique_lock lock(mutex_);
    const std::vector<ref<event_impl>> held(held_.begin(), held_.end());
    lock.unlock();
    if (event_impl::running_here != nullptr && event_impl::running_here->lanes.get() == this)
      throw_error(errc::invalid, "a host task cannot wait for its own queue");
    // The last to be submitted is the likeliest to be released last, which saves wake-ups.
    for (auto event = held.rbegin(); event != held.rend(); ++event) (*event)->wait();
  }
  finish_enqueued();
  if (is_shared_)
    note_wait(api().table().piQueueFinish(lanes_[0].native()), "piQueueFinish", lanes_[0], 0);
}

pi_queue lane_set::share_first_lane(queue_handle adopted) {
  const std::lock_guard lock(mutex_);
  if (adopted) lanes_[0].adopt(std::move(adopted));
  lanes_[0].open(api(), context_->native(), device_.native(),
                 profiling_ ? PI_QUEUE_PROFILING : PI_QUEUE_DEFAULT);
  is_shared_ = true;
  for (lane& each : lanes_) each.flush();
  return lanes_[0].native();
}

pi_event lane_set::share(event_impl& event) {
  const std::lock_guard lock(mutex_);
  return native_of(event);
}

void lane_set::conclude_wait() {
  // A capture's destructor may itself wait, so threads of the pool do not wait for each other.
  if (ending_tasks != 0 && !host_pool::is_own_thread()) {
    while (!spin_until([&] { return ending_tasks == 0; }))
      std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  errors_.throw_unhandled_failure();
}

void lane_set::finish_enqueued() {
  for (lane& each : lanes_) {
    const std::uint64_t last = each.last_number();
    if (each.has_passed(last)) continue;
    flush();
    note_wait(api().table().piQueueFinish(each.native()), "piQueueFinish", each, last);
  }
}

void lane_set::note_wait(pi_result result, const char* entry, lane& waited, std::uint64_t number) {
  try {
    api().check(result, entry);
  } catch (...) {
    errors_.report_failure(std::current_exception());
  }
  if (waited.has_failure()) [[unlikely]] {
    std::unique_lock lock(mutex_);
    const std::exception_ptr failure = waited.take_failure();
    lock.unlock();
    if (failure) errors_.report_failure(failure);
  }
  waited.note_passed(number);
}

} // namespace sycl::detail
