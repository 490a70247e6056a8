// Whether a task is worth other threads, and how finely it is cut.
#include "engine/thread_pool.hpp"

#include <algorithm>

namespace pi::cpu {
namespace {

/// A shorter task is done sooner by one thread.
float fan_out_threshold_ns(unsigned width) { return 4'000 + 100.F * width; }

/// Chunks are cut to take this long, within the limits below.
constexpr float chunk_ns = 2'000;
constexpr float min_chunks_per_share = 4;
constexpr float max_chunks_per_share = 256;

void record(const task& work, std::uint64_t units, std::uint64_t elapsed_ns) {
  const float total_ns = static_cast<float>(elapsed_ns + 1) / units * work.units;
  work.ns_per_item->store(total_ns / work.items, std::memory_order_relaxed);
}

} // namespace

void thread_pool::execute(const task& work, seat& place, const void* owner) noexcept {
  if (work.is_tiny || width_ == 1 || work.units <= work.granule)
    return work.run(0, work.units, place.memory);

  const float threshold_ns = fan_out_threshold_ns(width_);
  const float expected_ns = work.ns_per_item->load(std::memory_order_relaxed) * work.items;
  if (expected_ns == 0 || expected_ns > threshold_ns)
    return fan_out(work, 0, expected_ns, place, owner);

  // It was short last time, but its arguments may have changed. So run it in growing steps, and
  // share the rest as soon as it turns out to be long.
  const auto start = now_ns();
  std::uint64_t step = std::max<std::uint64_t>(1, work.units / work.granule / (8 * width_));
  for (std::uint64_t done = 0;; step *= 3) {
    const auto end = done + std::min(step * work.granule, work.units - done);
    work.run(done, end, place.memory);
    done = end;
    const auto elapsed_ns = now_ns() - start;
    if (done == work.units) return record(work, done, elapsed_ns);
    if (elapsed_ns > threshold_ns) return fan_out(work, done, 0, place, owner);
  }
}

/// `expected_ns` is 0 if it is not known.
void thread_pool::fan_out(const task& work, std::uint64_t begin, float expected_ns, seat& place,
                          const void* owner) {
  const float chunks_per_share =
      expected_ns == 0
          ? max_chunks_per_share
          : std::clamp(expected_ns / width_ / chunk_ns, min_chunks_per_share, max_chunks_per_share);
  const auto chunks = place.led.open(work, begin, static_cast<unsigned>(chunks_per_share), owner);
  herald_.on_shared_task();
  summon(static_cast<unsigned>(std::min<std::uint64_t>(chunks, width_) - 1));
  if ((!takes_guests_ || sleeping_guests_.load() != 0) && !first_seat_taken_.load()) wake_standby();

  const auto start = now_ns();
  const auto own_units = place.led.run_share(place.share, place.memory);
  const auto own_ns = now_ns() - start;
  place.led.finish(place.share, place.memory);
  // In an uneven task this thread's share may be the cheap one, which the total time then shows.
  const auto total_ns = now_ns() - start;
  if (own_units == 0 || total_ns > 4 * fan_out_threshold_ns(width_))
    record(work, work.units - begin, total_ns * width_);
  else
    record(work, own_units, own_ns);
}

} // namespace pi::cpu
