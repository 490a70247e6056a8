// Platforms and devices. They are made once, and never destroyed.
#pragma once

#include "plugin/discovery.hpp"

#include <sycl/context.hpp>
#include <sycl/detail/launch_shape.hpp>

#include <array>
#include <atomic>
#include <mutex>

namespace sycl::detail {

class platform_impl final : public counted {
public:
  explicit platform_impl(const found_platform& found);

  const plugin& api() const { return *found_.owner; }
  pi_platform native() const { return found_.handle; }
  backend get_backend() const { return backend_; }
  const std::vector<device>& devices() const { return devices_; }
  context default_context();

private:
  const found_platform& found_;
  backend backend_;
  std::vector<device> devices_;
  std::mutex mutex_;
  ref<context_impl> default_context_;
};

class device_impl final : public counted {
public:
  device_impl(platform_impl& owner, found_device found, device_impl* parent = nullptr,
              pi_partition made_by = {});

  platform_impl& platform() const { return platform_; }
  const plugin& api() const { return platform_.api(); }
  pi_device native() const { return found_.handle; }
  const device_label& selector_label() const { return found_.label; }
  /// For messages, such as "cuda:0".
  std::string label() const;
  std::uint64_t number(pi_device_info name) const { return api().number(native(), name); }
  bool has(pi_device_feature feature) const { return (features_ & feature) != 0; }
  /// Whether a child of fork can use it. A fork must not wait for work on any other, since a driver
  /// may fork inside a call.
  bool survives_fork() const { return has(PI_FEATURE_HOST_MEMORY); }
  /// Bit n is set if it has aspect n.
  std::uint64_t aspects() const;

  /// Images are plain memory, so a device only needs room in a closure for as many as SYCL asks.
  bool has_images() const { return max_images() >= 128; }
  std::uint32_t max_images() const;

  /// As piDevicePartition.
  std::vector<device> partition(pi_partition by, std::span<const std::uint64_t> counts);
  /// This device or one of its descendants, or null.
  device_impl* find(pi_device handle);
  device_impl* find_if(const std::function<bool(const device_impl&)>& is_wanted);

  /// Null for a root device.
  device_impl* const parent;
  const pi_partition made_by;
  launch_limits limits{};
  std::array<std::size_t, 3> max_work_item_sizes{}; ///< By axis.
  std::vector<std::size_t> sub_group_sizes;         ///< The default first.
  std::size_t max_parameter_size = 0;
  std::string why_no_kernels; ///< Empty if it runs them.
  std::atomic<bool> had_context = false;

private:
  platform_impl& platform_;
  const found_device found_;
  std::uint64_t features_;
  mutable std::atomic<std::uint64_t> aspects_ = 0; ///< Found on first use.
  std::mutex parts_mutex_;
  std::vector<ref<device_impl>> parts_;
};

/// Sub-buffers start at a multiple of this many bytes: the size of the largest vector type.
inline constexpr std::size_t base_alignment = 128;

/// Loads the plugins on the first call.
const std::vector<platform>& all_platforms();

} // namespace sycl::detail
