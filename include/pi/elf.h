/* A check for those who pass a file or a PI_BINARY_HOST_ELF to dlopen, which ends the process with
 * SIGBUS if the library is cut short. */
#ifndef PI_ELF_H
#define PI_ELF_H

#include <elf.h>
#include <string.h>

/* Whether a file of `file_size` bytes is a 64-bit ELF file that holds all its segments. `start` is
 * its first `start_size` bytes, which include the program headers. */
static inline int pi_elf_is_complete(const void* start, size_t start_size, size_t file_size) {
  Elf64_Ehdr header;
  if (start_size < sizeof header) return 0;
  memcpy(&header, start, sizeof header);
  if (memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64 ||
      header.e_phoff > start_size ||
      header.e_phnum > (start_size - header.e_phoff) / sizeof(Elf64_Phdr))
    return 0;
  for (size_t i = 0; i < header.e_phnum; ++i) {
    Elf64_Phdr segment;
    memcpy(&segment, (const char*)start + header.e_phoff + i * sizeof segment, sizeof segment);
    if (segment.p_offset > file_size || segment.p_filesz > file_size - segment.p_offset) return 0;
  }
  return 1;
}

#endif
