#include "common/transfer_plan.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <numeric>
#include <random>

namespace pi {
namespace {

void copy_row_by_row(const pi_rect_copy& c) {
  for (std::size_t row = 0; row < c.size[1] * c.size[2]; ++row) {
    const std::size_t y = row % c.size[1], z = row / c.size[1];
    std::memcpy(static_cast<char*>(c.destination) + y * c.destination_row_pitch +
                    z * c.destination_slice_pitch,
                static_cast<const char*>(c.source) + y * c.source_row_pitch +
                    z * c.source_slice_pitch,
                c.size[0]);
  }
}

TEST(TransferPlan, ThePartsOfRandomRectanglesSuitTheDriverAndCopyTheSameBytes) {
  constexpr std::size_t max_pitch = 8;
  std::mt19937 random(1);
  std::vector<unsigned char> source(256);
  std::iota(source.begin(), source.end(), 0);
  for (int round = 0; round < 5000; ++round) {
    const std::size_t width = 1 + random() % 8, rows = 1 + random() % 3, slices = 1 + random() % 3;
    const auto gap = [&] { return random() % 2 * (random() % 8); };
    const std::size_t to_row = width + gap(), from_row = width + gap();
    std::vector<unsigned char> expected(256), actual(256);
    pi_rect_copy whole{expected.data(),      to_row,   to_row * rows + gap(),
                       source.data(),        from_row, from_row * rows + gap(),
                       {width, rows, slices}};
    copy_row_by_row(whole);
    whole.destination = actual.data();
    split_rectangle(whole, max_pitch, [&](const pi_rect_copy& part) {
      copy_row_by_row(part);
      if (part.size[1] == 1 && part.size[2] == 1) return;
      ASSERT_GT(part.size[1], 1U);
      ASSERT_LE(std::max(part.source_row_pitch, part.destination_row_pitch), max_pitch);
      ASSERT_EQ(part.source_slice_pitch % part.source_row_pitch, 0U);
      ASSERT_EQ(part.destination_slice_pitch % part.destination_row_pitch, 0U);
    });
    ASSERT_EQ(actual, expected);
  }
}

TEST(TransferPlan, ABoxWithNoGapsIsOneCopy) {
  std::vector<std::size_t> widths;
  split_rectangle({nullptr, 4, 12, nullptr, 4, 12, {4, 3, 5}}, 1024,
                  [&](const pi_rect_copy& part) { widths.push_back(part.size[0]); });
  EXPECT_EQ(widths, std::vector<std::size_t>{60});
}

TEST(TransferPlan, ARepeatingPatternShrinksToItsPeriod) {
  const auto period = [](std::string_view text) {
    return period_of(std::as_bytes(std::span(text))).size();
  };
  EXPECT_EQ(period("aaaaaaaa"), 1U);
  EXPECT_EQ(period("abababab"), 2U);
  EXPECT_EQ(period("abcabc"), 3U);
  EXPECT_EQ(period("aaaaaaab"), 8U);
}

} // namespace
} // namespace pi
