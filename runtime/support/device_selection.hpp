// The three ways to name devices in text. Their forms are in docs/settings.md.
#pragma once

#include <pi/pi.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sycl::detail {

/// The backends that have a name whether or not their plugin is installed.
inline constexpr std::string_view known_backends[] = {"native_cpu", "cuda", "hip", "opencl",
                                                      "level_zero"};

/// What text can say of a device.
struct device_label {
  std::string_view backend;
  pi_device_type type;
  /// Its place among all devices of its backend, selected or not.
  std::uint64_t number = 0;
  /// For a sub-device, its place in its parent at each level below that device.
  std::vector<std::uint64_t> sub_path;

  /// Such as "cuda:0" or "native_cpu:0.1".
  std::string text() const;
};

/// One term. A part that is left out matches anything.
struct device_pattern {
  std::string backend;
  std::optional<pi_device_type> type;
  std::optional<std::uint64_t> number;
  /// If not empty, it names sub-devices of the matching devices.
  std::vector<std::optional<std::uint64_t>> sub_path;

  bool matches_backend(std::string_view name) const { return backend.empty() || backend == name; }
  /// Whether it names the device, or one that the device is part of.
  bool covers(const device_label& device) const;
};

/// Which devices a program sees. By default that is all.
struct device_selection {
  /// For messages, such as "ONEAPI_DEVICE_SELECTOR=cuda:0". Empty for the default.
  std::string origin;
  std::vector<device_pattern> accepted;
  std::vector<device_pattern> discarded;

  bool selects(const device_label& device) const;
  /// The most levels of sub-device that it names.
  std::size_t depth() const;
  /// False if no device of the backend can be selected, so that its plugin need not load.
  bool may_select(std::string_view backend) const;
  /// Throws errc::invalid if it names a backend that is neither known nor one of `further`.
  void check_backends(std::span<const std::string> further) const;
};

/// Parses a value of ONEAPI_DEVICE_SELECTOR. Throws errc::invalid.
device_selection parse_device_selector(std::string_view text);
/// Parses a value of SYCL_DEVICE_FILTER. Throws errc::invalid.
device_selection parse_device_filter(std::string_view text);

/// The positions in `devices` that a filter_selector string picks, in ascending order. A number
/// counts among the devices that match the rest of its term. Throws errc::runtime.
std::vector<std::size_t> apply_filter_string(std::string_view text,
                                             std::span<const device_label> devices);

} // namespace sycl::detail
