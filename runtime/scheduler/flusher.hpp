// The thread that sends on the launches that queues hold back, if nothing else does in time. It
// sleeps for good once no queue has held any for a moment.
#pragma once

#include <cstdint>

namespace sycl::detail {

class lane_set;

namespace flusher {

/// Never 0. A forked child has another, and must have its queues watched anew.
std::uint64_t generation();
/// Calls `flush_overdue` of `lanes` until that gives nothing. Gives false if there can be no
/// thread.
bool watch(lane_set& lanes);
/// After this the thread leaves `lanes` alone.
void forget(const lane_set& lanes);

} // namespace flusher
} // namespace sycl::detail
