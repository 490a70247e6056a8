#pragma once

#include "gpu/context.hpp"

/// One stream. Thread-safe without a lock, since the driver orders the calls on a stream.
struct pi_queue_t : pi::ref_counted<pi_queue_t> {
  /// Uses the program's own stream if `given` one.
  pi_queue_t(pi_context context, pi_device device, pi_queue_flags flags,
             std::optional<pi::gpu::driver::stream> given = {});
  ~pi_queue_t();

  /// As pi::report_failure.
  void report_failure(std::uint64_t last_launch) const;

  const pi::ref<pi_context_t> context;
  pi::gpu::device_context& device;
  const bool is_profiled;
  const pi::gpu::lane lane;
  const pi::gpu::driver::stream stream;
  /// The number of the latest launch.
  std::atomic<std::uint64_t> launch_count = 0;
};
