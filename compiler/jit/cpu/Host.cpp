#include "Host.h"

#include "Target.h"

#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/SubtargetFeature.h>
#include <llvm/TargetParser/X86TargetParser.h>

#include <mutex>

using namespace llvm;

namespace pisycl::jit::cpu {

Host::Host(const Options& Settings) {
  static std::once_flag Initialized;
  std::call_once(Initialized, [] {
    InitializeNativeTarget();
    InitializeNativeTargetAsmPrinter();
    InitializeNativeTargetAsmParser();
  });

  // Even a slow gather beats a branch for each lane, and the vectorizer picks the width itself.
  SubtargetFeatures Features("+fast-gather,-prefer-256-bit");
  StringRef Processor = Settings.Processor;
  if (Processor.empty()) {
    Processor = sys::getHostCPUName();
    // Disabling comes last, as enabling also enables the features that the one named builds on.
    const StringMap<bool> Present = sys::getHostCPUFeatures();
    for (const bool Enable : {true, false})
      for (const auto& [Name, Has] : Present)
        if (Has == Enable) Features.AddFeature(Name, Has);
  } else if (X86::parseArchX86(Processor, /*Only64Bit=*/true) == X86::CK_None) {
    throw CompileError("-mcpu=" + Processor + " names no x86-64 processor");
  }
  Machine = createMachine(sys::getProcessTriple(), Processor, Features.getString());

  const MCSubtargetInfo& Info = *Machine->getMCSubtargetInfo();
  if (Info.checkFeatures("+avx2,+fma")) Vectors.RegisterBits = 256;
  if (Info.checkFeatures("+avx512f,+avx512bw,+avx512dq,+avx512vl")) Vectors.RegisterBits = 512;
}

Host::~Host() = default;

} // namespace pisycl::jit::cpu
