/* What a PI_BINARY_HOST_ELF shared object holds: for each kernel, a pi_cpu_kernel that is exported
 * under the kernel's name followed by PI_CPU_KERNEL_SUFFIX. */
#ifndef PI_CPU_KERNEL_H
#define PI_CPU_KERNEL_H

#include <stdint.h>

#define PI_CPU_KERNEL_SUFFIX ".kernel"
#define PI_CPU_MAX_WORK_GROUP_SIZE 4096
#define PI_CPU_SUB_GROUP_SIZE 16 /* The default. */
#define PI_CPU_SUB_GROUP_SIZES PI_CPU_SUB_GROUP_SIZE, 4, 8, 32, 64
/* Of the closure, the local memory and the private memory. */
#define PI_CPU_ALIGNMENT 128

typedef struct pi_cpu_launch {
  uint64_t global_size[3];
  uint64_t local_size[3]; /* All 1 if the launch has no work-groups. */
  /* Bytes of cache behind all threads together. A launch that writes more may go around it. */
  uint64_t cache_size;
  /* Called, on any thread, by a work-item that fails an assertion. That work-item then ends. */
  void (*fail)(const struct pi_cpu_launch* launch, const char* message, const char* file,
               uint32_t line);
  /* The bytes in the two blocks that `run` gets. */
  uint64_t local_memory_size;
  uint64_t private_memory_size;
} pi_cpu_launch;

typedef struct pi_cpu_kernel {
  /* Runs the units [begin, end), numbered in an order of its choice. Concurrent calls need their
   * own local and private memory, and neither needs a value on entry. */
  void (*run)(const void* closure, const pi_cpu_launch* launch, uint64_t begin, uint64_t end,
              void* local_memory, void* private_memory);
  /* 1 if a unit is a work-group. 0 if it is a work-item, whatever the launch's local size. */
  uint64_t runs_groups;
  /* SIMD lanes. Work-items are best handed out in multiples of this. */
  uint64_t width;
  /* `private_memory` holds private_size bytes, and private_size_per_vector more for each vector of
   * a work-group: ceil(local_size[0] / width) * local_size[1] * local_size[2] of them if
   * runs_groups is set, else one. */
  uint64_t private_size;
  uint64_t private_size_per_vector;
  /* Roughly the instructions that a work-item executes. 0 if that is large or has no known bound.
   */
  uint64_t cost;
  /* 0 for the default. */
  uint64_t sub_group_size;
} pi_cpu_kernel;

#endif
