#pragma once

#include <atomic>
#include <cstddef>

/// What the plugin has been asked to do. It exports one, named `discrete_state`.
struct discrete_counters {
  static constexpr std::size_t memory_size = std::size_t{256} << 20;

  std::atomic<std::size_t> copied_bytes = 0;
  std::atomic<std::size_t> allocated_bytes = 0;
  std::atomic<std::size_t> queues = 0;
  /// Of launches and markers.
  std::atomic<std::size_t> events = 0;
  std::atomic<std::size_t> waits = 0;
  std::atomic<std::size_t> launches_in_sequences = 0;
  /// Makes the next piQueueFinish report a failed command.
  std::atomic<bool> fails = false;
  std::atomic<bool> refuses_copies = false;
  std::atomic<bool> refuses_sequences = false;
};
