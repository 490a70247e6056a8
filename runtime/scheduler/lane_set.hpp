#pragma once

#include "objects/context_impl.hpp"
#include "scheduler/brevity_trial.hpp"
#include "scheduler/error_sink.hpp"
#include "scheduler/lane.hpp"

#include <list>
#include <mutex>
#include <set>

namespace sycl::detail {

/// What stands behind a SYCL queue: its lanes, its held commands and its errors. It outlives the
/// queue for as long as a command or an event needs it. Callable from any thread.
class lane_set final : public counted {
public:
  struct options {
    bool in_order = false;
    bool profiling = false;
    async_handler on_error;
  };
  using held_place = std::list<ref<event_impl>>::iterator;

  /// The set stays alive at least until `close`.
  static ref<lane_set> open(context_impl& context, device_impl& device, const options& wanted);
  /// An event of no queue, which stands for one of the driver's. Nothing waits for it at exit.
  static ref<event_impl> adopt(context_impl& context, event_handle native);
  /// The queue is gone. Does not wait for its commands.
  void close();
  /// The serial number of the last command that any queue has held.
  static std::uint64_t last_hold_serial();
  /// Adds events to wait for, a few a queue, on the way to the end of what `context` has enqueued
  /// or has held up to `serial`. Returns false if there may be more after them, so ask again then.
  static bool pending_in(const context_impl& context, std::uint64_t serial,
                         std::vector<ref<event_impl>>& events);
  /// Waits for what all queues have enqueued, and not for what they hold.
  static void finish_all_enqueued();
  /// Sends on the launches that any queue holds back.
  static void flush_all();
  /// The same, for the queues that a child process could use.
  static void flush_for_fork();

  context_impl& context() const { return *context_; }
  device_impl& device() const { return device_; }
  const plugin& api() const { return device_.api(); }
  bool is_in_order() const { return in_order_; }
  bool is_profiling() const { return profiling_; }
  error_sink& errors() { return errors_; }

  /// Hands `work` to the plugin. Each dependency is done, or enqueued in this context. Gives null,
  /// and does nothing, if the queue's order puts a held command first.
  ref<event_impl> try_enqueue(const device_work& work, event_span dependencies);

  /// Counts a held command as the queue's, and adds what the queue's order has it wait for.
  held_place hold(event_impl& event, std::vector<ref<event_impl>>& dependencies);
  /// As try_enqueue, for a held command whose turn it is.
  void enqueue_held(const device_work& work, event_span dependencies, event_impl& event);
  /// The command is held no more.
  void forget(held_place place);

  /// Lets the held commands catch up if there are many, for as long as they keep being released.
  /// So a loop of host tasks takes bounded memory, and one that is stuck blocks no submission.
  void pace() {
    if (held_count_.load(std::memory_order_relaxed) > many_held) [[unlikely]]
      wait_for_backlog();
  }

  /// A command of this queue depends on one of `other`, which may be null.
  void note_upstream(const lane_set* other) {
    if (other != nullptr && other != this) add_upstream(other);
  }
  /// Delivers the errors of this queue, and of all open ones that it has ever depended on.
  void deliver_with_upstream();

  // For an enqueued event of this set. Both may report a failure.
  void wait(event_impl& event);
  bool poll(event_impl& event);

  /// Host tasks that are done, but whose captures are still being destroyed.
  std::atomic<std::size_t> ending_tasks = 0;
  /// Ends a wait of the user's: waits for `ending_tasks`, and throws an unhandled failure.
  void conclude_wait();

  /// Sends on the launches that its lanes hold back.
  void flush();
  /// For the flusher, and never blocks: does so if one is due. Gives when to
  /// call again, or nothing if none has been held for a while.
  std::optional<tuning_clock::time_point> flush_overdue(tuning_clock::time_point now);

  /// Waits for the commands submitted so far.
  void finish();
  /// Events after which no command that has been submitted is pending.
  void add_pending(std::vector<ref<event_impl>>& events);

  /// Gives the first lane's queue, which is `adopted` if that is set, for the program to put its
  /// own work in. From now on `finish` waits for that work too.
  pi_queue share_first_lane(queue_handle adopted = {});
  /// The native event of an enqueued event of this set.
  pi_event share(event_impl& event);

private:
  lane_set(context_impl& context, device_impl& device, const options& wanted);

  static constexpr std::size_t many_held = 4096;

  static std::vector<ref<lane_set>> all_open();
  void watch_held(lane& target);
  bool is_holding() const;
  void wait_for_backlog();
  void add_upstream(const lane_set* other);
  std::unique_lock<std::mutex> lock_for(event_span dependencies);
  void enqueue_locked(const device_work& work, event_span dependencies, ref<event_impl>& event);
  lane& choose_lane(const device_work& work, bool is_gregarious, event_span dependencies);
  bool seal(lane& target, event_span dependencies);
  ref<event_impl> take_event(lane& target);
  pi_event native_of(event_impl& event);
  bool is_known_empty() const;
  void add_enqueued(std::vector<ref<event_impl>>& events) const;
  void finish_enqueued();
  void note_wait(pi_result result, const char* entry, lane& waited, std::uint64_t number);

  const ref<context_impl> context_;
  device_impl& device_;
  const bool in_order_;
  const bool profiling_;
  const bool replays_;
  error_sink errors_;

  std::mutex mutex_;
  std::array<lane, lane::count> lanes_;
  std::list<ref<event_impl>> held_; ///< In the order of submission.
  std::atomic<std::size_t> held_count_ = 0;
  std::atomic<std::uint64_t> released_count_ = 0;
  /// What `released_count_` was when `pace` last gave up.
  std::atomic<std::uint64_t> stalled_at_ = UINT64_MAX;
  /// Only keys of the registry, so they own nothing.
  std::set<const lane_set*> upstream_;
  std::atomic<bool> is_shared_ = false;
  std::vector<pi_event> waits_; ///< Kept for its capacity.
  std::size_t turn_ = 0;
  brevity_trial trial_;
  /// For this many more commands, a link of a chain, by buffers or by events, gets its own native
  /// event. It is renewed whenever one was missed, so chains go without, and forks stay concurrent.
  std::atomic<std::uint32_t> exact_budget_ = 64;
  /// The generation of the flusher that watches the set, or 0.
  std::uint64_t watched_in_ = 0;
  std::atomic<bool> has_held_ = false;
  tuning_clock::time_point last_held_seen_; ///< The flusher's own.
  /// Lanes keep no events, since those would keep the set alive.
  bool is_retired_ = false;
};

} // namespace sycl::detail
