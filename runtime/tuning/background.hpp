// The one thread that compiles tuned kernels. It starts on demand, and sleeps when it has no job.
#pragma once

#include <functional>

namespace sycl::detail::background {

/// Runs `job`, which does not throw, after those before it. It never runs if the program ends
/// first, or if there can be no thread. If it `delays_fork`, it must not fork.
void run(std::function<void()> job, bool delays_fork);

/// For the program's exit: drops all jobs, now and later, but waits for one that has started.
void stop();

} // namespace sycl::detail::background
