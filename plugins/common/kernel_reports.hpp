// What kernels leave for the host, as pi/gpu_kernel.h lays down: failed assertions, and printf.
#pragma once

#include <pi/gpu_kernel.h>

#include <atomic>
#include <deque>
#include <mutex>
#include <string>

namespace pi {

namespace common {
class usm_pool;
} // namespace common

/// Throws, once, if a kernel whose number is at most `last_launch` failed an assertion. All those
/// kernels are done.
void report_failure(pi_gpu_failure& failure, std::uint64_t last_launch);

/// The text of a log whose kernel is done. Damaged records end it.
std::string text_of(const pi_gpu_print_log& log);

/// The logs of one queue's pending launches. Thread-safe. None may be pending when it is destroyed.
class print_logs {
public:
  /// The host and the device can both use `memory`, which outlives this.
  explicit print_logs(common::usm_pool& memory) : memory_(memory) {}
  print_logs(const print_logs&) = delete;
  print_logs& operator=(const print_logs&) = delete;
  ~print_logs() { flush(UINT64_MAX); }

  /// An empty log for the launch of this number.
  pi_gpu_print_log* open(std::uint64_t launch);
  /// Writes to standard output the logs up to `last_launch`, whose kernels are done.
  void flush(std::uint64_t last_launch) {
    if (!is_empty()) write_out(last_launch);
  }
  bool is_empty() const { return count_.load(std::memory_order_acquire) == 0; }
  /// Whether to finish the queue, and flush, before the next `open`. That bounds the memory.
  bool is_full() const { return count_.load(std::memory_order_relaxed) >= 32; }

private:
  void write_out(std::uint64_t last_launch);

  common::usm_pool& memory_;
  std::mutex mutex_;
  std::deque<std::pair<std::uint64_t, pi_gpu_print_log*>> pending_;
  std::atomic<std::size_t> count_ = 0;
};

} // namespace pi
