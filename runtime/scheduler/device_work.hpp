// What a device can be asked to do.
#pragma once

#include "plugin/plugin.hpp"

#include <cstddef>
#include <optional>
#include <span>
#include <variant>
#include <vector>

namespace sycl::detail {

struct no_work {};

/// The payload is the closure.
struct kernel_launch {
  pi_kernel kernel;
  pi_launch launch; ///< Without its arguments.
  std::size_t scratch_size;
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
};

/// Hands `work` to the plugin. `signal` may be null.
void enqueue(const plugin& api, pi_queue queue, const device_work& work,
             std::span<const pi_event> waits, pi_event* signal);

} // namespace sycl::detail
