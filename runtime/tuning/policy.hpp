// When tuning a launch pays. Sizes are in work-items.
#pragma once

#include "support/settings.hpp"

#include <bit>
#include <chrono>

namespace sycl::detail {

using tuning_clock = std::chrono::steady_clock;

/// The longest that a launch is held back, if the system then wakes the thread that sends it on.
inline constexpr std::chrono::microseconds max_hold{200};

/// Of one device.
struct tuning_policy : settings::optimizations {
  /// Does nothing.
  tuning_policy() = default;
  /// `replays` is set only if the plugin takes sequences of launches.
  tuning_policy(const settings::optimizations& wanted, bool is_gpu, bool survives_fork,
                bool takes_sequences, std::size_t max_closure_size)
      : optimizations{wanted.specializes, wanted.fuses, wanted.replays && takes_sequences,
                      wanted.is_eager, wanted.reports},
        packs(is_gpu || is_eager), survives_fork(survives_fork),
        max_closure_size(max_closure_size) {}

  bool does_anything() const { return specializes || fuses || replays; }
  /// A small launch that is fused spares a device that replays a step, and costs the host about
  /// half of that. With buffers to track, the host is the slower of the two.
  bool fuses_at(std::uint64_t items, bool has_buffers) const {
    return fuses && (is_eager || items >= 1 << 15 || (replays && !has_buffers));
  }
  /// A larger launch hides its own cost, and the device should not wait for it.
  bool replays_at(std::uint64_t items) const { return replays && items <= 1 << 18; }
  bool specializes_at(std::uint64_t items, bool has_loops) const {
    return specializes && (is_eager || items >= (has_loops ? 1 << 10 : 1 << 14));
  }

  /// Whether a thread gains from running several work-items, and from aligned pointers.
  bool packs = false;
  bool survives_fork = false;
  std::size_t max_closure_size = 0;

  /// A smaller launch goes straight to the plugin.
  std::uint64_t fewest_watched = is_eager || replays ? 0 : 1024;
  /// Packed, a launch must still fill the device.
  std::uint64_t fewest_packed_threads = is_eager ? 0 : 1 << 16;
  /// If it is eager, what gets fused does not depend on how long the JIT takes.
  tuning_clock::duration hold_limit = is_eager ? std::chrono::seconds(5) : max_hold;
};

/// How much use something has had that could be compiled for.
class heat {
public:
  enum class step { wait, look_in_cache, compile };

  /// Counts a launch. The cache is worth a look ever more seldom. The JIT is worth its time once
  /// the work has gone on for about as long as that takes.
  step add(std::uint64_t items, std::uint64_t fewest_launches = 2) {
    if (++launches_ == 1) since_ = tuning_clock::now();
    items_ += items;
    const bool is_much =
        launches_ >= 64 || (launches_ >= fewest_launches && items_ >= std::uint64_t{1} << 21);
    if (is_much && tuning_clock::now() - since_ >= std::chrono::milliseconds(50))
      return step::compile;
    return std::has_single_bit(launches_) ? step::look_in_cache : step::wait;
  }
  std::uint64_t launches() const { return launches_; }

private:
  std::uint64_t launches_ = 0;
  std::uint64_t items_ = 0;
  tuning_clock::time_point since_;
};

} // namespace sycl::detail
