// Runs lld in this process, on files that exist in memory alone.
#include "Host.h"

#include <lld/Common/Driver.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/MemoryBuffer.h>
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
  explicit MemoryFile(StringRef Contents = {}) : Descriptor(memfd_create("pisycl", MFD_CLOEXEC)) {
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
  const MemoryFile Output;
  const char* const Arguments[] = {"ld.lld",
                                   "--shared",
                                   "--no-undefined",
                                   "--threads=1",
                                   "--no-rosegment",
                                   "-znorelro",
                                   "--no-mmap-output-file",
                                   "--hash-style=gnu",
                                   "-o",
                                   Output.path(),
                                   Input.path(),
                                   "--as-needed",
                                   pathOf(LIBMVEC_SO),
                                   pathOf(LIBM_SO),
                                   pathOf(LIBC_SO),
                                   pathOf(LIBGCC_S_SO)};

  std::string Log;
  raw_string_ostream Stream(Log);
  static std::mutex OneAtATime;
  if (const std::scoped_lock Lock(OneAtATime);
      lld::lldMain(Arguments, Stream, Stream, {{lld::Gnu, &lld::elf::link}}).retCode != 0)
    throw CompileError(StringRef(Log).trim());

  const auto Linked = MemoryBuffer::getFile(Output.path());
  if (!Linked) throw CompileError("cannot read the linked kernel: " + Linked.getError().message());
  return (*Linked)->getBuffer().str();
}

} // namespace pisycl::jit::cpu
