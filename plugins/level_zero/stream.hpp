// An in-order queue, made of command lists that keep no order.
//
// A command is one or more steps, each a call that appends to a list. A step sets a signal, and
// waits for that of the step before it, so the order holds across lists and engines. Steps are
// numbered from 1. A step is retired, and lets go of what it uses, once the device has left it.
#pragma once

#include "common/kernel_reports.hpp"
#include "level_zero/channel.hpp"
#include "level_zero/signal.hpp"
#include "level_zero/usm.hpp"

namespace pi::ze {

/// What a command needs until it is done.
struct command_resources {
  std::shared_ptr<const void> code;
  usm::scratch_bytes bytes;
};

/// Thread-safe. It never holds its lock while it waits for the device.
class stream {
public:
  class command;

  /// `copy_engine` may be the device's compute engine.
  stream(pi_context_t& context, pi_device device, const engine& copy_engine);
  stream(const stream&) = delete;
  stream& operator=(const stream&) = delete;

  /// Readies a stream that is at rest for a new queue, which may bring the program's own list.
  void restart(bool is_profiled, ze_command_list_handle_t given);
  /// Gives an immediate list. From now on, what others append to it is in order with our commands.
  ze_command_list_handle_t share();
  bool is_shared_as(ze_command_list_handle_t list) const { return shared_list_ == list; }

  /// Submits the step, if it is in the open batch.
  void flush(std::uint64_t step);
  void flush() { flush(UINT64_MAX); }
  /// Submits the open batch unless it has grown since the last call. Gives whether one stays open.
  bool flush_if_quiet() noexcept;
  /// A signal that the host can see, set after the step. Null if the step is retired.
  ref<signal> visible_signal(std::uint64_t step);
  void wait(std::uint64_t step);
  bool is_done(std::uint64_t step);
  /// Waits for all commands, and for what others have put in a shared list.
  void finish();
  bool is_idle();
  /// Waits until the steps so far are retired.
  void drain() { drain(step_count_); }
  /// Retires what it can, and gives whether that was all.
  bool poll();
  bool is_retired(std::uint64_t step) const { return step <= retired_; }

  std::uint64_t launch_count() const { return launch_count_; }
  /// Writes what the launches up to this one have printed. They are done.
  void print(std::uint64_t last_launch) { logs_.flush(last_launch); }
  /// As pi::report_failure.
  void report_failure(std::uint64_t last_launch) { pi::report_failure(failure(), last_launch); }
  bool has_too_many_logs() const { return logs_.is_full(); }

  const pi_device device;
  const engine& copy_engine;

private:
  struct step_record {
    ref<signal> done;
    ref<signal> predecessor;
    std::vector<ref<signal>> awaited;
    // Only the last step of a command has these.
    command_resources resources;
    std::uint64_t launch = 0;
  };
  /// The last three arguments of most calls that append.
  struct step_order {
    ze_event_handle_t signal;
    std::uint32_t wait_count;
    ze_event_handle_t* waits;
  };

  pi_gpu_failure& failure() const { return *reinterpret_cast<pi_gpu_failure*>(failure_.get()); }
  void drain(std::uint64_t step);
  void mark_shared_list();

  // These need the lock.
  template <class Append>
  void add_step(const engine& on, signal_kind kind, std::vector<ref<signal>> awaited,
                const Append& append) {
    const ze_command_list_handle_t list = list_on(on);
    step_record step = prepare_step(kind, std::move(awaited));
    append(list, step_order{step.done->native(), static_cast<std::uint32_t>(wait_list_.size()),
                            wait_list_.empty() ? nullptr : wait_list_.data()});
    pending_.push_back(std::move(step));
    ++step_count_;
  }
  static void append_marker(ze_command_list_handle_t list, const step_order& order);
  channel& channel_to(const engine& target);
  ze_command_list_handle_t list_on(const engine& on);
  step_record prepare_step(signal_kind kind, std::vector<ref<signal>> awaited);
  step_record& record_of(std::uint64_t step) { return pending_[step - retired_ - 1]; }
  bool is_in_open_batch(std::uint64_t step) const { return open_ && step > before_open_; }
  void submit();
  ref<signal> find_visible(std::uint64_t step);
  void retire();
  void throw_if_broken() const;

  pi_context_t& context_;
  usm::scratch_bytes failure_;
  print_logs logs_;
  std::mutex mutex_;
  signal_kind kind_ = signal_kind::host;
  bool is_immediate_ = false;
  std::atomic<ze_command_list_handle_t> shared_list_ = nullptr;
  /// Why a batch could not be submitted. Its steps never run, so nothing may wait for them.
  std::exception_ptr broken_;

  std::deque<step_record> pending_;
  std::atomic<std::uint64_t> step_count_ = 0;
  std::atomic<std::uint64_t> retired_ = 0;
  std::atomic<std::uint64_t> launch_count_ = 0;
  /// The latest step that a wait has seen end. It and those before it need no query.
  std::uint64_t seen_done_ = 0;
  bool is_busy_ = false; ///< As deferred_frees was told.
  std::vector<ze_event_handle_t> wait_list_;

  std::deque<channel> channels_;
  const engine* latest_engine_;
  batch* open_ = nullptr;
  std::uint64_t before_open_ = 0;
  std::uint64_t seen_by_flusher_ = 0;
  std::deque<batch*> in_flight_;
};

} // namespace pi::ze
