// Solves the heat equation on a square plate, on the best device present. The plate starts with a
// spiral of Gaussian hot spots, for which the exact solution is known, so the program checks
// itself.
//
//     heat [PICTURE.png]
#include "picture.hpp"

#include <sycl/sycl.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <utility>

namespace {

constexpr std::size_t side = 1024;
constexpr int steps = 400;
constexpr float diffusivity = 0.2f; // In cells and steps. The scheme is stable up to 0.25.

/// The plate has a border one cell wide that stays cold.
using plate = sycl::buffer<float, 2>;
const sycl::range<2> whole{side, side}, interior{side - 2, side - 2};

struct spot {
  float x, y, variance;
};

std::vector<spot> spiral() {
  std::vector<spot> spots;
  for (int i = 1; i <= 60; ++i) {
    const float radius = 50 * std::sqrt(i - 0.5f), angle = 2.39996f * i;
    spots.push_back({side / 2.0f + radius * std::cos(angle), side / 2.0f + radius * std::sin(angle),
                     400 - 5.0f * i});
  }
  return spots;
}

/// A bell curve along one axis of the plate, cut off where it no longer matters.
std::vector<float> bell(float center, float variance) {
  std::vector<float> values(side);
  for (std::size_t i = 1; i + 1 < side; ++i)
    values[i] = std::exp(-std::min((i - center) * (i - center) / (2 * variance), 30.0f));
  return values;
}

/// A Gaussian spot stays Gaussian: its variance grows with time and it keeps its heat.
std::vector<float> exact_field(int time) {
  std::vector<float> field(side * side);
  for (const spot& spot : spiral()) {
    const float variance = spot.variance + 2 * diffusivity * time, peak = spot.variance / variance;
    const std::vector<float> across = bell(spot.x, variance), down = bell(spot.y, variance);
    for (std::size_t y = 0; y < side; ++y)
      for (std::size_t x = 0; x < side; ++x) field[y * side + x] += peak * down[y] * across[x];
  }
  return field;
}

void advance(sycl::queue& queue, plate& now, plate& next) {
  queue.submit([&](sycl::handler& h) {
    sycl::accessor in{now, h, sycl::read_only};
    sycl::accessor out{next, h, sycl::write_only};
    h.parallel_for(interior, [=](sycl::id<2> cell) {
      const std::size_t y = cell[0] + 1, x = cell[1] + 1;
      const float around = in[y - 1][x] + in[y + 1][x] + in[y][x - 1] + in[y][x + 1];
      out[y][x] = in[y][x] + diffusivity * (around - 4 * in[y][x]);
    });
  });
}

float largest_difference(sycl::queue& queue, plate& a, plate& b) {
  sycl::buffer<float> result{1};
  queue.submit([&](sycl::handler& h) {
    sycl::accessor left{a, h, sycl::read_only}, right{b, h, sycl::read_only};
    auto largest = sycl::reduction(result, h, sycl::maximum<float>(),
                                   sycl::property::reduction::initialize_to_identity());
    h.parallel_for(whole, largest, [=](sycl::id<2> cell, auto& maximum) {
      const float difference = sycl::fabs(left[cell] - right[cell]);
      maximum.combine(sycl::isnan(difference) ? INFINITY : difference);
    });
  });
  return sycl::host_accessor{result}[0];
}

/// Runs all steps on `field`, and returns the largest error.
float solve(sycl::queue& queue, std::vector<float>& field) {
  static_assert(steps % 2 == 0, "the last step must write to `field`");
  std::vector<float> scratch(field.size()), expected = exact_field(steps);
  plate now{field.data(), whole}, next{scratch.data(), whole}, exact{expected.data(), whole};

  const auto start = std::chrono::steady_clock::now();
  for (int step = 0; step < steps; ++step) {
    advance(queue, now, next);
    std::swap(now, next);
  }
  queue.wait_and_throw();
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  std::printf("Solved:  %d steps on %zu x %zu cells in %.1f ms\n", steps, side, side, time.count());
  return largest_difference(queue, now, exact);
}

} // namespace

int main(int argc, char** argv) try {
  if (argc > 2 || (argc == 2 && argv[1][0] == '-'))
    throw std::invalid_argument("usage: heat [PICTURE.png]");
  const std::string path = argc == 2 ? argv[1] : "heat.png";

  sycl::queue queue;
  std::printf("Device:  %s\n", queue.get_device().get_info<sycl::info::device::name>().c_str());

  std::vector<float> field = exact_field(0);
  const float error = solve(queue, field);
  if (!(error >= 0 && error < 1e-3f))
    throw std::runtime_error("the result is off the exact solution by " + std::to_string(error));
  std::printf("Checked: within %.1e of the exact solution\n", error);

  const float hottest = *std::max_element(field.begin(), field.end());
  for (float& value : field) value /= hottest;
  write_picture(path, field, side);
  std::printf("Picture: %s\n", path.c_str());
} catch (const std::exception& error) {
  std::fprintf(stderr, "heat: %s\n", error.what());
  return 1;
}
