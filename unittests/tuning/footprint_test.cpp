// What the runtime concludes from footprints, against the bytes themselves.
#include "tuning/footprint.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <set>

namespace sycl::detail {
namespace {

using sizes = std::array<std::uint64_t, 3>;
/// For each byte, the work-items that touch it.
using byte_map = std::map<std::uintptr_t, std::set<std::uint64_t>>;

byte_map bytes_of(const footprint& given, const sizes& size) {
  byte_map bytes;
  const pi_jit_access& access = *given.access;
  for (std::uint64_t item = 0; item < size[0] * size[1] * size[2]; ++item) {
    const std::uintptr_t start = given.pointer + item % size[0] * access.stride[0] +
                                 item / size[0] % size[1] * access.stride[1] +
                                 item / size[0] / size[1] * access.stride[2];
    for (std::int64_t byte = access.low; byte < access.high; ++byte)
      bytes[start + byte].insert(item);
  }
  return bytes;
}

TEST(Footprint, WhatSharesBytesIsFusedOnlyWithinAWorkItemAndNeverSeparated) {
  std::mt19937 random(5); // NOLINT(bugprone-random-generator-seed)
  const auto among = [&](std::initializer_list<std::int64_t> options) {
    return options.begin()[random() % options.size()];
  };
  int fused_overlaps = 0;
  for (int round = 0; round < 5000; ++round) {
    const sizes size{random() % 4 + 1, random() % 3 + 1, random() % 2 + 1};
    pi_jit_access accesses[2]{};
    std::vector<footprint> both;
    for (std::uint32_t k = 0; k < 2; ++k) {
      accesses[k] = {8 * k,
                     static_cast<pi_bool>(random() % 2),
                     1,
                     {among({4, 4, 2, -4, 0}), among({16, 16, 8, -16}), among({48, 64, 32})},
                     among({0, 0, -2}),
                     among({2, 4})};
      if (k == 1 && random() % 2 == 0) std::ranges::copy(accesses[0].stride, accesses[1].stride);
      const std::uintptr_t pointer = 4096 + among({0, 0, 0, 2, 4, 16, 200});
      both.push_back({&accesses[k], 8 * k, pointer, range_of(accesses[k], pointer, size)});
    }
    const byte_map first = bytes_of(both[0], size), second = bytes_of(both[1], size);
    ASSERT_EQ(both[0].touched.begin, first.begin()->first);
    ASSERT_EQ(both[0].touched.end, first.rbegin()->first + 1);

    std::vector<pi_jit_pointer> pointers;
    relate(both, true, pointers);
    for (const auto& [byte, items] : first) {
      if (!second.contains(byte) || !(accesses[0].writes || accesses[1].writes)) continue;
      ASSERT_EQ(pointers[0].alias_class, pointers[1].alias_class) << round;
      if (!can_follow(both[0], both[1], size)) continue;
      ASSERT_TRUE(items.size() == 1 && items == second.at(byte)) << round;
      ++fused_overlaps;
    }
  }
  EXPECT_GT(fused_overlaps, 1000);
}

TEST(Footprint, AnIrregularAccessStaysInAnAllocationOnlyFromItsStart) {
  const auto touched = [](std::uintptr_t pointer, std::int64_t least) {
    const address_range range = range_of({.least = least}, pointer, [](std::uintptr_t address) {
      const std::uintptr_t begin = address / 100 * 100;
      return address < 100 ? std::nullopt : std::optional(address_range{begin, begin + 100});
    });
    return std::pair(range.begin, range.end);
  };
  using range = std::pair<std::uintptr_t, std::uintptr_t>;
  const range everything(0, UINTPTR_MAX);
  EXPECT_EQ(touched(200, 0), range(200, 300));
  EXPECT_EQ(touched(200, -4), range(100, 300));
  EXPECT_EQ(touched(100, -4), range(100, 200));
  EXPECT_EQ(touched(196, 4), everything);
  EXPECT_EQ(touched(200, 100), everything);
  EXPECT_EQ(touched(50, 0), everything);
}

} // namespace
} // namespace sycl::detail
