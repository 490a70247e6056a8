/* The calls between the runtime and libpisycl-jit.so. The two ship together: they have no version.
 */
#ifndef PI_JIT_H
#define PI_JIT_H

#include <pi/pi.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The value that a launch gives a specialization constant. */
typedef struct pi_jit_constant {
  const char* name;
  pi_bytes value;
} pi_jit_constant;

/* The greatest global sizes of a small launch, on axis 0 and on the others. */
#define PI_JIT_SMALL_ROW (1U << 30)
#define PI_JIT_SMALL_SIDE 65535U

typedef struct pi_jit_request {
  /* LLVM bitcode. The first defines the kernel, and the rest what it imports. */
  const pi_bytes* modules;
  size_t num_modules;
  const char* kernel;
  /* The device's PI_DEVICE_INFO_BINARY_FORMAT and PI_DEVICE_INFO_ARCHITECTURE. */
  pi_binary_format format;
  const char* architecture;
  /* Whether launches have a local size, and if so what it is on each axis, or 0 for any. */
  pi_bool has_groups;
  uint32_t local_size[3];
  /* The value of SYCL_PROGRAM_COMPILE_OPTIONS, or "". */
  const char* options;
  /* All others keep their defaults. */
  const pi_jit_constant* constants;
  size_t num_constants;
  /* One of the device's PI_DEVICE_INFO_SUB_GROUP_SIZES, or 0 for its default. */
  uint32_t sub_group_size;
  /* Whether all launches are small, which spares a GPU the code for the others. */
  pi_bool is_small;
  /* If this is not null it has the code, in place of `modules` and `constants`. See pi/tuning.h. */
  const struct pi_jit_tuning* tuning;
} pi_jit_request;

/* Each call ends with one call of this: with the result on success, and else with the text of the
 * error. Several threads may make calls at once. */
typedef void pi_jit_receiver(void* user, pi_bytes result);

/* Compiles one kernel, which keeps its name. The binary is empty if the kernel cannot be packed as
 * `tuning` asks. */
__attribute__((visibility("default"))) pi_result pisyclJitCompile(const pi_jit_request* request,
                                                                  pi_jit_receiver* receive,
                                                                  void* user);

/* Gives the pi_jit_survey of the one part of `tuning`. It holds on any device. */
__attribute__((visibility("default"))) pi_result pisyclJitSurvey(const pi_jit_request* request,
                                                                 pi_jit_receiver* receive,
                                                                 void* user);

#ifdef __cplusplus
}
#endif

#endif
