// Reductions over a whole array, and collectives within work-groups.
#include "harness.hpp"

namespace bench {
namespace {

using kernels::group_size;

double dot(const timer& time) {
  const std::size_t n = sized(1 << 24, 1 << 26);
  const device_array<float> result(1), a = small_numbers<float>(n), b = small_numbers<float>(n, n);
  const double rate =
      time.rate(2 * sizeof(float) * n, [&] { kernels::dot(result.data(), a.data(), b.data(), n); });
  std::int64_t expected = 0;
  for (std::size_t i = 0; i < n; ++i) expected += small_number(i) * small_number(n + i);
  expect(0, result.at(0), expected);
  return rate;
}

double sum_min_max(const timer& time) {
  const std::size_t n = sized(1 << 25, 1 << 26);
  const auto value_at = [=](std::size_t i) {
    return i == n / 3 ? -100 : i == n - 1 ? 200 : small_number(i);
  };
  const device_array<float> in(n, value_at);
  const device_array<kernels::summary> result(1);
  const double rate =
      time.rate(sizeof(float) * n, [&] { kernels::summarize(result.data(), in.data(), n); });

  std::int64_t sum = 0;
  for (std::size_t i = 0; i < n; ++i) sum += value_at(i);
  const kernels::summary actual = result.at(0);
  expect(0, actual.sum, sum);
  expect(1, actual.min, -100);
  expect(2, actual.max, 200);
  return rate;
}

/// On a CPU these fit in the last cache, so that the collective counts and not the memory.
std::size_t group_items() { return sized(1 << 21, 1 << 25); }

template <void (*Kernel)(int*, const int*, std::size_t)>
double group_sums(const timer& time) {
  const std::size_t n = group_items();
  const device_array<int> sums(n / group_size), in = small_numbers<int>(n);
  const double rate = time.rate(n, [&] { Kernel(sums.data(), in.data(), n); });
  sums.expect_each([](std::size_t group) {
    int sum = 0;
    for (int i = 0; i < group_size; ++i) sum += small_number(group * group_size + i);
    return sum;
  });
  return rate;
}

double group_scan(const timer& time) {
  const std::size_t n = group_items();
  const device_array<int> out(n), in = small_numbers<int>(n);
  const double rate = time.rate(n, [&] { kernels::group_scan(out.data(), in.data(), n); });
  int sum = 0;
  out.expect_each(
      [&](std::size_t i) { return sum = (i % group_size == 0 ? 0 : sum) + small_number(i); });
  return rate;
}

} // namespace

std::vector<benchmark> reduction_cases() {
  return {{"dot", "kernel", "GB/s", dot},
          {"sum_min_max", "kernel", "GB/s", sum_min_max},
          {"tree_reduce", "kernel", "Gitem/s", group_sums<kernels::tree_reduce>},
          {"group_reduce", "kernel", "Gitem/s", group_sums<kernels::group_reduce>},
          {"group_scan", "kernel", "Gitem/s", group_scan},
          {"hierarchical", "feature", "Gitem/s", group_sums<features::hierarchical_reduce>}};
}

} // namespace bench
