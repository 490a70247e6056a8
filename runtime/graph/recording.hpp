// Which queues record to which graphs. Callable from any thread.
#pragma once

#include "graph/graph_impl.hpp"

namespace sycl::detail::recording {

/// Stands for the program's hold on `graph`. When the last is gone, no queue records to it.
ref<counted> use(graph_impl& graph);
/// The graph that `queue` records to, and a `use` of it. Both are null if there is none.
std::pair<ref<graph_impl>, ref<counted>> use_graph_of(const queue_impl& queue);

/// Throws errc::invalid, and changes no queue, if one records already or does not suit the graph.
void begin(graph_impl& graph, std::span<const queue> queues);
/// Throws errc::invalid, and changes no queue, if one records to another graph.
void end(graph_impl& graph, std::span<const queue> queues);
void end_all(graph_impl& graph);
/// For a queue that is being destroyed.
void leave(queue_impl& queue);

/// Records or submits a group that involves a graph, or whose queue was seen to record.
ref<event_impl> submit(queue_impl& queue, command_group& group);

/// Throws errc::invalid if a queue records to a graph that uses `storage`.
void check_host_access(const buffer_storage& storage);

} // namespace sycl::detail::recording
