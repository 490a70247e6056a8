#pragma once

#include "scheduler/device_work.hpp"
#include "scheduler/event_impl.hpp"
#include "tuning/launch_group.hpp"

#include <exception>

namespace sycl::detail {

/// Tunes the launches of one lane, and holds some back for a moment: to fuse them with the next, or
/// to pass a burst of small ones to the plugin as one sequence. It needs the lock of the lane_set,
/// but for the members that are const.
class launch_buffer : launch_sink {
public:
  explicit launch_buffer(const queue_handle& queue) : queue_(queue) {}

  /// When the oldest launch that it holds is due, or the epoch if there is none.
  tuning_clock::time_point deadline() const { return deadline_.load(std::memory_order_acquire); }
  bool is_holding() const { return deadline() != tuning_clock::time_point(); }

  /// Takes a launch that has a tuner and no waits. It sets `signal`, if that is not null, only if
  /// the launch went alone. Only then does it throw if the plugin refuses.
  void add(const kernel_launch& work, closure_bytes closure, pi_event* signal);
  /// Launches the best kernel for `work` at once. Nothing may be held.
  void launch_now(const kernel_launch& work, closure_bytes closure, std::span<const pi_event> waits,
                  pi_event* signal);
  /// Gives `event`, which is of the last launch held, a native event when that is sent, if anyone
  /// else then has it. It may signal after some short launches that follow.
  void signal_later(event_impl& event);
  /// Sends all that it holds.
  void flush();
  /// The first error of a launch that was held, since the last call.
  std::exception_ptr take_failure() {
    has_failure_ = false;
    return std::exchange(failure_, nullptr);
  }
  bool has_failure() const { return has_failure_.load(std::memory_order_acquire); }

private:
  struct ready_launch {
    std::size_t closure_offset;
    /// How many of `wanted_` are of the launches before it.
    std::size_t wanted_before;
    bool is_short;
  };
  /// What the launch that goes straight to the plugin waits for and signals.
  struct ordering {
    std::span<const pi_event> waits;
    pi_event* signal;
  };

  void take(pi_kernel kernel, const pi_launch& launch, closure_bytes closure) override;
  void launch_alone(const watched_launch& next, const ordering& order);
  bool gather(const watched_launch& next, tuning_clock::time_point now);
  void close_group();
  bool ends_sequence(pi_kernel kernel, closure_bytes closure) const;
  void send_all();
  void send_ready();
  void send(std::size_t first, std::size_t last);
  void signal_wanted(std::size_t first, std::size_t last);
  void note(pi_result result, const char* entry);
  void judge_last_hold(hold_predictor::outcome if_soon, tuning_clock::time_point now);

  const queue_handle& queue_;
  /// The last launches, if they may yet be fused with further ones. Those below come before them.
  launch_group group_;
  /// Of equal length. A launch's argument has only its size until it is sent.
  std::vector<ready_launch> ready_;
  std::vector<pi_kernel> kernels_;
  std::vector<pi_launch> launches_;
  std::vector<pi_bytes> arguments_;
  std::vector<std::byte> closures_;
  std::vector<ref<event_impl>> wanted_;
  /// The launches that have come since the last were sent.
  std::size_t added_ = 0;
  /// How many of `wanted_` are of ready launches.
  std::size_t wanted_of_ready_ = 0;

  const ordering* direct_ = nullptr;
  bool takes_short_ = false;
  bool sends_sequences_ = false;
  kernel_tuner* last_held_ = nullptr;
  tuning_clock::time_point expects_next_by_;
  bool last_was_small_ = false;
  bool has_sent_ = false; ///< During this `add`, which then took a while.
  /// When the first launch came, of the group and of those that are ready.
  tuning_clock::time_point group_since_, ready_since_;
  std::atomic<tuning_clock::time_point> deadline_{};
  std::exception_ptr failure_;
  std::atomic<bool> has_failure_ = false;
};

} // namespace sycl::detail
