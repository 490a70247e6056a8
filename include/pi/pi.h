/* PI, the plugin interface: the C ABI between the runtime and a backend.
 *
 * A plugin is a shared library that exports piPluginInit. No exception crosses the table and no
 * entry aborts: a failure is a pi_result, with its text in piPluginGetLastError. */
#ifndef PI_PI_H
#define PI_PI_H

#include <pi/enums.h>

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The major versions of runtime and plugin must be equal. A minor version only appends. */
#define PI_VERSION_MAJOR 2
#define PI_VERSION_MINOR 1

typedef struct pi_platform_t* pi_platform;
typedef struct pi_device_t* pi_device;
typedef struct pi_context_t* pi_context;
typedef struct pi_queue_t* pi_queue;
typedef struct pi_event_t* pi_event;
typedef struct pi_program_t* pi_program;
typedef struct pi_kernel_t* pi_kernel;
typedef struct pi_mem_t* pi_mem;
typedef uint32_t pi_bool;

typedef struct pi_bytes {
  const void* data;
  size_t size;
} pi_bytes;

/* One run of a kernel. Sizes go by axis: axis 0 varies fastest, so it is SYCL's last dimension.
 * Unused axes have size 1, and no global size is 0. */
typedef struct pi_launch {
  uint64_t global_size[3];
  /* Divides global_size. All 0 for a kernel without work-groups, whose global size is free. */
  uint32_t local_size[3];
  uint32_t num_args;
  /* The argument values. A SYCL kernel has one: its closure. */
  const pi_bytes* args;
  /* Bytes of local memory for each work-group. */
  size_t local_memory_size;
  /* One for each argument, or null if all are values. */
  const pi_argument_kind* arg_kinds;
  /* The number of axes that a kernel from another compiler sees, or 0 for all three. */
  uint32_t dimensions;
} pi_launch;

/* A copy of size[2] slices of size[1] rows of size[0] bytes. Pitches are in bytes. */
typedef struct pi_rect_copy {
  void* destination;
  size_t destination_row_pitch;
  size_t destination_slice_pitch;
  const void* source;
  size_t source_row_pitch;
  size_t source_slice_pitch;
  size_t size[3];
} pi_rect_copy;

/* An image whose texels have four channels. With 0 dimensions it is `slice_pitch` plain bytes. */
typedef struct pi_image_desc {
  uint32_t dimensions;
  uint32_t extent[3]; /* 1 on unused axes. */
  pi_channel_kind kind;
  uint32_t channel_bits;
  /* Of the host memory that it is copied from and to. The second is a multiple of the first. */
  size_t row_pitch;
  size_t slice_pitch;
  /* Kernels either sample it, as the other members say, or read and write its bytes. */
  pi_bool is_sampled;
  pi_addressing_mode addressing;
  pi_bool is_normalized;
  pi_bool is_linear;
  /* Blue comes first. Only piextMemCreateWithNativeHandle sets it: kernels reorder channels. */
  pi_bool is_bgra;
} pi_image_desc;

typedef struct pi_usm_allocation {
  pi_usm_kind kind;
  pi_device device; /* Null for host memory. */
  void* base;
  size_t size;
} pi_usm_allocation;

typedef struct pi_function_table {
#define PI_ENTRY(name, need, ...) pi_result (*name)(__VA_ARGS__);
#include <pi/entry_points.def>
} pi_function_table;

typedef struct pi_plugin {
  /* Set by the runtime, which zeroes all else. */
  uint32_t runtime_major;
  uint32_t runtime_minor;
  size_t table_size; /* The plugin writes no further into `table`. */
  /* Set by the plugin. */
  uint32_t plugin_major;
  uint32_t plugin_minor;
  const char* backend; /* The name in selectors, such as "cuda". */
  const char* version;
  pi_function_table table;
} pi_plugin;

/* Fills `plugin`, leaving null the optional entries that it lacks. Starts no driver. */
__attribute__((visibility("default"))) pi_result piPluginInit(pi_plugin* plugin);

#ifdef __cplusplus
}
#endif

#endif
