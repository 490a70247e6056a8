// Device code. CUDA's own assert would leave the device unusable for the rest of the process.
#include <pi/gpu_kernel.h>

namespace {

template <unsigned Size>
void copyText(char (&To)[Size], const char* From) {
  unsigned Length = 0;
#pragma nounroll
  for (; Length + 1 < Size && From[Length] != 0; ++Length) To[Length] = From[Length];
  To[Length] = 0;
}

} // namespace

extern "C" [[clang::sycl_external]] void reportFailure(pi_gpu_failure* Failure,
                                                       uint64_t LaunchNumber, const char* Message,
                                                       const char* File, uint32_t Line) {
  // A plain read first, since all work-items may fail and an atomic on host memory is slow.
  uint32_t State = __atomic_load_n(&Failure->state, __ATOMIC_RELAXED);
  if (State != PI_GPU_NO_FAILURE || !__scoped_atomic_compare_exchange_n(
                                        &Failure->state, &State, PI_GPU_FAILURE_CLAIMED, false,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE))
    return;
  Failure->line = Line;
  Failure->launch_number = LaunchNumber;
  copyText(Failure->message, Message);
  copyText(Failure->file, File);
  __atomic_store_n(&Failure->state, PI_GPU_FAILURE_WRITTEN, __ATOMIC_RELEASE);
}
