/* What the JIT finds out about a kernel, and what the runtime in turn promises of some launches, so
 * that the JIT can compile for just those. All such launches are small, as pi/jit.h has it.
 *
 * A member is a value in a kernel's closure, and is known by its offset there. */
#ifndef PI_TUNING_H
#define PI_TUNING_H

#include <pi/jit.h>

typedef struct pi_jit_integer {
  uint32_t offset;
  uint32_t size;  /* 1, 2, 4 or 8 bytes. */
  uint64_t value; /* 0 in a survey. */
} pi_jit_integer;

/* All that a kernel does through one pointer member. */
typedef struct pi_jit_access {
  uint32_t offset;
  pi_bool writes;
  /* If so, the work-item with the global id `id` touches only bytes in [low, high) from the address
   * pointer + stride[0] * id[0] + stride[1] * id[1] + stride[2] * id[2]. */
  uint64_t is_regular;
  int64_t stride[3];
  int64_t low;
  int64_t high;
  /* No byte that it touches is before the pointer plus this. */
  int64_t least;
} pi_jit_access;

/* `num_integers` pi_jit_integer follow it, and then `num_accesses` pi_jit_access. */
typedef struct pi_jit_survey {
  /* It only reads its closure. Nothing else is set if not. */
  pi_bool is_tunable;
  /* Its work-items have no barrier, local memory, sub-group, atomic, image or output, cannot fail,
   * and reach global memory only by the accesses. */
  pi_bool is_plain;
  /* It may also touch memory that the accesses leave out, even through their members. All of
   * those then count as writing. */
  pi_bool has_strays;
  pi_bool has_loops;
  uint32_t instructions;
  /* The members whose values would simplify its addresses and branches. */
  uint32_t num_integers;
  uint32_t num_accesses;
} pi_jit_survey;

/* Of the pointer of one access. */
typedef struct pi_jit_pointer {
  uint32_t offset; /* In the tuned kernel's closure. */
  /* The offset of the first pointer with the same value, which may be this one. */
  uint32_t same_as;
  /* No byte that is written through a pointer of one class is touched through another's. */
  uint32_t alias_class;
  uint32_t alignment;
} pi_jit_pointer;

typedef struct pi_jit_part {
  /* Its `modules`, `kernel` and `constants` count, and the shape of its work-groups. */
  const pi_jit_request* source;
  /* Of its closure, in the tuned kernel's. A multiple of PI_JIT_PART_ALIGNMENT. */
  uint32_t offset;
  uint32_t num_integers;
  const pi_jit_integer* integers;
  /* 0 on an axis where it is not known. */
  uint64_t global_size[3];
} pi_jit_part;

#define PI_JIT_PART_ALIGNMENT 16

/* The end of a tuned kernel's closure. */
typedef struct pi_jit_trailer {
  uint32_t row_size; /* The parts' global size on axis 0. */
  uint32_t zero;
} pi_jit_trailer;

/* A kernel whose work-item is that of each part in turn. Several parts are all plain. */
typedef struct pi_jit_tuning {
  const pi_jit_part* parts;
  uint32_t num_parts;
  const pi_jit_pointer* pointers;
  uint32_t num_pointers;
  uint32_t trailer_offset;
  /* Above 1, the parts are plain, and the kernel has no work-groups. Its work-item is then this
   * many of theirs that follow each other on axis 0, or the rest of their row. */
  uint32_t packing;
} pi_jit_tuning;

#endif
