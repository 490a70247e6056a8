#include "common/error.hpp"
#include "common/grid.hpp"

#include <gmock/gmock.h>

#include <random>
#include <set>

namespace pi {
namespace {

using testing::ElementsAre;

const grid_limits device{.compute_units = 132,
                         .warp_size = 32,
                         .max_block_size = {1024, 1024, 64},
                         .max_grid_size = {0x7fffffff, 65535, 65535}};
const kernel_limits kernel{.max_block_size = 1024};

launch_plan plan(std::uint64_t x, std::uint64_t y = 1, std::uint64_t z = 1) {
  return plan_launch({{x, y, z}}, device, kernel);
}

pi_result failure_of(const pi_launch& launch) {
  try {
    plan_launch(launch, device, kernel);
  } catch (const error& problem) {
    return problem.result();
  }
  return PI_SUCCESS;
}

TEST(Grid, BlocksFollowTheShapeOfTheRange) {
  EXPECT_THAT(plan(1).block, ElementsAre(1, 1, 1));
  EXPECT_THAT(plan(10'000'019).block, ElementsAre(256, 1, 1));
  EXPECT_THAT(plan(4099, 4099).block, ElementsAre(64, 4, 1));
  EXPECT_THAT(plan(3, 1'000'000).block, ElementsAre(4, 64, 1));
  EXPECT_THAT(plan(1'000'000, 2).block, ElementsAre(128, 2, 1));
  EXPECT_THAT(plan(1, 1, 1'000'000).block, ElementsAre(1, 1, 64));
}

TEST(Grid, ASmallRangeStillReachesEveryMultiprocessor) {
  EXPECT_GE(plan(16384).argument.group_count[0], device.compute_units);
}

TEST(Grid, OnlyWhatFitsOneGridAnd31BitsIsNarrow) {
  EXPECT_TRUE(plan(PI_GPU_MAX_NARROW_SIZE).is_narrow);
  EXPECT_FALSE(plan(PI_GPU_MAX_NARROW_SIZE + 1).is_narrow);
  EXPECT_TRUE(plan(1 << 20, 1 << 16).is_narrow);
  EXPECT_TRUE(plan_launch({{1, 65535, 1}, {1, 1, 1}}, device, kernel).is_narrow);
  EXPECT_FALSE(plan_launch({{1, 65536, 1}, {1, 1, 1}}, device, kernel).is_narrow);
}

TEST(Grid, RandomRangesAreCoveredByBlocksWithinTheLimits) {
  std::mt19937_64 random(1);
  const auto size = [&] { return 1 + random() % (std::uint64_t{1} << random() % 21); };
  for (int round = 0; round < 5000; ++round) {
    const auto [block, argument, is_narrow] = plan(size(), size(), size());
    ASSERT_LE(block[0] * block[1] * block[2], PI_GPU_MAX_FREE_BLOCK_SIZE + 0U);
    for (int axis = 0; axis < 3; ++axis) {
      ASSERT_LE(block[axis], device.max_block_size[axis]);
      ASSERT_GE(argument.group_count[axis] * block[axis], argument.global_size[axis]);
      ASSERT_LT((argument.group_count[axis] - 1) * block[axis], argument.global_size[axis]);
    }
  }
}

TEST(Grid, GridsRunEachGroupOnce) {
  pi_gpu_launch argument{.group_count = {7, 6, 5}};
  std::multiset<std::uint64_t> ran;
  for_each_grid(argument, {4, 3, 2}, [&](const extent& grid) {
    EXPECT_TRUE(grid[0] <= 4 && grid[1] <= 3 && grid[2] <= 2);
    const auto& first = argument.first_group;
    for (std::uint32_t i = 0; i < grid[0] * grid[1] * grid[2]; ++i)
      ran.insert(first[0] + i % grid[0] + 7 * (first[1] + i / grid[0] % grid[1]) +
                 42 * (first[2] + i / grid[0] / grid[1]));
  });
  EXPECT_EQ(ran.size(), 210U);
  for (std::uint64_t group = 0; group < 210; ++group) EXPECT_EQ(ran.count(group), 1U);
}

TEST(Grid, ImpossibleLaunchesAreRefused) {
  constexpr std::uint64_t huge = std::uint64_t{1} << 40;
  EXPECT_EQ(failure_of({{huge, huge, 1}}), PI_ERROR_INVALID_GLOBAL_WORK_SIZE);
  EXPECT_EQ(failure_of({{1, 0, 1}}), PI_ERROR_INVALID_GLOBAL_WORK_SIZE);
  EXPECT_EQ(failure_of({{10, 1, 1}, {4, 1, 1}}), PI_ERROR_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(failure_of({{8, 1, 1}, {4, 0, 1}}), PI_ERROR_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(failure_of({{1, 1, 128}, {1, 1, 128}}), PI_ERROR_INVALID_WORK_GROUP_SIZE);
}

} // namespace
} // namespace pi
