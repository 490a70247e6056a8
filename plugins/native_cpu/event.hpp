#pragma once

#include "common/ref_counted.hpp"

#include <pi/pi.h>

#include <cstdint>

/// A place in a queue's order. It is complete once the queue has got that far, so commands need not
/// know their events. Its queue keeps it for reuse.
struct pi_event_t : pi::ref_counted<pi_event_t> {
  /// For a new or a reused event.
  void start(pi_queue owner, std::uint64_t place) noexcept;
  void destroy() noexcept;

  /// A counted reference, while the event is in use.
  pi_queue queue = nullptr;
  std::uint64_t sequence = 0;
  /// By pi_profiling_info.
  std::uint64_t times[3] = {};
  pi_event next_unused = nullptr;
};
