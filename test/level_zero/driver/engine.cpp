#include "engine.hpp"

#include "ze_test_driver.h"

#include <condition_variable>
#include <random>
#include <thread>

namespace ze_test {
namespace {

using clock = std::chrono::steady_clock;

constexpr int max_workers = 16;
constexpr const char* signalled_twice = "the event is already signalled";

struct engine {
  /// The streams that are not idle.
  std::vector<stream*> active;
  std::condition_variable_any to_workers, to_hosts;
  int workers = 0, busy_workers = 0;
  bool held = false;
  std::minstd_rand random{uint32_t(setting("ZE_TEST_DRIVER_SEED", 1))};
  std::chrono::milliseconds patience{setting("ZE_TEST_DRIVER_PATIENCE_MS", 5000)};
};

engine& state() { return immortal<engine>(); }

void wake_hosts(const object& changed) {
  if (changed.waiters != 0) state().to_hosts.notify_all();
}

void set(signal_state& target) {
  target.signalled = true;
  target.signaller = nullptr;
  wake_hosts(target);
}

const event* first_unsignalled(const command& waiter) {
  for (const auto& awaited : waiter.waits)
    if (!awaited->signalled) return awaited.get();
  return nullptr;
}

bool can_start_next(const stream& self) {
  if (self.waiting.empty()) return false;
  const command& next = *self.waiting.front().what;
  return !(next.drains && (self.running || !self.started.empty())) && !first_unsignalled(next);
}

bool is_ready(const stream* self) {
  return !self->running && (!self->started.empty() || can_start_next(*self));
}

void count_uses(const command& user, int change) {
  for (const auto& used : user.uses) used->uses += change;
  if (user.signal) user.signal->uses += change;
  if (user.reset) user.reset->uses += change;
  if (user.indirect) user.indirect->indirect_kernels += change;
}

void finish(stream& self, const stream::item& item, uint64_t start) {
  const command& done = *item.what;
  count_uses(done, -1);
  if (done.reset) done.reset->signalled = false;
  if (done.signal) {
    if (done.signal->signalled) report(done.call, signalled_twice);
    done.signal->times = {start, ticks(device::kernel_timestamp_bits)};
    set(*done.signal);
  }
  submission& batch = *item.part_of;
  if (--batch.remaining != 0) return;
  if (batch.done) set(*batch.done);
  for (; !self.open.empty() && self.open.front()->remaining == 0; ++self.retired)
    self.open.pop_front();
  for (const auto& held : batch.holds) {
    --held->uses;
    wake_hosts(*held);
  }
}

void wake_worker();

/// Starts all that can start, and runs one of the commands that have.
void step(stream& self) {
  auto& all = state();
  while (can_start_next(self)) {
    auto item = std::move(self.waiting.front());
    self.waiting.pop_front();
    for (const auto& awaited : item.what->waits) --awaited->uses;
    if (item.what->work)
      self.started.push_back(std::move(item));
    else
      finish(self, item, ticks(device::kernel_timestamp_bits));
  }
  if (!self.started.empty()) {
    std::swap(self.started[all.random() % self.started.size()], self.started.back());
    const auto item = std::move(self.started.back());
    self.started.pop_back();
    self.running = true;
    ++all.busy_workers;
    const uint64_t start = ticks(device::kernel_timestamp_bits);
    try {
      wake_worker();
      const unlocked running;
      item.what->work();
    } catch (const failure& failed) {
      report(item.what->call, failed.rule);
    }
    --all.busy_workers;
    self.running = false;
    finish(self, item, start);
  }
  // The stream's owner cannot be destroyed before this thread lets go of the lock.
  if (self.idle()) std::erase(all.active, &self);
}

[[noreturn]] void work() {
  auto& all = state();
  std::vector<stream*> ready;
  driver_lock().lock();
  for (;;) {
    ready.clear();
    if (!all.held) std::ranges::copy_if(all.active, std::back_inserter(ready), is_ready);
    if (ready.empty())
      all.to_workers.wait(driver_lock());
    else
      step(*ready[all.random() % ready.size()]);
  }
}

void wake_worker() {
  auto& all = state();
  if (all.held || std::ranges::none_of(all.active, is_ready)) return;
  if (all.busy_workers == all.workers && all.workers < max_workers) {
    std::thread(work).detach();
    ++all.workers;
  }
  all.to_workers.notify_one();
}

/// Follows what blocks `awaited`, or else `blocked`, and says why that cannot end. It gives null
/// if the chain ends at work in progress, or at an event that the host may yet signal.
const char* why_stuck(const signal_state* awaited, const stream* blocked) {
  for (size_t hops = 0; hops <= state().active.size(); ++hops) {
    if (awaited) blocked = awaited->signaller;
    if (!blocked) {
      const auto* as_event = dynamic_cast<const event*>(awaited);
      if (!as_event) return "the wait cannot end: the fence was never submitted";
      if (as_event->recorded_signals == 0) return nullptr;
      return "the wait cannot end: the list that signals an event was never submitted";
    }
    if (blocked->running || is_ready(blocked) || blocked->waiting.empty()) return nullptr;
    awaited = first_unsignalled(*blocked->waiting.front().what);
  }
  return "the wait cannot end: a command waits for an event that is signalled behind it";
}

ze_result_t wait(object& watched, uint64_t timeout_ns, auto done, auto stuck) {
  if (done()) return ZE_RESULT_SUCCESS;
  if (timeout_ns == 0) return ZE_RESULT_NOT_READY;
  auto& all = state();
  const auto deadline =
      clock::now() + std::chrono::nanoseconds(std::min(timeout_ns, uint64_t{1} << 62));
  // Another thread may be about to submit, so only a wait that is stuck twice running is reported.
  const char* reason = nullptr;
  bool suspect = stuck() != nullptr;
  ++watched.waiters;
  while (!reason &&
         !all.to_hosts.wait_until(driver_lock(), std::min(deadline, clock::now() + all.patience),
                                  done) &&
         clock::now() < deadline) {
    if (suspect) reason = stuck();
    suspect = stuck() != nullptr;
  }
  --watched.waiters;
  require(!reason, reason, ZE_RESULT_ERROR_DEVICE_LOST);
  return done() ? ZE_RESULT_SUCCESS : ZE_RESULT_NOT_READY;
}

void check(const command& next) {
  constexpr const char* dead = "a command refers to an event, kernel or memory that is destroyed";
  for (const auto& awaited : next.waits) require(awaited->alive, dead);
  for (const auto& used : next.uses) require(used->alive, dead);
  require(!next.reset || next.reset->alive, dead);
  if (!next.signal) return;
  require(next.signal->alive, dead);
  require(next.signal->reset_by_device || !(next.signal->signalled || next.signal->signaller),
          signalled_twice, ZE_RESULT_ERROR_INVALID_SYNCHRONIZATION_OBJECT);
}

} // namespace

stream::stream(const ze_command_queue_desc_t* desc)
    : group(&engine_group_at(typed(desc, ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC).ordinal)),
      synchronous(desc->mode == ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS) {
  require_at_most(desc->flags, 1);
  require_at_most(desc->mode, ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS);
  require_at_most(desc->priority, ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_HIGH);
  require(desc->index < group->queues, "the queue group has no queue of that index");
}

void submit(object& owner, stream& target, const command_sequence& commands, submission batch) {
  static int64_t* const counts[2][2] = {{&counter("commands.copy"), &counter("work.copy")},
                                        {&counter("commands.compute"), &counter("work.compute")}};
  for (const auto& next : commands) check(*next);
  if (target.idle()) state().active.push_back(&target);
  batch.holds.push_back(owner.shared_from_this());
  for (const auto& held : batch.holds) ++held->uses;
  if (batch.done) batch.done->signaller = &target;
  batch.remaining = std::max<size_t>(commands.size(), 1);
  const auto shared = std::make_shared<submission>(std::move(batch));
  target.open.push_back(shared);
  if (commands.empty()) target.waiting.push_back({std::make_shared<command>(), shared});
  for (const auto& next : commands) {
    count_uses(*next, 1);
    for (const auto& awaited : next->waits) ++awaited->uses;
    if (next->signal) next->signal->signaller = &target;
    target.waiting.push_back({next, shared});
    ++*counts[target.group->computes][0];
    if (next->work) ++*counts[target.group->computes][1];
  }
  wake_worker();
  if (target.synchronous) wait_for(owner, target, UINT64_MAX);
}

void signal_from_host(event& target) {
  require(!target.signalled && !target.signaller, signalled_twice,
          ZE_RESULT_ERROR_INVALID_SYNCHRONIZATION_OBJECT);
  const uint64_t now = ticks(device::kernel_timestamp_bits);
  target.times = {now, now};
  set(target);
  wake_worker();
}

void reset_from_host(signal_state& target) {
  require_idle(target);
  require(!target.signalled || target.waiters == 0, "it is in use by a thread that waits for it",
          ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE);
  target.signalled = false;
}

ze_result_t wait_for(signal_state& target, uint64_t timeout_ns) {
  return wait(
      target, timeout_ns, [&] { return target.signalled; },
      [&] { return why_stuck(&target, nullptr); });
}

ze_result_t wait_for(object& owner, const stream& target, uint64_t timeout_ns) {
  const uint64_t submitted = target.retired + target.open.size();
  return wait(
      owner, timeout_ns, [&] { return target.retired >= submitted; },
      [&] { return why_stuck(nullptr, &target); });
}

} // namespace ze_test

void ze_test_driver_hold(int hold) {
  const std::lock_guard lock(ze_test::driver_lock());
  ze_test::state().held = hold != 0;
  ze_test::wake_worker();
}
