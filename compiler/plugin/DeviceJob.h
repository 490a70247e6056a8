#pragma once

#include "DeviceOutput.h"

#include <llvm/Support/Error.h>

#include <sys/types.h>

namespace clang {
class CompilerInstance;
}

namespace pisycl {

/// The device compilation, running in a child process beside the host compilation. A fork has
/// Clang loaded and the options parsed, and shares no state with its parent afterwards.
class DeviceJob {
public:
  explicit DeviceJob(clang::CompilerInstance& Host);
  DeviceJob(const DeviceJob&) = delete;
  DeviceJob& operator=(const DeviceJob&) = delete;
  /// Ends a child that nobody waited for. Its errors would repeat the host's.
  ~DeviceJob();

  /// Waits, and prints the child's diagnostics. Call it once.
  llvm::Expected<DeviceOutput> finish();

private:
  int Result;   ///< An anonymous file for the DeviceOutput.
  int Messages; ///< Another for the child's standard error.
  pid_t Child = -1;
  std::error_code StartError;
};

} // namespace pisycl
