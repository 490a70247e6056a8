// The public class of nodes, and the property that lists them.
#include "graph/node_handles.hpp"

#include "support/error.hpp"

#include <sycl/ext/oneapi/experimental/graph/properties.hpp>

namespace sycl {

using node_vector = std::vector<ext::oneapi::experimental::node>;

node_vector detail::nodes_of(graph_impl& graph, const node_numbers& numbers) {
  node_vector nodes;
  nodes.reserve(numbers.size());
  for (const std::size_t number : numbers) nodes.emplace_back(&graph, number);
  return nodes;
}

namespace ext::oneapi::experimental {

node_type node::get_type() const { return graph_->command_of(index_)->type; }
node_vector node::get_predecessors() const {
  return nodes_of(*graph_, graph_->predecessors(index_));
}
node_vector node::get_successors() const { return nodes_of(*graph_, graph_->successors(index_)); }

node node::get_node_from_event(const event& recorded) {
  const auto& impl = impl_of(recorded);
  if (!impl || !impl->is_recorded())
    detail::throw_error(errc::invalid, "the event has no node, since no queue recorded it");
  return {impl->recorded_in, impl->recorded_as};
}

void node::reshape(const detail::launch_shape& shape, bool has_offset) {
  if (has_offset)
    detail::throw_error(errc::feature_not_supported, "a node's new range cannot have an offset");
  graph_->reshape(index_, shape);
}

namespace property::node {
namespace {

using kept_nodes = detail::kept<node_vector>;

node_vector& nodes_in(const detail::ref<detail::counted>& kept) {
  return static_cast<kept_nodes&>(*kept).value;
}

} // namespace

depends_on::depends_on(std::initializer_list<experimental::node> nodes)
    : nodes_(new kept_nodes(nodes)) {}
depends_on::depends_on(const node_vector& nodes) : nodes_(new kept_nodes(nodes)) {}

const node_vector& depends_on::get_dependencies() const { return nodes_in(nodes_); }

void depends_on::store(detail::property_values& values) const {
  // Only the list's constructor calls this, so nothing shares the object yet.
  if (!values.object) values.object = new kept_nodes({});
  std::ranges::copy(get_dependencies(), std::back_inserter(nodes_in(values.object)));
}

depends_on depends_on::load(const detail::property_values& values) {
  return nodes_in(values.object);
}

} // namespace property::node
} // namespace ext::oneapi::experimental
} // namespace sycl
