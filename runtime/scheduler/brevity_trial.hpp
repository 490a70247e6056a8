#pragma once

#include "scheduler/device_work.hpp"
#include "tuning/kernel_tuner.hpp"

namespace sycl::detail {

/// Finds out, for one launch at a time, whether it ends within the time of a few launches.
class brevity_trial {
public:
  /// Whether to launch `work` at once and with a native event, and then to call `start`.
  bool wants(const device_work& work) const {
    const auto* const kernel = std::get_if<kernel_launch>(&work.action);
    return !end_ && kernel != nullptr && kernel->tuner != nullptr &&
           kernel->tuner->brief.wants_trial(items_of(kernel->launch));
  }

  void start(const plugin& api, const device_work& work, pi_event end) {
    const auto& kernel = std::get<kernel_launch>(work.action);
    api.piEventRetain(end);
    end_ = event_handle(api, end);
    subject_ = &kernel.tuner->brief;
    items_ = items_of(kernel.launch);
    limit_ = tuning_clock::now() + std::chrono::microseconds(30);
  }

  /// Called before each further command.
  void look() {
    if (!end_) return;
    std::uint64_t status = PI_EVENT_SUBMITTED;
    end_.owner().table().piEventGetInfo(end_.get(), PI_EVENT_INFO_STATUS, sizeof status, &status,
                                        nullptr);
    const bool is_late = tuning_clock::now() > limit_;
    if (!is_late && status == PI_EVENT_COMPLETE) subject_->learn(items_);
    if (is_late || status == PI_EVENT_COMPLETE) end_.reset();
  }

private:
  event_handle end_;
  brevity* subject_ = nullptr;
  std::uint64_t items_ = 0;
  tuning_clock::time_point limit_;
};

} // namespace sycl::detail
