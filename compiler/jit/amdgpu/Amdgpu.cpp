// The AMDGPU target, from the request to the code object of pi/gpu_kernel.h.
#include "Link.h"
#include "Lowering.h"
#include "Primitives.h"
#include "Target.h"
#include "ptx/Lowering.h"

#include <pi/gpu_kernel.h>

#include <llvm/IR/Module.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/TargetParser.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include <mutex>

using namespace llvm;

namespace pisycl::jit {

amdgpu::Chip amdgpu::Chip::parse(StringRef TargetId) {
  SmallVector<StringRef> Parts;
  TargetId.split(Parts, ':');
  const StringRef Processor = Parts.front();
  const AMDGPU::IsaVersion Isa = AMDGPU::getIsaVersion(Processor);
  if (Isa.Major < 9 || Processor.contains("generic"))
    throw CompileError("the AMDGPU target takes gfx900 or later, not '" + TargetId + "'");
  const unsigned Has = AMDGPU::getArchAttrAMDGCN(AMDGPU::parseArchAMDGCN(Processor));

  // HIP reports the default wave size, which is 32 wherever there is a choice.
  const unsigned WaveSize = Has & AMDGPU::FEATURE_WAVE32 ? 32 : 64;
  std::string Features = "+wavefrontsize" + std::to_string(WaveSize);
  for (const StringRef Setting : drop_begin(Parts)) {
    const StringRef Name = Setting.rtrim("+-");
    const bool IsKnown = (Name == "xnack" && (Has & AMDGPU::FEATURE_XNACK)) ||
                         (Name == "sramecc" && (Has & AMDGPU::FEATURE_SRAMECC));
    if (!IsKnown || Setting.size() != Name.size() + 1)
      throw CompileError(Processor + " has no setting '" + Setting + "'");
    Features += ("," + Setting.take_back() + Name).str();
  }
  return {Processor.str(), Features, WaveSize, Isa.Major * 1000 + Isa.Minor * 100 + Isa.Stepping};
}

namespace {

std::unique_ptr<TargetMachine> createMachineFor(const amdgpu::Chip& Target) {
  static std::once_flag Initialized;
  std::call_once(Initialized, [] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmPrinter();
  });
  return createMachine("amdgcn-amd-amdhsa", Target.Processor, Target.Features);
}

void markAsPrinting(Module& M) {
  Constant* Text = ConstantDataArray::getString(M.getContext(), PI_GPU_PRINTS);
  appendToCompilerUsed(
      M, new GlobalVariable(M, Text->getType(), true, GlobalValue::PrivateLinkage, Text, "prints"));
}

} // namespace

std::string compileForAmdgpu(const Job& Work) {
  const pi_jit_request& Request = Work.Request;
  // One setting serves all devices of the process, so -mcpu may be meant for another.
  const StringRef Chosen = Work.Settings.Processor;
  const auto Target =
      amdgpu::Chip::parse(Chosen.starts_with("gfx") ? Chosen : Request.architecture);

  // The shared steps keep variables in address space 0, which is invalid in an AMDGPU module. They
  // work under the other GPU's machine, whose pointers and scalars are laid out alike.
  const auto Flat = ptx::createMachineFor(70);
  const Kernel Prepared = prepareKernel(Work, *Flat,
                                        {.SubGroupSize = Target.WaveSize,
                                         .MaxWorkGroupSize = PI_GPU_MAX_WORK_GROUP_SIZE,
                                         .HasCollectives = false,
                                         .AlwaysContracts = true});
  Module& M = *Prepared.Module;
  Function& Narrow = *Prepared.Entry;
  // Folds pow(x, 2) and its kin while they are still calls.
  simplify(Narrow, *Flat);
  amdgpu::lowerMath(Narrow, Target);
  const bool Prints = callsPrimitive(Narrow, Primitive::Print);

  const auto AddForm = [&](Function& Body, simt::Form Kind) -> Function& {
    return amdgpu::makeKernel(amdgpu::lowerLaunch(Body, Request, Kind, Target), Request);
  };
  Narrow.setName(""); // Each form takes the kernel's symbol at first.
  if (!Request.is_small) {
    ValueToValueMapTy Twins;
    Function& Wide = AddForm(*CloneFunction(&Narrow, Twins), simt::Form::Wide);
    Wide.setName(Wide.getName() + "$wide");
  }
  simt::specializeTiles(Narrow, Request);
  AddForm(Narrow, simt::Form::Narrow);

  const auto Machine = createMachineFor(Target);
  amdgpu::retarget(M, *Machine);
  if (Prints) markAsPrinting(M);
  checkpoint(M, "lowered");
  runPasses(M, *Machine, "default<O3>");
  checkpoint(M, "optimized");
  return runLinker(emit(M, *Machine, CodeGenFileType::ObjectFile));
}

} // namespace pisycl::jit
