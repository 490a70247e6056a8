#pragma once

#include "engine/herald.hpp"
#include "engine/job.hpp"
#include "engine/ready_list.hpp"

#include <array>
#include <deque>
#include <mutex>
#include <pthread.h>

namespace pi::cpu {

/// Linux supports at most 8,192 CPUs.
using cpu_mask = std::array<cpu_set_t, 8192 / CPU_SETSIZE>;

/// What a thread needs to run tasks. There is one for each core.
struct seat {
  seat(unsigned share, unsigned shares) : share(share), led(shares) {}

  const unsigned share;
  scratch memory;
  job led;
};

/// Keeps `width` cores busy, and no more.
///
/// Seat 0 is for a guest: a thread of the program that waits for work, and runs it meanwhile. Each
/// other seat has a worker. When no guest comes, a standby thread takes seat 0. Threads start when
/// they are first needed, spin briefly when work runs out, and then sleep.
class thread_pool {
public:
  /// Its threads keep to `cpus`. Guests do not, so a pool for part of the machine takes none.
  thread_pool(unsigned width, const std::vector<unsigned>& cpus, bool takes_guests = true);
  thread_pool(const thread_pool&) = delete;
  thread_pool& operator=(const thread_pool&) = delete;
  ~thread_pool() { stop(); }

  /// Makes sure that what is posted will run. Throws if no thread can be started.
  void start() {
    if (workers_.load(std::memory_order_relaxed) == 0) start_first_worker();
  }
  /// Has a thread of the pool attend to `item` within microseconds, if one is free.
  void post(runnable& item) noexcept;
  bool has_posted() const { return !ready_.is_empty(); }

  /// Says that a thread of the program runs a tiny command itself.
  void note_tiny_command() noexcept {
    if (herald_.on_tiny_command() && width_ > 1) summon(workers_.load(std::memory_order_relaxed));
  }

  /// Runs all of `work`, on other threads too if that is faster. Guests know it by `owner`.
  void execute(const task& work, seat& place, const void* owner) noexcept;

  /// Waits for all that is posted to any pool.
  void drain() noexcept;
  /// Drains the pool and ends its threads. It can be started again.
  void stop() noexcept;
  /// For the child of a fork, which has none of the threads.
  void forget_threads() noexcept;

  /// A thread of the program, for as long as it waits actively.
  class guest {
  public:
    explicit guest(thread_pool& pool) : pool_(pool) { pool.note_guest(); }
    guest(const guest&) = delete;
    guest& operator=(const guest&) = delete;
    ~guest() {
      if (is_seated_) pool_.leave_first_seat();
    }

    bool is_of(const thread_pool& pool) const { return &pool == &pool_; }
    /// Null while another thread has it.
    seat* take_seat() {
      if (!is_seated_) is_seated_ = pool_.takes_guests_ && pool_.take_first_seat();
      return is_seated_ ? &pool_.seats_[0] : nullptr;
    }
    /// Once seated, helps with a job if `wanted(its owner)`, and gives whether there was one.
    template <class Wanted>
    bool help(Wanted wanted) {
      const auto epoch = pool_.epoch_.load();
      return std::exchange(epoch_seen_, epoch) != epoch &&
             pool_.help_jobs(pool_.seats_[0], wanted, [] { return false; });
    }
    /// The next `help` is for another owner, so it must look at jobs that it has seen.
    void look_again() { epoch_seen_ = -1; }

  private:
    thread_pool& pool_;
    bool is_seated_ = false;
    std::int64_t epoch_seen_ = -1;
  };

  /// A thread of the program, for as long as it sleeps in a wait. The standby has its core.
  class sleeping_guest {
  public:
    explicit sleeping_guest(thread_pool& pool);
    sleeping_guest(const sleeping_guest&) = delete;
    sleeping_guest& operator=(const sleeping_guest&) = delete;
    ~sleeping_guest();

  private:
    thread_pool& pool_;
  };

private:
  template <class Wanted, class CalledAway>
  bool help_jobs(seat& place, Wanted wanted, CalledAway called_away) {
    bool helped = false;
    for (seat& other : seats_)
      helped |= other.led.help(place.share, place.memory, wanted, called_away);
    return helped;
  }

  void note_guest() {
    if (!takes_guests_) return;
    if (!guest_came_.load(std::memory_order_relaxed))
      guest_came_.store(true, std::memory_order_relaxed);
    if (const int cpu = sched_getcpu(); cpu != guest_cpu_.load(std::memory_order_relaxed))
      guest_cpu_.store(cpu, std::memory_order_relaxed);
  }
  bool take_first_seat() {
    return !first_seat_taken_.load(std::memory_order_relaxed) &&
           !first_seat_taken_.exchange(true, std::memory_order_acquire);
  }
  void leave_first_seat() { first_seat_taken_.store(false, std::memory_order_release); }

  // In execute.cpp.
  void fan_out(const task& work, std::uint64_t begin, float expected_ns, seat& place,
               const void* owner);

  // In thread_pool.cpp.
  void summon(unsigned count) noexcept;
  void lift_stale_bar() noexcept;
  void wake_standby() noexcept;
  bool has_work() const;
  bool attend_posted(seat& place, bool is_worker);
  void serve(seat& place, bool is_worker);
  void work();
  void stand_by();

  // In threads.cpp.
  void start_first_worker();
  void add_workers(unsigned count) noexcept;
  void add_standby() noexcept;
  template <void (thread_pool::*Body)()>
  int spawn();

  const unsigned width_;
  const bool takes_guests_;
  std::deque<seat> seats_;
  /// The number started.
  std::atomic<unsigned> workers_{0};
  std::atomic<bool> can_add_workers_{true};
  std::atomic<bool> stopping_{false};

  ready_list ready_;
  /// Posted and not yet attended to the end. Pools count together, as one may post to another.
  alignas(line_size) static inline std::atomic<unsigned> unfinished_{0};
  /// Workers that are awake and attend to nothing, so they will see what is posted.
  alignas(line_size) std::atomic<unsigned> searching_{0};

  /// Changes when there is news for idle threads.
  alignas(line_size) std::atomic<std::uint32_t> epoch_{0};
  std::atomic<unsigned> sleeping_{0};
  /// The core that the first worker is barred from while it sleeps, or -1.
  std::atomic<int> first_worker_shuns_{-1};
  std::atomic<pid_t> first_worker_id_{0};

  alignas(line_size) std::atomic<bool> first_seat_taken_{false};
  /// Since the standby last looked.
  alignas(line_size) std::atomic<bool> guest_came_{false};
  /// Where a guest last ran, or -1.
  std::atomic<int> guest_cpu_{-1};
  std::atomic<unsigned> sleeping_guests_{0};
  std::atomic<std::uint32_t> standby_epoch_{0};
  std::atomic<bool> standby_dormant_{false};

  alignas(line_size) herald herald_;

  std::mutex threads_mutex_;
  std::vector<pthread_t> threads_;
  std::atomic<unsigned> seated_workers_{0};
  cpu_mask affinity_{};
};

} // namespace pi::cpu
