#pragma once

#include "scheduler/lane_set.hpp"

#include <sycl/queue.hpp>

namespace sycl::detail {

class graph_impl;

/// Only the user's copies of a queue own this, so its end is the queue's.
class queue_impl final : public counted {
public:
  queue_impl(context_impl& context, device_impl& device, const async_handler& on_error,
             const property_list& props);
  ~queue_impl() override;

  bool is_recording() const { return records_to.load(std::memory_order_relaxed) != nullptr; }

  const property_list properties;
  kernel_cache& kernels;
  const ref<lane_set> lanes;
  /// No other queue ever has the same.
  const std::uint64_t serial;
  /// Only graph/recording.cpp may change it or follow it.
  std::atomic<graph_impl*> records_to = nullptr;
};

} // namespace sycl::detail
