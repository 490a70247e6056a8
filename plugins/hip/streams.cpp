// The adapter's streams and events.
#include "hip/libhip.hpp"

#include <cmath>

using namespace pi::hip;

namespace pi::gpu::driver {
namespace {

/// The plugin's exit handler has finished all work by the time that HIP shuts down.
void check_wait(hipError_t result) {
  if (result != hipErrorDeinitialized) check(result, "wait for the device");
}

} // namespace

stream create_stream() {
  hipStream_t created = nullptr;
  check(api.hipStreamCreateWithFlags(&created, hipStreamNonBlocking), "create a stream");
  return std::bit_cast<stream>(created);
}

void destroy(stream handle) noexcept { api.hipStreamDestroy(native(handle)); }

void synchronize(stream handle) { check_wait(api.hipStreamSynchronize(native(handle))); }

bool is_done(stream handle) noexcept {
  return api.hipStreamQuery(native(handle)) != hipErrorNotReady;
}

void wait_for(stream waiter, event awaited) {
  check_wait(api.hipStreamWaitEvent(native(waiter), native(awaited), 0));
}

event create_event(bool is_timed) {
  // By default an event promises its work only to the same device, and other devices wait for it
  // too.
  const unsigned flags =
      (is_timed ? hipEventDefault : hipEventDisableTiming) | hipEventReleaseToSystem;
  hipEvent_t created = nullptr;
  check(api.hipEventCreateWithFlags(&created, flags), "create an event");
  return std::bit_cast<event>(created);
}

void destroy(event handle) noexcept { api.hipEventDestroy(native(handle)); }

void record(event handle, stream after) {
  check_wait(api.hipEventRecord(native(handle), native(after)));
}

void synchronize(event handle) { check_wait(api.hipEventSynchronize(native(handle))); }

bool is_done(event handle) noexcept {
  return api.hipEventQuery(native(handle)) != hipErrorNotReady;
}

std::int64_t elapsed_ns(event from, event to) {
  float milliseconds = 0;
  check(api.hipEventElapsedTime(&milliseconds, native(from), native(to)), "time an event");
  return std::llround(static_cast<double>(milliseconds) * 1e6);
}

} // namespace pi::gpu::driver
