#pragma once

#include "common/ref_counted.hpp"
#include "common/usm_pool_set.hpp"
#include "device.hpp"

struct pi_context_t : pi::ref_counted<pi_context_t> {
  pi_context_t();

  /// Of the host and the root device.
  pi::common::usm_pool_set memory;
  /// It gains pools as sub-devices are first used, so it needs the mutex.
  pi::common::usm_pool_set sub_device_memory;
  std::mutex sub_device_mutex;
};
