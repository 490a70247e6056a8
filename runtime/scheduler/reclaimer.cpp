#include "scheduler/reclaimer.hpp"

#include <deque>
#include <mutex>
#include <optional>

namespace sycl::detail::reclaimer {
namespace {

/// How far a loop that allocates, submits and frees may run ahead of the device.
constexpr std::size_t max_waiting_bytes = std::size_t{1} << 30;

/// An action may add another, which must not start a collection within this one.
thread_local bool is_in_action = false;

struct entry {
  std::vector<ref<event_impl>> events;
  std::function<void()> action;
  std::size_t bytes;
};

struct backlog {
  std::mutex mutex;
  std::deque<entry> entries;
  std::atomic<std::size_t> count = 0;
  std::atomic<std::size_t> bytes = 0;

  void push(entry next) {
    const std::lock_guard lock(mutex);
    bytes += next.bytes;
    entries.push_back(std::move(next));
    count = entries.size();
  }

  std::optional<entry> pop() {
    if (count == 0) return std::nullopt;
    const std::lock_guard lock(mutex);
    if (entries.empty()) return std::nullopt;
    entry first = std::move(entries.front());
    entries.pop_front();
    bytes -= first.bytes;
    count = entries.size();
    return first;
  }
};

backlog& waiting() {
  static auto* const instance = new backlog;
  return *instance;
}

/// Runs the action if it is due, or else puts it last. Returns whether it ran.
bool try_run(entry next, bool wait_for_devices) {
  while (!next.events.empty()) {
    event_impl& event = *next.events.back();
    if (wait_for_devices && event.current_stage() == event_impl::stage::enqueued) event.wait();
    if (!event.is_done()) {
      waiting().push(std::move(next));
      return false;
    }
    next.events.pop_back();
  }
  const bool was_in_action = std::exchange(is_in_action, true);
  next.action();
  is_in_action = was_in_action;
  return true;
}

} // namespace

void run_after(std::vector<ref<event_impl>> events, std::function<void()> action,
               std::size_t bytes) {
  if (!is_in_action) {
    collect();
    if (bytes > 0 && waiting().bytes > max_waiting_bytes) collect_all();
  }
  try_run({std::move(events), std::move(action), bytes}, false);
}

void collect() {
  while (std::optional<entry> next = waiting().pop())
    if (!try_run(std::move(*next), false)) return;
}

bool collect_all() {
  bool any = false;
  for (std::size_t left = waiting().count; left > 0; --left)
    if (std::optional<entry> next = waiting().pop()) any |= try_run(std::move(*next), true);
  return any;
}

} // namespace sycl::detail::reclaimer
