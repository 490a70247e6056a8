// What replaying needs of a driver, as in driver.hpp. A backend that has it links pi_gpu_replay.
#pragma once

#include "gpu/driver.hpp"

#include <memory>
#include <span>

namespace pi::gpu::driver {

/// As the arguments of `launch`.
struct graph_node {
  function handle;
  extent grid;
  extent block;
  std::size_t local_memory_size;
  std::array<void*, 2> arguments;
  bool waits_itself;
};

/// Launches that run in order. It may be changed or destroyed while it is pending, which affects
/// only later launches of it.
class graph {
public:
  explicit graph(std::span<graph_node> nodes);
  ~graph();

  /// `node` has the same function as before.
  void update(std::size_t index, graph_node node);
  void launch(stream on);

private:
  struct state;
  std::unique_ptr<state> state_;
};

} // namespace pi::gpu::driver
