// What a device can be asked to do.
#pragma once

#include "plugin/plugin.hpp"
#include "tuning/footprint.hpp"

#include <cstddef>
#include <optional>
#include <span>
#include <variant>
#include <vector>

namespace sycl::detail {

class kernel_tuner;

struct no_work {};

/// The payload is the closure.
struct kernel_launch {
  pi_kernel kernel;
  pi_launch launch; ///< Without its arguments.
  std::size_t scratch_size;
  /// Null if the launch is to go as it is.
  kernel_tuner* tuner = nullptr;
  /// For the tuner, the memory of some of its buffers. Borrowed, like the payload.
  std::span<const buffer_extent> buffers{};
};

/// The payload is the arguments, each of which starts where the last one ends.
struct native_launch {
  kernel_handle kernel;
  pi_launch launch; ///< Without its arguments.
  std::vector<std::size_t> argument_sizes;
  std::vector<pi_argument_kind> argument_kinds;
};

struct image_copy {
  pi_mem image;
  void* host_memory;
  bool is_to_host;
};

struct linear_copy {
  void* destination;
  const void* source;
  std::size_t size;
};

/// There is at least one.
using rect_copies = std::vector<pi_rect_copy>;

/// Fills `slices` times `rows` runs of `count` patterns. The payload is the pattern.
struct pattern_fill {
  void* destination;
  std::size_t count;
  std::size_t rows = 1;
  std::size_t row_pitch = 0;
  std::size_t slices = 1;
  std::size_t slice_pitch = 0;
};

/// With no advice it is a prefetch.
struct memory_hint {
  const void* memory;
  std::size_t size;
  std::optional<int> advice;
};

struct device_work {
  std::variant<no_work, kernel_launch, native_launch, image_copy, linear_copy, rect_copies,
               pattern_fill, memory_hint>
      action;
  /// Borrowed.
  std::span<std::byte> payload;
  /// The runtime's own copy of a buffer, which has no place in the order of a queue's commands.
  bool is_implicit = false;

  /// Whether it gains from running beside kernels.
  bool is_large_transfer() const;
  /// Whether it gains from following other such kernels on one lane, and loses nothing by it: it
  /// either fills the device, or takes less time than its launch.
  bool is_gregarious() const;
};

/// `launch` is without its arguments.
inline void enqueue_kernel(const plugin& api, pi_queue queue, pi_kernel kernel, pi_launch launch,
                           std::span<const std::byte> closure, std::span<const pi_event> waits,
                           pi_event* signal) {
  const pi_bytes argument{closure.data(), closure.size()};
  launch.num_args = 1;
  launch.args = &argument;
  api.piEnqueueKernelLaunch(queue, kernel, &launch, static_cast<std::uint32_t>(waits.size()),
                            waits.empty() ? nullptr : waits.data(), signal);
}

/// Hands `work` to the plugin. `signal` may be null.
void enqueue(const plugin& api, pi_queue queue, const device_work& work,
             std::span<const pi_event> waits, pi_event* signal);

} // namespace sycl::detail
