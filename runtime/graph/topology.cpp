#include "graph/topology.hpp"

#include <algorithm>
#include <queue>
#include <span>

namespace sycl::detail {

node_numbers as_set(node_numbers nodes) {
  std::ranges::sort(nodes);
  nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
  return nodes;
}

std::size_t topology::add_node(node_numbers after) {
  const std::size_t added = size();
  vertices_.push_back({.predecessors = as_set(std::move(after))});
  for (const std::size_t node : predecessors(added)) vertices_[node].successors.push_back(added);
  leaves_.push_back(added);
  return added;
}

void topology::add_edge(std::size_t from, std::size_t to) {
  node_numbers& out = vertices_[from].successors;
  node_numbers& in = vertices_[to].predecessors;
  if ((out.size() < in.size() ? std::ranges::count(out, to) : std::ranges::count(in, from)) != 0)
    return;
  out.push_back(to);
  in.push_back(from);
  has_backward_edge_ |= to < from;
}

/// Marks what one node reaches in one direction, an edge at a time.
class topology::search {
public:
  search(topology& graph, std::size_t start, node_numbers vertex::* direction)
      : vertices_(graph.vertices_), direction_(direction), mark_(++graph.last_mark_) {
    enter(vertices_[start]);
  }

  bool is_over() const { return edges_.empty(); }

  /// Follows one edge. Returns whether that led to a node which `other` has reached.
  bool meets(const search& other) {
    vertex& next = vertices_[edges_.back().front()];
    edges_.back() = edges_.back().subspan(1);
    if (edges_.back().empty()) edges_.pop_back();
    if (next.mark == other.mark_) return true;
    if (next.mark != mark_) enter(next);
    return false;
  }

private:
  void enter(vertex& reached) {
    reached.mark = mark_;
    if (!(reached.*direction_).empty()) edges_.emplace_back(reached.*direction_);
  }

  std::vector<vertex>& vertices_;
  node_numbers vertex::* direction_;
  std::size_t mark_;
  /// Those that are still to be followed. No span is empty.
  std::vector<std::span<const std::size_t>> edges_;
};

bool topology::has_path(std::size_t from, std::size_t to) {
  if (!has_backward_edge_ && to < from) return false;
  search forward(*this, from, &vertex::successors);
  search backward(*this, to, &vertex::predecessors);
  while (!forward.is_over() && !backward.is_over())
    if (forward.meets(backward) || backward.meets(forward)) return true;
  return false;
}

const node_numbers& topology::leaves() {
  std::erase_if(leaves_, [&](std::size_t node) { return !successors(node).empty(); });
  return leaves_;
}

node_numbers topology::sorted() const {
  std::priority_queue<std::size_t, node_numbers, std::greater<>> ready;
  node_numbers blockers(size());
  for (std::size_t node = 0; node < size(); ++node) {
    blockers[node] = predecessors(node).size();
    if (blockers[node] == 0) ready.push(node);
  }
  node_numbers order;
  while (!ready.empty()) {
    order.push_back(ready.top());
    ready.pop();
    for (const std::size_t next : successors(order.back()))
      if (--blockers[next] == 0) ready.push(next);
  }
  return order;
}

bool topology::has_same_edges(const topology& other) const {
  return std::ranges::equal(vertices_, other.vertices_, [](const vertex& a, const vertex& b) {
    return a.predecessors == b.predecessors || as_set(a.predecessors) == as_set(b.predecessors);
  });
}

} // namespace sycl::detail
