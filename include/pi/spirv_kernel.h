/* How a plugin launches a PI_BINARY_SPIRV kernel that the JIT compiled.
 *
 * The device's PI_DEVICE_INFO_ARCHITECTURE is "spirv64" and then these words, with spaces between
 * them. The JIT passes over any other word, so one can name the driver.
 *
 *   group=<n>      The largest work-group: at most 4096 with `cpu`, and else at most 1024.
 *   sub-group=<n>  The default size of a sub-group. With 1 the driver's are not used. Any other
 *                  needs SPV_INTEL_subgroups, SPV_KHR_no_integer_wrap_decoration, the execution
 *                  mode SubgroupSize and the work-group's collective functions.
 *   cpu            The device has the type PI_DEVICE_TYPE_CPU.
 *   fp16           It computes with half. If not, the JIT does that in float.
 *   float-atomics  It has SPV_EXT_shader_atomic_float_add for float, in global and local memory.
 *   device-scope   No atomic or fence has a wider scope than the device.
 *   exact          The plugin cuts the last work-groups short where they would overhang the range,
 *                  so the kernel need not check.
 *
 * The module is SPIR-V 1.2 with one kernel, whose name is passed through pi_gpu_symbol_character.
 * Its first argument is a pi_spirv_launch followed by the closure, padded to a multiple of 8 bytes.
 * If that is over PI_SPIRV_MAX_VALUE_SIZE, the argument is a pointer to it in global memory.
 *
 * As in pi/gpu_kernel.h, the work-groups of a kernel without any may overhang its range, and a
 * launch that is not small (see pi/jit.h) may be cut into several. */
#ifndef PI_SPIRV_KERNEL_H
#define PI_SPIRV_KERNEL_H

#include <pi/gpu_kernel.h>

typedef struct pi_spirv_launch {
  pi_gpu_launch place;
  uint64_t local_memory_size;
} pi_spirv_launch;

#define PI_SPIRV_MAX_VALUE_SIZE 1008
#define PI_SPIRV_MAX_CLOSURE_SIZE 32768

/* The module holds each of these texts, and PI_GPU_PRINTS, if what it says is true. */
/* It follows this header. A kernel from elsewhere takes just its own arguments. */
#define PI_SPIRV_FROM_JIT "pisycl_kernel_from_jit"
/* The kernel has a second argument: the launch's local memory. */
#define PI_SPIRV_USES_LOCAL "pisycl_kernel_uses_local"
/* It may write to `failure`. */
#define PI_SPIRV_MAY_FAIL "pisycl_kernel_may_fail"
/* Its work-groups are launched as one row of the same size, since a driver may end a sub-group with
 * each row. The number of groups on each axis stays. */
#define PI_SPIRV_FLAT_GROUPS "pisycl_kernel_flat_groups"

#endif
