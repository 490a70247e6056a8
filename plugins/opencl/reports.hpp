#pragma once

#include "common/kernel_reports.hpp"
#include "opencl/context.hpp"

namespace pi::opencl {

class command;

/// The assertions and the printing of one queue's kernels. Where the device has no atomics on the
/// host's memory, they write to its own, which is copied back after each. No launch may be pending
/// when this is destroyed.
class reports {
public:
  reports(pi_context_t& context, pi_device_t& device);
  reports(const reports&) = delete;
  reports& operator=(const reports&) = delete;
  ~reports();

  // One thread at a time calls these three.
  /// Whether to finish the queue, and `gather`, before the next `open`. That bounds the memory.
  bool is_full();
  /// Gives memory to the launch, which has its number.
  void open(pi_gpu_launch& launch, bool prints, command& before);
  void close(const pi_gpu_launch& launch, command& after);

  /// Prints for the launches up to `last_launch`, which are done.
  void gather(std::uint64_t last_launch);
  /// Also throws if one of them failed.
  void report(std::uint64_t last_launch);

private:
  pi_context_t& context_;
  pi_device_t& device_;
  /// Set if the reports are copied.
  std::optional<common::usm_pool> heap_;
  common::usm_pool& host_memory_;
  print_logs logs_;
  std::atomic<pi_gpu_failure*> failure_ = nullptr;

  // The rest is for copying.
  pi_gpu_failure* device_failure_ = nullptr;
  pi_gpu_print_log* device_log_ = nullptr;
  pi_gpu_print_log* open_log_ = nullptr;
  std::mutex mutex_;
  std::deque<std::pair<std::uint64_t, pi_gpu_failure>> copies_;
};

} // namespace pi::opencl
