#include "common/grid.hpp"

#include "common/checks.hpp"
#include "common/error.hpp"

#include <bit>

namespace pi {
namespace {

/// Most block sizes are powers of two, and a division is a large share of a launch's cost.
std::uint64_t divide(std::uint64_t value, std::uint32_t divisor) {
  return (divisor & (divisor - 1)) == 0 ? value >> std::countr_zero(divisor) : value / divisor;
}

extent choose_block(const pi_launch& launch, std::uint64_t item_count, const grid_limits& device,
                    const kernel_limits& kernel) {
  // Smaller blocks spread a small launch evenly over the multiprocessors.
  std::uint32_t threads =
      std::min(device.max_free_block_size, std::bit_floor(kernel.max_block_size));
  while (threads > 2 * device.warp_size &&
         item_count < std::uint64_t{4} * threads * device.compute_units)
    threads /= 2;

  // Gives a side of the block, and leaves in `threads` the room for the other sides.
  const auto take = [&](int axis, std::uint32_t most) {
    most = std::min({most, threads, device.max_block_size[axis]});
    const std::uint32_t side = std::bit_ceil(
        static_cast<std::uint32_t>(std::min<std::uint64_t>(launch.global_size[axis], most)));
    threads >>= std::countr_zero(side);
    return side;
  };
  const std::uint32_t row = take(0, device.row_length);
  const std::uint32_t y = take(1, threads);
  const std::uint32_t z = take(2, threads);
  threads *= row;
  return {take(0, threads), y, z};
}

extent given_block(const pi_launch& launch, const grid_limits& device) {
  extent block{};
  for (int axis = 0; axis < 3; ++axis) {
    block[axis] = launch.local_size[axis];
    if (block[axis] > device.max_block_size[axis])
      throw error(PI_ERROR_INVALID_WORK_GROUP_SIZE,
                  "the work-group size " + std::to_string(block[axis]) + " on axis " +
                      std::to_string(axis) + " is over the limit of " +
                      std::to_string(device.max_block_size[axis]));
  }
  return block;
}

} // namespace

launch_plan plan_launch(const pi_launch& launch, const grid_limits& device,
                        const kernel_limits& kernel) {
  const std::uint64_t item_count = check_launch(
      launch, kernel.max_block_size, device.local_memory_size - kernel.local_memory_size);
  const bool has_groups = launch.local_size[0] != 0;
  launch_plan plan{has_groups ? given_block(launch, device)
                              : choose_block(launch, item_count, device, kernel),
                   {},
                   true};
  for (int axis = 0; axis < 3; ++axis) {
    const std::uint64_t size = launch.global_size[axis];
    const std::uint64_t groups = divide(size - 1, plan.block[axis]) + 1;
    plan.argument.global_size[axis] = size;
    plan.argument.group_count[axis] = groups;
    if (size > PI_GPU_MAX_NARROW_SIZE || groups > device.max_grid_size[axis])
      plan.is_narrow = false;
  }
  return plan;
}

} // namespace pi
