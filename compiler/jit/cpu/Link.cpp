// Runs lld in this process, on a file that exists in memory alone.
#include "Host.h"

#include <lld/Common/Driver.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/raw_ostream.h>

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <mutex>

LLD_HAS_DRIVER(elf)

using namespace llvm;

namespace pisycl::jit::cpu {
namespace {

class MemoryFile {
public:
  explicit MemoryFile(StringRef Contents) : Descriptor(memfd_create("pisycl", MFD_CLOEXEC)) {
    if (Descriptor < 0) throw CompileError("cannot make a file for linking: " + sys::StrError());
    Path = "/proc/self/fd/" + std::to_string(Descriptor);
    raw_fd_ostream(Descriptor, /*shouldClose=*/false) << Contents;
  }
  MemoryFile(const MemoryFile&) = delete;
  ~MemoryFile() { close(Descriptor); }

  const char* path() const { return Path.c_str(); }

private:
  int Descriptor;
  std::string Path;
};

/// The file that the dynamic loader takes for `Name`. The library stays loaded.
const char* pathOf(const char* Name) {
  void* Library = dlopen(Name, RTLD_LAZY);
  const link_map* Map = nullptr;
  if (!Library || dlinfo(Library, RTLD_DI_LINKMAP, static_cast<void*>(&Map)) != 0)
    throw CompileError(dlerror());
  return Map->l_name;
}

} // namespace

std::string linkSharedObject(StringRef Object) {
  const MemoryFile Input(Object);
  std::vector<const char*> Arguments = {"ld.lld",      "--shared",       "--no-undefined",
                                        "--threads=1", "--no-rosegment", "-znorelro",
                                        "--output=-",  Input.path(),     "--as-needed"};
  for (const char* Library : {LIBMVEC_SO, LIBM_SO, LIBC_SO, LIBGCC_S_SO})
    Arguments.push_back(pathOf(Library));

  std::string Linked;
  std::string Log;
  raw_string_ostream Output(Linked);
  raw_string_ostream Errors(Log);
  static std::mutex OneAtATime;
  const std::scoped_lock Lock(OneAtATime);
  if (lld::lldMain(Arguments, Output, Errors, {{lld::Gnu, &lld::elf::link}}).retCode != 0)
    throw CompileError(StringRef(Log).trim());
  return Linked;
}

} // namespace pisycl::jit::cpu
