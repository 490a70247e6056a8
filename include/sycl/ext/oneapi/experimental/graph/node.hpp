#pragma once

#include <sycl/detail/index_space.hpp>
#include <sycl/event.hpp>

namespace sycl {
namespace detail {
class graph_impl;
} // namespace detail

namespace ext::oneapi::experimental {

/// No node has one of the last three types, which belong to other extensions.
enum class node_type {
  empty,
  subgraph,
  kernel,
  memcpy,
  memset,
  memfill,
  prefetch,
  memadvise,
  host_task,
  ext_oneapi_barrier,
  async_malloc,
  async_free
};

/// One command of a graph. It stays valid after the last copy of the graph is gone.
class PISYCL_EXPORT node {
public:
  node(sycl::detail::ref<sycl::detail::graph_impl> graph, std::size_t index) noexcept
      : graph_(std::move(graph)), index_(index) {}

  node_type get_type() const;
  std::vector<node> get_predecessors() const;
  std::vector<node> get_successors() const;
  static node get_node_from_event(const event& recorded);

  template <int Dimensions>
  void update_nd_range(nd_range<Dimensions> space) {
    reshape(sycl::detail::shape_of(space), space.get_offset() != id<Dimensions>());
  }
  template <int Dimensions>
  void update_range(range<Dimensions> size) {
    reshape(sycl::detail::shape_of(size), false);
  }

  friend const sycl::detail::ref<sycl::detail::graph_impl>& graph_of(const node& n) noexcept {
    return n.graph_;
  }
  /// Counts from 0 in the order in which the graph got its nodes.
  friend std::size_t index_of(const node& n) noexcept { return n.index_; }
  friend bool operator==(const node& a, const node& b) noexcept {
    return a.graph_ == b.graph_ && a.index_ == b.index_;
  }
  friend bool operator!=(const node& a, const node& b) noexcept { return !(a == b); }

private:
  void reshape(const sycl::detail::launch_shape& shape, bool has_offset);

  sycl::detail::ref<sycl::detail::graph_impl> graph_;
  std::size_t index_;
};

} // namespace ext::oneapi::experimental
} // namespace sycl

template <>
struct std::hash<sycl::ext::oneapi::experimental::node> {
  std::size_t operator()(const sycl::ext::oneapi::experimental::node& n) const noexcept {
    return reinterpret_cast<std::size_t>(graph_of(n).base()) + index_of(n);
  }
};
