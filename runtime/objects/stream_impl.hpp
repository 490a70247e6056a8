#pragma once

#include "scheduler/lane_set.hpp"

#include <sycl/detail/stream_log.hpp>

namespace sycl::detail {

/// The log of one stream, in the memory of a queue's device.
class stream_impl final : public counted {
public:
  /// Throws errc::memory_allocation.
  stream_impl(lane_set& lanes, std::size_t capacity);
  ~stream_impl() override;

  /// The kernel must wait for this.
  ref<event_impl> clear();
  /// Gives the command that prints the log once `kernel` is done.
  ref<event_impl> print_after(const ref<event_impl>& kernel);

  const stream_log log;

private:
  void read(stream_record* into, std::size_t first, std::size_t count);
  void print();

  const ref<lane_set> lanes_;
};

} // namespace sycl::detail
