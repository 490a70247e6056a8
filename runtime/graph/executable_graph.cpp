#include "graph/executable_graph.hpp"

#include "support/error.hpp"

#include <sycl/ext/oneapi/experimental/graph/properties.hpp>

namespace sycl::detail {
namespace {

namespace graph_property = ext::oneapi::experimental::property::graph;

/// Each level of sub-graphs can multiply the commands, so a small program could fill any memory.
constexpr std::size_t max_steps = std::size_t{1} << 24;

/// Submits commands so that each follows the one before. It owns no event longer than it must, as
/// a lane gives a native event to each one that has an owner.
class chain {
public:
  /// The first command waits for `dependencies`.
  chain(queue_impl& queue, std::vector<ref<event_impl>> dependencies)
      : queue_(queue), dependencies_(std::move(dependencies)) {}

  const ref<event_impl>& append(recorded_command& command) {
    return extend([&](event_span after) { return command.submit(queue_, after); });
  }
  /// An event that follows all commands so far, and the dependencies.
  const ref<event_impl>& end() {
    if (last_) return last_;
    return extend([&](event_span after) { return submit(*queue_.lanes, {}, after); });
  }

private:
  template <class Submit>
  const ref<event_impl>& extend(Submit submit_after) {
    if (!dependencies_.empty()) {
      std::vector<event_impl*> borrowed(dependencies_.size());
      std::ranges::transform(dependencies_, borrowed.begin(), &ref<event_impl>::get);
      last_ = submit_after(borrowed);
      dependencies_.clear();
      return last_;
    }
    if (queue_.lanes->is_in_order()) last_ = nullptr;
    event_impl* const previous = last_.get();
    last_ = submit_after(event_span(&previous, previous != nullptr ? 1 : 0));
    return last_;
  }

  queue_impl& queue_;
  std::vector<ref<event_impl>> dependencies_;
  ref<event_impl> last_;
};

} // namespace

executable_graph::executable_graph(const graph_impl& source, const property_list& props)
    : place(source.model_queue->lanes),
      is_updatable_(props.has_property<graph_property::updatable>()),
      is_profiling_(props.has_property<graph_property::enable_profiling>()),
      graph_(source.snapshot()), order_(graph_.edges.sorted()) {
  if (order_.size() != graph_.edges.size())
    throw_error(errc::invalid, "the graph has a cycle, so no order can run it");
  current_steps();
}

/// Needs the lock.
const command_list& executable_graph::current_steps() {
  if (steps_) return *steps_;
  std::size_t count = 0;
  for (const auto& command : graph_.commands) count += command->parts ? command->parts->size() : 1;
  if (count > max_steps) {
    throw_error(errc::memory_allocation, "the graph has ", count,
                " commands with those of its sub-graphs, but the limit is ", max_steps);
  }
  command_list steps;
  steps.reserve(count);
  for (const std::size_t node : order_) {
    const ref<recorded_command>& command = graph_.commands[node];
    if (command->parts)
      steps.insert(steps.end(), command->parts->begin(), command->parts->end());
    else if (!command->is_idle())
      steps.push_back(command);
  }
  steps_ = std::make_shared<const command_list>(std::move(steps));
  return *steps_;
}

std::shared_ptr<const command_list> executable_graph::steps() {
  const std::lock_guard lock(mutex_);
  current_steps();
  return steps_;
}

ref<event_impl> executable_graph::launch(queue_impl& queue,
                                         std::span<const ref<event_impl>> dependencies) {
  lane_set& lanes = *queue.lanes;
  const std::uint64_t submit_time = lanes.is_profiling() ? profiling_clock() : 0;
  std::vector<ref<event_impl>> after(dependencies.begin(), dependencies.end());

  const std::lock_guard lock(mutex_);
  const command_list& steps = current_steps();
  if (last_submission_ && !last_submission_->is_known_done() &&
      !(lanes.is_in_order() && last_submission_->lanes.get() == &lanes)) {
    lanes.note_upstream(last_submission_->lanes.get());
    after.emplace_back(last_submission_.get());
  }
  last_submission_ = {};

  chain commands(queue, std::move(after));
  ref<event_impl> first;
  try {
    for (const auto& step : steps) {
      const ref<event_impl>& event = commands.append(*step);
      if (lanes.is_profiling() && !first) first = event;
    }
  } catch (...) {
    last_submission_ = tracked_event(commands.end());
    throw;
  }
  ref<event_impl> last = commands.end();
  last_submission_ = tracked_event(last);
  if (lanes.is_profiling()) last->set_graph_times(is_profiling_, submit_time, std::move(first));
  return last;
}

void executable_graph::check_updatable() const {
  if (is_updatable_) return;
  throw_error(errc::invalid,
              "a graph can be updated only if it was finalized with property::graph::updatable");
}

// The old commands are released after the lock, since they may own anything of the program's.
void executable_graph::update(const graph_impl& source, const node_numbers& nodes) {
  command_list commands;
  for (const std::size_t node : nodes) commands.push_back(source.command_of(node));
  std::shared_ptr<const command_list> old_steps;
  const std::lock_guard lock(mutex_);
  if ((source.id != graph_.id && source.id != updated_from_) ||
      std::ranges::any_of(nodes, [&](std::size_t node) { return node >= order_.size(); }))
    throw_error(errc::invalid, "the node is not part of the executable graph");
  for (std::size_t i = 0; i < nodes.size(); ++i) std::swap(graph_.commands[nodes[i]], commands[i]);
  old_steps.swap(steps_);
}

void executable_graph::update(const graph_impl& source) {
  check_same_place(*place, *source.model_queue->lanes, "the source of the update");
  graph_snapshot next = source.snapshot();
  std::shared_ptr<const command_list> old_steps;
  const std::lock_guard lock(mutex_);
  const auto type_of = [](const ref<recorded_command>& command) { return command->type; };
  if (!next.edges.has_same_edges(graph_.edges) ||
      !std::ranges::equal(next.commands, graph_.commands, {}, type_of, type_of)) {
    throw_error(errc::invalid, "the source of an update must have nodes of the same types as the "
                               "graph's, in the same order and with the same edges");
  }
  graph_.commands.swap(next.commands);
  updated_from_ = next.id;
  old_steps.swap(steps_);
}

} // namespace sycl::detail
