// The properties of graphs and their nodes.
#pragma once

#include <sycl/ext/oneapi/experimental/graph/node.hpp>
#include <sycl/ext/oneapi/experimental/graph/states.hpp>
#include <sycl/property_list.hpp>

#include <initializer_list>

namespace sycl {

#define PISYCL_GRAPH_PROPERTY(name, id)                                                            \
  namespace ext::oneapi::experimental::property::graph {                                           \
  struct name : sycl::detail::property_base<name, sycl::detail::property_id::id> {};               \
  }                                                                                                \
  template <ext::oneapi::experimental::graph_state State>                                          \
  struct is_property_of<ext::oneapi::experimental::property::graph::name,                          \
                        ext::oneapi::experimental::command_graph<State>> : std::true_type {};
PISYCL_GRAPH_PROPERTY(no_cycle_check, no_cycle_check)
PISYCL_GRAPH_PROPERTY(assume_buffer_outlives_graph, assume_buffer_outlives_graph)
PISYCL_GRAPH_PROPERTY(updatable, updatable)
PISYCL_GRAPH_PROPERTY(enable_profiling, enable_graph_profiling)
#undef PISYCL_GRAPH_PROPERTY

namespace ext::oneapi::experimental::property::node {

struct depends_on_all_leaves
    : sycl::detail::property_base<depends_on_all_leaves,
                                  sycl::detail::property_id::depends_on_all_leaves> {};

/// Several of these in one list add up.
class PISYCL_EXPORT depends_on
    : public sycl::detail::property_base<depends_on, sycl::detail::property_id::depends_on> {
public:
  template <class... Nodes,
            std::enable_if_t<(std::is_convertible_v<Nodes, experimental::node> && ...), int> = 0>
  depends_on(const Nodes&... nodes)
      : depends_on(std::initializer_list<experimental::node>{nodes...}) {}
  depends_on(std::initializer_list<experimental::node> nodes);
  depends_on(const std::vector<experimental::node>& nodes);

  const std::vector<experimental::node>& get_dependencies() const;

  void store(sycl::detail::property_values& values) const;
  static depends_on load(const sycl::detail::property_values& values);

private:
  /// The runtime holds the list, so that a program without graphs compiles no vector of nodes.
  sycl::detail::ref<sycl::detail::counted> nodes_;
};

} // namespace ext::oneapi::experimental::property::node

template <>
struct is_property_of<ext::oneapi::experimental::property::node::depends_on,
                      ext::oneapi::experimental::node> : std::true_type {};
template <>
struct is_property_of<ext::oneapi::experimental::property::node::depends_on_all_leaves,
                      ext::oneapi::experimental::node> : std::true_type {};

} // namespace sycl
