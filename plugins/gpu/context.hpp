#pragma once

#include "common/ref_counted.hpp"
#include "common/usm_pool_set.hpp"
#include "gpu/device.hpp"

#include <span>

/// Devices and their USM. It makes no driver object of its own, so it is cheap.
struct pi_context_t : pi::ref_counted<pi_context_t> {
  /// With a context that is `given` by the program, there is one member.
  explicit pi_context_t(std::span<const pi_device> members,
                        pi::gpu::driver::context given = nullptr);

  /// Throws unless `device` is one of the context's.
  pi::gpu::device_context& member(pi_device device) const;
  /// For a native object that does not tell its device. Throws if there are several.
  pi_device only_device(const char* object) const;

  const std::vector<pi_device> devices;
  const std::unique_ptr<pi::gpu::device_context> adopted;
  pi::common::usm_pool_set memory;
};
