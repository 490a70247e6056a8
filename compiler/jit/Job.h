// One kernel on its way through the JIT.
#pragma once

#include <pi/jit.h>

#include <llvm/ADT/Twine.h>

#include <stdexcept>
#include <string>

namespace llvm {
class Function;
class LLVMContext;
} // namespace llvm

namespace pisycl::jit {

/// Ends the compilation. The user reads its text.
struct CompileError : std::runtime_error {
  explicit CompileError(const llvm::Twine& Message) : std::runtime_error(Message.str()) {}
};

/// Ends the compilation with an empty binary: the kernel cannot be tuned as the request asks.
struct Declined {};

/// What SYCL_PROGRAM_COMPILE_OPTIONS asks for.
struct Options {
  /// -mcpu=<name>: compile for this processor and not for the device's own.
  std::string Processor;
  /// -ffast-math or -cl-fast-relaxed-math.
  bool FastMath = false;

  /// Throws CompileError on a word that it does not know.
  static Options parse(llvm::StringRef Text);
};

struct Job {
  const pi_jit_request& Request;
  Options Settings;
  llvm::LLVMContext& Context;
};

} // namespace pisycl::jit
