// From a launch's sizes to the blocks and grids that run it.
#pragma once

#include "gpu/driver.hpp"

#include <pi/gpu_kernel.h>

#include <algorithm>

namespace pi::gpu {

struct launch_plan {
  driver::extent block;
  /// Its `global_size` and `group_count` are set.
  pi_gpu_launch argument;
  /// Whether the kernel's narrow form can run it.
  bool is_narrow;
};

/// Chooses the block if the launch has no work-groups. Throws if the device cannot run the launch.
launch_plan plan_launch(const pi_launch& launch, const driver::device_properties& device,
                        const driver::function_properties& kernel);

/// Calls `run(grid)` for each grid of the launch, with `argument.first_group` set for it.
template <class Run>
void for_each_grid(pi_gpu_launch& argument, const driver::extent& limit, const Run& run) {
  auto& first = argument.first_group;
  const auto& count = argument.group_count;
  const auto step = [&](int axis) {
    return static_cast<std::uint32_t>(
        std::min<std::uint64_t>(count[axis] - first[axis], limit[axis]));
  };
  for (first[2] = 0; first[2] < count[2]; first[2] += step(2))
    for (first[1] = 0; first[1] < count[1]; first[1] += step(1))
      for (first[0] = 0; first[0] < count[0]; first[0] += step(0))
        run(driver::extent{step(0), step(1), step(2)});
}

} // namespace pi::gpu
