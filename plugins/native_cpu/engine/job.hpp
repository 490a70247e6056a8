#pragma once

#include "engine/task.hpp"

#include <vector>

namespace pi::cpu {

/// A task that several threads run together. Each has a share, the same from one task to the next,
/// so that it finds its data in its own cache. One that is done takes from the ends of the others.
class job {
public:
  explicit job(unsigned shares) : shares_(shares) {}

  // For the one thread that leads the job, in this order.

  /// Offers the units from `begin` on, and gives the number of chunks that they make.
  std::uint64_t open(const task& work, std::uint64_t begin, unsigned chunks_per_share,
                     const void* owner);
  /// Runs a share, and gives the number of units that no other thread took from it.
  std::uint64_t run_share(unsigned share, scratch& memory);
  /// Returns when the whole task has run.
  void finish(unsigned share, scratch& memory);

  // For any thread.

  bool is_open() const { return (state_.load() & open_bit) != 0; }
  /// For the child of a fork.
  void abandon() { state_ = 0; }

  /// If the job is open and `wanted(owner)`, runs chunks until there are none or `called_away()`.
  /// Gives whether it took part.
  template <class Wanted, class CalledAway>
  bool help(unsigned share, scratch& memory, Wanted wanted, CalledAway called_away) {
    if (!is_open() || !wanted(owner_.load(std::memory_order_relaxed)) || !enter()) return false;
    // Only now is it certain that the job is not replaced by another.
    const bool takes_part = wanted(owner_.load(std::memory_order_relaxed));
    bool stays = takes_part;
    for (unsigned step = 0; stays && step < shares_.size(); ++step)
      while (stays && run_some(share, step, memory) != 0) stays = !called_away();
    leave(stays);
    return takes_part;
  }

private:
  static constexpr std::uint32_t open_bit = 1U << 31;
  static constexpr std::uint32_t leader_sleeps_bit = 1U << 30;
  static constexpr std::uint32_t helpers_mask = leader_sleeps_bit - 1;

  struct chunk_range {
    std::uint32_t first;
    std::uint32_t end;
  };
  struct alignas(line_size) share_state {
    std::atomic<std::uint64_t> chunks;
  };

  bool enter();
  void leave(bool found_empty);
  /// Runs part of the share `step` places after `share`, and gives the number of its units.
  std::uint64_t run_some(unsigned share, unsigned step, scratch& memory);

  alignas(line_size) std::atomic<std::uint32_t> state_{0};
  std::atomic<const void*> owner_{nullptr};
  alignas(line_size) const task* task_ = nullptr;
  std::uint64_t begin_ = 0;
  std::uint64_t end_ = 0;
  std::uint64_t chunk_size_ = 0;
  std::vector<share_state> shares_;
};

} // namespace pi::cpu
