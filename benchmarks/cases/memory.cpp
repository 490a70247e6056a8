// Kernels and copies that memory bandwidth bounds. Their arrays are larger than the caches.
#include "harness.hpp"

namespace bench {
namespace {

std::uint8_t some_byte(std::size_t index) { return noise(index) >> 24; }

double triad(const timer& time) {
  const std::size_t n = sized(1 << 24, 1 << 26);
  const device_array<float> a(n), b = small_numbers<float>(n), c = small_numbers<float>(n, n);
  const double rate =
      time.rate(3 * sizeof(float) * n, [&] { kernels::triad(a.data(), b.data(), c.data(), 3, n); });
  a.expect_each([=](std::size_t i) { return small_number(i) + 3 * small_number(n + i); });
  return rate;
}

double map_bytes(const timer& time) {
  const std::size_t n = sized(1 << 26, 1 << 27);
  const device_array<std::uint8_t> out(n), in(n, some_byte);
  const double rate = time.rate(2 * n, [&] { kernels::map_bytes(out.data(), in.data(), n); });
  out.expect_each([](std::size_t i) { return (3 * some_byte(i) + 1) % 256; });
  return rate;
}

double stencil(const timer& time, std::size_t rows, std::size_t columns) {
  const std::size_t pitch = columns + 2;
  const device_array<float> out(rows * columns), in = small_numbers<float>((rows + 2) * pitch);
  const double rate = time.rate(2 * sizeof(float) * rows * columns,
                                [&] { kernels::stencil(out.data(), in.data(), rows, columns); });
  out.expect_each([=](std::size_t i) {
    const std::size_t at = (i / columns + 1) * pitch + i % columns + 1;
    return 0.5 * small_number(at) + 0.125 * (small_number(at - 1) + small_number(at + 1) +
                                             small_number(at - pitch) + small_number(at + pitch));
  });
  return rate;
}

double stencil_round(const timer& time) { return stencil(time, 4096, sized(4096, 8192)); }

/// Both sides are prime, so no work-group size divides them.
double stencil_awkward(const timer& time) { return stencil(time, 4093, sized(4099, 8209)); }

constexpr std::size_t copy_bytes = 64 << 20;

double copy_from(const timer& time, std::uint8_t* host) {
  if (!host) throw std::bad_alloc();
  for (std::size_t i = 0; i < copy_bytes; ++i) host[i] = some_byte(i);
  const device_array<std::uint8_t> to(copy_bytes);
  const double rate = time.rate(copy_bytes, [&] { device::copy(to.data(), host, copy_bytes); });
  to.expect_each(some_byte);
  return rate;
}

double copy_pageable(const timer& time) {
  return copy_from(time, std::vector<std::uint8_t>(copy_bytes).data());
}

double copy_to_pageable(const timer& time) {
  const device_array<std::uint8_t> from(copy_bytes, some_byte);
  std::vector<std::uint8_t> host(copy_bytes);
  const double rate =
      time.rate(copy_bytes, [&] { device::copy(host.data(), from.data(), copy_bytes); });
  for (std::size_t i = 0; i < copy_bytes; ++i) expect(i, host[i], some_byte(i), 0);
  return rate;
}

double copy_pinned(const timer& time) {
  const std::unique_ptr<void, void (*)(void*)> host(device::allocate_pinned(copy_bytes),
                                                    device::free_pinned);
  return copy_from(time, static_cast<std::uint8_t*>(host.get()));
}

} // namespace

std::vector<benchmark> memory_cases() {
  return {{"copy_pageable", "other", "GB/s", copy_pageable},
          {"copy_to_pageable", "other", "GB/s", copy_to_pageable},
          {"copy_pinned", "other", "GB/s", copy_pinned},
          {"triad", "kernel", "GB/s", triad},
          {"map_bytes", "kernel", "GB/s", map_bytes},
          {"stencil_round", "kernel", "GB/s", stencil_round},
          {"stencil_awkward", "kernel", "GB/s", stencil_awkward}};
}

} // namespace bench
