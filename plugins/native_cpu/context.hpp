#pragma once

#include "common/ref_counted.hpp"
#include "common/usm_pool_set.hpp"
#include "device.hpp"

struct pi_context_t : pi::ref_counted<pi_context_t> {
  pi_context_t();

  /// It gains pools as sub-devices are first used.
  pi::common::usm_pool_set memory;
};
