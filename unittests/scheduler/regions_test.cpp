#include "objects/memory_layout.hpp"
#include "scheduler/region_map.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <random>

namespace sycl::detail {
namespace {

TEST(RegionMap, MatchesAnArrayAndKeepsTheFewestRuns) {
  std::mt19937 random(1);
  std::vector<unsigned> model(40);
  region_map<unsigned> map(model.size(), 0);
  for (int step = 0; step < 2000; ++step) {
    const auto [begin, end] = std::minmax({random() % 41, random() % 41});
    const unsigned value = random() % 3;
    map.update({begin, end}, [&](unsigned& old) { old = value; });
    std::fill(model.data() + begin, model.data() + end, value);

    std::vector<unsigned> seen;
    map.for_each({0, 40},
                 [&](region part, unsigned v) { seen.insert(seen.end(), part.size(), v); });
    ASSERT_EQ(seen, model);
    ASSERT_EQ(map.run_count(), seen.size() - std::ranges::unique(seen).size());
  }
}

element_box random_box(std::mt19937& random) {
  element_box box;
  for (int d = 0; d < 3; ++d) {
    box.extent[d] = 1 + random() % 4;
    box.size[d] = 1 + random() % box.extent[d];
    box.offset[d] = random() % (box.extent[d] - box.size[d] + 1);
  }
  return box;
}

std::vector<std::size_t> places_of(const element_box& box) {
  std::vector<std::size_t> places;
  for (std::size_t i = box.offset[0]; i < box.offset[0] + box.size[0]; ++i)
    for (std::size_t j = box.offset[1]; j < box.offset[1] + box.size[1]; ++j)
      for (std::size_t k = box.offset[2]; k < box.offset[2] + box.size[2]; ++k)
        places.push_back((i * box.extent[1] + j) * box.extent[2] + k);
  return places;
}

void carry_out(const device_work& work) {
  if (const auto* const copy = std::get_if<linear_copy>(&work.action)) {
    std::memcpy(copy->destination, copy->source, copy->size);
    return;
  }
  for (const pi_rect_copy& r : std::get<rect_copies>(work.action))
    for (std::size_t z = 0; z < r.size[2]; ++z)
      for (std::size_t y = 0; y < r.size[1]; ++y)
        std::memcpy(static_cast<char*>(r.destination) + z * r.destination_slice_pitch +
                        y * r.destination_row_pitch,
                    static_cast<const char*>(r.source) + z * r.source_slice_pitch +
                        y * r.source_row_pitch,
                    r.size[0]);
}

TEST(MemoryLayout, BoundsAndContiguityAreThoseOfTheElements) {
  std::mt19937 random(2);
  for (int step = 0; step < 2000; ++step) {
    const element_box box = random_box(random);
    const auto places = places_of(box);
    const strided_bytes layout(box);
    ASSERT_EQ(layout.bounds(), (region{places.front(), places.back() + 1}));
    ASSERT_EQ(layout.is_contiguous(), layout.bounds().size() == places.size());
  }
}

TEST(MemoryLayout, CopiesBetweenBoxesOfAnyShapes) {
  std::mt19937 random(3);
  std::vector<std::byte> source(64);
  for (std::size_t i = 0; i < source.size(); ++i) source[i] = static_cast<std::byte>(i + 1);
  for (int step = 0; step < 5000; ++step) {
    const element_box from = random_box(random);
    const element_box to = random_box(random);
    const auto in = places_of(from);
    const auto out = places_of(to);
    if (in.size() > out.size()) continue;

    std::vector<std::byte> expected(64);
    for (std::size_t i = 0; i < in.size(); ++i) expected[out[i]] = source[in[i]];
    std::vector<std::byte> result(64);
    carry_out(copy_of(&source[in[0]], strided_bytes(from), &result[out[0]], strided_bytes(to)));
    ASSERT_EQ(result, expected) << "step " << step;
  }
}

} // namespace
} // namespace sycl::detail
