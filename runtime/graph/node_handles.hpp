#pragma once

#include "graph/graph_impl.hpp"

#include <sycl/ext/oneapi/experimental/graph/node.hpp>

namespace sycl::detail {

/// The program's handles for nodes of `graph`.
std::vector<ext::oneapi::experimental::node> nodes_of(graph_impl& graph,
                                                      const node_numbers& numbers);

} // namespace sycl::detail
