#pragma once

#include "scheduler/lane_set.hpp"

#include <sycl/queue.hpp>

namespace sycl::detail {

/// Only the user's copies of a queue own this, so its end is the queue's.
class queue_impl final : public counted {
public:
  queue_impl(context_impl& context, device_impl& device, const async_handler& on_error,
             const property_list& props);
  ~queue_impl() override { lanes->close(); }

  const property_list properties;
  kernel_cache& kernels;
  const ref<lane_set> lanes;
};

} // namespace sycl::detail
