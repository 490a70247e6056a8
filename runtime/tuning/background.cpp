#include "tuning/background.hpp"

#include "scheduler/host_pool.hpp"

#include <condition_variable>
#include <deque>

namespace sycl::detail::background {
namespace {

struct task {
  std::function<void()> run;
  bool delays_fork;
};

struct worker {
  std::mutex mutex;
  std::condition_variable has_job;
  std::deque<task> jobs;
  bool has_thread = false;
  bool is_stopped = false;
  /// Held during a job.
  std::mutex working;
  /// Keeps a fork away, whose child would inherit the compiler's locks.
  std::mutex compiling;

  [[noreturn]] void work() {
    for (;;) {
      std::unique_lock lock(mutex);
      has_job.wait(lock, [&] { return !jobs.empty(); });
      const std::lock_guard busy(working);
      const auto job = std::move(jobs.front());
      jobs.pop_front();
      lock.unlock();
      std::unique_lock no_fork(compiling, std::defer_lock);
      if (job.delays_fork) no_fork.lock();
      job.run();
    }
  }
};

worker& the_worker() { return process_wide<worker>(); }

} // namespace

void run(std::function<void()> job, bool delays_fork) {
  [[maybe_unused]] static const int guarded = pthread_atfork(
      [] { the_worker().compiling.lock(); }, [] { the_worker().compiling.unlock(); }, nullptr);
  worker& state = the_worker();
  const std::lock_guard lock(state.mutex);
  if (state.is_stopped) return;
  try {
    if (!state.has_thread) start_service("pisycl-tune", [&state] { state.work(); });
  } catch (const std::system_error&) {
    return;
  }
  state.has_thread = true;
  state.jobs.push_back({std::move(job), delays_fork});
  state.has_job.notify_one();
}

void stop() {
  worker& state = the_worker();
  std::deque<task> dropped;
  {
    const std::lock_guard lock(state.mutex);
    state.is_stopped = true;
    dropped.swap(state.jobs);
  }
  const std::lock_guard ended(state.working);
}

} // namespace sycl::detail::background
