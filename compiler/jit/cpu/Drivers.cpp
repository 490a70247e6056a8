// The two forms of pi_cpu_kernel::run, as device code. The JIT defines what they call.
#include <pi/cpu_kernel.h>

/// Takes the arguments that Layout.h lists.
using Body = void(const void* Closure, const pi_cpu_launch* Launch, void* Local, void* Private,
                  uint64_t X, uint64_t Y, uint64_t Z, uint64_t VectorIndex, uint64_t Remaining,
                  uint64_t Lane);

extern "C" {

Body runGroup, runVector, runRemainder, runItem;
/// The end of a row runs one work-item at a time if it has no more than ScalarLimit.
extern const uint64_t VectorWidth, ScalarLimit;
/// The axes of the launch that X and Y run along.
extern const uint64_t ColumnAxis, RowAxis;

[[clang::sycl_external]] void driveItems(const void* __restrict Closure,
                                         const pi_cpu_launch* __restrict Launch, uint64_t Begin,
                                         uint64_t End, void* __restrict Local,
                                         void* __restrict Private) {
  const uint64_t Columns = Launch->global_size[ColumnAxis];
  const uint64_t Rows = Launch->global_size[RowAxis];
  uint64_t X = Begin % Columns;
  uint64_t Y = Begin / Columns % Rows;
  uint64_t Z = Begin / Columns / Rows;
  while (Begin < End) {
    // No vector crosses a multiple of 2^31, so ids that are cut to an int stay in order.
    const uint64_t Limit = __builtin_elementwise_min(Columns, (X | INT32_MAX) + 1);
    const uint64_t Stop = X + __builtin_elementwise_min(End - Begin, Limit - X);
    Begin += Stop - X;
    for (; Stop - X >= VectorWidth; X += VectorWidth)
      runVector(Closure, Launch, Local, Private, X, Y, Z, 0, VectorWidth, 0);
    if (ScalarLimit < VectorWidth && Stop - X > ScalarLimit)
      runRemainder(Closure, Launch, Local, Private, X, Y, Z, 0, Stop - X, 0);
    else if (VectorWidth > 1 && ScalarLimit > 0)
      for (; X < Stop; ++X) runItem(Closure, Launch, Local, Private, X, Y, Z, 0, 1, 0);
    X = Stop;
    if (X < Columns) continue;
    X = 0;
    if (++Y == Rows) Y = 0, ++Z;
  }
}

[[clang::sycl_external]] void driveGroups(const void* __restrict Closure,
                                          const pi_cpu_launch* __restrict Launch, uint64_t Begin,
                                          uint64_t End, void* __restrict Local,
                                          void* __restrict Private) {
  const uint64_t Columns = Launch->global_size[ColumnAxis] / Launch->local_size[ColumnAxis];
  const uint64_t Rows = Launch->global_size[RowAxis] / Launch->local_size[RowAxis];
  uint64_t X = Begin % Columns;
  uint64_t Y = Begin / Columns % Rows;
  uint64_t Z = Begin / Columns / Rows;
  for (; Begin < End; ++Begin) {
    runGroup(Closure, Launch, Local, Private, X, Y, Z, 0, 0, 0);
    if (++X < Columns) continue;
    X = 0;
    if (++Y == Rows) Y = 0, ++Z;
  }
}
}
