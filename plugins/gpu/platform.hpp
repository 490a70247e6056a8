#pragma once

#include "gpu/device.hpp"

#include <list>

struct pi_platform_t {
  pi_platform_t() : properties(pi::gpu::driver::start()) {
    for (const auto& each : properties.devices)
      handles.push_back(&devices.emplace_back(properties, each));
  }

  const pi::gpu::driver::platform_properties properties;
  std::list<pi_device_t> devices;
  std::vector<pi_device> handles;
};
