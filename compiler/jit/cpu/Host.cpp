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

Host::Host(const Job& Work) {
  static std::once_flag Initialized;
  std::call_once(Initialized, [] {
    InitializeNativeTarget();
    InitializeNativeTargetAsmPrinter();
    InitializeNativeTargetAsmParser();
  });

  // Even a slow gather beats a branch for each lane, and the vectorizer picks the width itself.
  SubtargetFeatures Features("+fast-gather,-prefer-256-bit");
  const StringRef Chosen = Work.Settings.Processor;
  // One setting serves all devices of the process, so -mcpu may be meant for a GPU.
  const bool IsNative = Chosen.empty() || Chosen == "native" || Chosen.starts_with("sm_");
  if (!IsNative && X86::parseArchX86(Chosen, /*Only64Bit=*/true) == X86::CK_None)
    throw CompileError("-mcpu=" + Chosen + " names no x86-64 processor");
  const StringRef Processor = IsNative ? sys::getHostCPUName() : Chosen;

  const StringMap<bool> Present = sys::getHostCPUFeatures();
  for (const auto& [Name, Has] : Present)
    if (Has && IsNative) Features.AddFeature(Name);
  // Code for a device never uses what that lacks, whatever the chosen processor has.
  for (const auto& [Name, Has] : Present)
    if (!Has && (IsNative || *Work.Request.architecture != 0)) Features.AddFeature(Name, false);
  Machine = createMachine(sys::getProcessTriple(), Processor, Features.getString());

  const MCSubtargetInfo& Info = *Machine->getMCSubtargetInfo();
  if (Info.checkFeatures("+avx2,+fma")) Vectors.RegisterBits = 256;
  if (Info.checkFeatures("+avx512f,+avx512bw,+avx512dq,+avx512vl")) Vectors.RegisterBits = 512;
}

Host::~Host() = default;

} // namespace pisycl::jit::cpu
