// From a launch's sizes to the blocks and grids that run it.
#pragma once

#include <pi/gpu_kernel.h>
#include <pi/pi.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace pi {

using extent = std::array<std::uint32_t, 3>;

struct grid_limits {
  std::uint32_t compute_units;
  std::uint32_t warp_size;
  extent max_block_size;
  extent max_grid_size;
  std::size_t local_memory_size;
  // The next two shape the blocks of a launch without work-groups. Both are powers of two.
  std::uint32_t max_free_block_size = PI_GPU_MAX_FREE_BLOCK_SIZE;
  /// On a GPU, rows this long coalesce fully, and leave a block several rows that share the cache.
  std::uint32_t row_length = 64;
};

struct kernel_limits {
  std::uint32_t max_block_size;
  std::size_t local_memory_size; ///< That it takes beyond the launch's.
};

struct launch_plan {
  extent block;
  /// Its `global_size` and `group_count` are set.
  pi_gpu_launch argument;
  /// Whether the kernel's narrow form can run it.
  bool is_narrow;
};

/// Chooses the block if the launch has no work-groups. Throws if the device cannot run the launch.
launch_plan plan_launch(const pi_launch& launch, const grid_limits& device,
                        const kernel_limits& kernel);

/// Calls `run(grid)` for each grid of the launch, with `argument.first_group` set for it.
template <class Run>
void for_each_grid(pi_gpu_launch& argument, const extent& limit, const Run& run) {
  auto& first = argument.first_group;
  const auto& count = argument.group_count;
  const auto step = [&](int axis) {
    return static_cast<std::uint32_t>(
        std::min<std::uint64_t>(count[axis] - first[axis], limit[axis]));
  };
  for (first[2] = 0; first[2] < count[2]; first[2] += step(2))
    for (first[1] = 0; first[1] < count[1]; first[1] += step(1))
      for (first[0] = 0; first[0] < count[0]; first[0] += step(0))
        run(extent{step(0), step(1), step(2)});
}

} // namespace pi
