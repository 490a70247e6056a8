#pragma once

#include "level_zero/platform.hpp"
#include "level_zero/stream_set.hpp"

/// Pending work holds no reference to it, so its last release waits for that work.
struct pi_context_t : pi::ref_counted<pi_context_t> {
  /// Uses the program's own context if `given` one.
  explicit pi_context_t(std::span<const pi_device> members, ze_context_handle_t given = nullptr);
  ~pi_context_t() { platform.remove(this); }

  /// Throws unless `device` is one of the context's, or a part of one.
  void check_member(pi_device device) const;

  pi_platform_t& platform;
  const std::vector<pi_device> devices;
  // Each of these is used by those after it.
  const pi::ze::owned<ze_context_handle_t> owner;
  const ze_context_handle_t native;
  pi::ze::usm memory;
  pi::ze::signal_pool signals;
  pi::ze::stream_set streams;
};
