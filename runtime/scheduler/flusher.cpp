#include "scheduler/flusher.hpp"

#include "scheduler/host_pool.hpp"
#include "scheduler/lane_set.hpp"

#include <condition_variable>
#include <sys/prctl.h>

namespace sycl::detail::flusher {
namespace {

std::atomic<std::uint64_t> generations = 0;

struct watcher {
  const std::uint64_t generation = ++generations;
  std::mutex mutex;
  std::condition_variable has_queue;
  std::vector<lane_set*> arrivals;
  bool has_thread = false;
  /// Keeps a fork away, whose child would inherit a queue's lock.
  std::mutex flushing;
  /// Guards `queues`.
  std::mutex visiting;
  std::vector<lane_set*> queues;

  [[noreturn]] void work() {
    prctl(PR_SET_TIMERSLACK, 1000UL);
    for (;;) {
      if (const auto next = visit()) {
        std::this_thread::sleep_until(*next);
      } else {
        std::unique_lock lock(mutex);
        has_queue.wait(lock, [&] { return !arrivals.empty(); });
      }
    }
  }

  /// Gives when to come again, unless no queue is left.
  std::optional<tuning_clock::time_point> visit() {
    const std::lock_guard lock(visiting);
    admit_arrivals();
    const auto now = tuning_clock::now();
    // No launch that is held from now on is due any earlier.
    auto next = now + max_hold;
    std::erase_if(queues, [&](lane_set* each) {
      std::unique_lock no_fork(flushing, std::defer_lock);
      if (each->device().survives_fork()) no_fork.lock();
      const auto due = each->flush_overdue(now);
      if (due) next = std::min(next, *due);
      return !due;
    });
    return queues.empty() ? std::nullopt : std::optional(next);
  }

  void admit_arrivals() {
    const std::lock_guard lock(mutex);
    queues.insert(queues.end(), arrivals.begin(), arrivals.end());
    arrivals.clear();
  }
};

watcher& the_watcher() { return process_wide<watcher>(); }

} // namespace

std::uint64_t generation() { return the_watcher().generation; }

bool watch(lane_set& lanes) {
  // The child would run again what is held.
  [[maybe_unused]] static const int guarded = pthread_atfork(
      [] {
        lane_set::flush_for_fork();
        the_watcher().flushing.lock();
      },
      [] { the_watcher().flushing.unlock(); }, nullptr);
  watcher& state = the_watcher();
  const std::lock_guard lock(state.mutex);
  try {
    if (!state.has_thread) start_service("pisycl-flush", [&state] { state.work(); });
  } catch (const std::system_error&) {
    return false;
  }
  state.has_thread = true;
  state.arrivals.push_back(&lanes);
  state.has_queue.notify_one();
  return true;
}

void forget(const lane_set& lanes) {
  const std::lock_guard lock(the_watcher().visiting);
  the_watcher().admit_arrivals();
  std::erase(the_watcher().queues, &lanes);
}

} // namespace sycl::detail::flusher
