// The adapter's graphs. pi_hip on NVIDIA's platform shares it.
#include "cuda/libcuda.hpp"
#include "gpu/graph.hpp"

using namespace pi::cuda;

namespace pi::gpu::driver {
namespace {

CUDA_KERNEL_NODE_PARAMS parameters_of(graph_node& node) {
  return {native(node.handle),  node.grid[0],
          node.grid[1],         node.grid[2],
          node.block[0],        node.block[1],
          node.block[2],        static_cast<unsigned>(node.local_memory_size),
          node.arguments.data()};
}

} // namespace

struct graph::state {
  ~state() {
    if (executable) api.cuGraphExecDestroy(executable);
    if (source) api.cuGraphDestroy(source);
  }

  /// An update names a node of it.
  CUgraph source = nullptr;
  CUgraphExec executable = nullptr;
  std::vector<CUgraphNode> nodes;
};

graph::graph(std::span<graph_node> nodes) : state_(std::make_unique<state>()) {
  check(api.cuGraphCreate(&state_->source, 0), "create a graph");
  CUgraphNode last = nullptr;
  for (graph_node& each : nodes) {
    const bool is_ordered = last && !(each.waits_itself && api.graph_add_dependencies);
    const CUDA_KERNEL_NODE_PARAMS parameters = parameters_of(each);
    CUgraphNode& added = state_->nodes.emplace_back();
    check(api.cuGraphAddKernelNode(&added, state_->source, is_ordered ? &last : nullptr,
                                   is_ordered ? 1 : 0, &parameters),
          "add a kernel to a graph");
    if (last && !is_ordered) {
      const CUgraphEdgeData edge{.from_port = CU_GRAPH_KERNEL_NODE_PORT_PROGRAMMATIC,
                                 .type = CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC};
      check(api.graph_add_dependencies(state_->source, &last, &added, &edge, 1),
            "order the kernels of a graph");
    }
    last = added;
  }
  check(api.cuGraphInstantiateWithFlags(&state_->executable, state_->source, 0),
        "instantiate a graph");
}

graph::~graph() = default;

void graph::update(std::size_t index, graph_node node) {
  const CUDA_KERNEL_NODE_PARAMS parameters = parameters_of(node);
  check(api.cuGraphExecKernelNodeSetParams(state_->executable, state_->nodes[index], &parameters),
        "update a graph");
}

void graph::launch(stream on) {
  check(api.cuGraphLaunch(state_->executable, native(on)), "launch a graph");
}

} // namespace pi::gpu::driver
