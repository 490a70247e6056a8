#include "gpu/device.hpp"

#include "common/clock.hpp"
#include "common/error.hpp"

#include <algorithm>

using namespace pi::gpu;

namespace {

constexpr std::size_t max_spare_events = 4096;
/// The driver gives intervals as a float, and the two clocks drift, so an anchor ages.
constexpr std::uint64_t anchor_lifetime_ns = 1'000'000'000;

} // namespace

device_context::~device_context() {
  if (!context_) return;
  {
    const auto current = make_current();
    driver::synchronize_context();
    large_copies.reset();
    for (const lane& spare : spare_lanes_) {
      driver::destroy(spare.stream);
      driver::release(PI_USM_HOST, spare.failure);
    }
    for (const auto& events : spare_events_)
      for (const driver::event spare : events) driver::destroy(spare);
    fill_module_.reset();
    if (anchor_stream_) driver::destroy(anchor_stream_);
    if (anchor_) driver::destroy(anchor_);
  }
  if (is_shared_) driver::release_context(properties.ordinal);
}

void device_context::open() {
  const std::lock_guard lock(setup_mutex_);
  if (!context_) context_ = driver::retain_context(properties.ordinal);
  // As after a call of the vendor's runtime, a thread that had no context can now call the driver.
  const auto current = make_current();
}

void device_context::finish() const noexcept {
  if (!context_) return;
  const auto current = make_current();
  driver::synchronize_context();
}

lane device_context::take_lane() {
  {
    const std::lock_guard lock(pools_mutex_);
    const auto idle = std::ranges::find_if(
        spare_lanes_, [](const lane& spare) { return driver::is_done(spare.stream); });
    if (idle != spare_lanes_.end()) {
      const lane found = *idle;
      spare_lanes_.erase(idle);
      return found;
    }
  }
  const driver::stream stream = driver::create_stream();
  void* const failure = driver::allocate(PI_USM_HOST, sizeof(pi_gpu_failure));
  if (failure) return {stream, static_cast<pi_gpu_failure*>(failure)};
  driver::destroy(stream);
  throw pi::error(PI_ERROR_OUT_OF_HOST_MEMORY, "no pinned host memory is left for a queue");
}

void device_context::recycle(lane used) noexcept {
  const std::lock_guard lock(pools_mutex_);
  spare_lanes_.push_back(used);
}

driver::event device_context::take_event(bool is_timed) {
  std::unique_lock lock(pools_mutex_);
  auto& spares = spare_events_[is_timed];
  if (spares.empty()) {
    lock.unlock();
    return driver::create_event(is_timed);
  }
  const driver::event found = spares.back();
  spares.pop_back();
  return found;
}

void device_context::recycle(driver::event used, bool is_timed) noexcept {
  {
    const std::lock_guard lock(pools_mutex_);
    auto& spares = spare_events_[is_timed];
    // Recording it anew does not disturb a stream that already waits for it.
    if (spares.size() < max_spare_events) return spares.push_back(used);
  }
  const auto current = make_current();
  driver::destroy(used);
}

driver::function device_context::fill_kernel() {
  const std::lock_guard lock(setup_mutex_);
  if (!fill_module_) fill_module_ = driver::load(driver::fill_binary);
  if (!fill_kernel_) fill_kernel_ = driver::find_function(fill_module_.get(), "fill");
  return fill_kernel_;
}

std::uint64_t device_context::host_time_of(driver::event done) {
  const std::lock_guard lock(setup_mutex_);
  if (!anchor_stream_) anchor_stream_ = driver::create_stream();
  if (!anchor_) anchor_ = driver::create_event(true);
  if (anchor_time_ns_ == 0 || host_time_ns() - anchor_time_ns_ > anchor_lifetime_ns) {
    // The first round wakes the device, so that the second has the least delay.
    for (int round = 0; round < 2; ++round) {
      driver::record(anchor_, anchor_stream_);
      driver::synchronize(anchor_);
    }
    anchor_time_ns_ = host_time_ns();
  }
  return anchor_time_ns_ + driver::elapsed_ns(anchor_, done);
}
