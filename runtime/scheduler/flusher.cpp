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
  /// Held while it visits the queues, and so during no fork: the child would inherit their locks.
  std::mutex mutex;
  std::condition_variable has_queue;
  std::vector<lane_set*> queues;
  bool has_thread = false;

  [[noreturn]] void work() {
    prctl(PR_SET_TIMERSLACK, 1000UL);
    for (;;) {
      std::unique_lock lock(mutex);
      has_queue.wait(lock, [&] { return !queues.empty(); });
      const auto now = tuning_clock::now();
      // No launch that is held from now on is due any earlier.
      auto next = now + max_hold;
      std::erase_if(queues, [&](lane_set* each) {
        const auto due = each->flush_overdue(now);
        if (due) next = std::min(next, *due);
        return !due;
      });
      lock.unlock();
      std::this_thread::sleep_until(next);
    }
  }
};

watcher& the_watcher() { return process_wide<watcher>(); }

} // namespace

std::uint64_t generation() { return the_watcher().generation; }

bool watch(lane_set& lanes) {
  [[maybe_unused]] static const int guarded = pthread_atfork(
      [] { the_watcher().mutex.lock(); }, [] { the_watcher().mutex.unlock(); }, nullptr);
  watcher& state = the_watcher();
  const std::lock_guard lock(state.mutex);
  try {
    if (!state.has_thread) start_service("pisycl-flush", [&state] { state.work(); });
  } catch (const std::system_error&) {
    return false;
  }
  state.has_thread = true;
  state.queues.push_back(&lanes);
  state.has_queue.notify_one();
  return true;
}

void forget(const lane_set& lanes) {
  const std::lock_guard lock(the_watcher().mutex);
  std::erase(the_watcher().queues, &lanes);
}

} // namespace sycl::detail::flusher
