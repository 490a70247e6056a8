// Vector math, images and streams.
#include "harness.hpp"

#include <cstdio>
#include <unistd.h>

namespace bench {
namespace {

using features::point;

point point_at(std::size_t i) {
  const auto part = [&](int k) { return static_cast<float>(small_number(4 * i + k)); };
  return {part(0), part(1), part(2), part(3)};
}

double dot(const point& a, const point& b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

double vector_math(const timer& time) {
  const std::size_t n = sized(1 << 18, 1 << 24);
  const device_array<point> out(n), a(n, point_at),
      b(n, [=](std::size_t i) { return point_at(n + i); });
  const double rate =
      time.rate(n, [&] { features::vector_math(out.data(), a.data(), b.data(), n); });
  out.read([&](std::size_t i, const point& actual) {
    const point p = point_at(i), q = point_at(n + i);
    const double scale = std::sqrt(dot(q, q) / dot(p, p));
    for (const auto part : {&point::x, &point::y, &point::z, &point::w})
      expect(i, actual.*part, p.*part * scale + std::sqrt(std::abs(p.*part)) * dot(p, q), 1e-3);
  });
  return rate;
}

double image_sample(const timer& time) {
  const std::size_t n = sized(1024, 4096);
  std::vector<std::uint32_t> texels(n * n);
  for (std::size_t i = 0; i < texels.size(); ++i) texels[i] = noise(i);
  const device_array<float> out(n * n);
  const double rate = time.rate(n * n, features::image_sampler(out.data(), texels.data(), n));

  const auto sum_at = [&](std::size_t row, std::size_t column) {
    const std::uint32_t texel = texels[row * n + column];
    return ((texel & 255) + (texel >> 8 & 255) + (texel >> 16 & 255) + (texel >> 24)) / 255.0;
  };
  out.expect_each(
      [&](std::size_t i) {
        // In quarters of a texel.
        const std::size_t y = 3 * (i / n), x = 3 * (i % n);
        const auto in_row = [&](std::size_t row) {
          return std::lerp(sum_at(row, x / 4), sum_at(row, x / 4 + 1), x % 4 / 4.0);
        };
        return std::lerp(in_row(y / 4), in_row(y / 4 + 1), y % 4 / 4.0);
      },
      1e-3);
  return rate;
}

/// While it lives, standard output goes to a temporary file.
class captured_output {
public:
  captured_output() {
    if (!file) throw std::runtime_error("cannot make a temporary file");
    std::fflush(stdout);
    dup2(fileno(file.get()), STDOUT_FILENO);
  }
  captured_output(const captured_output&) = delete;
  captured_output& operator=(const captured_output&) = delete;
  ~captured_output() {
    std::fflush(stdout);
    dup2(saved_, STDOUT_FILENO);
    close(saved_);
  }

  /// The next output overwrites the last.
  void rewind() const {
    std::fflush(stdout);
    lseek(STDOUT_FILENO, 0, SEEK_SET);
  }

  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file{std::tmpfile(), std::fclose};

private:
  const int saved_ = dup(STDOUT_FILENO);
};

double stream_lines(const timer& time) {
  constexpr std::size_t n = 2048;
  const device_array<int> in = small_numbers<int>(n);
  const captured_output output;
  const double rate = time.rate(n, [&] {
    features::print_lines(in.data(), n);
    device::wait();
    output.rewind();
  });

  std::vector<int> counts(n);
  std::size_t item = 0;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the numbers are checked.
  for (int value = 0; std::fscanf(output.file.get(), "item %zu has %d\n", &item, &value) == 2;) {
    expect(item, value, small_number(item));
    ++counts.at(item);
  }
  for (std::size_t i = 0; i < n; ++i) expect(i, counts[i], 1);
  return rate * 1e3;
}

} // namespace

std::vector<benchmark> feature_cases() {
  return {{"vector_math", "feature", "Gitem/s", vector_math},
          {"image_sample", "feature", "Gitem/s", image_sample},
          {"stream_lines", "feature", "Mline/s", stream_lines}};
}

} // namespace bench
