#pragma once

#include "common/ref_counted.hpp"
#include "common/usm_pool_set.hpp"
#include "device.hpp"

struct pi_context_t : pi::ref_counted<pi_context_t> {
  explicit pi_context_t(pi_device device);

  const pi_device device;
  pi::common::usm_pool_set memory;
};
