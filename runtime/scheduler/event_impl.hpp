#pragma once

#include "plugin/plugin.hpp"

#include <sycl/detail/ref.hpp>

#include <atomic>
#include <cstdint>
#include <span>
#include <thread>
#include <vector>

namespace sycl::detail {

class graph_impl;
class lane;
class lane_set;
struct held_command;

/// Where one command stands. The user's `event` is this, and so is a node of the instruction graph.
class event_impl final : public counted {
public:
  /// A command is either enqueued on a lane or done by the runtime itself, and may be held first.
  enum class stage : std::uint8_t { held, enqueued, done };

  /// `queue_lanes` is null for a host access, and for a copy within the host.
  explicit event_impl(lane_set* queue_lanes);
  ~event_impl() override;

  stage current_stage() const { return stage_.load(std::memory_order_acquire); }
  /// Asks no plugin, so it may be false for a command that is done.
  bool is_known_done() const;
  /// May report an error, so no lock may be held around it.
  bool is_done();
  /// Blocks until the command is done. Its failure goes to the queue's errors. Throws errc::invalid
  /// if the caller is that very host task.
  void wait();

  /// Has `successor` handed back by `take_successors`. False if the command is not held any more.
  bool add_successor(held_command& successor);
  /// Wakes those who wait for the command to leave the held stage, which it has.
  std::vector<ref<held_command>> take_successors();
  void set_stage(stage next) { stage_.store(next, std::memory_order_release); }

  /// The dependencies of a held command.
  void set_wait_list(std::span<const ref<event_impl>> dependencies);
  /// The dependencies of a command that is about to be enqueued. Each is done or enqueued.
  void note_enqueued_after(std::span<event_impl* const> dependencies) {
    if (!dependencies.empty() || !enqueued_after_.empty()) keep_places(dependencies);
  }
  /// An event of the list may be a stand-in, which equals the original but has no list of its own.
  std::vector<ref<event_impl>> wait_list() const;
  bool is_same_command(const event_impl& other) const;

  /// Whether it stands for a node of a graph. It is then in the stage `done`.
  bool is_recorded() const { return static_cast<bool>(recorded_in); }
  /// On a profiling queue, has the last command of a graph stand for all. `first` may be null.
  void set_graph_times(bool may_be_asked, std::uint64_t submitted, ref<event_impl> first);
  bool is_of_unprofiled_graph() const { return ends_graph() && !graph_times_.may_be_asked; }
  /// This, unless it stands for a graph of several commands.
  event_impl& first_of_submission() {
    return ends_graph() && graph_times_.first ? *graph_times_.first : *this;
  }

  /// This, or the event that this stands in for, which may be gone.
  const void* original = this;

  const ref<lane_set> lanes;

  // Set as the command is enqueued.
  lane* on_lane = nullptr;
  std::uint64_t number = 0; ///< Among the commands of the lane, from 1.
  /// Owned. It is made on demand, and signals at the command or after it.
  std::atomic<pi_event> native = nullptr;

  /// Orders the held commands of all queues.
  std::uint64_t hold_serial = 0;
  /// How many `tracked_event`s there are. Together they count as one owner.
  std::atomic<std::uint32_t> trackers = 0;
  /// The kernel, if this is the command that prints its stream.
  ref<event_impl> stands_for;
  /// The graph and the number of a recorded event's node.
  ref<graph_impl> recorded_in;
  std::size_t recorded_as = 0;
  /// The thread that made a host accessor.
  std::thread::id accessing_thread;
  /// Whether a host task has started.
  std::atomic<bool> is_running = false;

  // On a profiling queue, the times that the plugin cannot know. The others are 0.
  std::uint64_t submit_time = 0;
  std::uint64_t start_time = 0;
  std::uint64_t end_time = 0;

  /// The host task that this thread runs, if any.
  static inline thread_local event_impl* running_here = nullptr;
  static inline std::atomic<bool> has_task_called_exit = false;

private:
  /// Where a dependency was enqueued. Owning the event would keep a whole chain alive.
  struct place {
    const void* original;
    ref<lane_set> other_lanes; ///< Null within one queue.
    lane* on_lane;
    std::uint64_t number;
    event_handle native; ///< Only on a profiling queue, and for an adopted event.
  };

  struct graph_times {
    bool is_set = false;
    bool may_be_asked = false;
    ref<event_impl> first;
  };

  /// A lane that reuses an event clears only `submit_time`, which makes `graph_times_` stale.
  bool ends_graph() const { return graph_times_.is_set && submit_time != 0; }
  void keep_places(std::span<event_impl* const> dependencies);
  void wait_while_held();
  bool follows_own_host_access() const;

  std::atomic<stage> stage_ = stage::held;
  std::vector<ref<held_command>> successors_;
  std::vector<ref<event_impl>> wait_list_;
  std::vector<place> enqueued_after_;
  graph_times graph_times_;
};

/// Nanoseconds of CLOCK_MONOTONIC, as the plugins use.
std::uint64_t profiling_clock();

/// The command that the user submitted for `event`, which may be null.
inline event_impl* command_of(const ref<event_impl>& event) {
  return event && event->stands_for ? event->stands_for.get() : event.get();
}

/// An owner that a buffer keeps. Unlike the user's, it need not learn exactly when the command is
/// done, so it costs no native event.
class tracked_event {
public:
  tracked_event() = default;
  explicit tracked_event(const ref<event_impl>& event) : tracked_event(event.get(), {}) {}
  tracked_event(const tracked_event& other) : tracked_event(other.event_, {}) {}
  tracked_event(tracked_event&& other) noexcept : event_(std::exchange(other.event_, nullptr)) {}
  tracked_event& operator=(tracked_event other) noexcept {
    std::swap(event_, other.event_);
    return *this;
  }
  ~tracked_event() {
    if (event_ != nullptr && event_->trackers.fetch_sub(1, std::memory_order_acq_rel) == 1)
      event_->release();
  }

  event_impl* get() const { return event_; }
  event_impl* operator->() const { return get(); }
  explicit operator bool() const { return event_ != nullptr; }
  bool operator==(const tracked_event&) const = default;

private:
  tracked_event(event_impl* event, std::nullptr_t) : event_(event) {
    if (event_ != nullptr && event_->trackers.fetch_add(1, std::memory_order_relaxed) == 0)
      event_->retain();
  }

  event_impl* event_ = nullptr;
};

/// Borrowed for the length of a call.
using event_span = std::span<event_impl* const>;

} // namespace sycl::detail
