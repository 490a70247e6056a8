// What the pool's threads do, and how they are woken.
#include "engine/thread_pool.hpp"

#include <algorithm>

namespace pi::cpu {
namespace {

/// Idle workers look at the ready list this often between them. The delay lets a thread that
/// submits and waits run its own command, and lets a chain of commands cross over in batches.
constexpr std::uint64_t poll_interval_ns = 5'000;
/// A helper stays this long with a job before it lets other duties call it away.
constexpr std::uint64_t min_stay_ns = 50'000;
/// The standby's naps grow from the first to the second while it is not needed.
constexpr long min_nap_ns = 250'000;
constexpr long max_nap_ns = 4'000'000;

/// Linux often wakes a thread on the core of its waker, above all in a virtual machine, where an
/// idle core looks taken. A guest goes on running, so a worker sleeps barred from its core.
class away_from_cpu {
public:
  /// Does nothing if `cpu` is negative, or the only one that the thread may use.
  explicit away_from_cpu(int cpu) {
    if (cpu < 0 || sched_getaffinity(0, sizeof allowed_, allowed_.data()) != 0) return;
    cpu_mask others = allowed_;
    CPU_CLR_S(cpu, sizeof others, others.data());
    is_barred_ = sched_setaffinity(0, sizeof others, others.data()) == 0;
  }
  away_from_cpu(const away_from_cpu&) = delete;
  away_from_cpu& operator=(const away_from_cpu&) = delete;
  ~away_from_cpu() {
    if (is_barred_) sched_setaffinity(0, sizeof allowed_, allowed_.data());
  }

private:
  cpu_mask allowed_{};
  bool is_barred_ = false;
};

} // namespace

void thread_pool::post(runnable& item) noexcept {
  unfinished_.fetch_add(1);
  ready_.push(item);
  if (searching_.load() == 0) summon(1);
}

void thread_pool::summon(unsigned count) noexcept {
  epoch_.fetch_add(1);
  const unsigned sleeping = sleeping_.load();
  if (sleeping == 0 && !can_add_workers_.load(std::memory_order_relaxed)) return;
  const unsigned lacking = count - std::min(count, searching_.load());
  if (lacking != 0 && sleeping != 0) {
    lift_stale_bar();
    wake_on(epoch_, static_cast<int>(lacking));
  }
  if (lacking > sleeping) add_workers(lacking - sleeping);
}

/// If the program has moved, the core that the workers shun may be free. One can take it.
void thread_pool::lift_stale_bar() noexcept {
  const int shunned = first_worker_shuns_.load();
  if (shunned < 0 || shunned == sched_getcpu() || first_worker_shuns_.exchange(-1) < 0) return;
  sched_setaffinity(first_worker_id_.load(), sizeof affinity_, affinity_.data());
}

void thread_pool::wake_standby() noexcept {
  standby_epoch_.fetch_add(1);
  wake_on(standby_epoch_);
}

bool thread_pool::has_work() const {
  return has_posted() ||
         std::ranges::any_of(seats_, [](const seat& each) { return each.led.is_open(); });
}

bool thread_pool::attend_posted(seat& place, bool is_worker) {
  runnable* const item = ready_.pop();
  if (!item) return false;
  if (is_worker) searching_.fetch_sub(1);
  if (has_posted()) summon(1);
  item->attend(place);
  if (is_worker) searching_.fetch_add(1);
  unfinished_.fetch_sub(1);
  return true;
}

/// Returns when there has been no work for a while, or the thread is to give up its seat.
void thread_pool::serve(seat& place, bool is_worker) {
  const auto must_leave = [&] {
    return stopping_.load(std::memory_order_relaxed) ||
           (!is_worker && guest_came_.load(std::memory_order_relaxed));
  };
  while (!must_leave()) {
    const auto epoch = epoch_.load();
    std::uint64_t called_since = 0;
    const auto called_away = [&] {
      if (!has_posted() && !must_leave()) return false;
      const auto now = now_ns();
      if (called_since == 0) called_since = now;
      return now - called_since > min_stay_ns;
    };
    const bool helped = help_jobs(place, [](const void*) { return true; }, called_away);
    if (attend_posted(place, is_worker) || helped) continue;

    spinner spin;
    for (auto next_poll = poll_interval_ns; epoch_.load() == epoch && !must_leave();) {
      if (!spin.pause()) return;
      if (spin.elapsed_ns() < next_poll) continue;
      if (has_posted()) break;
      next_poll = spin.elapsed_ns() + poll_interval_ns * (workers_.load() - sleeping_.load());
    }
  }
}

void thread_pool::work() {
  const unsigned number = seated_workers_.fetch_add(1) + 1;
  if (number == 1) {
    first_worker_id_.store(gettid());
    add_standby();
  }
  for (;;) {
    if (standby_dormant_.load() && standby_dormant_.exchange(false)) wake_standby();
    serve(seats_[number], true);
    sleeping_.fetch_add(1);
    searching_.fetch_sub(1);
    const auto epoch = epoch_.load();
    if (stopping_.load()) return;
    if (!has_work()) {
      herald_.on_sleep();
      const int shunned = guest_cpu_.load(std::memory_order_relaxed);
      const away_from_cpu away(shunned);
      if (number == 1) first_worker_shuns_.store(shunned);
      sleep_on(epoch_, epoch);
      if (number == 1) first_worker_shuns_.store(-1);
    }
    searching_.fetch_add(1);
    sleeping_.fetch_sub(1);
  }
}

void thread_pool::stand_by() {
  for (long nap_ns = min_nap_ns;;) {
    const auto epoch = standby_epoch_.load();
    if (stopping_.load()) return;
    const auto pool_is_idle = [&] { return sleeping_.load() == workers_.load() && !has_work(); };
    if (pool_is_idle()) standby_dormant_.store(true);
    const bool is_dormant = standby_dormant_.load() && pool_is_idle();
    sleep_on(standby_epoch_, epoch, is_dormant ? 0 : nap_ns);
    nap_ns = is_dormant ? min_nap_ns : std::min(2 * nap_ns, max_nap_ns);

    // The searching workers may all be held up in long chunks while others sleep.
    if (has_posted() && searching_.load() != 0) summon(searching_.load() + 1);
    // Work that has only just woken the pool is likely to get a guest.
    if (is_dormant && takes_guests_ && sleeping_guests_.load() == 0) continue;
    if (guest_came_.exchange(false) || !has_work() || !take_first_seat()) continue;
    serve(seats_[0], false);
    leave_first_seat();
    nap_ns = min_nap_ns;
  }
}

thread_pool::sleeping_guest::sleeping_guest(thread_pool& pool) : pool_(pool) {
  pool.guest_came_.store(false);
  pool.sleeping_guests_.fetch_add(1);
  if (!pool.first_seat_taken_.load() && pool.has_work()) pool.wake_standby();
}

thread_pool::sleeping_guest::~sleeping_guest() {
  pool_.sleeping_guests_.fetch_sub(1);
  pool_.note_guest();
}

} // namespace pi::cpu
