#pragma once

#include <cstddef>
#include <vector>

namespace sycl::detail {

/// A node is its number, from 0 in the order of addition.
using node_numbers = std::vector<std::size_t>;

/// The edges of a graph. No member recurses.
class topology {
public:
  std::size_t size() const { return vertices_.size(); }
  const node_numbers& predecessors(std::size_t node) const { return vertices_[node].predecessors; }
  const node_numbers& successors(std::size_t node) const { return vertices_[node].successors; }

  /// `after` may repeat a node. Gives the new node.
  std::size_t add_node(node_numbers after);
  /// Has no effect if the edge exists.
  void add_edge(std::size_t from, std::size_t to);
  /// For different nodes of a graph without cycles. It searches from both ends in turn, so it costs
  /// as much as the smaller of the two searches.
  bool has_path(std::size_t from, std::size_t to);
  /// The nodes without successors.
  const node_numbers& leaves();

  /// The nodes, each after its predecessors and otherwise in the order of addition. Those in or
  /// behind a cycle are left out.
  node_numbers sorted() const;
  bool has_same_edges(const topology& other) const;

private:
  struct vertex {
    node_numbers predecessors;
    node_numbers successors;
    /// The last search that reached it.
    std::size_t mark = 0;
  };
  class search;

  std::vector<vertex> vertices_;
  /// The leaves, and nodes that have been leaves since the last call of `leaves`.
  node_numbers leaves_;
  bool has_backward_edge_ = false;
  std::size_t last_mark_ = 0;
};

/// Sorts, and removes repeats.
node_numbers as_set(node_numbers nodes);

} // namespace sycl::detail
