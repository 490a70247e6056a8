#pragma once

#include "level_zero/stream.hpp"

#include <condition_variable>
#include <thread>

namespace pi::ze {

/// The streams of one context, and the thread that submits their open batches. A stream outlives
/// its queue, so that releasing a queue does not wait, and the next one finds its lists and fences.
/// Thread-safe.
class stream_set {
public:
  explicit stream_set(pi_context_t& context) : context_(context) {}
  /// Waits for all pending work.
  ~stream_set();

  /// The stream is the caller's as long as it holds the pointer.
  std::shared_ptr<stream> take(pi_device device, bool is_profiled, ze_command_list_handle_t given);
  /// The stream in use that is shared as `list`, or null.
  std::shared_ptr<stream> find(ze_command_list_handle_t list);

  /// Has the thread submit each open batch once it stops growing.
  void flush_soon();
  // These pass over a stream that has failed, whose own calls report that.
  void flush_all() noexcept;
  void poll_all() noexcept;
  void finish_all() noexcept;

private:
  /// A lease does not own the stream, which ends with the context even if a queue has leaked.
  struct slot {
    std::shared_ptr<stream> lend();

    std::unique_ptr<stream> owner;
    std::weak_ptr<stream> lease;
  };

  std::vector<stream*> snapshot();
  /// Claims the streams of the device that no queue has, the oldest first.
  std::vector<std::shared_ptr<stream>> unused(pi_device device);
  void run_flusher();

  pi_context_t& context_;
  /// No stream's lock is taken under it.
  std::mutex mutex_;
  std::vector<slot> streams_;
  std::size_t next_copy_engine_ = 0;
  std::condition_variable wake_;
  bool has_open_batch_ = false;
  bool is_ending_ = false;
  std::thread flusher_;
};

} // namespace pi::ze
