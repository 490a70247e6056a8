#pragma once

#include "scheduler/launch_buffer.hpp"

#include <array>

namespace sycl::detail {

/// One in-order queue of the plugin, whose commands it numbers. The members that read those numbers
/// are callable from any thread. The others need the lock of the lane_set.
class lane {
public:
  /// How many lanes of each kind a queue may have. Those for kernels come first.
  static constexpr std::size_t compute_count = 4;
  static constexpr std::size_t count = compute_count + 2;

  lane() = default;
  lane(const lane&) = delete;
  lane& operator=(const lane&) = delete;
  ~lane();

  std::uint64_t last_number() const { return enqueued_.load(std::memory_order_acquire); }
  /// Whether the command `number` is known to be done.
  bool has_passed(std::uint64_t number) const {
    return completed_.load(std::memory_order_acquire) >= number;
  }
  bool is_known_idle() const { return has_passed(last_number()); }
  void note_passed(std::uint64_t number);
  /// Valid once there is a command, but null for the lane of an adopted event.
  pi_queue native() const { return queue_.get(); }

  /// Makes the plugin's queue, unless there is one.
  void open(const plugin& api, pi_context context, pi_device device, pi_queue_flags flags);
  /// Has the lane use `adopted`, before its first command.
  void adopt(queue_handle adopted) { queue_ = std::move(adopted); }
  /// Gives `event` its place, and with `with_native` its native event. With `may_hold`, a launch
  /// may reach the plugin only later, and then has no native event.
  void enqueue(const device_work& work, std::span<const pi_event> waits, event_impl& event,
               bool with_native, bool may_hold);
  /// Makes `event` the lane's next command. It takes over `signal`, which may be null.
  void place(event_impl& event, pi_event signal);
  /// Gives `event`, which is of this lane, a native event that signals after all commands so far.
  void mark(event_impl& event);

  // As in launch_buffer.
  tuning_clock::time_point deadline() const { return launches_.deadline(); }
  bool is_holding() const { return launches_.is_holding(); }
  void signal_later(event_impl& event) { launches_.signal_later(event); }
  void flush() {
    if (is_holding()) launches_.flush();
  }
  bool has_failure() const { return launches_.has_failure(); }
  std::exception_ptr take_failure() { return launches_.take_failure(); }

  /// The event of the last command, and of the one before. Either is reused if nobody else has it.
  ref<event_impl> latest;
  ref<event_impl> spare;
  /// For each lane of the set, the last of its commands that this lane has waited for.
  std::array<std::uint64_t, count> follows{};
  /// The last command that was not gregarious, or that may wait for such a one of another lane.
  std::uint64_t last_solitary = 0;
  bool has_solitary() const { return !has_passed(last_solitary); }

private:
  void* scratch(std::size_t size);

  queue_handle queue_;
  launch_buffer launches_{queue_};
  pi_context context_ = nullptr;
  pi_device device_ = nullptr;
  std::atomic<std::uint64_t> enqueued_ = 0;
  std::atomic<std::uint64_t> completed_ = 0;
  /// The last is in use. The smaller ones before it stay, since a pending kernel may have them.
  std::vector<void*> scratch_blocks_;
  std::size_t scratch_size_ = 0;
};

} // namespace sycl::detail
