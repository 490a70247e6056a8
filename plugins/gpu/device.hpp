#pragma once

#include "gpu/driver.hpp"

#include <pi/gpu_kernel.h>

#include <atomic>
#include <mutex>

namespace pi::gpu {

/// Makes a context current for a while. Another that was current comes back, since it may be the
/// program's own choice of device.
class current_context {
public:
  explicit current_context(driver::context wanted) noexcept
      : wanted_(wanted), previous_(driver::exchange_context(wanted)) {}
  current_context(const current_context&) = delete;
  current_context& operator=(const current_context&) = delete;
  ~current_context() {
    if (previous_ && previous_ != wanted_) driver::exchange_context(previous_);
  }

private:
  driver::context wanted_;
  driver::context previous_;
};

/// A stream, and where its kernels report a failed assertion.
struct lane {
  driver::stream stream;
  pi_gpu_failure* failure;
};

std::uint64_t host_time_ns();

} // namespace pi::gpu

/// A GPU, and the driver objects that all PI contexts on it share. Thread-safe.
struct pi_device_t {
  pi_device_t(const pi::gpu::driver::platform_properties& platform,
              const pi::gpu::driver::device_properties& properties)
      : platform(platform), properties(properties) {}
  ~pi_device_t();

  /// Takes the driver's context, which is slow the first time. All below needs it.
  void open();
  [[nodiscard]] pi::gpu::current_context make_current() const {
    return pi::gpu::current_context(context_.load(std::memory_order_relaxed));
  }
  pi::gpu::driver::context native_context() const { return context_; }
  /// Waits for all work on the device, if it is open.
  void finish() const noexcept;

  /// The lane may still have work, which runs on.
  void recycle(pi::gpu::lane used) noexcept;
  void recycle(pi::gpu::driver::event used, bool is_timed) noexcept;

  // These need the device current.
  pi::gpu::lane take_lane();
  pi::gpu::driver::event take_event(bool is_timed);
  pi::gpu::driver::function fill_kernel();
  /// When a timed event, which is done, happened by the host's clock.
  std::uint64_t host_time_of(pi::gpu::driver::event done);

  const pi::gpu::driver::platform_properties& platform;
  const pi::gpu::driver::device_properties& properties;

private:
  std::atomic<pi::gpu::driver::context> context_ = nullptr;

  std::mutex pools_mutex_;
  std::vector<pi::gpu::lane> spare_lanes_;
  std::array<std::vector<pi::gpu::driver::event>, 2> spare_events_; ///< By whether timed.

  std::mutex setup_mutex_; ///< For all below.
  pi::gpu::driver::module fill_module_ = nullptr;
  pi::gpu::driver::function fill_kernel_ = nullptr;
  /// A moment that is known on both clocks.
  pi::gpu::driver::stream anchor_stream_ = nullptr;
  pi::gpu::driver::event anchor_ = nullptr;
  std::uint64_t anchor_time_ns_ = 0;
};
