// The JIT's C edge: every failure, LLVM's own included, leaves as a code and a text.
#include "Target.h"
#include "tuning/Tuning.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/raw_ostream.h>

#include <clocale>
#include <mutex>

using namespace llvm;
using namespace pisycl::jit;

namespace {

thread_local bool Compiling = false;

/// LLVM ends the process if this returns, which is left to its other users in the process.
void onFatalError(void* /*User*/, const char* Reason, bool /*WantsCrashReport*/) {
  if (Compiling) throw CompileError(Twine("LLVM failed: ") + Reason);
  errs() << "LLVM ERROR: " << Reason << '\n';
}

void collectError(const DiagnosticInfo* Diagnostic, void* Log) {
  if (Diagnostic->getSeverity() != DS_Error) return;
  raw_string_ostream Stream(*static_cast<std::string*>(Log));
  DiagnosticPrinterRawOStream Printer(Stream);
  Diagnostic->print(Printer);
}

std::string compileForFormat(const Job& Work) {
  switch (Work.Request.format) {
  case PI_BINARY_HOST_ELF:
    return compileForCpu(Work);
  case PI_BINARY_PTX:
    return compileForPtx(Work);
  case PI_BINARY_AMDGPU:
    return compileForAmdgpu(Work);
  case PI_BINARY_SPIRV:
    return compileForSpirv(Work);
  default:
    throw CompileError("the JIT has no target for binary format " + Twine(Work.Request.format));
  }
}

using Task = std::string (*)(const Job& Work);

std::string run(Task Wanted, const pi_jit_request& Request) {
  static std::once_flag Installed;
  std::call_once(Installed, [] { install_fatal_error_handler(onFatalError); });
  // In a namespace of its own, the C library has not prepared the program's threads for <cctype>.
  uselocale(uselocale(nullptr));
  Compiling = true;
  const scope_exit Done([] { Compiling = false; });

  std::string Errors;
  LLVMContext Context;
  Context.setDiagnosticHandlerCallBack(collectError, &Errors);
  std::string Binary = Wanted({Request, Options::parse(Request.options), Context});
  if (!Errors.empty()) throw CompileError(Errors);
  return Binary;
}

pi_result serve(Task Wanted, const pi_jit_request& Request, pi_jit_receiver* Receive, void* User) {
  const auto Reply = [&](pi_result Result, StringRef Bytes) {
    Receive(User, {Bytes.data(), Bytes.size()});
    return Result;
  };
  std::string Binary;
  try {
    Binary = run(Wanted, Request);
  } catch (const Declined&) {
    return Reply(PI_SUCCESS, "");
  } catch (const std::bad_alloc&) {
    return Reply(PI_ERROR_OUT_OF_HOST_MEMORY, "the JIT ran out of memory");
  } catch (const std::exception& Error) {
    return Reply(PI_ERROR_INVALID_BINARY, Error.what());
  }
  return Reply(PI_SUCCESS, Binary);
}

} // namespace

pi_result pisyclJitCompile(const pi_jit_request* request, pi_jit_receiver* receive, void* user) {
  return serve(compileForFormat, *request, receive, user);
}

pi_result pisyclJitSurvey(const pi_jit_request* request, pi_jit_receiver* receive, void* user) {
  return serve(tuning::survey, *request, receive, user);
}
