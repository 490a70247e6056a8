#pragma once

#include "level_zero/stream.hpp"

namespace pi::ze {

/// Where a command stands in its stream.
struct command_place {
  /// Of its first and last steps.
  ref<signal> start;
  ref<signal> end;
  std::uint64_t last_step = 0;
  std::uint64_t last_launch = 0;
};

/// Adds the steps of one command, and holds the stream's lock until `end`. If an exception comes
/// first, the steps so far still run.
class stream::command {
public:
  /// The `awaited` are of other streams, and submitted.
  command(stream& target, std::vector<ref<signal>> awaited, command_resources resources);
  command(const command&) = delete;
  command& operator=(const command&) = delete;
  ~command();

  /// Calls `function(list, arguments..., signal, wait_count, waits)`.
  template <class Function, class... Arguments>
  void step(const engine& on, const char* action, Function function, Arguments... arguments) {
    add(on, [&](ze_command_list_handle_t list, const step_order& order) {
      check(function(list, arguments..., order.signal, order.wait_count, order.waits), action);
    });
  }

  /// For a call that takes no events: `function(list, arguments...)`.
  template <class Function, class... Arguments>
  void hint(const char* action, Function function, Arguments... arguments) {
    add(stream_.device->compute, append_marker);
    add(stream_.device->compute, [&](ze_command_list_handle_t list, const step_order& order) {
      check(function(list, arguments...), action);
      append_marker(list, order);
    });
  }

  /// Makes it a launch, and tells the kernel where to report.
  void prepare_launch(pi_gpu_launch& argument, bool prints);
  /// Sees to it that the command starts. Waits if the stream has too many that are pending.
  command_place end();

private:
  template <class Append>
  void add(const engine& on, const Append& append) {
    stream_.add_step(on, stream_.kind_, std::exchange(awaited_, {}), append);
    if (!start_) start_ = stream_.pending_.back().done;
  }
  void hand_over();
  void schedule();

  stream& stream_;
  std::vector<ref<signal>> awaited_;
  command_resources resources_;
  ref<signal> start_;
  bool is_launch_ = false;
  std::unique_lock<std::mutex> lock_;
};

} // namespace pi::ze
