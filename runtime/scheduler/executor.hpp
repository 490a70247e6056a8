// Executes instructions. One whose dependencies the plugin can wait for goes straight to a lane.
// Any other is held, and the thread that releases its last dependency sends it on, so no call here
// blocks on a command.
#pragma once

#include "scheduler/lane_set.hpp"

#include <functional>

namespace sycl::detail {

/// A command that the plugin does not have yet, or that never goes there.
struct held_command final : counted {
  enum class kind { device, host, host_access };

  kind what = kind::device;
  ref<event_impl> event;
  /// Its entry in its queue, unless it is the runtime's own.
  std::optional<lane_set::held_place> place;
  std::vector<ref<event_impl>> dependencies;
  /// The dependencies that are held, plus one until the command is let go.
  std::atomic<std::size_t> blockers = 1;

  device_work for_device;
  std::vector<std::byte> payload;
  std::function<void()> host_work;
};

/// Throws if the plugin refuses `work` at once. A later refusal goes to the queue's errors.
ref<event_impl> submit(lane_set& lanes, const device_work& work, event_span dependencies);

/// Runs `work` on a thread of the pool. What it throws goes to the errors of `lanes`, which is null
/// for work that is of no queue and cannot throw.
ref<event_impl> submit_host(lane_set* lanes, std::function<void()> work, event_span dependencies);

/// A command that lasts as long as this object, and until its dependencies are released.
class host_hold {
public:
  /// One that is not a host accessor of the user's belongs to no thread.
  explicit host_hold(event_span dependencies, bool is_users = true);
  host_hold(const host_hold&) = delete;
  host_hold& operator=(const host_hold&) = delete;
  ~host_hold();

  const ref<event_impl>& event() const { return command_->event; }
  /// Blocks until the dependencies are done, but for this thread's other holds, which only it could
  /// end. Throws the failure of a queue that has no handler.
  void wait_for_turn() const;
  /// The same, but failures stay with their queues.
  void wait_for_dependencies() const;

private:
  ref<held_command> command_;
};

/// Whether `event` is a host access that this thread began.
bool is_own_host_access(const event_impl& event);

} // namespace sycl::detail
