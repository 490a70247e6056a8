#pragma once

#include "context.hpp"
#include "event.hpp"
#include "tasks.hpp"

#include <condition_variable>
#include <span>
#include <variant>

namespace pi::cpu {

/// A place in the order of a queue.
struct milestone {
  ref<pi_queue_t> queue;
  std::uint64_t sequence;
};

/// A queue reuses these with their storage, so that a steady stream of commands allocates nothing.
struct alignas(line_size) command {
  std::atomic<command*> next{nullptr};
  std::uint64_t sequence = 0;
  /// In other queues, and not known to be reached.
  std::vector<milestone> waits;
  /// Only if it is to be timed.
  ref<pi_event_t> event;
  std::variant<empty_task, kernel_task, copy_task, fill_task> work;
  scratch storage;
  /// Kept until the next use, which mostly has the same kernel.
  ref<pi_kernel_t> kernel;

  const task& as_task() const {
    return *std::visit([](const auto& any) -> const task* { return &any; }, work);
  }
};

} // namespace pi::cpu

/// Commands in order, numbered from 1. One thread at a time drives the queue, which is to run its
/// commands: a thread that waits for them if there is one, or else one of the pool. A tiny command
/// with nothing before it runs at once, on the thread that enqueues it.
struct pi_queue_t final : pi::cpu::runnable, pi::ref_counted<pi_queue_t> {
  using command = pi::cpu::command;

  pi_queue_t(pi_context context, pi_device device, pi_queue_flags flags);
  ~pi_queue_t();

  /// `describe(command&)` sets the command's work. If it throws, nothing is enqueued.
  template <class Describe>
  void enqueue(std::span<const pi_event> waits, pi_event* event, Describe describe) {
    std::unique_lock lock(lock_);
    command& next = blank_command(lock);
    describe(next);
    submit(next, waits, event, lock);
  }

  /// Returns when the commands up to `sequence` are done, and helps to run them.
  void wait(std::uint64_t sequence) {
    if (!has_reached(sequence)) wait_for_pending(sequence);
  }
  std::uint64_t last_submitted() const { return submitted_.load(std::memory_order_acquire); }
  bool has_reached(std::uint64_t sequence) const { return completed_.load() >= sequence; }
  pi_event_status status(std::uint64_t sequence) const;

  /// Takes back an event that has no reference left.
  void recycle(pi_event event) noexcept;

  const pi_device device;
  const bool is_profiling;
  pi::cpu::failure_log failures;

private:
  using lock_type = std::unique_lock<pi::cpu::spin_lock>;

  // In queue.cpp.
  command& blank_command(lock_type& lock);
  void submit(command& next, std::span<const pi_event> waits, pi_event* event, lock_type& lock);
  void post_if_needed(lock_type& lock) noexcept;

  // In queue_driving.cpp.
  void attend(pi::cpu::seat& place) noexcept override;
  void wait_for_pending(std::uint64_t sequence);
  bool help(pi::cpu::thread_pool::guest& guest, std::uint64_t sequence, int depth);
  bool start_driving();
  void stop_driving();
  command* head() const { return last_run_->next.load(std::memory_order_acquire); }
  void run_head(pi::cpu::seat& place);
  void post_when_reached(std::uint64_t sequence, pi_queue waiter) noexcept;
  bool watch(std::uint64_t sequence);
  void notify_watchers();

  const pi::ref<pi_context_t> context_;
  pi::cpu::thread_pool& pool_;

  // The side that enqueues, under `lock_`. The list runs from `oldest_` over `last_run_` to
  // `newest_`.
  alignas(pi::cpu::line_size) pi::cpu::spin_lock lock_;
  /// It is posted to the pool, or another queue will post it. That holds a reference.
  bool is_posted_ = false;
  std::atomic<bool> is_driven_{false};
  std::atomic<std::uint64_t> submitted_{0};
  /// At most `completed_`, whose cache line it spares.
  std::uint64_t known_completed_ = 0;
  command* oldest_;
  command* newest_;
  std::unique_ptr<command> blank_;
  pi_event unused_events_ = nullptr;
  unsigned unused_event_count_ = 0;
  pi::cpu::scratch memory_;

  // The side that drives.
  alignas(pi::cpu::line_size) command* last_run_;
  std::atomic<std::uint64_t> started_{0};
  std::atomic<std::uint64_t> completed_{0};
  /// The lowest sequence that a sleeping thread or another queue waits for.
  std::atomic<std::uint64_t> watched_{UINT64_MAX};

  alignas(pi::cpu::line_size) std::mutex watch_mutex_;
  std::condition_variable progress_;
  /// By the sequence of this queue that they wait for.
  std::multimap<std::uint64_t, pi_queue> waiting_queues_;
};
