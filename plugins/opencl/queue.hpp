#pragma once

#include "opencl/reports.hpp"

/// An in-order queue of the driver. Thread-safe.
struct pi_queue_t : pi::ref_counted<pi_queue_t> {
  pi_queue_t(pi_context context, pi_device_t& device, pi::opencl::queue_ref handle,
             bool is_profiled);
  ~pi_queue_t();

  /// Waits for every queue there is.
  static void finish_all() noexcept;
  /// A marker for each queue of `context` that may have work pending.
  static std::vector<pi::opencl::event_ref> mark_pending(pi_context context) noexcept;
  void finish();
  /// Numbers a launch that may fail or print, and gives it the memory for that.
  void open_reports(pi_gpu_launch& launch, bool prints, pi::opencl::command& before);

  const pi::ref<pi_context_t> context;
  pi_device_t& device;
  const pi::opencl::queue_ref handle;
  const bool is_profiled;
  /// The program's own may be out of order. Each command then follows a barrier.
  const bool needs_barriers;
  /// Held from `open_reports` until that launch is enqueued.
  std::mutex reporting_mutex;
  /// The number of the latest launch that may report and is enqueued.
  std::atomic<std::uint64_t> launch_count = 0;
  pi::opencl::reports reports;

  /// OpenCL has no such query, so this asks a marker.
  bool is_idle();
  std::atomic<std::uint64_t> command_count = 0;

private:
  std::atomic<std::uint64_t> finished_count_ = 0;
  std::mutex marker_mutex_;
  pi::opencl::event_ref marker_;
  std::uint64_t marked_count_ = 0;
};

/// One command, or an event of the program's own.
struct pi_event_t : pi::ref_counted<pi_event_t> {
  pi_event_t(pi_context context, pi_queue queue) : context(context), queue(queue) {}

  const pi::ref<pi_context_t> context;
  /// Null for the program's own.
  const pi::ref<pi_queue_t> queue;
  pi::opencl::event_ref handle;
  /// The first of the driver's commands, if there are several and they are profiled.
  pi::opencl::event_ref first;
  /// The program's event, if that is of another context, and `handle` follows it.
  pi::opencl::event_ref given;
  std::uint64_t last_launch = 0;
  std::uint64_t submit_time_ns = 0;
};

namespace pi::opencl {

/// One PI command on its way into a queue, as any number of the driver's.
class command {
public:
  command(pi_queue queue, std::uint32_t num_waits, const pi_event* waits, pi_event* event);

  /// Calls a function such as clEnqueueSVMMemcpy with the queue, `arguments` and the ordering.
  template <class Enqueue, class... Arguments>
  void add(const char* action, Enqueue enqueue, Arguments... arguments) {
    if (queue_.needs_barriers)
      check(api.clEnqueueBarrierWithWaitList(queue_.handle, 0, nullptr, nullptr), action);
    event_ref signal;
    check(enqueue(queue_.handle, arguments..., static_cast<cl_uint>(waits_.size()),
                  waits_.empty() ? nullptr : waits_.data(), event_ ? signal.out() : nullptr),
          action);
    note_added(std::move(signal));
  }
  /// Either side is USM or ordinary memory.
  void copy(void* destination, const void* source, std::size_t size);
  /// Has `memory` freed once all that was added is done.
  void keep_until_done(std::vector<std::byte> memory) const;
  /// Adds a marker if there is nothing else, starts the command and gives its event.
  void submit();

private:
  void note_added(event_ref signal);

  default_floating_point environment_;
  pi_queue_t& queue_;
  std::vector<cl_event> waits_;
  pi_event* result_;
  ref<pi_event_t> event_;
  bool is_empty_ = true;
};

} // namespace pi::opencl
