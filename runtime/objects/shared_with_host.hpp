// Buffers with property::buffer::use_mutex, whose host memory the program may use between commands.
#pragma once

#include "scheduler/buffer_storage.hpp"

namespace sycl::detail {

/// Brackets the submission of one command. The runtime takes the buffers' mutexes once the command
/// is next to run, and lets go when their host memory has its results.
class mutex_bracket {
public:
  /// `after` is what the command waits for, apart from its buffers.
  mutex_bracket(std::span<const buffer_requirement> requirements,
                std::vector<ref<event_impl>> after);
  mutex_bracket(const mutex_bracket&) = delete;
  mutex_bracket& operator=(const mutex_bracket&) = delete;
  ~mutex_bracket();

private:
  struct state;

  /// Brackets that overlapped would wait for each other.
  std::unique_lock<std::mutex> alone_;
  std::shared_ptr<state> state_;
};

} // namespace sycl::detail
