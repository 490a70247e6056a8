#pragma once

#include "gpu/staging.hpp"

#include <pi/gpu_kernel.h>

#include <atomic>
#include <mutex>

namespace pi::gpu {

/// Makes a context current for a while. Another that was current comes back, since it may be the
/// program's own choice of device. If none was, the device's shared one stays, which saves a call.
class current_context {
public:
  current_context(driver::context wanted, bool may_stay) noexcept
      : previous_(driver::exchange_context(wanted)),
        restores_(previous_ != wanted && (previous_ || !may_stay)) {}
  current_context(const current_context&) = delete;
  current_context& operator=(const current_context&) = delete;
  ~current_context() {
    if (restores_) driver::exchange_context(previous_);
  }

private:
  driver::context previous_;
  bool restores_;
};

/// A stream, and where its kernels report a failed assertion.
struct lane {
  driver::stream stream;
  pi_gpu_failure* failure;
};

/// A context of the driver on one GPU, and the objects that are pooled in it. Thread-safe.
class device_context {
public:
  /// With no `given` context, it is the one that the whole process shares.
  explicit device_context(const driver::device_properties& properties,
                          driver::context given = nullptr)
      : properties(properties), is_shared_(!given), context_(given) {}
  ~device_context();

  /// Takes the driver's context, which is slow the first time. All below needs it.
  void open();
  [[nodiscard]] current_context make_current() const {
    return {context_.load(std::memory_order_relaxed), is_shared_};
  }
  driver::context native_context() const { return context_; }
  /// Waits for all work on the device, if it is open.
  void finish() const noexcept;

  /// The lane may still have work, which runs on.
  void recycle(lane used) noexcept;
  void recycle(driver::event used, bool is_timed) noexcept;

  // These need the device current.
  lane take_lane();
  driver::event take_event(bool is_timed);
  driver::function fill_kernel();
  /// When a timed event, which is done, happened by the host's clock.
  std::uint64_t host_time_of(driver::event done);

  const driver::device_properties& properties;
  std::optional<staging> large_copies{std::in_place, *this};

private:
  const bool is_shared_;
  std::atomic<driver::context> context_;

  std::mutex pools_mutex_;
  std::vector<lane> spare_lanes_;
  std::array<std::vector<driver::event>, 2> spare_events_; ///< By whether timed.

  std::mutex setup_mutex_; ///< For all below.
  driver::loaded_module fill_module_;
  driver::function fill_kernel_ = nullptr;
  /// A moment that is known on both clocks.
  driver::stream anchor_stream_ = nullptr;
  driver::event anchor_ = nullptr;
  std::uint64_t anchor_time_ns_ = 0;
};

} // namespace pi::gpu

struct pi_device_t {
  pi_device_t(const pi::gpu::driver::platform_properties& platform,
              const pi::gpu::driver::device_properties& properties)
      : platform(platform), properties(properties), shared(properties) {}

  const pi::gpu::driver::platform_properties& platform;
  const pi::gpu::driver::device_properties& properties;
  pi::gpu::device_context shared;
};
