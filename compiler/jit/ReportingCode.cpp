// Device code that fills the reports of pi/gpu_kernel.h. A driver's own assert would leave the
// device unusable for the rest of the process, and its printf is not C's.
#include <pi/gpu_kernel.h>

namespace {

template <unsigned Size>
void copyText(char (&To)[Size], const char* From) {
  unsigned Length = 0;
#pragma nounroll
  for (; Length + 1 < Size && From[Length] != 0; ++Length) To[Length] = From[Length];
  To[Length] = 0;
}

/// Calls `Put` with each byte of a record.
template <class Sink>
void walkRecord(const char* Format, const uint64_t* Arguments, uint32_t Count, const Sink& Put) {
  const auto Next = [&] { return Count == 0 ? 0 : (--Count, *Arguments++); };
  bool IsInConversion = false;
  int Precision = -1;
  for (char C = 0; (C = *Format++) != 0;) {
    Put(C);
    if (!IsInConversion) {
      IsInConversion = C == '%';
      Precision = -1;
      continue;
    }
    IsInConversion = pi_gpu_continues_conversion(C) != 0;
    if (C == '.') Precision = 0;
    if (C >= '0' && C <= '9' && Precision >= 0) Precision = 10 * Precision + (C - '0');
    if (C == '%' || (IsInConversion && C != '*')) continue;
    const uint64_t Value = Next();
    if (C == '*' && Precision == 0) Precision = static_cast<int>(Value);
    if (C != 's') {
      for (unsigned Shift = 0; Shift < 64; Shift += 8) Put(static_cast<char>(Value >> Shift));
      continue;
    }
    const char* Text = __builtin_bit_cast(const char*, Value);
    for (int I = 0; Text && I != Precision && Text[I] != 0; ++I) Put(Text[I]);
    Put(0);
  }
  Put(0);
}

} // namespace

extern "C" [[clang::sycl_external]] int recordPrint(pi_gpu_print_log* Log, const char* Format,
                                                    const uint64_t* Arguments, uint32_t Count) {
  constexpr uint32_t Room = sizeof Log->records;
  // So that the count cannot wrap.
  if (__atomic_load_n(&Log->reserved, __ATOMIC_RELAXED) > Room) return -1;
  uint32_t Size = 0;
  walkRecord(Format, Arguments, Count, [&](char) { ++Size; });
  uint32_t At =
      __scoped_atomic_fetch_add(&Log->reserved, Size, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
  if (At + Size > Room) {
    if (At <= Room) Log->end = At;
    return -1;
  }
  walkRecord(Format, Arguments, Count, [&](char C) { Log->records[At++] = C; });
  return 0;
}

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
