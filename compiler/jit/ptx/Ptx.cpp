// The PTX target, from the request to the two modules of pi/gpu_kernel.h.
#include "Lowering.h"
#include "Spaces.h"
#include "Target.h"

#include <pi/gpu_kernel.h>

#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LowerMemIntrinsics.h>

#include <mutex>

using namespace llvm;

namespace pisycl::jit {
namespace {

/// PTX runs on all later devices, and the driver compiles it for the one at hand. Version 8.1 has
/// all that we use, large parameters included, and any driver since CUDA 12.1 takes it.
constexpr const char* PtxVersion = "+ptx81";
constexpr unsigned CapabilitiesOfPtxVersion[] = {90, 89, 86, 80, 75, 70};

unsigned capabilityFor(StringRef Architecture) {
  StringRef Digits = Architecture;
  if (unsigned Wanted = 0; Digits.consume_front("sm_") && !Digits.getAsInteger(10, Wanted))
    for (const unsigned Known : CapabilitiesOfPtxVersion)
      if (Known <= Wanted) return Known;
  throw CompileError("the PTX target takes sm_70 or later, not '" + Architecture + "'");
}

/// As PI_GPU_WAITS_ITSELF says. It comes after the optimizer, so that nothing moves above it.
void waitForPredecessor(Function& Entry) {
  IRBuilder<> B(&*gatherAllocas(Entry));
  B.CreateCall(InlineAsm::get(FunctionType::get(B.getVoidTy(), false), "griddepcontrol.wait;",
                              "~{memory}", /*hasSideEffects=*/true));
}

/// LLVM 22's back end takes a constant out of an index even if the sum wraps before it is extended,
/// as in `array[int8_t(i + 2)]`. It does not look through a freeze.
void hideWrappingSums(Function& Entry) {
  for (Instruction& I : instructions(Entry)) {
    const auto* Operation =
        isa<TruncInst, SExtInst>(I) ? dyn_cast<BinaryOperator>(I.getOperand(0)) : nullptr;
    if (Operation && (isa<TruncInst>(I) || (Operation->getOpcode() == Instruction::Add &&
                                            !Operation->hasNoSignedWrap())))
      I.setOperand(0, IRBuilder<>(&I).CreateFreeze(I.getOperand(0)));
  }
}

/// LLVM 22's back end drops a memmove between two address spaces if it needs a loop, as it does
/// from this size. So these become loops while all pointers are generic.
constexpr uint64_t LoopedCopySize = 128;

void expandLongMoves(Function& Entry, const TargetMachine& Machine) {
  SmallVector<MemMoveInst*> Moves;
  for (Instruction& I : instructions(Entry))
    if (auto* Move = dyn_cast<MemMoveInst>(&I)) {
      const auto Size = Move->getLengthInBytes();
      if (!Size || Size->uge(LoopedCopySize)) Moves.push_back(Move);
    }
  for (MemMoveInst* Move : Moves) {
    if (!expandMemMoveAsLoop(Move, Machine.getTargetTransformInfo(Entry)))
      throw CompileError("a memmove between two address spaces cannot be compiled");
    Move->eraseFromParent();
  }
}

std::string compileForm(Function& Kernel, const pi_jit_request& Request, simt::Form Kind,
                        TargetMachine& Machine, bool WaitsItself) {
  Module& M = *Kernel.getParent();
  Function& Entry = ptx::lowerLaunch(Kernel, Request, Kind);
  ptx::lowerAtomics(M);
  checkpoint(M, "lowered");
  runPasses(M, Machine, "default<O3>");
  expandLongMoves(Entry, Machine);
  // Address spaces come last: instcombine replaces a copy of a constant with the constant, and
  // would keep the copy's address space.
  runPasses(M, Machine, "function(infer-address-spaces,infer-alignment)");
  // Without this, each thread copies a closure whose address it needs. With it, none may write.
  if (Argument* Closure = Entry.getArg(0); Closure->onlyReadsMemory())
    Closure->addAttr(Attribute::get(M.getContext(), "nvvm.grid_constant"));
  hideWrappingSums(Entry);
  if (WaitsItself) waitForPredecessor(Entry);
  checkpoint(M, "optimized");
  return emit(M, Machine, CodeGenFileType::AssemblyFile);
}

} // namespace

std::unique_ptr<TargetMachine> ptx::createMachineFor(unsigned Capability) {
  static std::once_flag Initialized;
  std::call_once(Initialized, [] {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
  });
  return createMachine("nvptx64-nvidia-cuda", "sm_" + std::to_string(Capability), PtxVersion);
}

std::string compileForPtx(const Job& Work) {
  const StringRef Chosen = Work.Settings.Processor;
  // One setting serves all devices of the process, so -mcpu may be meant for another.
  const unsigned Capability =
      capabilityFor(Chosen.starts_with("sm_") ? Chosen : Work.Request.architecture);
  const auto Machine = ptx::createMachineFor(Capability);

  const Kernel Narrow = prepareKernel(Work, *Machine,
                                      {.SubGroupSize = ptx::WarpSize,
                                       .MaxWorkGroupSize = PI_GPU_MAX_WORK_GROUP_SIZE,
                                       .HasCollectives = false,
                                       .HasTextures = true,
                                       .AlwaysContracts = true});
  // Folds pow(x, 2) and its kin while they are still calls.
  simplify(*Narrow.Entry, *Machine);
  ptx::lowerPrint(*Narrow.Entry);
  ptx::lowerTextures(*Narrow.Entry);
  ptx::lowerMath(*Narrow.Entry, Capability);
  if (Capability >= 80) ptx::fuseButterflies(*Narrow.Entry);
  static_assert(PI_JIT_SMALL_ROW <= PI_GPU_MAX_NARROW_SIZE);
  const auto Wide = Work.Request.is_small ? nullptr : CloneModule(*Narrow.Module);
  Function* WideEntry = Wide ? Wide->getFunction(Narrow.Entry->getName()) : nullptr;

  simt::specializeTiles(*Narrow.Entry, Work.Request);
  const bool WaitsItself = Capability >= 90;
  std::string Binary = WaitsItself ? PI_GPU_WAITS_ITSELF : "";
  Binary += compileForm(*Narrow.Entry, Work.Request, simt::Form::Narrow, *Machine, WaitsItself);
  if (!Wide) return Binary;
  Binary += '\0';
  return Binary + compileForm(*WideEntry, Work.Request, simt::Form::Wide, *Machine, WaitsItself);
}

} // namespace pisycl::jit
