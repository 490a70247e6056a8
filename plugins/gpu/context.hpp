#pragma once

#include "common/ref_counted.hpp"
#include "common/usm_pool_set.hpp"
#include "gpu/device.hpp"

#include <span>

/// Devices and their USM. It has no driver object of its own, so it is cheap to make.
struct pi_context_t : pi::ref_counted<pi_context_t> {
  explicit pi_context_t(std::span<const pi_device> members);

  /// Throws unless `device` is one of the context's.
  pi_device_t& member(pi_device device) const;

  const std::vector<pi_device> devices;
  pi::common::usm_pool_set memory;
};
