#pragma once

#include <cmath>
#include <cstdint>

namespace pi::ze {

/// One reading of a device's counter, which wraps, and of the host's clock.
struct device_clock {
  double tick_ns;
  std::uint32_t valid_bits;
  std::uint64_t ticks;
  std::uint64_t host_ns;

  std::uint64_t elapsed_ns(std::uint64_t from, std::uint64_t to) const {
    const std::uint64_t mask = valid_bits < 64 ? (std::uint64_t{1} << valid_bits) - 1 : UINT64_MAX;
    return std::llround(static_cast<double>((to - from) & mask) * tick_ns);
  }

  /// When the counter first showed `stamp` after `earliest_ns`, which is before the reading.
  std::uint64_t host_time_of(std::uint64_t stamp, std::uint64_t earliest_ns) const {
    const double period = std::ldexp(tick_ns, static_cast<int>(valid_bits));
    const auto window = static_cast<double>(host_ns - earliest_ns);
    auto age = static_cast<double>(elapsed_ns(stamp, ticks));
    // The clocks drift, so a stamp from just after `earliest_ns` may seem to precede it.
    const double slack = std::fmin(period / 8, 1e6 + window / 1000);
    age += period * std::fmax(0, std::floor((window + slack - age) / period));
    return host_ns - std::llround(std::fmin(age, window));
  }
};

} // namespace pi::ze
