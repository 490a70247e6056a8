/* What a test can ask of the Level Zero test driver. Open the library that ZE_ENABLE_ALT_DRIVERS
 * names with dlopen, and find these with dlsym. Any thread may call them. */
#ifndef ZE_TEST_DRIVER_H
#define ZE_TEST_DRIVER_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* The value of a counter, or -1 if none has that name. Commands count when they are submitted.
 *
 *   zeFenceCreate, ...                 Calls of that entry point.
 *   commands.compute, commands.copy    Commands on that engine group.
 *   work.compute, work.copy            Of those, the kernels, copies and fills.
 *   largest_list, largest_list.work    The most of either in one executed regular list.
 *   allocations, objects               Live allocations, and live handles of all other kinds.
 *   breaches                           Lines reported. */
int64_t ze_test_driver_counter(const char* name);

/* Sets every counter to zero, but for `allocations` and `objects`. */
void ze_test_driver_reset_counters(void);

/* While `hold` is not zero, no command starts. Those that are running finish. */
void ze_test_driver_hold(int hold);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
