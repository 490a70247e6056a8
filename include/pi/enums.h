/* PI's enumerations. Each is a list macro, so that printers see the same names as the ABI.
 * Values are stable: new ones are appended. */
#ifndef PI_ENUMS_H
#define PI_ENUMS_H

/* clang-format off */
#define PI_ENUMERATOR(name, value) name = (value),
#define PI_DEFINE_ENUM(type, list) typedef enum type { list(PI_ENUMERATOR) type##_max_ = 0x7fffffff } type

#define PI_RESULTS(X) \
  X(PI_SUCCESS, 0) \
  X(PI_ERROR_UNKNOWN, 1) \
  X(PI_ERROR_UNSUPPORTED, 2) \
  X(PI_ERROR_INVALID_VALUE, 3) \
  X(PI_ERROR_INVALID_OPERATION, 4) \
  X(PI_ERROR_INCOMPATIBLE_VERSION, 5) \
  X(PI_ERROR_DEVICE_NOT_FOUND, 6) \
  X(PI_ERROR_OUT_OF_HOST_MEMORY, 7) \
  X(PI_ERROR_OUT_OF_DEVICE_MEMORY, 8) \
  X(PI_ERROR_OUT_OF_RESOURCES, 9) \
  X(PI_ERROR_INVALID_BINARY, 10) \
  X(PI_ERROR_INVALID_KERNEL_NAME, 11) \
  X(PI_ERROR_INVALID_KERNEL_ARGS, 12) \
  X(PI_ERROR_INVALID_WORK_GROUP_SIZE, 13) \
  X(PI_ERROR_INVALID_GLOBAL_WORK_SIZE, 14) \
  X(PI_ERROR_PROFILING_INFO_NOT_AVAILABLE, 15) \
  X(PI_ERROR_EXECUTION_FAILED, 16)
PI_DEFINE_ENUM(pi_result, PI_RESULTS);

#define PI_DEVICE_TYPES(X) \
  X(PI_DEVICE_TYPE_CPU, 0) X(PI_DEVICE_TYPE_GPU, 1) X(PI_DEVICE_TYPE_ACCELERATOR, 2)
PI_DEFINE_ENUM(pi_device_type, PI_DEVICE_TYPES);

#define PI_BINARY_FORMATS(X) \
  X(PI_BINARY_UNKNOWN, 0) \
  X(PI_BINARY_LLVM_BITCODE, 1) \
  X(PI_BINARY_SPIRV, 2)    /* See pi/spirv_kernel.h. */ \
  X(PI_BINARY_HOST_ELF, 3) /* A shared object that follows pi/cpu_kernel.h. */ \
  X(PI_BINARY_PTX, 4) \
  X(PI_BINARY_AMDGPU, 5)   /* A code object that follows pi/gpu_kernel.h. */
PI_DEFINE_ENUM(pi_binary_format, PI_BINARY_FORMATS);

/* All are strings. */
#define PI_PLATFORM_INFOS(X) \
  X(PI_PLATFORM_INFO_NAME, 0) X(PI_PLATFORM_INFO_VENDOR, 1) X(PI_PLATFORM_INFO_VERSION, 2) \
  X(PI_PLATFORM_INFO_EXTENSIONS, 3) /* optional; names, with spaces between them */
PI_DEFINE_ENUM(pi_platform_info, PI_PLATFORM_INFOS);

/* A value is a uint64_t unless its line says otherwise. Sizes of memory are in bytes. */
#define PI_DEVICE_INFOS(X) \
  X(PI_DEVICE_INFO_TYPE, 0)                 /* holds a pi_device_type */ \
  X(PI_DEVICE_INFO_NAME, 1)                 /* string */ \
  X(PI_DEVICE_INFO_VENDOR, 2)               /* string */ \
  X(PI_DEVICE_INFO_VERSION, 3)              /* string */ \
  X(PI_DEVICE_INFO_DRIVER_VERSION, 4)       /* string */ \
  X(PI_DEVICE_INFO_VENDOR_ID, 5) \
  X(PI_DEVICE_INFO_BINARY_FORMAT, 6)        /* holds a pi_binary_format */ \
  X(PI_DEVICE_INFO_ARCHITECTURE, 7)         /* string; equal where the same binaries fit */ \
  X(PI_DEVICE_INFO_FEATURES, 8)             /* holds pi_device_feature bits */ \
  X(PI_DEVICE_INFO_COMPUTE_UNITS, 9) \
  X(PI_DEVICE_INFO_CLOCK_MHZ, 10) \
  X(PI_DEVICE_INFO_MAX_WORK_GROUP_SIZE, 11) \
  X(PI_DEVICE_INFO_MAX_WORK_ITEM_SIZES, 12) /* uint64_t[3], by axis */ \
  X(PI_DEVICE_INFO_SUB_GROUP_SIZES, 13)     /* uint64_t[], the default first */ \
  X(PI_DEVICE_INFO_VECTOR_SIZE, 14)         /* of a SIMD register; 0 if there is none */ \
  X(PI_DEVICE_INFO_GLOBAL_MEM_SIZE, 15) \
  X(PI_DEVICE_INFO_MAX_ALLOC_SIZE, 16) \
  X(PI_DEVICE_INFO_CACHE_SIZE, 17) \
  X(PI_DEVICE_INFO_CACHE_LINE_SIZE, 18) \
  X(PI_DEVICE_INFO_LOCAL_MEM_SIZE, 19) \
  X(PI_DEVICE_INFO_MAX_PARAMETER_SIZE, 20) \
  X(PI_DEVICE_INFO_TIMER_RESOLUTION_NS, 21) \
  X(PI_DEVICE_INFO_PARTITIONS, 22)          /* holds pi_partition bits; only with piDevicePartition */ \
  X(PI_DEVICE_INFO_PRINTF_BUFFER_SIZE, 23)  /* optional; UINT64_MAX for no limit */ \
  X(PI_DEVICE_INFO_EXTENSIONS, 24)          /* optional; string, as that of a platform */ \
  X(PI_DEVICE_INFO_FREE_MEMORY, 25)         /* only with PI_FEATURE_FREE_MEMORY */ \
  X(PI_DEVICE_INFO_PCI_ADDRESS, 26)         /* string, as "0000:3a:00.0"; only with its feature */ \
  X(PI_DEVICE_INFO_WHY_NO_FORMAT, 27)       /* string; only if the format is PI_BINARY_UNKNOWN */
PI_DEFINE_ENUM(pi_device_info, PI_DEVICE_INFOS);

#define PI_DEVICE_FEATURES(X) \
  X(PI_FEATURE_FP16, 1) \
  X(PI_FEATURE_FP64, 2) \
  X(PI_FEATURE_ATOMIC64, 4) \
  X(PI_FEATURE_PROFILING, 8) \
  X(PI_FEATURE_USM_HOST, 16) \
  X(PI_FEATURE_USM_SHARED, 32) \
  X(PI_FEATURE_USM_ATOMIC_HOST, 64) \
  X(PI_FEATURE_USM_ATOMIC_SHARED, 128) \
  X(PI_FEATURE_USM_SYSTEM, 256)             /* Kernels can use any host pointer. */ \
  X(PI_FEATURE_HOST_MEMORY, 512)            /* The device's memory is the host's. */ \
  X(PI_FEATURE_DEDICATED_LOCAL_MEMORY, 1024) \
  X(PI_FEATURE_ERROR_CORRECTION, 2048) \
  X(PI_FEATURE_FREE_MEMORY, 4096) \
  X(PI_FEATURE_PCI_ADDRESS, 8192) \
  X(PI_FEATURE_NO_DENORMALS, 16384)         /* Of float: they may be flushed to zero. */
PI_DEFINE_ENUM(pi_device_feature, PI_DEVICE_FEATURES);

/* Bits: the ways to make sub-devices. Those from NUMA on are affinity domains, the widest first. */
#define PI_PARTITIONS(X) \
  X(PI_PARTITION_EQUALLY, 1) X(PI_PARTITION_BY_COUNTS, 2) X(PI_PARTITION_NUMA, 4) \
  X(PI_PARTITION_L4_CACHE, 8) X(PI_PARTITION_L3_CACHE, 16) X(PI_PARTITION_L2_CACHE, 32) \
  X(PI_PARTITION_L1_CACHE, 64)
PI_DEFINE_ENUM(pi_partition, PI_PARTITIONS);

/* Bits. A transfer queue mostly carries copies. The last lets a plugin keep launches that repeat in
 * a form that starts sooner, and is given only to one that has piextEnqueueKernelSequence. */
#define PI_QUEUE_FLAGS(X) \
  X(PI_QUEUE_DEFAULT, 0) X(PI_QUEUE_PROFILING, 1) X(PI_QUEUE_TRANSFER, 2) X(PI_QUEUE_REPLAYS, 4)
PI_DEFINE_ENUM(pi_queue_flags, PI_QUEUE_FLAGS);

#define PI_EVENT_INFOS(X) X(PI_EVENT_INFO_STATUS, 0) /* a uint64_t that holds a pi_event_status */
PI_DEFINE_ENUM(pi_event_info, PI_EVENT_INFOS);

#define PI_EVENT_STATUSES(X) X(PI_EVENT_SUBMITTED, 0) X(PI_EVENT_RUNNING, 1) X(PI_EVENT_COMPLETE, 2)
PI_DEFINE_ENUM(pi_event_status, PI_EVENT_STATUSES);

/* Each is a uint64_t of nanoseconds on CLOCK_MONOTONIC. */
#define PI_PROFILING_INFOS(X) X(PI_PROFILING_SUBMIT, 0) X(PI_PROFILING_START, 1) X(PI_PROFILING_END, 2)
PI_DEFINE_ENUM(pi_profiling_info, PI_PROFILING_INFOS);

/* Each is a uint64_t. The local memory is what the kernel takes beyond the launch's. */
#define PI_KERNEL_GROUP_INFOS(X) \
  X(PI_KERNEL_MAX_WORK_GROUP_SIZE, 0) \
  X(PI_KERNEL_SUB_GROUP_SIZE, 1) \
  X(PI_KERNEL_LOCAL_MEM_SIZE, 2) \
  X(PI_KERNEL_PRIVATE_MEM_SIZE, 3) \
  X(PI_KERNEL_NUM_ARGS, 4) /* only with piextKernelCreateWithNativeHandle */
PI_DEFINE_ENUM(pi_kernel_group_info, PI_KERNEL_GROUP_INFOS);

/* A pointer is to USM. A local argument is a uint32_t offset into the launch's local memory, and
 * has the bytes up to the next such offset. */
#define PI_ARGUMENT_KINDS(X) X(PI_ARGUMENT_VALUE, 0) X(PI_ARGUMENT_POINTER, 1) X(PI_ARGUMENT_LOCAL, 2)
PI_DEFINE_ENUM(pi_argument_kind, PI_ARGUMENT_KINDS);

#define PI_PROGRAM_STATES(X) X(PI_PROGRAM_INPUT, 0) X(PI_PROGRAM_OBJECT, 1) X(PI_PROGRAM_EXECUTABLE, 2)
PI_DEFINE_ENUM(pi_program_state, PI_PROGRAM_STATES);

#define PI_PROGRAM_INFOS(X) \
  X(PI_PROGRAM_INFO_KERNEL_NAMES, 0) /* string, with ';' between the names */ \
  X(PI_PROGRAM_INFO_BINARY, 1)       /* bytes that load faster, on a device of this architecture */
PI_DEFINE_ENUM(pi_program_info, PI_PROGRAM_INFOS);

#define PI_NATIVE_KINDS(X) \
  X(PI_NATIVE_DEVICE, 0) X(PI_NATIVE_CONTEXT, 1) X(PI_NATIVE_QUEUE, 2) X(PI_NATIVE_EVENT, 3) \
  X(PI_NATIVE_PROGRAM, 4) X(PI_NATIVE_KERNEL, 5) X(PI_NATIVE_MEM, 6)
PI_DEFINE_ENUM(pi_native_kind, PI_NATIVE_KINDS);

#define PI_USM_KINDS(X) X(PI_USM_UNKNOWN, 0) X(PI_USM_HOST, 1) X(PI_USM_DEVICE, 2) X(PI_USM_SHARED, 3)
PI_DEFINE_ENUM(pi_usm_kind, PI_USM_KINDS);

#define PI_CHANNEL_KINDS(X) \
  X(PI_CHANNEL_UNORM, 0) X(PI_CHANNEL_SINT, 1) X(PI_CHANNEL_UINT, 2) X(PI_CHANNEL_FLOAT, 3)
PI_DEFINE_ENUM(pi_channel_kind, PI_CHANNEL_KINDS);

/* The border is zeros. */
#define PI_ADDRESSING_MODES(X) \
  X(PI_ADDRESS_MIRRORED_REPEAT, 0) X(PI_ADDRESS_REPEAT, 1) X(PI_ADDRESS_EDGE, 2) X(PI_ADDRESS_BORDER, 3)
PI_DEFINE_ENUM(pi_addressing_mode, PI_ADDRESSING_MODES);
/* clang-format on */

#endif
