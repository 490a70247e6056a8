// The SPIR-V target. The driver optimizes again, so this only simplifies.
#include "Lowering.h"
#include "Target.h"

#include <pi/spirv_kernel.h>

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include <mutex>

using namespace llvm;

namespace pisycl::jit {

spirv::Architecture spirv::Architecture::parse(const pi_jit_request& Request) {
  Architecture Result;
  for (StringRef Word : split(Request.architecture, ' ')) {
    if (Word.consume_front("group=")) Word.getAsInteger(10, Result.MaxWorkGroupSize);
    if (Word.consume_front("sub-group=")) Word.getAsInteger(10, Result.SubGroupSize);
    Result.IsCpu |= Word == "cpu";
    Result.HasHalves |= Word == "fp16";
    Result.HasFloatAtomics |= Word == "float-atomics";
    Result.IsExact |= Word == "exact";
    Result.HasSystemScope &= Word != "device-scope";
  }
  if (Request.sub_group_size != 0) Result.SubGroupSize = Request.sub_group_size;
  if (Result.MaxWorkGroupSize == 0 || !isPowerOf2_32(Result.SubGroupSize) ||
      Result.SubGroupSize > 64)
    throw CompileError(
        Twine("the SPIR-V target needs the words group=<n> and sub-group=<n>, not '") +
        Request.architecture + "'");
  return Result;
}

std::string compileForSpirv(const Job& Work) {
  static std::once_flag Initialized;
  std::call_once(Initialized, [] {
    LLVMInitializeSPIRVTargetInfo();
    LLVMInitializeSPIRVTarget();
    LLVMInitializeSPIRVTargetMC();
  });
  const auto Target = spirv::Architecture::parse(Work.Request);
  const auto Machine = createMachine("spirv64-unknown-unknown", "", "");
  const Kernel Prepared = prepareKernel(Work, *Machine,
                                        {.SubGroupSize = Target.SubGroupSize,
                                         .MaxWorkGroupSize = Target.MaxWorkGroupSize,
                                         .HasCollectives = Target.SubGroupSize > 1,
                                         .IsCpu = Target.IsCpu,
                                         .HasOnlyBasicCollectives = true});
  Module& M = *Prepared.Module;
  if (Target.IsCpu) spirv::shareProducts(*Prepared.Entry);
  // An order or a scope that is not constant is a switch over copies, which drivers compile slowly.
  if (Target.IsCpu && spirv::strengthenUpdates(*Prepared.Entry))
    runPasses(M, *Machine, "function(simplifycfg<hoist-common-insts;sink-common-insts>)");
  simplify(*Prepared.Entry, *Machine);
  std::string Marks;
  Function& Entry = spirv::lowerLaunch(*Prepared.Entry, Work.Request, Target, Marks);
  runPasses(M, *Machine, "always-inline,globaldce");
  simplify(Entry, *Machine);
  // A GPU would wait at a barrier for a work-item that a failed assertion has ended.
  if (Target.IsCpu ? Target.SubGroupSize == 1 : StringRef(Marks).contains(PI_SPIRV_MAY_FAIL)) {
    spirv::funnelBarriers(Entry, /*EndsUnevenly=*/!Target.IsCpu);
    runPasses(M, *Machine, "function(mem2reg)");
  }
  checkpoint(M, "lowered");

  spirv::lowerGlobals(Entry);
  spirv::expandBlockOperations(Entry);
  spirv::splitAggregates(Entry);
  // Intel's CPU runtime miscompiles a loop with two entries, and PoCL crashes on one.
  runPasses(M, *Machine,
            "function(instsimplify,expand-reductions,scalarizer<load-store>,"
            "lower-switch,unreachableblockelim,fix-irreducible)");
  spirv::expandIntrinsics(Entry);
  runPasses(M, *Machine, "function(instsimplify,adce)");
  spirv::legalizeIntegers(Entry);
  spirv::assignAddressSpaces(Entry);
  checkpoint(M, "generic");
  runPasses(M, *Machine, "function(infer-address-spaces)");
  spirv::lowerAtomics(Entry, Target);
  spirv::lowerMath(Entry);
  runPasses(M, *Machine, "function(instsimplify,adce,unreachableblockelim),globaldce");
  if (!Target.HasHalves) spirv::emulateHalves(Entry);
  spirv::lowerBooleans(Entry);
  spirv::expandConstants(Entry);
  checkpoint(M, "legalized");
  return spirv::writeModule(Entry, Target, Marks);
}

} // namespace pisycl::jit
