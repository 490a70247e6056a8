// The threads that run host tasks. They start on demand.
#pragma once

#include <pthread.h>

#include <chrono>
#include <functional>
#include <mutex>
#include <thread>

namespace sycl::detail {

namespace host_pool {

/// Runs `job`, which does not throw, on another thread. Throws if there is none and none can start.
void run(std::function<void()> job);
/// The caller's job is about to end, so the next one may wait for this thread rather than wake
/// another.
void note_finishing();
bool is_own_thread();
/// Waits until there is no job but the caller's own.
void drain();

/// Tells the pool that the calling thread, if it is one of its own, waits for another job.
class blocked_scope {
public:
  blocked_scope();
  blocked_scope(const blocked_scope&) = delete;
  blocked_scope& operator=(const blocked_scope&) = delete;
  ~blocked_scope();
};

} // namespace host_pool

/// Starts a detached thread of the runtime's own, which takes none of the program's signals and has
/// the default floating-point environment. Throws std::system_error if it cannot.
void start_service(const char* name, std::function<void()> body);

/// A `T` that is never destroyed. A forked child gets a new one, since it lacks the threads that
/// the old one counts or is locked by.
template <class T>
T& process_wide() {
  static T* instance = [] {
    pthread_atfork(nullptr, nullptr, [] { new (&process_wide<T>()) T; });
    return new T;
  }();
  return *instance;
}

/// Polls `is_ready` for about as long as sleeping and waking would take, and gives its last answer.
template <class Predicate>
bool spin_until(Predicate is_ready) {
  using clock = std::chrono::steady_clock;
  const auto start = clock::now();
  while (!is_ready()) {
    const auto spent = clock::now() - start;
    if (spent > std::chrono::microseconds(50)) return false;
    // What is awaited may need this core.
    if (spent > std::chrono::microseconds(2)) std::this_thread::yield();
  }
  return true;
}

/// Locks a mutex that another thread is likely to hold for a moment, without going to sleep.
inline std::unique_lock<std::mutex> lock_briefly_held(std::mutex& mutex) {
  std::unique_lock lock(mutex, std::try_to_lock);
  if (!lock && !spin_until([&] { return lock.try_lock(); })) lock.lock();
  return lock;
}

} // namespace sycl::detail
