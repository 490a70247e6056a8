#include "program.hpp"

#include "common/entry_points.hpp"
#include "common/info.hpp"

#include <pi/elf.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <sys/mman.h>
#include <sys/stat.h>

namespace pi {
namespace {

[[noreturn]] void fail_to_stage() {
  const int code = errno;
  throw error(PI_ERROR_OUT_OF_RESOURCES,
              "cannot put a kernel in a memory file: " + std::generic_category().message(code),
              code);
}

/// The dynamic linker gives back any loaded library that has the same path, and descriptors are
/// reused. So the path spells out the file's inode, in steps that lead nowhere.
std::string unique_path(int descriptor) {
  struct stat file{};
  if (fstat(descriptor, &file) != 0) fail_to_stage();
  // A debugger opens the path too, and to it /proc/self is another process.
  std::string path = "/proc/" + std::filesystem::read_symlink("/proc/self").string() + "/fd/";
  for (auto bits = file.st_ino; bits != 0; bits >>= 1) path += (bits & 1) != 0 ? "./" : "/";
  return path + std::to_string(descriptor);
}

/// The library needs no descriptor once it is mapped.
void* load(pi_bytes binary) {
  if (!binary.data || !pi_elf_is_complete(binary.data, binary.size, binary.size))
    throw error(PI_ERROR_INVALID_BINARY, "the binary is not a whole ELF shared object");
  const int descriptor = memfd_create("pisycl-kernel", MFD_CLOEXEC);
  if (descriptor < 0) fail_to_stage();
  const std::unique_ptr<const int, void (*)(const int*)> closer(
      &descriptor, [](const int* file) { close(*file); });
  for (std::size_t done = 0; done < binary.size;) {
    const auto count =
        write(descriptor, static_cast<const char*>(binary.data) + done, binary.size - done);
    if (count < 0) fail_to_stage();
    done += count;
  }
  if (void* library = dlopen(unique_path(descriptor).c_str(), RTLD_NOW | RTLD_LOCAL))
    return library;
  throw error(PI_ERROR_INVALID_BINARY, std::string("cannot load the binary: ") + dlerror());
}

pi_cpu_kernel find_kernel(pi_program program, const std::string& name) {
  const void* symbol = dlsym(program->library.get(), (name + PI_CPU_KERNEL_SUFFIX).c_str());
  if (!symbol)
    throw error(PI_ERROR_INVALID_KERNEL_NAME, "the program has no kernel '" + name + "'");
  const auto& code = *static_cast<const pi_cpu_kernel*>(symbol);
  if (!code.run || code.width == 0)
    throw error(PI_ERROR_INVALID_BINARY, "kernel '" + name + "' has no code or no width");
  return code;
}

} // namespace

void entry::piProgramCreateWithBinary(pi_context, pi_device, const void* binary, size_t size,
                                      pi_program* program) {
  *program = new pi_program_t({binary, size});
}

void entry::piKernelCreate(pi_program program, const char* name, pi_kernel* kernel) {
  *kernel = new pi_kernel_t(program, name);
}

void entry::piKernelGetGroupInfo(pi_kernel kernel, pi_kernel_group_info name, size_t size,
                                 void* value, size_t* size_ret) {
  const info_result answer{size, value, size_ret};
  const pi_cpu_kernel& code = kernel->code;
  switch (name) {
  case PI_KERNEL_MAX_WORK_GROUP_SIZE:
    return answer(PI_CPU_MAX_WORK_GROUP_SIZE);
  case PI_KERNEL_SUB_GROUP_SIZE:
    return answer(kernel->code.sub_group_size != 0 ? kernel->code.sub_group_size
                                                   : PI_CPU_SUB_GROUP_SIZE);
  case PI_KERNEL_LOCAL_MEM_SIZE:
    return answer(0);
  case PI_KERNEL_PRIVATE_MEM_SIZE:
    return answer((code.private_size + code.private_size_per_vector) / code.width);
  default:
    info_result::unknown(name);
  }
}

} // namespace pi

pi_program_t::pi_program_t(pi_bytes binary) : library(pi::load(binary), dlclose) {}

pi_kernel_t::pi_kernel_t(pi_program program, const char* name)
    : program(program), name(name), code(pi::find_kernel(program, name)) {}

PI_DEFINE_REFERENCE_COUNTING(Program, pi_program)
PI_DEFINE_REFERENCE_COUNTING(Kernel, pi_kernel)
