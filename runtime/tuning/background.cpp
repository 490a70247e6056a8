#include "tuning/background.hpp"

#include "scheduler/host_pool.hpp"

#include <condition_variable>
#include <deque>

namespace sycl::detail::background {
namespace {

struct worker {
  std::mutex mutex;
  std::condition_variable has_job;
  std::deque<std::function<void()>> jobs;
  bool has_thread = false;
  bool is_stopped = false;
  /// Held during a job, and so during no fork: the child would inherit the compiler's locks.
  std::mutex working;

  [[noreturn]] void work() {
    for (;;) {
      std::unique_lock lock(mutex);
      has_job.wait(lock, [&] { return !jobs.empty(); });
      const std::lock_guard busy(working);
      const auto job = std::move(jobs.front());
      jobs.pop_front();
      lock.unlock();
      job();
    }
  }
};

worker& the_worker() { return process_wide<worker>(); }

} // namespace

void run(std::function<void()> job) {
  [[maybe_unused]] static const int guarded = pthread_atfork(
      [] { the_worker().working.lock(); }, [] { the_worker().working.unlock(); }, nullptr);
  worker& state = the_worker();
  const std::lock_guard lock(state.mutex);
  if (state.is_stopped) return;
  try {
    if (!state.has_thread) start_service("pisycl-tune", [&state] { state.work(); });
  } catch (const std::system_error&) {
    return;
  }
  state.has_thread = true;
  state.jobs.push_back(std::move(job));
  state.has_job.notify_one();
}

void stop() {
  worker& state = the_worker();
  std::deque<std::function<void()>> dropped;
  {
    const std::lock_guard lock(state.mutex);
    state.is_stopped = true;
    dropped.swap(state.jobs);
  }
  const std::lock_guard ended(state.working);
}

} // namespace sycl::detail::background
