// Starting and ending the pool's threads.
#include "common/error.hpp"
#include "engine/thread_pool.hpp"

#include <algorithm>
#include <csignal>

namespace pi::cpu {

thread_pool::thread_pool(unsigned width, const std::vector<unsigned>& cpus, bool takes_guests)
    : width_(width), takes_guests_(takes_guests) {
  for (const unsigned cpu : cpus) CPU_SET_S(cpu, sizeof affinity_, affinity_.data());
  // Even one core has a worker, so that commands start without a wait.
  for (unsigned number = 0; number < std::max(width, 2U); ++number)
    seats_.emplace_back(number % width, width);
  threads_.reserve(seats_.size());
}

/// Gives 0 or an errno value. The caller holds the mutex.
template <void (thread_pool::*Body)()>
int thread_pool::spawn() {
  const auto body = [](void* argument) -> void* {
    auto& pool = *static_cast<thread_pool*>(argument);
    pthread_setname_np(pthread_self(), "pisycl-cpu");
    // The thread that started this one may be pinned to a single core.
    sched_setaffinity(0, sizeof pool.affinity_, pool.affinity_.data());
    (pool.*Body)();
    return nullptr;
  };
  // Signals to the process are for the program's own threads, but faults and profilers need us.
  sigset_t blocked, previous;
  sigfillset(&blocked);
  for (const int own : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGPROF})
    sigdelset(&blocked, own);
  pthread_sigmask(SIG_SETMASK, &blocked, &previous);
  pthread_t thread;
  const int status = pthread_create(&thread, nullptr, body, this);
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  if (status == 0) threads_.push_back(thread);
  return status;
}

void thread_pool::start_first_worker() {
  can_add_workers_ = true;
  add_workers(1);
  if (workers_ == 0)
    throw error(PI_ERROR_OUT_OF_RESOURCES,
                "cannot start a thread: the process is at its limit of threads or memory");
}

void thread_pool::add_workers(unsigned count) noexcept {
  if (!can_add_workers_) return;
  const std::lock_guard lock(threads_mutex_);
  for (; count != 0 && !stopping_; --count) {
    if (workers_ + 1 == seats_.size()) break;
    ++searching_;
    ++workers_;
    if (spawn<&thread_pool::work>() == 0) continue;
    --searching_;
    --workers_;
    can_add_workers_ = false;
    return;
  }
  if (workers_ + 1 == seats_.size()) can_add_workers_ = false;
}

void thread_pool::add_standby() noexcept {
  const std::lock_guard lock(threads_mutex_);
  // Without it, the workers still finish everything.
  if (!stopping_) spawn<&thread_pool::stand_by>();
}

void thread_pool::drain() noexcept {
  const sleeping_guest sleeping(*this);
  for (spinner spin; unfinished_ != 0;)
    if (!spin.pause()) usleep(200);
}

void thread_pool::stop() noexcept {
  if (workers_ == 0) return;
  drain();
  {
    const std::lock_guard lock(threads_mutex_);
    stopping_ = true;
  }
  ++epoch_;
  wake_on(epoch_);
  wake_standby();
  for (const pthread_t thread : threads_) pthread_join(thread, nullptr);
  threads_.clear();
  workers_ = seated_workers_ = searching_ = sleeping_ = 0;
  stopping_ = false;
}

void thread_pool::forget_threads() noexcept {
  // Any of the parent's threads may have held a lock.
  std::construct_at(&threads_mutex_);
  std::construct_at(&ready_);
  threads_.clear();
  for (seat& each : seats_) each.led.abandon();
  workers_ = seated_workers_ = searching_ = sleeping_ = sleeping_guests_ = unfinished_ = 0;
  first_seat_taken_ = false;
  first_worker_shuns_ = -1;
}

} // namespace pi::cpu
