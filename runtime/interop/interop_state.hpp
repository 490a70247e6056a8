#pragma once

#include "objects/accessor_impl.hpp"
#include "scheduler/lane_set.hpp"

#include <sycl/handler.hpp>

namespace sycl::detail {

/// What stands behind the interop_handle of one host task.
class interop_state {
public:
  struct memory {
    ref<accessor_impl> accessor;
    buffer_storage::allocation place;
  };

  /// Runs the task, and waits for what it put in the native queue, even if it throws.
  void run(host_callable& task);

  ref<lane_set> lanes;
  std::vector<memory> memories;
  /// What the task has been given over its buffers.
  std::vector<mem_handle> views;
  /// Null until the task asks for it.
  pi_queue lent_queue = nullptr;
};

} // namespace sycl::detail
