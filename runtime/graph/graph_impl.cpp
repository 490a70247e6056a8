#include "graph/graph_impl.hpp"

#include "support/error.hpp"

#include <sycl/ext/oneapi/experimental/graph/properties.hpp>

namespace sycl::detail {
namespace {

namespace graph_property = ext::oneapi::experimental::property::graph;

std::atomic<std::size_t> graph_count = 0;

/// To a buffer_tracker, a buffer that is in one memory. So the tracker gives only the order.
struct unmoving_buffer {
  static void allocate(memory_id) {}
  static bool can_copy(memory_id, memory_id) { return true; }
  static memory_id staging_memory() { return {}; }
  static std::size_t copy(memory_id, memory_id, region, const node_list<std::size_t>&) { return 0; }
  static void drop_redundant(std::vector<std::size_t>&) {}
};

template <class Visit>
void for_each_accessor(const recorded_command& command, Visit visit) {
  for (const auto& accessor : command.accessors) visit(*accessor);
  if (!command.parts) return;
  for (const auto& part : *command.parts)
    for (const auto& accessor : part->accessors) visit(*accessor);
}

} // namespace

void check_same_place(const lane_set& graphs, const lane_set& other, const char* what) {
  if (&other.device() != &graphs.device()) {
    throw_error(errc::invalid, "the graph is for ", graphs.device().label(), ", but ", what,
                " is for another device, ", other.device().label());
  }
  if (&other.context() != &graphs.context())
    throw_error(errc::invalid, what, " is of another context than the graph's");
}

graph_impl::graph_impl(context_impl& context, device_impl& device, const property_list& props)
    : id(++graph_count), model_queue(new queue_impl(context, device, {}, {})),
      checks_cycles_(!props.has_property<graph_property::no_cycle_check>()),
      allows_buffers_(props.has_property<graph_property::assume_buffer_outlives_graph>()) {}

command_choice::option graph_impl::capture(command_group& group) const {
  node_numbers after;
  bool is_foreign = group.follows_submitted_command();
  for (const auto& event : group.dependencies()) {
    is_foreign |= event->recorded_in.get() != this;
    after.push_back(event->recorded_as);
  }
  if (is_foreign)
    throw_error(errc::invalid, "a node can depend only on events that were recorded to its graph");
  ref<recorded_command> command = group.freeze();
  if (!command->accessors.empty() && !allows_buffers_) {
    throw_error(errc::invalid, "a graph can use a buffer only if it was made with "
                               "property::graph::assume_buffer_outlives_graph");
  }
  return {std::move(command), std::move(after)};
}

node_numbers graph_impl::predecessors_for(const command_choice::option& option,
                                          node_numbers after) {
  after.insert(after.end(), option.after.begin(), option.after.end());
  unmoving_buffer buffer;
  node_list<tracked_node> conflicts;
  for_each_accessor(*option.command, [&](const accessor_impl& accessor) {
    const auto found = buffers_.find(accessor.storage.get());
    if (found != buffers_.end()) found->second.prepare(accessor.use, buffer, conflicts);
  });
  for (const tracked_node node : conflicts) after.push_back(node - 1);
  return as_set(std::move(after));
}

std::size_t graph_impl::add(const ref<command_choice>& choice, placement where) {
  const std::lock_guard lock(mutex_);
  if (where.after_all_leaves) std::ranges::copy(edges_.leaves(), std::back_inserter(where.after));
  const bool is_in_order = where.recorder != nullptr && where.recorder->lanes->is_in_order();
  if (is_in_order) {
    const auto last = last_recorded_.find(where.recorder->serial);
    if (last != last_recorded_.end()) where.after.push_back(last->second);
  }
  node_numbers after = predecessors_for(choice->options.front(), where.after);
  for (const auto& option : std::span(choice->options).subspan(1)) {
    if (predecessors_for(option, where.after) == after) continue;
    throw_error(errc::invalid, "the functions of a dynamic_command_group must depend on the same "
                               "nodes, through their events and accessors");
  }

  choices_.push_back(choice);
  const std::size_t node = edges_.add_node(std::move(after));
  if (is_in_order) last_recorded_[where.recorder->serial] = node;
  unmoving_buffer buffer;
  for (const auto& option : choice->options) {
    for_each_accessor(*option.command, [&](const accessor_impl& accessor) {
      const buffer_storage& storage = *accessor.storage;
      auto& tracker =
          buffers_.try_emplace(&storage, storage.whole().end, std::nullopt).first->second;
      tracker.record(accessor.use, buffer, node + 1);
    });
  }
  return node;
}

void graph_impl::make_edge(std::size_t from, std::size_t to) {
  if (from == to) throw_error(errc::invalid, "node ", from, " cannot depend on itself");
  const std::lock_guard lock(mutex_);
  if (checks_cycles_ && edges_.has_path(to, from))
    throw_error(errc::invalid, "an edge from node ", from, " to node ", to, " would close a cycle");
  edges_.add_edge(from, to);
}

void graph_impl::reshape(std::size_t node, const launch_shape& shape) {
  const std::lock_guard lock(mutex_);
  command_choice& choice = *choices_[node];
  ref<recorded_command>& command = choice.options[choice.active].command;
  command = command->reshaped(*model_queue, shape);
}

std::size_t graph_impl::size() const {
  const std::lock_guard lock(mutex_);
  return edges_.size();
}

node_numbers graph_impl::predecessors(std::size_t node) const {
  const std::lock_guard lock(mutex_);
  return edges_.predecessors(node);
}

node_numbers graph_impl::successors(std::size_t node) const {
  const std::lock_guard lock(mutex_);
  return edges_.successors(node);
}

node_numbers graph_impl::roots() const {
  const std::lock_guard lock(mutex_);
  node_numbers found;
  for (std::size_t node = 0; node < edges_.size(); ++node)
    if (edges_.predecessors(node).empty()) found.push_back(node);
  return found;
}

ref<recorded_command> graph_impl::command_of(std::size_t node) const {
  const std::lock_guard lock(mutex_);
  return choices_[node]->options[choices_[node]->active].command;
}

graph_snapshot graph_impl::snapshot() const {
  const std::lock_guard lock(mutex_);
  graph_snapshot taken{id, edges_};
  taken.commands.reserve(choices_.size());
  for (const auto& choice : choices_)
    taken.commands.push_back(choice->options[choice->active].command);
  return taken;
}

bool graph_impl::uses(const buffer_storage& storage) const {
  const std::lock_guard lock(mutex_);
  return buffers_.contains(&storage);
}

} // namespace sycl::detail
