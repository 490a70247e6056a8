// The adapter's streams and events.
#include "cuda/libcuda.hpp"

#include <cmath>

using namespace pi::cuda;

namespace pi::gpu::driver {
namespace {

/// The plugin's exit handler has finished all work by the time that the driver shuts down.
void check_wait(CUresult result) {
  if (result != CUDA_ERROR_DEINITIALIZED) check(result, "wait for the device");
}

} // namespace

stream create_stream() {
  CUstream created = nullptr;
  check(api.cuStreamCreate(&created, CU_STREAM_NON_BLOCKING), "create a stream");
  return std::bit_cast<stream>(created);
}

void destroy(stream handle) noexcept { api.cuStreamDestroy(native(handle)); }

void synchronize(stream handle) { check_wait(api.cuStreamSynchronize(native(handle))); }

bool is_done(stream handle) noexcept {
  return api.cuStreamQuery(native(handle)) != CUDA_ERROR_NOT_READY;
}

context context_of(stream handle) {
  CUcontext owner = nullptr;
  check(api.cuStreamGetCtx(native(handle), &owner), "find the stream's context");
  return std::bit_cast<context>(owner);
}

void wait_for(stream waiter, event awaited) {
  check_wait(api.cuStreamWaitEvent(native(waiter), native(awaited), 0));
}

event create_event(bool is_timed) {
  CUevent created = nullptr;
  check(api.cuEventCreate(&created, is_timed ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING),
        "create an event");
  return std::bit_cast<event>(created);
}

void destroy(event handle) noexcept { api.cuEventDestroy(native(handle)); }

void record(event handle, stream after) {
  check_wait(api.cuEventRecord(native(handle), native(after)));
}

void synchronize(event handle) { check_wait(api.cuEventSynchronize(native(handle))); }

bool is_done(event handle) noexcept {
  return api.cuEventQuery(native(handle)) != CUDA_ERROR_NOT_READY;
}

std::int64_t elapsed_ns(event from, event to) {
  float milliseconds = 0;
  check(api.event_elapsed_time(&milliseconds, native(from), native(to)), "time an event");
  return std::llround(static_cast<double>(milliseconds) * 1e6);
}

} // namespace pi::gpu::driver
