// Runs submitted commands. The commands of a stream start in order, so one that waits holds up the
// rest. Those that have started take effect in a random order.
#pragma once

#include "object.hpp"

#include <deque>
#include <functional>

namespace ze_test {

struct stream;

struct event_pool final : object {
  static constexpr const char* noun = "event pool";
  ze_event_pool_flags_t flags = 0;
  device_set devices;
  std::vector<bool> taken;
};

/// An event or a fence.
struct signal_state : object {
  bool signalled = false;
  /// The stream that has a submitted command to signal it, if any has.
  stream* signaller = nullptr;
};

struct event final : signal_state {
  static constexpr const char* noun = "event";
  event_pool& pool() const { return static_cast<event_pool&>(*parent); }

  uint32_t index = 0;
  /// Commands that signal it in lists that were never submitted.
  int recorded_signals = 0;
  /// Whether any list has had a command to reset it.
  bool reset_by_device = false;
  ze_kernel_timestamp_data_t times{};
};

struct fence final : signal_state {
  static constexpr const char* noun = "fence";
};

struct command {
  /// The entry point that appended it.
  const char* call = current_call();
  std::vector<std::shared_ptr<event>> waits;
  std::shared_ptr<event> signal, reset;
  /// What else must outlive it.
  std::vector<std::shared_ptr<object>> uses;
  /// Whether all earlier commands of the stream must be done before it starts.
  bool drains = false;
  /// Set for a kernel with indirect access.
  context* indirect = nullptr;
  /// Runs without the driver's lock. A command that has none is done as soon as it starts.
  std::function<void()> work;
};

using command_sequence = std::vector<std::shared_ptr<const command>>;

/// What one call submits.
struct submission {
  /// The queue, the lists and the fence, which are in use until all commands are done.
  std::vector<std::shared_ptr<object>> holds;
  fence* done = nullptr;
  size_t remaining = 0;
};

/// A command queue, or the one inside an immediate list.
struct stream {
  struct item {
    std::shared_ptr<const command> what;
    std::shared_ptr<submission> part_of;
  };

  stream(const ze_command_queue_desc_t* desc);
  bool idle() const { return waiting.empty() && started.empty() && !running; }

  const engine_group* group;
  bool synchronous;
  std::deque<item> waiting;
  std::vector<item> started;
  bool running = false;
  /// The submissions from the oldest one that is not done, and the number before that one.
  std::deque<std::shared_ptr<submission>> open;
  uint64_t retired = 0;
};

/// Checks the commands and hands them to the workers. `owner` holds the stream.
void submit(object& owner, stream& target, const command_sequence& commands, submission batch);

/// Sets an event that must not be set, and wakes what waits for it.
void signal_from_host(event& target);
void reset_from_host(signal_state& target);

/// These wait on the host, and report a wait that cannot end. A stream is done when all that was
/// submitted before the call is.
ze_result_t wait_for(signal_state& target, uint64_t timeout_ns);
ze_result_t wait_for(object& owner, const stream& target, uint64_t timeout_ns);

} // namespace ze_test
