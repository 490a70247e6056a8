#include "scheduler/executor.hpp"

#include "plugin/discovery.hpp"
#include "scheduler/host_pool.hpp"

#include <algorithm>

namespace sycl::detail {
namespace {

using stage = event_impl::stage;

/// CLOCK_MONOTONIC, as the plugins use, or 0 if nobody can ask.
std::uint64_t timestamp(const event_impl& event) {
  return event.lanes && event.lanes->is_profiling() ? profiling_clock() : 0;
}

bool plugin_can_wait_for(const event_impl& dependency, const lane_set& lanes) {
  if (dependency.current_stage() == stage::held) return false;
  return dependency.is_known_done() || &dependency.lanes->context() == &lanes.context();
}

void wait_for_dependencies(const held_command& command) {
  for (const auto& dependency : command.dependencies) dependency->wait();
}

void fail(held_command& command) {
  event_impl& event = *command.event;
  if (!event.lanes) std::terminate(); // A copy of a buffer has no thread to run on.
  event.lanes->errors().report_failure(std::current_exception());
  // Its successors rely on it to follow these.
  wait_for_dependencies(command);
  event.set_stage(stage::done);
}

void enqueue(held_command& command) {
  try {
    std::vector<event_impl*> dependencies;
    dependencies.reserve(command.dependencies.size());
    for (const auto& dependency : command.dependencies) dependencies.push_back(dependency.get());
    command.event->lanes->enqueue_held(command.for_device, dependencies, *command.event);
  } catch (...) {
    fail(command);
  }
}

void release_successors(const ref<held_command>& command);

/// The host task that this thread runs. One that calls exit never returns, so it ends with the
/// thread, which is before any static object that may wait for it.
thread_local struct running_task {
  held_command* command = nullptr;

  ~running_task() {
    if (command == nullptr) return;
    event_impl::has_task_called_exit = true;
    event_impl::running_here = nullptr;
    command->event->set_stage(stage::done);
    release_successors(command);
    run_exit_hook();
  }
} running;

void run_host_work(held_command& command) {
  event_impl& event = *command.event;
  running.command = &command;
  event.is_running = true;
  event.start_time = timestamp(event);
  event_impl::running_here = &event;
  try {
    command.host_work();
  } catch (...) {
    event.lanes->errors().report(std::current_exception());
  }
  event_impl::running_here = nullptr;
  running.command = nullptr;
  event.end_time = timestamp(event);
  host_pool::note_finishing();
  if (event.lanes) ++event.lanes->ending_tasks;
  event.set_stage(stage::done);
}

/// Moves on a command that nothing blocks. Returns whether it has left the held stage.
bool start(const ref<held_command>& command) {
  const auto is_in_reach = [&](const ref<event_impl>& dependency) {
    return plugin_can_wait_for(*dependency, *command->event->lanes);
  };
  if (command->what == held_command::kind::host_access) {
    command->event->set_stage(stage::done);
  } else if (command->what == held_command::kind::device &&
             std::ranges::all_of(command->dependencies, is_in_reach)) {
    enqueue(*command);
  } else {
    try {
      host_pool::run([command] {
        wait_for_dependencies(*command);
        command->what == held_command::kind::host ? run_host_work(*command) : enqueue(*command);
        release_successors(command);
        // Only now, since it may hold the last copy of a buffer, whose destructor waits.
        command->host_work = nullptr;
        if (command->what == held_command::kind::host && command->event->lanes)
          --command->event->lanes->ending_tasks;
      });
      return false;
    } catch (...) {
      fail(*command);
    }
  }
  return true;
}

/// Starts all that waited only for `command`, and so on. It does not recurse: chains are long.
void release_successors(const ref<held_command>& command) {
  std::vector<ref<held_command>> released{command};
  while (!released.empty()) {
    const ref<held_command> current = std::move(released.back());
    released.pop_back();
    if (current->place) current->event->lanes->forget(*current->place);
    for (auto& successor : current->event->take_successors())
      if (--successor->blockers == 0 && start(successor)) released.push_back(std::move(successor));
  }
}

void let_go(const ref<held_command>& command) {
  if (--command->blockers == 0 && start(command)) release_successors(command);
}

/// The command stays where it is until `let_go`.
ref<held_command> hold(held_command::kind what, lane_set* lanes, bool is_of_queue,
                       event_span dependencies) {
  ref<held_command> command = new held_command;
  command->what = what;
  command->event = new event_impl(lanes);
  command->event->submit_time = timestamp(*command->event);
  for (event_impl* dependency : dependencies)
    if (!dependency->is_known_done()) command->dependencies.emplace_back(dependency);
  if (is_of_queue) command->place = lanes->hold(*command->event, command->dependencies);
  command->event->set_wait_list(command->dependencies);
  for (const auto& dependency : command->dependencies) {
    ++command->blockers;
    if (!dependency->add_successor(*command)) --command->blockers;
  }
  return command;
}

} // namespace

ref<event_impl> submit(lane_set& lanes, const device_work& work, event_span dependencies) {
  const auto is_in_reach = [&](const event_impl* dependency) {
    return plugin_can_wait_for(*dependency, lanes);
  };
  if (std::ranges::all_of(dependencies, is_in_reach)) {
    if (ref<event_impl> event = lanes.try_enqueue(work, dependencies)) return event;
  }

  std::vector<std::byte> payload(work.payload.begin(), work.payload.end());
  const auto command = hold(held_command::kind::device, &lanes, !work.is_implicit, dependencies);
  command->payload = std::move(payload);
  command->for_device = work;
  command->for_device.payload = command->payload;
  if (auto* const kernel = std::get_if<kernel_launch>(&command->for_device.action))
    kernel->buffers = {};
  let_go(command);
  return command->event;
}

ref<event_impl> submit_host(lane_set* lanes, std::function<void()> work, event_span dependencies) {
  const auto command = hold(held_command::kind::host, lanes, lanes != nullptr, dependencies);
  command->host_work = std::move(work);
  let_go(command);
  return command->event;
}

host_hold::host_hold(event_span dependencies, bool is_users)
    : command_(hold(held_command::kind::host_access, nullptr, false, dependencies)) {
  if (is_users) command_->event->accessing_thread = std::this_thread::get_id();
}

host_hold::~host_hold() { let_go(command_); }

void host_hold::wait_for_dependencies() const {
  for (const auto& dependency : command_->dependencies)
    if (!is_own_host_access(*dependency)) dependency->wait();
}

void host_hold::wait_for_turn() const {
  wait_for_dependencies();
  for (const auto& dependency : command_->dependencies)
    if (dependency->lanes) dependency->lanes->errors().throw_unhandled_failure();
}

bool is_own_host_access(const event_impl& event) {
  return event.accessing_thread == std::this_thread::get_id();
}

} // namespace sycl::detail
