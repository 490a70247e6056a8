// sycl_ext_oneapi_graph: commands that are recorded once and submitted many times.
#pragma once

#include <sycl/ext/oneapi/experimental/graph/properties.hpp>
#include <sycl/khr/split_headers/version.hpp>
#include <sycl/queue.hpp>

namespace sycl {
namespace detail {
class executable_graph;
struct command_choice;
} // namespace detail

namespace ext::oneapi::experimental {

class dynamic_command_group;

template <>
class PISYCL_EXPORT command_graph<graph_state::executable>
    : public sycl::detail::handle<sycl::detail::executable_graph> {
public:
  using handle::handle;

  // These need property::graph::updatable, and leave earlier submissions as they were.
  void update(const node& changed);
  void update(const std::vector<node>& changed);
  void update(const command_graph<graph_state::modifiable>& source);

  /// A graph owns no device memory.
  std::size_t get_required_mem_size() const noexcept { return 0; }
};

template <>
class PISYCL_EXPORT
    command_graph<graph_state::modifiable> : public sycl::detail::handle<sycl::detail::graph_impl> {
  using props = const property_list&;

public:
  command_graph(const context& ctx, const device& dev, props p = {});
  explicit command_graph(const queue& like, props p = {});
  explicit command_graph(const device& dev, props p = {});

  node add(props p = {});
  template <class CommandGroup,
            std::enable_if_t<std::is_invocable_v<CommandGroup&, handler&>, int> = 0>
  node add(CommandGroup function, props p = {}) {
    return add_group(sycl::detail::callback<void, handler&>(function), p);
  }
  node add(const dynamic_command_group& group, props p = {});
  void make_edge(const node& source, const node& destination);

  void begin_recording(const queue& recorder, props p = {});
  /// If one of the queues is refused, none records.
  void begin_recording(const std::vector<queue>& recorders, props p = {});
  void end_recording();
  void end_recording(const queue& recorder);
  void end_recording(const std::vector<queue>& recorders);

  command_graph<graph_state::executable> finalize(props p = {}) const;

  std::vector<node> get_nodes() const;
  std::vector<node> get_root_nodes() const;
  bool empty() const;
  std::size_t get_id() const noexcept;
  /// Writes DOT. The path must end in ".dot".
  void print_graph(const std::string& path, bool verbose = false) const;

private:
  friend class sycl::queue;
  command_graph(sycl::detail::ref<sycl::detail::graph_impl> graph,
                sycl::detail::ref<sycl::detail::counted> use) noexcept
      : handle(std::move(graph)), use_(std::move(use)) {}
  node add_group(sycl::detail::callback<void, handler&> function, props p);

  /// Recording ends with the last of these. Nodes and events own only the graph.
  sycl::detail::ref<sycl::detail::counted> use_;
};

command_graph(const context&, const device&, const property_list& = {})
    -> command_graph<graph_state::modifiable>;
explicit command_graph(const queue&, const property_list& = {})
    -> command_graph<graph_state::modifiable>;
explicit command_graph(const device&, const property_list& = {})
    -> command_graph<graph_state::modifiable>;

/// Kernels, or host tasks, of which a node runs one. The constructor calls each function once.
class PISYCL_EXPORT dynamic_command_group
    : public sycl::detail::handle<sycl::detail::command_choice> {
public:
  dynamic_command_group(const command_graph<graph_state::modifiable>& graph,
                        const std::vector<std::function<void(handler&)>>& functions);

  std::size_t get_active_index() const;
  void set_active_index(std::size_t index);

private:
  friend class command_graph<graph_state::modifiable>;
  sycl::detail::ref<sycl::detail::graph_impl> graph_;
};

} // namespace ext::oneapi::experimental
} // namespace sycl

template <sycl::ext::oneapi::experimental::graph_state State>
struct std::hash<sycl::ext::oneapi::experimental::command_graph<State>>
    : sycl::detail::identity_hash<sycl::ext::oneapi::experimental::command_graph<State>> {};
template <>
struct std::hash<sycl::ext::oneapi::experimental::dynamic_command_group>
    : sycl::detail::identity_hash<sycl::ext::oneapi::experimental::dynamic_command_group> {};
