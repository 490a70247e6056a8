/* The device image: what sycl++ stores in an object file, and the runtime reads.
 *
 * Images live in users' binaries, so this layout never changes for version 1. New facts go into
 * new properties, which older readers pass over. Integers are little-endian. */
#ifndef PI_IMAGE_H
#define PI_IMAGE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PI_IMAGE_MAGIC "PISYCLIM"
#define PI_IMAGE_VERSION 1

/* Bytes of the image, counted from its start. Text has no terminator. */
typedef struct pi_image_span {
  uint32_t offset;
  uint32_t size;
} pi_image_span;

typedef struct pi_image_header {
  char magic[8];
  uint32_t version;
  uint32_t size;          /* Of the whole image. */
  pi_image_span binaries; /* pi_image_binary[] */
  pi_image_span symbols;  /* pi_image_symbol[], sorted by the bytes of their names */
} pi_image_header;

/* A unit of code. Its content tells its format: LLVM bitcode, SPIR-V or a device's own. */
typedef struct pi_image_binary {
  pi_image_span content;
  pi_image_span imports; /* pi_image_span[]: the names of the functions that it needs */
  uint64_t hash[2];      /* Equal only for equal content. */
} pi_image_binary;

/* A kernel, or an exported SYCL_EXTERNAL function. */
typedef struct pi_image_symbol {
  pi_image_span name;
  pi_image_span properties; /* pi_image_property[] */
  uint32_t binary;          /* The index of the binary that defines it. */
} pi_image_symbol;

enum {
  PI_PROPERTY_INTEGER = 0, /* An int64_t. */
  PI_PROPERTY_STRING = 1,  /* UTF-8. */
  PI_PROPERTY_BYTES = 2
};

typedef struct pi_image_property {
  pi_image_span name;
  pi_image_span value;
  uint32_t type;
} pi_image_property;

/* The properties of any symbol. Each may be absent. */
/* Integer: bit n is set if its binary uses sycl::aspect n. */
#define PI_PROPERTY_USED_ASPECTS "used_aspects"
/* Bytes: the names of the specialization constants that its binary reads, each ended by a 0. */
#define PI_PROPERTY_CONSTANTS "constants"
/* Integer: 1 if its binary asks an accessor for the start of its buffer. */
#define PI_PROPERTY_BUFFER_POINTERS "buffer_pointers"
/* Integer: 1 if its binary has no atomic or volatile access, and so cannot wait for another. */
#define PI_PROPERTY_INDEPENDENT "independent"

/* String, which every kernel has: the mangled type that names it, or "" for an unnamed lambda. */
#define PI_PROPERTY_KERNEL "kernel"

/* The further properties of a kernel. Each may be absent. */
/* Integer: bit n is set if its attributes ask for sycl::aspect n. */
#define PI_PROPERTY_DEVICE_HAS "device_has"
/* String: its name in the binary, if that is not the symbol's. */
#define PI_PROPERTY_ENTRY "entry"
/* Strings, for people: "blur" and "blur.cpp:41". */
#define PI_PROPERTY_NAME "name"
#define PI_PROPERTY_LOCATION "location"
/* Bytes: one to three uint64_t, in the order of SYCL's dimensions. */
#define PI_PROPERTY_REQD_WORK_GROUP_SIZE "reqd_work_group_size"
#define PI_PROPERTY_WORK_GROUP_SIZE_HINT "work_group_size_hint"
/* Integer. */
#define PI_PROPERTY_REQD_SUB_GROUP_SIZE "reqd_sub_group_size"

/* An object file that exports the device function `f` defines the symbol `f.device` as its
 * pi_image, and one that imports `f` refers to that symbol. So the host's linker and loader pick
 * the definition, by the rules that they apply to host functions. */
#define PI_IMAGE_EXPORT_SUFFIX ".device"

typedef struct pi_image_import {
  const char* name;
  const struct pi_image* image;
} pi_image_import;

/* An image as it is loaded: there is one for each translation unit that has device code. */
typedef struct pi_image {
  const void* data;
  uint64_t size;
  const pi_image_import* imports; /* Sorted by name. */
  uint64_t num_imports;
} pi_image;

/* The object calls these before the constructors, and after the destructors, of its program or
 * library. Neither reads the image. */
__attribute__((visibility("default"))) void pisyclRegisterImage(const pi_image* image);
__attribute__((visibility("default"))) void pisyclUnregisterImage(const pi_image* image);

#ifdef __cplusplus
}
#endif

#endif
