#include "DeviceJob.h"

#include "DeviceAction.h"

#include <llvm/BinaryFormat/MsgPackDocument.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Signals.h>

#include <csignal>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace pisycl {
namespace {

std::string pack(const DeviceOutput& Output) {
  msgpack::Document Doc;
  msgpack::MapDocNode Root = Doc.getRoot().getMap(/*Convert=*/true);
  const auto PackList = [&](StringRef Key, ArrayRef<std::string> Values) {
    for (const std::string& Value : Values)
      Root[Key].getArray(true).push_back(Doc.getNode(StringRef(Value)));
  };
  Root["image"] = StringRef(Output.Image);
  PackList("imports", Output.Imports);
  PackList("user", Output.UserFiles);
  PackList("system", Output.SystemFiles);
  for (const auto& [Entry, Layout] : Output.Layouts)
    Root["layouts"].getMap(true)[Entry] = StringRef(Layout);
  for (const Export& E : Output.Exports) {
    msgpack::MapDocNode Node = Root["exports"].getMap(true)[E.Name].getMap(true);
    Node["weak"] = E.IsWeak;
    Node["hidden"] = E.IsHidden;
  }
  std::string Bytes;
  Doc.writeToBlob(Bytes);
  return Bytes;
}

std::optional<DeviceOutput> unpack(StringRef Bytes) {
  msgpack::Document Doc;
  if (!Doc.readFromBlob(Bytes, /*Multi=*/false)) return std::nullopt;
  msgpack::MapDocNode Root = Doc.getRoot().getMap();
  const auto UnpackList = [&](StringRef Key) {
    std::vector<std::string> Values;
    for (const msgpack::DocNode& Value : Root[Key].getArray(true))
      Values.emplace_back(Value.getString());
    return Values;
  };
  DeviceOutput Output{.Image = Root["image"].getString().str(),
                      .Imports = UnpackList("imports"),
                      .UserFiles = UnpackList("user"),
                      .SystemFiles = UnpackList("system")};
  for (const auto& [Entry, Layout] : Root["layouts"].getMap(true))
    Output.Layouts.emplace(Entry.getString(), Layout.getString());
  for (auto& [Name, Node] : Root["exports"].getMap(true))
    Output.Exports.push_back({Name.getString().str(), Node.getMap()["weak"].getBool(),
                              Node.getMap()["hidden"].getBool()});
  return Output;
}

std::string contentOf(int File) {
  const auto Buffer = MemoryBuffer::getOpenFile(File, "", /*FileSize=*/-1);
  return Buffer ? (*Buffer)->getBuffer().str() : "";
}

/// Never returns into the host compilation, nor runs its handlers for exit and for crashes.
[[noreturn]] void runChild(clang::CompilerInstance& Host, int Result, int Messages) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(Messages, STDERR_FILENO);
  CrashRecoveryContext::Disable();
  sys::unregisterHandlers();
  remove_fatal_error_handler();
  install_fatal_error_handler([](void*, const char* Reason, bool) {
    errs() << "fatal error: " << Reason << '\n';
    _exit(EXIT_FAILURE);
  });

  if (const std::optional<DeviceOutput> Output = compileForDevice(Host))
    raw_fd_ostream(Result, /*shouldClose=*/false) << pack(*Output);
  _exit(EXIT_SUCCESS);
}

} // namespace

DeviceJob::DeviceJob(clang::CompilerInstance& Host)
    : Result(memfd_create("device-output", MFD_CLOEXEC)),
      Messages(memfd_create("device-messages", MFD_CLOEXEC)) {
  if (Result >= 0 && Messages >= 0) Child = fork();
  if (Child == 0) runChild(Host, Result, Messages);
  if (Child < 0) StartError = errnoAsErrorCode();
}

DeviceJob::~DeviceJob() {
  if (Child > 0) {
    kill(Child, SIGKILL);
    waitpid(Child, nullptr, 0);
  }
  close(Result);
  close(Messages);
}

Expected<DeviceOutput> DeviceJob::finish() {
  if (StartError) return createStringError("could not start: " + StartError.message());
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, std::exchange(Child, -1), &Status, 0);
  errs() << contentOf(Messages);
  if (WIFSIGNALED(Status))
    return createStringError(Twine("ended with a signal: ") + strsignal(WTERMSIG(Status)));
  if (std::optional<DeviceOutput> Output = unpack(contentOf(Result))) return std::move(*Output);
  return createStringError("failed");
}

} // namespace pisycl
