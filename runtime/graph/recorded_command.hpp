#pragma once

#include "objects/command_group.hpp"

namespace sycl::detail {

using command_list = std::vector<ref<recorded_command>>;

/// A command group that has been checked and whose kernel is compiled, to be submitted any number
/// of times. It never changes, so graphs share it.
struct recorded_command final : counted {
  /// What it takes to compile a kernel again for another range.
  struct kernel_source {
    /// A copy with its code loaded, since the original ends with its library.
    kernel_record record;
    launch_shape shape;
    bool is_hierarchical;
    std::size_t local_memory;
    ref<bundle_impl> bundle;
    constant_values constants;
  };

  /// `queue` has the graph's context and device. Not for a sub-graph.
  ref<event_impl> submit(queue_impl& queue, event_span dependencies) {
    return direct ? detail::submit(*queue.lanes, *direct, dependencies)
                  : command_group(queue).replay(*this, dependencies);
  }
  /// Whether it only passes on an order.
  bool is_idle() const { return direct && std::holds_alternative<no_work>(direct->action); }
  /// The same kernel over the range `wanted`. Throws if it cannot have that range.
  ref<recorded_command> reshaped(queue_impl& queue, const launch_shape& wanted);

  node_type type = node_type::empty;
  command_group::command command;
  std::vector<std::byte> payload;
  std::vector<ref<accessor_impl>> accessors;
  std::vector<command_group::captured_accessor> captured;
  ref<counted> kept;
  /// Not set for a native kernel.
  std::optional<kernel_source> kernel;
  /// The work in `command`, if nothing about it differs between submissions.
  const device_work* direct = nullptr;
  /// For a sub-graph, its commands in order. None of them is a sub-graph.
  std::shared_ptr<const command_list> parts;
};

} // namespace sycl::detail
