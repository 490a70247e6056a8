// Turns a command group into a recorded command, and back.
#include "graph/recorded_command.hpp"

#include "graph/executable_graph.hpp"
#include "support/error.hpp"

namespace sycl::detail {

void command_group::set_graph(executable_graph& graph) {
  check_same_place(*graph.place, *queue_.lanes, "its command group");
  set_command(node_type::subgraph, graph_launch{&graph});
  involves_graph_ = true;
}

executable_graph* command_group::launched_graph() const {
  const auto* const launch = std::get_if<graph_launch>(&command_);
  if (launch == nullptr) return nullptr;
  if (!accessors_.empty()) {
    throw_error(errc::feature_not_supported, "a command group that submits a graph cannot have "
                                             "accessors; the graph's nodes bring their own");
  }
  return launch->graph.get();
}

ref<recorded_command> command_group::freeze() {
  if (!streams_.empty()) throw_error(errc::invalid, "a node of a graph cannot use a sycl::stream");
  ref<recorded_command> frozen = new recorded_command;
  frozen->type = type_;
  if (executable_graph* const graph = launched_graph()) {
    frozen->parts = graph->steps();
    return frozen;
  }

  frozen->payload.assign(payload_.begin(), payload_.end());
  frozen->accessors.assign(accessors_.begin(), accessors_.end());
  frozen->captured.assign(captured_.begin(), captured_.end());
  frozen->kept = kept_;
  if (kernel_ != nullptr) {
    code_of(*kernel_);
    const bool is_hierarchical = shape_.counts != launch_shape::unit::work_items;
    frozen->kernel = {*kernel_, shape_, is_hierarchical, local_memory_, bundle_, constants_};
    complete_kernel();
    frozen->kernel->shape = shape_;
  }
  frozen->command = std::move(command_);

  // The lane writes a kernel's scratch into its payload, so that needs a copy each time.
  auto* const work = std::get_if<device_work>(&frozen->command);
  if (work != nullptr && accessors_.empty() && !kept_ && shape_.scratch_size == 0) {
    work->payload = frozen->payload;
    frozen->direct = work;
  }
  return frozen;
}

void command_group::thaw(recorded_command& frozen) {
  set_command(frozen.type, frozen.command, frozen.payload);
  accessors_.assign(frozen.accessors.begin(), frozen.accessors.end());
  captured_.assign(frozen.captured.begin(), frozen.captured.end());
  kept_ = frozen.kept;
  if (!frozen.kernel) return;
  kernel_ = &frozen.kernel->record;
  shape_ = frozen.kernel->shape;
  local_memory_ = frozen.kernel->local_memory;
}

ref<event_impl> command_group::replay(recorded_command& frozen, event_span dependencies) {
  thaw(frozen);
  if (kernel_ != nullptr) drop_empty_kernel();
  events_.assign(dependencies.begin(), dependencies.end());
  return dispatch();
}

ref<recorded_command> command_group::freeze_as(recorded_command& frozen,
                                               const launch_shape& shape) {
  thaw(frozen);
  command_ = device_work{kernel_launch{}};
  shape_ = shape;
  bundle_ = frozen.kernel->bundle;
  constants_ = frozen.kernel->constants;
  return freeze();
}

ref<recorded_command> recorded_command::reshaped(queue_impl& queue, const launch_shape& wanted) {
  if (type != node_type::kernel) throw_error(errc::invalid, "only a kernel's node has a range");
  if (!kernel || kernel->is_hierarchical || kernel->shape.scratch_size != 0) {
    throw_error(errc::feature_not_supported,
                "the range of a reduction, a hierarchical kernel or a native kernel is fixed; use "
                "a dynamic_command_group, or update the whole graph");
  }
  launch_shape shape = kernel->shape;
  if (wanted.dimensions != shape.dimensions) {
    throw_error(errc::invalid, describe(kernel->record), " has ", shape.dimensions,
                "-dimensional ranges, but the new one is ", wanted.dimensions, "-dimensional");
  }
  // Whether it has work-groups is part of its code.
  std::ranges::copy(wanted.global_size, shape.global_size);
  if (shape.has_groups && wanted.has_groups) std::ranges::copy(wanted.local_size, shape.local_size);
  return command_group(queue).freeze_as(*this, shape);
}

} // namespace sycl::detail
