// Driving LLVM: machines, pass pipelines and code generation.
#include "Target.h"

#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>

#include <cstdlib>

using namespace llvm;

namespace pisycl::jit {

std::unique_ptr<TargetMachine> createMachine(StringRef Name, StringRef Processor,
                                             StringRef Features) {
  const Triple Parsed(Name);
  std::string Problem;
  const Target* Found = TargetRegistry::lookupTarget(Parsed, Problem);
  if (!Found) throw CompileError(Problem);
  return std::unique_ptr<TargetMachine>(
      Found->createTargetMachine(Parsed, Processor, Features, TargetOptions(), Reloc::PIC_));
}

void runPasses(Module& M, TargetMachine& Machine, StringRef Pipeline) {
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Calls;
  ModuleAnalysisManager Modules;
  PipelineTuningOptions Tuning;
  Tuning.LoopVectorization = Tuning.LoopInterleaving = Tuning.SLPVectorization = false;
  PassBuilder Builder(&Machine, Tuning);
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(Calls);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, Calls, Modules);

  ModulePassManager Passes;
  if (Error Problem = Builder.parsePassPipeline(Passes, Pipeline))
    throw CompileError(toString(std::move(Problem)));
  Passes.run(M, Modules);
}

void checkpoint(const Module& M, StringRef Stage) {
  // Read once, since a program may change its environment while another thread compiles.
  static const bool Dumps = !is_contained({"", "0"}, StringRef(std::getenv("PISYCL_JIT_DUMP")));
  if (Dumps) errs() << "; ---- " << Stage << " ----\n" << M;
  std::string Problem;
  raw_string_ostream Stream(Problem);
  if (verifyModule(M, &Stream))
    throw CompileError("invalid IR at the stage '" + Stage + "': " + Problem);
}

std::string emit(Module& M, TargetMachine& Machine, CodeGenFileType Type) {
  SmallString<0> Bytes;
  raw_svector_ostream Stream(Bytes);
  legacy::PassManager Passes;
  if (Machine.addPassesToEmitFile(Passes, Stream, nullptr, Type))
    throw CompileError("the target cannot emit this kind of file");
  Passes.run(M);
  return std::string(Bytes);
}

} // namespace pisycl::jit
