// What queues and handlers need to know of sycl_ext_oneapi_graph.
#pragma once

namespace sycl::ext::oneapi::experimental {

enum class graph_state { modifiable, executable };
enum class queue_state { executing, recording };

template <graph_state State = graph_state::modifiable>
class command_graph;

} // namespace sycl::ext::oneapi::experimental
