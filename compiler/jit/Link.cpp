// Runs lld in this process. It needs no writable folder: a file in memory goes in, a pipe comes
// out.
#include "Link.h"

#include "Job.h"

#include <lld/Common/Driver.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <future>
#include <mutex>

LLD_HAS_DRIVER(elf)

using namespace llvm;

namespace pisycl::jit {
namespace {

struct File {
  explicit File(int Opened) : Descriptor(Opened), Path("/proc/self/fd/" + std::to_string(Opened)) {
    if (Opened < 0) throw CompileError("cannot open a file for linking: " + sys::StrError());
  }
  File(const File&) = delete;
  ~File() { close(Descriptor); }

  const int Descriptor;
  const std::string Path;
};

void link(const File& Input, const File& Output, ArrayRef<const char*> More) {
  std::vector<const char*> Arguments = {"ld.lld",          "--shared", "--no-undefined",
                                        "--threads=1",     "-o",       Output.Path.c_str(),
                                        Input.Path.c_str()};
  append_range(Arguments, More);

  std::string Log;
  raw_string_ostream Stream(Log);
  static std::mutex OneAtATime;
  const std::scoped_lock Lock(OneAtATime);
  if (lld::lldMain(Arguments, Stream, Stream, {{lld::Gnu, &lld::elf::link}}).retCode != 0)
    throw CompileError(StringRef(Log).trim());
}

} // namespace

std::string runLinker(StringRef Object, ArrayRef<const char*> Arguments) {
  const File Input(memfd_create("pisycl", MFD_CLOEXEC));
  raw_fd_ostream(Input.Descriptor, /*shouldClose=*/false) << Object;

  int Ends[2] = {-1, -1};
  pipe2(Ends, O_CLOEXEC);
  const File Reader(Ends[0]);
  SmallString<0> Linked;
  std::future<std::error_code> Reading;
  {
    const File Writer(Ends[1]);
    Reading = std::async(std::launch::async, [&] {
      return errorToErrorCode(sys::fs::readNativeFileToEOF(Reader.Descriptor, Linked));
    });
    link(Input, Writer, Arguments);
  }
  if (const std::error_code Problem = Reading.get())
    throw CompileError("cannot read the linked kernel: " + Problem.message());
  return std::string(Linked);
}

} // namespace pisycl::jit
