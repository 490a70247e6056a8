#pragma once

#include "common/kernel_reports.hpp"
#include "gpu/context.hpp"

#include <functional>

namespace pi::gpu {

class replays;

/// A point in a queue, by the numbers of the latest launch and the latest print log before it.
struct progress {
  std::uint64_t launch = 0;
  std::uint64_t log = 0;
};

} // namespace pi::gpu

/// One stream. Thread-safe without a lock, since the driver orders the calls on a stream.
struct pi_queue_t : pi::ref_counted<pi_queue_t> {
  /// Uses the program's own stream if `given` one.
  pi_queue_t(pi_context context, pi_device device, pi_queue_flags flags,
             std::optional<pi::gpu::driver::stream> given = {});
  ~pi_queue_t();

  pi::gpu::progress enqueued() const {
    return {launch_count.load(std::memory_order_relaxed),
            log_count_.load(std::memory_order_acquire)};
  }
  /// Whether a wait has outlasted all launches.
  bool is_known_idle() const {
    return reported_.load(std::memory_order_relaxed) == enqueued().launch;
  }
  /// Calls `launch`, which puts a kernel in the stream, with a log for it. Needs the device
  /// current.
  void launch_with_log(const std::function<void(pi_gpu_print_log*)>& launch);

  // All work up to `done` is.
  void print(pi::gpu::progress done) { logs_.flush(done.log); }
  /// Prints, and then throws as pi::report_failure does.
  void report(pi::gpu::progress done);

  const pi::ref<pi_context_t> context;
  pi::gpu::device_context& device;
  const bool is_profiled;
  const bool may_replay;
  const pi::gpu::lane lane;
  const pi::gpu::driver::stream stream;
  /// The number of the latest launch.
  std::atomic<std::uint64_t> launch_count = 0;
  /// Made by the first sequence of launches, if the backend takes those.
  std::shared_ptr<pi::gpu::replays> replays;
  std::mutex replays_mutex;

private:
  std::atomic<std::uint64_t> reported_ = 0;
  std::mutex log_mutex_;
  pi::print_logs logs_;
  /// Counts a log only once its kernel is in the stream, so that no wait frees it too early.
  std::atomic<std::uint64_t> log_count_ = 0;
};
