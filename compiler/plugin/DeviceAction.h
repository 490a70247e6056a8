#pragma once

#include "DeviceOutput.h"

#include <optional>

namespace clang {
class CompilerInstance;
}

namespace pisycl {

/// Compiles the source of `Host` again, for the device. Errors go to standard error, and leave no
/// result. This changes LLVM's global state, so it needs a process of its own.
std::optional<DeviceOutput> compileForDevice(clang::CompilerInstance& Host);

} // namespace pisycl
