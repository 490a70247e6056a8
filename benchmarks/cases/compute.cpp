// Kernels that arithmetic bounds.
#include "harness.hpp"

namespace bench {
namespace {

/// From 0 up to 1.
float fraction(std::size_t index) { return (noise(index) >> 8) * 0x1p-24f; }

double matrix_product(const timer& time) {
  const std::size_t n = sized(768, 4096);
  const device_array<float> c(n * n), a = small_numbers<float>(n * n),
                                      b = small_numbers<float>(n * n, n * n);
  const double rate =
      time.rate(2 * n * n * n, [&] { kernels::matrix_product(c.data(), a.data(), b.data(), n); });

  // Freivalds' check, c x = a (b x), covers every element in quadratic time. All of it is exact.
  const auto times = [n](const device_array<float>& matrix, const std::vector<double>& vector) {
    std::vector<double> product(n);
    matrix.read([&](std::size_t i, float value) { product[i / n] += value * vector[i % n]; });
    return product;
  };
  std::vector<double> x(n);
  for (std::size_t i = 0; i < n; ++i) x[i] = 1 + (noise(i) >> 22);
  const auto actual = times(c, x), expected = times(a, times(b, x));
  for (std::size_t i = 0; i < n; ++i) expect(i, actual[i], expected[i]);
  return rate;
}

kernels::body body_at(std::size_t i) {
  return {fraction(4 * i), fraction(4 * i + 1), fraction(4 * i + 2), fraction(4 * i + 3)};
}

double nbody(const timer& time) {
  const std::size_t n = sized(1 << 13, 1 << 17);
  const device_array<kernels::body> bodies(n, body_at);
  const device_array<kernels::force> forces(n);
  const double rate = time.rate(n * n, [&] { kernels::nbody(forces.data(), bodies.data(), n); });

  for (std::size_t i = 0; i < n; i += n / 64 - 1) {
    const kernels::body self = body_at(i);
    double x = 0, y = 0, z = 0;
    for (std::size_t j = 0; j < n; ++j) {
      const kernels::body other = body_at(j);
      const double dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
      const double square = dx * dx + dy * dy + dz * dz + kernels::softening;
      const double pull = other.mass / (square * std::sqrt(square));
      x += pull * dx;
      y += pull * dy;
      z += pull * dz;
    }
    const kernels::force actual = forces.at(i);
    const double tolerance = 5e-5 * n;
    expect(i, actual.x, x, tolerance);
    expect(i, actual.y, y, tolerance);
    expect(i, actual.z, z, tolerance);
  }
  return rate;
}

double math(const timer& time) {
  // The inputs take few enough values for the host to tabulate the answers.
  constexpr std::size_t levels = 4096;
  const auto level_at = [](std::size_t i) { return noise(i) >> 20; };
  const auto value_of = [](std::size_t level) { return 0.5f + 8.0f * level / levels; };

  const std::size_t n = sized(1 << 20, 1 << 25);
  const device_array<float> out(n), in(n, [&](std::size_t i) { return value_of(level_at(i)); });
  const double rate =
      time.rate(3 * kernels::math_terms * n, [&] { kernels::math(out.data(), in.data(), n); });

  std::vector<double> answers(levels);
  for (std::size_t level = 0; level < levels; ++level)
    for (int term = 0; term < kernels::math_terms; ++term) {
      const double x = value_of(level) + term;
      answers[level] += std::exp(-x) + std::log(x) + std::sin(x);
    }
  out.expect_each([&](std::size_t i) { return answers[level_at(i)]; }, 1e-5);
  return rate;
}

int escape_time(double re, double im) {
  int count = 0;
  for (double x = 0, y = 0; count < kernels::escape_limit && x * x + y * y <= 4; ++count) {
    const double next = x * x - y * y + re;
    y = 2 * x * y + im;
    x = next;
  }
  return count;
}

double divergent_loop(const timer& time) {
  const std::size_t n = sized(1024, 4096);
  const float step = 2.5f / n;
  const device_array<int> out(n * n);
  const double seconds = time.seconds([&] { kernels::mandelbrot(out.data(), step, n); });

  // Rounding moves the escape time of a few points on the set's edge.
  const std::size_t stride = n * n / 16384 + 1;
  std::size_t iterations = 0, different = 0;
  out.read([&](std::size_t i, int count) {
    if (count < 1 || count > kernels::escape_limit) wrong_result(i, count, kernels::escape_limit);
    iterations += count;
    const std::size_t row = i / n, column = i % n;
    if (i % stride == 0) different += count != escape_time(column * step - 2, row * step - 1.25);
  });
  if (different > 64)
    throw std::runtime_error(std::to_string(different) + " sampled escape times are wrong");
  return iterations / seconds / 1e9;
}

} // namespace

std::vector<benchmark> compute_cases() {
  return {{"matrix_product", "kernel", "GFLOP/s", matrix_product},
          {"nbody", "kernel", "Gpair/s", nbody},
          {"exp_log_sin", "kernel", "Gcall/s", math},
          {"divergent_loop", "kernel", "Giter/s", divergent_loop}};
}

} // namespace bench
