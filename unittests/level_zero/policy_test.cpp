// The batch size, and the device's clock.
#include "level_zero/batch_size.hpp"
#include "level_zero/device_clock.hpp"

#include <gtest/gtest.h>

namespace {

using namespace pi::ze;

TEST(BatchSize, GrowsWhileBatchesFillAndShrinksWhileTheyStayShort) {
  batch_size size(0);
  EXPECT_EQ(size.value(), batch_size::smallest);
  for (int i = 0; i < 10; ++i) size.note_submission(size.value());
  EXPECT_EQ(size.value(), batch_size::largest);
  size.note_submission(1);
  EXPECT_EQ(size.value(), batch_size::largest) << "the end of one burst changes nothing";
  for (int i = 0; i < 30; ++i) size.note_submission(1);
  EXPECT_EQ(size.value(), batch_size::smallest);
}

TEST(BatchSize, AFixedOneStays) {
  batch_size size(9);
  for (const unsigned commands : {9, 9, 1, 1, 1, 1, 1}) {
    size.note_submission(commands);
    EXPECT_EQ(size.value(), 9U);
  }
}

constexpr std::uint64_t second = 1'000'000'000;
constexpr std::uint64_t wrap = std::uint64_t{1} << 32;

TEST(DeviceClock, CountsOnlyValidBitsAcrossAWrap) {
  const device_clock now{80, 32, 5 * wrap + 10, 1000 * second};
  EXPECT_EQ(now.elapsed_ns(wrap - 15, 10), 25U * 80);
  EXPECT_EQ(now.host_time_of(wrap - 15, 999 * second), 1000 * second - 25 * 80);
  EXPECT_EQ((device_clock{0.5, 64}.elapsed_ns(UINT64_MAX, 9)), 5U);
}

TEST(DeviceClock, PlacesAStampFromManyWrapsAgo) {
  const std::uint64_t period = wrap * 80;
  const device_clock now{80, 32, 1000, 9000 * second};
  const std::uint64_t truth = now.host_ns - 3 * period - 400 * 80;
  EXPECT_EQ(now.host_time_of(600, truth - second), truth);
}

TEST(DeviceClock, AStampIsNeverBeforeTheSubmission) {
  const device_clock now{80, 32, 1000, 9000 * second};
  EXPECT_EQ(now.host_time_of(0, now.host_ns - 500), now.host_ns - 500);
}

} // namespace
