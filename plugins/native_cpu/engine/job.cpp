#include "engine/job.hpp"

#include <algorithm>
#include <bit>

namespace pi::cpu {
namespace {

/// `dividend` is positive.
std::uint64_t divide_up(std::uint64_t dividend, std::uint64_t divisor) {
  return (dividend - 1) / divisor + 1;
}

} // namespace

std::uint64_t job::open(const task& work, std::uint64_t begin, unsigned chunks_per_share,
                        const void* owner) {
  const std::uint64_t count = shares_.size();
  task_ = &work;
  begin_ = begin;
  end_ = work.units;
  chunk_size_ = divide_up(end_ - begin, count * chunks_per_share * work.granule) * work.granule;
  const std::uint64_t chunks = divide_up(end_ - begin, chunk_size_);
  std::uint32_t first = 0;
  for (std::uint64_t share = 0; share < count; ++share) {
    const auto end = static_cast<std::uint32_t>(divide_up(chunks * (share + 1), count));
    shares_[share].chunks.store(std::bit_cast<std::uint64_t>(chunk_range{first, end}),
                                std::memory_order_relaxed);
    first = end;
  }
  owner_.store(owner, std::memory_order_relaxed);
  state_.store(open_bit, std::memory_order_release);
  return chunks;
}

std::uint64_t job::run_share(unsigned share, scratch& memory) {
  std::uint64_t total = 0;
  while (const auto units = run_some(share, 0, memory)) total += units;
  return total;
}

void job::finish(unsigned share, scratch& memory) {
  for (unsigned step = 1; step < shares_.size(); ++step)
    while (run_some(share, step, memory) != 0) continue;
  spinner spin;
  for (auto state = state_.fetch_and(~open_bit); (state & helpers_mask) != 0; state = state_.load())
    if (!spin.pause() && state_.compare_exchange_weak(state, state | leader_sleeps_bit))
      sleep_on(state_, state | leader_sleeps_bit);
}

bool job::enter() {
  for (auto state = state_.load(std::memory_order_relaxed); (state & open_bit) != 0;)
    if (state_.compare_exchange_weak(state, state + 1)) return true;
  return false;
}

void job::leave(bool found_empty) {
  const std::uint32_t kept = found_empty ? ~open_bit : ~0U;
  auto state = state_.load(std::memory_order_relaxed);
  while (!state_.compare_exchange_weak(state, (state - 1) & kept)) continue;
  if (state == (leader_sleeps_bit | 1)) wake_on(state_);
}

std::uint64_t job::run_some(unsigned share, unsigned step, scratch& memory) {
  auto& chunks = shares_[(share + step) % shares_.size()].chunks;
  auto packed = chunks.load(std::memory_order_relaxed);
  chunk_range left, taken;
  do {
    left = taken = std::bit_cast<chunk_range>(packed);
    if (left.first == left.end) return 0;
    // Pieces shrink as the share does, so that all threads end at about the same time.
    const std::uint32_t count = std::max(1U, (left.end - left.first) / 8);
    if (step == 0)
      left.first = taken.end = taken.first + count;
    else
      left.end = taken.first = taken.end - count;
  } while (!chunks.compare_exchange_weak(packed, std::bit_cast<std::uint64_t>(left),
                                         std::memory_order_relaxed));
  const std::uint64_t begin = begin_ + taken.first * chunk_size_;
  const std::uint64_t units = std::min((taken.end - taken.first) * chunk_size_, end_ - begin);
  task_->run(begin, begin + units, memory);
  return units;
}

} // namespace pi::cpu
