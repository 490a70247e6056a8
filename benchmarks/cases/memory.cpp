// Kernels and copies that memory bandwidth bounds. Their arrays are larger than the caches.
#include "periodic.hpp"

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
  return copy_from(time, pinned_array<std::uint8_t>(copy_bytes).get());
}

std::size_t small_copy() { return 8 << 20; }
std::size_t large_copy() { return sized(128 << 20, 512 << 20); }

template <std::size_t (*Bytes)()>
double upload(const timer& time) {
  const std::size_t n = Bytes();
  const period<std::uint8_t> pattern(some_byte);
  const auto host = std::make_unique_for_overwrite<std::uint8_t[]>(n);
  pattern.repeat_on_host(host.get(), n);
  const device_array<std::uint8_t> to(n);
  const double rate = time.rate(n, [&] { device::copy(to.data(), host.get(), n); });
  pattern.expect_in(to);
  return rate;
}

template <std::size_t (*Bytes)()>
double download(const timer& time) {
  const std::size_t n = Bytes();
  const period<std::uint8_t> pattern(some_byte);
  const auto from = pattern.repeated(n);
  const auto host = std::make_unique_for_overwrite<std::uint8_t[]>(n);
  const double rate = time.rate(n, [&] { device::copy(host.get(), from.data(), n); });
  pattern.expect_on_host(host.get(), n);
  return rate;
}

} // namespace

std::vector<benchmark> memory_cases() {
  return {
      {"copy_pageable", "other", "GB/s", copy_pageable, benchmark::without_kernels},
      {"copy_to_pageable", "other", "GB/s", copy_to_pageable, benchmark::without_kernels},
      {"copy_pageable_small", "other", "GB/s", upload<small_copy>, benchmark::without_kernels},
      {"copy_to_pageable_small", "other", "GB/s", download<small_copy>, benchmark::without_kernels},
      {"copy_pageable_large", "other", "GB/s", upload<large_copy>, benchmark::without_kernels},
      {"copy_to_pageable_large", "other", "GB/s", download<large_copy>, benchmark::without_kernels},
      {"copy_pinned", "other", "GB/s", copy_pinned, benchmark::without_kernels},
      {"triad", "kernel", "GB/s", triad},
      {"map_bytes", "kernel", "GB/s", map_bytes},
      {"stencil_round", "kernel", "GB/s", stencil_round},
      {"stencil_awkward", "kernel", "GB/s", stencil_awkward}};
}

} // namespace bench
