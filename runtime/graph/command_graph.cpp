// The public classes of graphs, and the members of queues and handlers for them.
#include "graph/executable_graph.hpp"
#include "graph/node_handles.hpp"
#include "graph/recording.hpp"
#include "support/error.hpp"

#include <sycl/ext/oneapi/experimental/graph.hpp>

#include <fstream>
#include <numeric>

namespace sycl {
namespace ext::oneapi::experimental {
namespace {

using detail::command_choice;
using detail::graph_impl;
using detail::ref;
using detail::throw_error;
using modifiable = command_graph<graph_state::modifiable>;
using executable = command_graph<graph_state::executable>;

void check_not_recording(const graph_impl& graph) {
  if (graph.recorders != 0)
    throw_error(errc::invalid, "a graph cannot be edited while a queue records to it");
}

std::size_t number_in(const graph_impl& graph, const node& member) {
  if (graph_of(member).get() != &graph) throw_error(errc::invalid, "the node is of another graph");
  return index_of(member);
}

command_choice::option capture(const graph_impl& graph, detail::callback<void, handler&> function) {
  detail::command_group group(*graph.model_queue);
  group.record(function);
  return graph.capture(group);
}

node add_choice(graph_impl& graph, const ref<command_choice>& choice, const property_list& props) {
  using property::node::depends_on;
  graph_impl::placement where{.after_all_leaves =
                                  props.has_property<property::node::depends_on_all_leaves>()};
  if (props.has_property<depends_on>()) {
    const auto listed = props.get_property<depends_on>();
    for (const node& each : listed.get_dependencies())
      where.after.push_back(number_in(graph, each));
  }
  return {&graph, graph.add(choice, std::move(where))};
}

} // namespace

modifiable::command_graph(const context& ctx, const device& dev, props p)
    : handle(new graph_impl(*impl_of(ctx), *impl_of(dev), p)),
      use_(detail::recording::use(*impl_)) {}
modifiable::command_graph(const queue& like, props p)
    : command_graph(like.get_context(), like.get_device(), p) {}
modifiable::command_graph(const device& dev, props p)
    : command_graph(impl_of(dev)->platform().default_context(), dev, p) {}

node modifiable::add(props p) {
  return add([](handler&) {}, p);
}

node modifiable::add_group(detail::callback<void, handler&> function, props p) {
  check_not_recording(*impl_);
  const ref<command_choice> choice = new command_choice;
  choice->options.push_back(capture(*impl_, function));
  return add_choice(*impl_, choice, p);
}

node modifiable::add(const dynamic_command_group& group, props p) {
  check_not_recording(*impl_);
  if (group.graph_.get() != impl_.get())
    throw_error(errc::invalid, "the dynamic_command_group was made for another graph");
  return add_choice(*impl_, impl_of(group), p);
}

void modifiable::make_edge(const node& source, const node& destination) {
  check_not_recording(*impl_);
  impl_->make_edge(number_in(*impl_, source), number_in(*impl_, destination));
}

void modifiable::begin_recording(const queue& recorder, props /*p*/) {
  detail::recording::begin(*impl_, {&recorder, 1});
}
void modifiable::begin_recording(const std::vector<queue>& recorders, props /*p*/) {
  detail::recording::begin(*impl_, recorders);
}
void modifiable::end_recording() { detail::recording::end_all(*impl_); }
void modifiable::end_recording(const queue& recorder) {
  detail::recording::end(*impl_, {&recorder, 1});
}
void modifiable::end_recording(const std::vector<queue>& recorders) {
  detail::recording::end(*impl_, recorders);
}

executable modifiable::finalize(props p) const {
  return executable(new detail::executable_graph(*impl_, p));
}

std::vector<node> modifiable::get_nodes() const {
  detail::node_numbers all(impl_->size());
  std::iota(all.begin(), all.end(), 0);
  return nodes_of(*impl_, all);
}

std::vector<node> modifiable::get_root_nodes() const { return nodes_of(*impl_, impl_->roots()); }
bool modifiable::empty() const { return impl_->size() == 0; }
std::size_t modifiable::get_id() const noexcept { return impl_->id; }

void modifiable::print_graph(const std::string& path, bool verbose) const {
  if (!path.ends_with(".dot") || path.find('\0') != std::string::npos)
    throw_error(errc::invalid, "a graph is printed as DOT, but '", path, "' is no .dot file");
  std::ofstream file(path);
  file << to_dot(impl_->snapshot(), verbose);
  file.close();
  if (!file) throw_error(errc::invalid, "the graph could not be written to '", path, "'");
}

void executable::update(const node& changed) { update(std::vector{changed}); }

void executable::update(const std::vector<node>& changed) {
  impl_->check_updatable();
  if (changed.empty()) return;
  const graph_impl& source = *graph_of(changed.front());
  detail::node_numbers numbers;
  for (const node& each : changed) numbers.push_back(number_in(source, each));
  impl_->update(source, numbers);
}

void executable::update(const modifiable& source) {
  impl_->check_updatable();
  impl_->update(*impl_of(source));
}

dynamic_command_group::dynamic_command_group(
    const modifiable& graph, const std::vector<std::function<void(handler&)>>& functions)
    : handle(new command_choice), graph_(impl_of(graph)) {
  if (functions.empty()) throw_error(errc::invalid, "a dynamic_command_group needs a function");
  for (const auto& function : functions) {
    if (!function) throw_error(errc::invalid, "a function of the dynamic_command_group is empty");
    impl_->options.push_back(capture(*graph_, detail::callback<void, handler&>(function)));
    const node_type type = impl_->options.back().command->type;
    if ((type != node_type::kernel && type != node_type::host_task) ||
        type != impl_->options.front().command->type)
      throw_error(errc::invalid, "a dynamic_command_group holds only kernels, or only host tasks");
  }
}

std::size_t dynamic_command_group::get_active_index() const { return impl_->active; }

void dynamic_command_group::set_active_index(std::size_t index) {
  if (index >= impl_->options.size()) {
    throw_error(errc::invalid, "the dynamic_command_group has ", impl_->options.size(),
                " functions, so none has the index ", index);
  }
  impl_->active = index;
}

} // namespace ext::oneapi::experimental

namespace experimental = ext::oneapi::experimental;

experimental::queue_state queue::ext_oneapi_get_state() const {
  return impl_->is_recording() ? experimental::queue_state::recording
                               : experimental::queue_state::executing;
}

experimental::command_graph<> queue::ext_oneapi_get_graph() const {
  auto [graph, use] = detail::recording::use_graph_of(*impl_);
  if (!graph) detail::throw_error(errc::invalid, "the queue records to no graph");
  return {std::move(graph), std::move(use)};
}

event queue::ext_oneapi_graph(executable graph, const event& after) {
  return submit_after(after, [&](handler& cgh) { cgh.ext_oneapi_graph(graph); });
}
event queue::ext_oneapi_graph(executable graph, events after) {
  return submit_after(after, [&](handler& cgh) { cgh.ext_oneapi_graph(graph); });
}

void handler::ext_oneapi_graph(const experimental::executable& graph) {
  group_.set_graph(*impl_of(graph));
}

} // namespace sycl
