// Gives back what pending commands may still use, once they are done. It has no thread: it looks
// again whenever the program allocates, frees or waits. Any call may run actions, and through them
// the user's deleters.
#pragma once

#include "scheduler/event_impl.hpp"

#include <functional>

namespace sycl::detail::reclaimer {

/// Runs `action`, which does not throw, now or later, when `events` are done. `bytes` is how much
/// it frees. If too much is waiting to be freed, this waits for the devices.
void run_after(std::vector<ref<event_impl>> events, std::function<void()> action,
               std::size_t bytes = 0);

/// Runs some of the actions that are due, at a bounded cost beyond theirs.
void collect();

/// Waits for the devices, but not for held commands, and runs all actions that are then due.
/// Returns whether there were any.
bool collect_all();

} // namespace sycl::detail::reclaimer
