#include "scheduler/host_pool.hpp"

#include "support/scope_exit.hpp"

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <condition_variable>
#include <csignal>
#include <deque>
#include <mutex>
#include <utility>

namespace sycl::detail::host_pool {
namespace {

thread_local bool is_pool_thread = false;
thread_local bool is_finishing = false;
thread_local int blocked_depth = 0;

struct pool {
  std::mutex mutex;
  std::condition_variable has_job;
  std::condition_variable has_finished;
  std::deque<std::function<void()>> jobs;
  std::atomic<bool> is_empty = true; ///< Of `jobs`, for reading without the lock.
  std::size_t threads = 0;
  std::size_t busy = 0;
  std::size_t blocked = 0;                ///< Among the busy.
  std::atomic<std::size_t> finishing = 0; ///< Among the busy.
  std::size_t sleeping = 0;
  /// Host tasks often sleep or wait for I/O, so there may be more threads than cores.
  const std::size_t limit = std::max(16U, std::thread::hardware_concurrency());

  /// Finds a thread for each job, as far as the limit allows. The caller has the lock.
  void staff() {
    const std::size_t idle = threads - busy + finishing;
    if (jobs.size() <= idle - sleeping) return;
    if (sleeping > 0) has_job.notify_one();
    if (jobs.size() <= idle || threads - blocked >= limit) return;
    try {
      std::thread([this] { work(); }).detach();
      ++threads;
    } catch (const std::system_error&) {
      if (threads == 0) throw;
    }
  }

  [[noreturn]] void work() {
    is_pool_thread = true;
    for (;;) {
      spin_until([&] { return !is_empty.load(std::memory_order_relaxed); });
      auto lock = lock_briefly_held(mutex);
      ++sleeping;
      has_job.wait(lock, [&] { return !jobs.empty(); });
      --sleeping;
      auto job = std::move(jobs.front());
      jobs.pop_front();
      is_empty.store(jobs.empty(), std::memory_order_relaxed);
      ++busy;
      lock.unlock();
      job();
      job = nullptr;
      lock = lock_briefly_held(mutex);
      if (std::exchange(is_finishing, false)) --finishing;
      --busy;
      has_finished.notify_all();
    }
  }
};

pool& the_pool() { return process_wide<pool>(); }

} // namespace

void run(std::function<void()> job) {
  pool& state = the_pool();
  const auto lock = lock_briefly_held(state.mutex);
  state.jobs.push_back(std::move(job));
  try {
    state.staff();
  } catch (...) {
    state.jobs.pop_back();
    throw;
  }
  state.is_empty.store(false, std::memory_order_relaxed);
}

void note_finishing() {
  if (is_pool_thread && !std::exchange(is_finishing, true)) ++the_pool().finishing;
}

bool is_own_thread() { return is_pool_thread; }

void drain() {
  pool& state = the_pool();
  std::unique_lock lock(state.mutex);
  state.has_finished.wait(
      lock, [&] { return state.jobs.empty() && state.busy == (is_pool_thread ? 1U : 0U); });
}

blocked_scope::blocked_scope() {
  if (!is_pool_thread || blocked_depth++ > 0) return;
  const std::lock_guard lock(the_pool().mutex);
  if (std::exchange(is_finishing, false)) --the_pool().finishing;
  ++the_pool().blocked;
  the_pool().staff();
}

blocked_scope::~blocked_scope() {
  if (!is_pool_thread || --blocked_depth > 0) return;
  const std::lock_guard lock(the_pool().mutex);
  --the_pool().blocked;
}

} // namespace sycl::detail::host_pool

void sycl::detail::start_service(const char* name, std::function<void()> body) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const scope_exit restore([&] { pthread_sigmask(SIG_SETMASK, &before, nullptr); });
  std::thread([name, body = std::move(body)] {
    pthread_setname_np(pthread_self(), name);
    std::fesetenv(FE_DFL_ENV);
    body();
  }).detach();
}
