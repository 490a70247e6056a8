#pragma once

#include "graph/graph_impl.hpp"

namespace sycl::detail {

/// A finalized graph. It submits its commands as one chain, which stays on one lane. Callable from
/// any thread.
class executable_graph final : public counted {
public:
  /// Throws errc::invalid if the graph has a cycle.
  executable_graph(const graph_impl& source, const property_list& props);

  /// Starts after `dependencies`, and after the graph's last submission. `queue` has the graph's
  /// context and device.
  ref<event_impl> launch(queue_impl& queue, std::span<const ref<event_impl>> dependencies);
  /// The commands that a submission runs now, with those of sub-graphs in their place.
  std::shared_ptr<const command_list> steps();

  /// Takes the commands that `nodes` of `source` have now.
  void update(const graph_impl& source, const node_numbers& nodes);
  /// Takes all commands of `source`. Throws errc::invalid unless it has the same structure.
  void update(const graph_impl& source);
  /// Throws errc::invalid unless it was finalized with property::graph::updatable.
  void check_updatable() const;

  /// Has the graph's context and device.
  const ref<lane_set> place;

private:
  const command_list& current_steps();

  const bool is_updatable_;
  const bool is_profiling_;

  std::mutex mutex_;
  graph_snapshot graph_;
  node_numbers order_;
  /// The id of the last graph that updated all of this one, whose nodes can also update it.
  std::size_t updated_from_ = 0;
  /// Null after an update, so that many updates cost one pass.
  std::shared_ptr<const command_list> steps_;
  tracked_event last_submission_;
};

} // namespace sycl::detail
