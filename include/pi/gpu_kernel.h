/* How a GPU plugin launches a kernel that the JIT compiled.
 *
 * The kernel takes a pi_gpu_launch after its own arguments. One thread runs one work-item, and one
 * block one work-group. A PI_BINARY_PTX holds two modules with a zero byte between them, each with
 * one form of the kernel:
 *
 *   narrow  One grid covers the launch, and no global size exceeds PI_GPU_MAX_NARROW_SIZE. Ids are
 *           computed in 32 bits.
 *   wide    Any size. The plugin cuts the launch into grids that the device takes.
 *
 * PTX that was compiled for small launches has only the first module. So does PTX from elsewhere,
 * which need not take the last argument. */
#ifndef PI_GPU_KERNEL_H
#define PI_GPU_KERNEL_H

#include <stdint.h>

/* A binary starts with this comment if each of its threads first waits, by griddepcontrol.wait, for
 * the kernel before it. The driver then need not order the two, and a launch costs less. */
#define PI_GPU_WAITS_ITSELF "// waits for its predecessor\n"

#define PI_GPU_MAX_WORK_GROUP_SIZE 1024
/* The most threads in a block of a kernel without work-groups. Its blocks may overhang the range.
 */
#define PI_GPU_MAX_FREE_BLOCK_SIZE 256
#define PI_GPU_MAX_NARROW_SIZE (0x7fffffffU - PI_GPU_MAX_WORK_GROUP_SIZE)

enum pi_gpu_failure_state { PI_GPU_NO_FAILURE, PI_GPU_FAILURE_CLAIMED, PI_GPU_FAILURE_WRITTEN };

/* Host memory, filled by the first work-item that fails an assertion. Each such work-item ends. */
typedef struct pi_gpu_failure {
  uint32_t state; /* A pi_gpu_failure_state. */
  uint32_t line;
  uint64_t launch_number;
  char message[496]; /* Each is cut to fit, and terminated. */
  char file[512];
} pi_gpu_failure;

typedef struct pi_gpu_launch {
  uint64_t global_size[3];
  uint64_t group_count[3]; /* Of the whole launch. */
  uint64_t first_group[3]; /* Of this grid. */
  uint64_t number;
  pi_gpu_failure* failure;
} pi_gpu_launch;

/* A kernel's symbol is its name with each character passed through this. */
static inline char pi_gpu_symbol_character(char c) {
  if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_')
    return c;
  return '$';
}

#endif
