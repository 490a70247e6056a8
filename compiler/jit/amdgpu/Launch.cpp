// The primitives on an AMD GPU.
#include "Lowering.h"
#include "Primitives.h"
#include "Reports.h"
#include "Spaces.h"

#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/MDBuilder.h>

using namespace llvm;

namespace pisycl::jit::amdgpu {
namespace {

Value* readRegister(IRBuilder<>& B, simt::Register Which, unsigned Axis) {
  constexpr Intrinsic::ID ThreadId[] = {Intrinsic::amdgcn_workitem_id_x,
                                        Intrinsic::amdgcn_workitem_id_y,
                                        Intrinsic::amdgcn_workitem_id_z};
  constexpr Intrinsic::ID BlockId[] = {Intrinsic::amdgcn_workgroup_id_x,
                                       Intrinsic::amdgcn_workgroup_id_y,
                                       Intrinsic::amdgcn_workgroup_id_z};
  if (Which != simt::Register::BlockSize)
    return B.CreateIntrinsic((Which == simt::Register::ThreadId ? ThreadId : BlockId)[Axis], {});

  // HSA's dispatch packet has two 16-bit fields, and then the three sizes.
  Value* Packet = B.CreateIntrinsic(Intrinsic::amdgcn_dispatch_ptr, {});
  LoadInst* Size =
      B.CreateLoad(B.getInt16Ty(), B.CreateConstInBoundsGEP1_64(B.getInt16Ty(), Packet, 2 + Axis));
  Size->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(B.getContext(), {}));
  return B.CreateZExt(Size, B.getInt32Ty());
}

/// The instructions order no memory. `Scope` has Clang's name, as on all atomics until `retarget`.
Value* barrier(IRBuilder<>& B, Intrinsic::ID Instruction, StringRef Scope) {
  const SyncScope::ID Id = B.getContext().getOrInsertSyncScopeID(Scope);
  B.CreateFence(AtomicOrdering::Release, Id);
  B.CreateIntrinsic(Instruction, {});
  return B.CreateFence(AtomicOrdering::Acquire, Id);
}

/// The back end makes this one instruction, with the scaling that a subnormal needs.
Value* preciseRsqrt(IRBuilder<>& B, Value* X) {
  FastMathFlags Contract;
  Contract.setAllowContract();
  B.setFastMathFlags(Contract);
  B.setDefaultFPMathTag(MDBuilder(B.getContext()).createFPMath(1));
  return B.CreateFDiv(ConstantFP::get(X->getType(), 1), B.CreateUnaryIntrinsic(Intrinsic::sqrt, X));
}

Value* lowerPrimitive(Primitive Kind, CallInst& Call, IRBuilder<>& B, unsigned WaveSize) {
  const auto Operand = [&](unsigned Index) { return Call.getArgOperand(Index); };
  const auto OfFirst = [&](Intrinsic::ID Instruction) {
    return B.CreateUnaryIntrinsic(Instruction, Operand(0));
  };
  Value* Launch = Call.getFunction()->getArg(1);
  switch (Kind) {
    using enum Primitive;
  case SpaceOf:
    return spaceFrom(B, B.CreateIntrinsic(Intrinsic::amdgcn_is_shared, {Operand(0)}),
                     B.CreateIntrinsic(Intrinsic::amdgcn_is_private, {Operand(0)}));
  case WorkGroupBarrier:
    return barrier(B, Intrinsic::amdgcn_s_barrier, "workgroup");
  case SubGroupBarrier:
    return barrier(B, Intrinsic::amdgcn_wave_barrier, "subgroup");
  case Shuffle: // It addresses the lanes in bytes.
    return B.CreateIntrinsic(Intrinsic::amdgcn_ds_bpermute,
                             {B.CreateShl(Operand(1), 2), Operand(0)});
  case Ballot:
    return B.CreateZExt(
        B.CreateIntrinsic(B.getIntNTy(WaveSize), Intrinsic::amdgcn_ballot, {Operand(0)}),
        B.getInt64Ty());
  case Rsqrt:
    return preciseRsqrt(B, Operand(0));
  case NativeRsqrt:
    return OfFirst(Intrinsic::amdgcn_rsq);
  case NativeSqrt:
    return OfFirst(Intrinsic::amdgcn_sqrt);
  case NativeDivide:
    return B.CreateFMul(Operand(0), B.CreateUnaryIntrinsic(Intrinsic::amdgcn_rcp, Operand(1)));
  case NativeExp2:
    return OfFirst(Intrinsic::amdgcn_exp2);
  case NativeLog2:
    return OfFirst(Intrinsic::amdgcn_log);
  case NativeSin: // The back end has only the hardware's approximations for these two.
    return OfFirst(Intrinsic::sin);
  case NativeCos:
    return OfFirst(Intrinsic::cos);
  case Print:
    return recordPrint(B, Call, Launch);
  case AssertFail:
    reportFailure(B, Call, Launch);
    return &Call;
  default:
    return nullptr;
  }
}

} // namespace

Function& lowerLaunch(Function& Kernel, const pi_jit_request& Request, simt::Form Kind,
                      const Chip& Target) {
  Function& Entry = simt::lowerGrid(Kernel, Request, Kind, Target.WaveSize, readRegister);
  // The instruction that ends a program ends its whole wave, so a failed lane returns. A barrier
  // counts waves, and not those that have ended, so the other work-items still pass it.
  returnAfterFailures(Entry);
  lowerPrimitives(Entry, [&](Primitive Which, CallInst& Call, IRBuilder<>& B) {
    return lowerPrimitive(Which, Call, B, Target.WaveSize);
  });
  return Entry;
}

} // namespace pisycl::jit::amdgpu
