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
 * which need not take the last argument.
 *
 * A PI_BINARY_AMDGPU is one code object of version 4. The narrow form has the kernel's symbol, and
 * the wide form, if there is one, that symbol followed by "$wide". Both arguments are passed by
 * value, and there are no hidden ones. */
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

/* A binary holds this text, anywhere, if its kernel may write to `failure`. */
#define PI_GPU_MAY_FAIL "__pisycl_reportFailure"

/* A binary holds this text, anywhere, if its kernel writes what it prints to a log. */
#define PI_GPU_PRINTS "pisycl_kernel_prints"
#define PI_GPU_PRINT_LOG_SIZE (1U << 20)

/* Host memory for one launch. A record is a format with its terminator. After each `*` and each
 * conversion letter in it stands the argument: 8 bytes, or for `s` the text with a terminator. */
typedef struct pi_gpu_print_log {
  uint32_t reserved; /* Starts at 0. It exceeds the room once a record did not fit. */
  uint32_t end;      /* Starts at UINT32_MAX. Where the first record that did not fit would be. */
  char records[PI_GPU_PRINT_LOG_SIZE - 8];
} pi_gpu_print_log;

typedef struct pi_gpu_launch {
  uint64_t global_size[3];
  uint64_t group_count[3]; /* Of the whole launch. */
  uint64_t first_group[3]; /* Of this grid. */
  uint64_t number;
  pi_gpu_failure* failure;
  pi_gpu_print_log* print_log; /* Only with PI_GPU_PRINTS. */
} pi_gpu_launch;

/* Whether `c`, after a '%', is followed by more of the same conversion. */
static inline int pi_gpu_continues_conversion(char c) {
  return (c >= '0' && c <= '9') || c == '-' || c == '+' || c == ' ' || c == '#' || c == '.' ||
         c == '*' || c == 'h' || c == 'l' || c == 'j' || c == 'z' || c == 't';
}

/* A kernel's symbol is its name with each character passed through this. */
static inline char pi_gpu_symbol_character(char c) {
  if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_')
    return c;
  return '$';
}

#endif
