#pragma once

#include "graph/recorded_command.hpp"
#include "graph/topology.hpp"

#include <unordered_map>

namespace sycl::detail {

/// The command groups that a node can run: one, unless they are a dynamic_command_group's.
struct command_choice final : counted {
  struct option {
    /// Needs the graph's lock once a node has it.
    ref<recorded_command> command;
    /// The nodes of the events that the group depends on.
    node_numbers after;
  };

  std::vector<option> options;
  std::atomic<std::size_t> active = 0;
};

/// A graph as it was at one moment.
struct graph_snapshot {
  std::size_t id;
  topology edges;
  command_list commands; ///< By node.
};

/// A modifiable graph. Callable from any thread.
class graph_impl final : public counted {
public:
  /// What a new node follows, beside what its command group depends on.
  struct placement {
    node_numbers after;
    bool after_all_leaves = false;
    /// The queue that it is recorded from, if any.
    const queue_impl* recorder = nullptr;
  };

  /// Throws errc::invalid unless the device is of the context.
  graph_impl(context_impl& context, device_impl& device, const property_list& props);

  /// Checks `group`, whose function has run, and compiles its kernel.
  command_choice::option capture(command_group& group) const;
  /// Throws errc::invalid if the options would not all get the same edges.
  std::size_t add(const ref<command_choice>& choice, placement where);
  /// Throws errc::invalid for a cycle, unless the graph has property::graph::no_cycle_check.
  void make_edge(std::size_t from, std::size_t to);
  void reshape(std::size_t node, const launch_shape& shape);

  std::size_t size() const;
  node_numbers predecessors(std::size_t node) const;
  node_numbers successors(std::size_t node) const;
  node_numbers roots() const;
  ref<recorded_command> command_of(std::size_t node) const;
  graph_snapshot snapshot() const;
  bool uses(const buffer_storage& storage) const;

  /// Increases from one graph to the next.
  const std::size_t id;
  /// Lends its context, device and kernels to the groups that are added. It runs nothing.
  const ref<queue_impl> model_queue;

  // recording.cpp changes these, under its lock.
  /// How many queues record to it.
  std::atomic<std::size_t> recorders = 0;
  /// How many families of copies of a command_graph stand for it.
  std::size_t uses_by_program = 0;

private:
  /// The tracker needs a value that is false for no node, so this is a node's number plus 1.
  using tracked_node = std::size_t;

  node_numbers predecessors_for(const command_choice::option& option, node_numbers after);

  const bool checks_cycles_;
  const bool allows_buffers_;

  mutable std::mutex mutex_;
  topology edges_;
  std::vector<ref<command_choice>> choices_; ///< By node.
  /// The commands keep these storages alive.
  std::unordered_map<const buffer_storage*, buffer_tracker<tracked_node>> buffers_;
  /// By the serial number of an in-order queue, the last node that was recorded from it.
  std::unordered_map<std::uint64_t, std::size_t> last_recorded_;
};

/// Throws errc::invalid, naming `what`, unless both have the same context and device.
void check_same_place(const lane_set& graphs, const lane_set& other, const char* what);

/// The graph in the DOT language.
std::string to_dot(const graph_snapshot& graph, bool verbose);

} // namespace sycl::detail
