// Buffers with property::buffer::use_mutex, whose host memory the program may use between commands.
#pragma once

#include "scheduler/buffer_storage.hpp"

namespace sycl::detail {

/// Brackets the generation of one command, under the locks of its buffers. The runtime takes their
/// mutexes once the command waits for nothing else, and lets go when their host memory has its
/// results.
class mutex_bracket {
public:
  explicit mutex_bracket(std::span<const buffer_requirement> requirements);

  /// The command must depend on this.
  const ref<event_impl>& opening() const;
  /// `last` is `command`, or what follows it to make the command group complete.
  void close(event_impl& command, event_impl& last);

private:
  struct state;
  std::shared_ptr<state> state_;
};

} // namespace sycl::detail
