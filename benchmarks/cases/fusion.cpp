// Chains of element-wise kernels over arrays that are larger than the caches. The host repeats each
// chain on one period of the arrays. The chains that work in place never settle, so a step that is
// lost at any time shows.
#include "periodic.hpp"
#include "sequences.hpp"

namespace bench {
namespace {

std::size_t items() { return sized(1 << 24, 1 << 26); }

/// Milliseconds a chain. Calls `on_host(i)` for each element of a period, once for every chain.
template <class Step>
double time_and_repeat(const timer& time, const std::function<void()>& chain, Step on_host) {
  std::size_t calls = 0;
  const double seconds = time.seconds([&] {
    chain();
    ++calls;
  });
  for (; calls > 0; --calls)
    for (std::size_t i = 0; i < period_length; ++i) on_host(i);
  return seconds * 1e3;
}

double in_place(const timer& time) {
  const std::size_t n = items();
  auto w = small_period(0), v = small_period(n), g = small_period(2 * n);
  const auto weight = w.repeated(n), velocity = v.repeated(n), gradient = g.repeated(n);
  const double milliseconds = time_and_repeat(
      time, [&] { fusion::optimizer_step(weight.data(), velocity.data(), gradient.data(), n); },
      [&](std::size_t i) {
        v[i] += 0.25f * std::clamp(0.125f * g[i] + 0.5f * w[i], -2.0f, 2.0f);
        w[i] -= 0.5f * v[i];
        g[i] = 0;
      });
  w.expect_in(weight);
  v.expect_in(velocity);
  g.expect_in(gradient);
  return milliseconds;
}

double temporaries(const timer& time) {
  const std::size_t n = items();
  const auto x = small_period(0), y = small_period(n), z = small_period(2 * n);
  const device_array<float> a = x.repeated(n), b = y.repeated(n), c = z.repeated(n);
  const device_array<float> out(n), t(n), u(n);
  const auto chain = [&] {
    fusion::expression(out.data(), a.data(), b.data(), c.data(), t.data(), u.data(), n);
  };
  const double seconds = time.seconds(chain);
  for (const auto* written : {&out, &t, &u}) written->spoil();
  chain();

  const period<float> half([&](std::size_t i) { return z[i] / 2; });
  const period<float> sum([&](std::size_t i) { return x[i] * x[i] - y[i] * y[i] + half[i]; });
  half.expect_in(u);
  sum.expect_in(t);
  period<float>([&](std::size_t i) { return std::max(sum[i], 0.0f); }).expect_in(out);
  return seconds * 1e3;
}

double buffers(const timer& time) {
  const std::size_t n = items(), rows = sized(4096, 8192);
  period<float> pixels([](std::size_t i) { return noise(i) >> 24; });
  const period<float> added([](std::size_t i) { return 8 + small_number(period_length + i); });
  auto excess = small_period(0), faded = small_period(n);
  const auto image = pixels.repeated(n), overlay = added.repeated(n), carry = excess.repeated(n),
             trail = faded.repeated(n);

  double milliseconds = 0;
  const fusion::frame frame{image.data(), overlay.data(), carry.data(),
                            trail.data(), rows,           n / rows};
  fusion::image_filter(frame, [&](const std::function<void()>& chain) {
    milliseconds = time_and_repeat(time, chain, [&](std::size_t i) {
      const int level = static_cast<int>(3 * pixels[i] + added[i]);
      excess[i] = level >> 8;
      pixels[i] = level & 255;
      faded[i] = 0.5f * faded[i] + pixels[i];
    });
  });
  pixels.expect_in(image);
  excess.expect_in(carry);
  faded.expect_in(trail);
  return milliseconds;
}

} // namespace

std::vector<benchmark> fusion_cases() {
  return {{"fusion_in_place", "fusion", "ms", in_place},
          {"fusion_temporaries", "fusion", "ms", temporaries},
          {"fusion_buffers", "fusion", "ms", buffers}};
}

} // namespace bench
