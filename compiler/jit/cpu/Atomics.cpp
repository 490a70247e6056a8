// Atomic updates, which each work-item performs for itself.
#include "Lanes.h"

#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace pisycl::jit::cpu {
namespace {

/// The lanes' updates of one integer, folded to one operand. Null if they cannot be.
Value* combinedOperand(Lanes& L, AtomicRMWInst& Update) {
  IRBuilder<>& B = L.B;
  if (!Update.getType()->isIntegerTy()) return nullptr;
  const unsigned Bits = Update.getType()->getIntegerBitWidth();
  const auto Reduce = [&](Intrinsic::ID Id, const APInt& Identity) {
    return B.CreateUnaryIntrinsic(Id,
                                  L.fillIdle(L.vector(Update.getValOperand()), B.getInt(Identity)));
  };
  switch (Update.getOperation()) {
  case AtomicRMWInst::Add:
  case AtomicRMWInst::Sub:
    return Reduce(Intrinsic::vector_reduce_add, APInt::getZero(Bits));
  case AtomicRMWInst::And:
    return Reduce(Intrinsic::vector_reduce_and, APInt::getAllOnes(Bits));
  case AtomicRMWInst::Or:
    return Reduce(Intrinsic::vector_reduce_or, APInt::getZero(Bits));
  case AtomicRMWInst::Xor:
    return Reduce(Intrinsic::vector_reduce_xor, APInt::getZero(Bits));
  case AtomicRMWInst::Max:
    return Reduce(Intrinsic::vector_reduce_smax, APInt::getSignedMinValue(Bits));
  case AtomicRMWInst::Min:
    return Reduce(Intrinsic::vector_reduce_smin, APInt::getSignedMaxValue(Bits));
  case AtomicRMWInst::UMax:
    return Reduce(Intrinsic::vector_reduce_umax, APInt::getZero(Bits));
  case AtomicRMWInst::UMin:
    return Reduce(Intrinsic::vector_reduce_umin, APInt::getAllOnes(Bits));
  default:
    return nullptr;
  }
}

/// Applies the lanes' updates in turn to the value in `Current`, and gives what each found.
Value* updateInTurn(Lanes& L, AtomicRMWInst& Update, function_ref<Value*(Value* Lane)> Current) {
  return L.forEachLane(Update.getType(), [&](Value* Lane) {
    Value* At = Current(Lane);
    Value* Old = L.B.CreateLoad(Update.getType(), At);
    Value* Operand = L.lane(Update.getValOperand(), Lane);
    L.B.CreateStore(buildAtomicRMWValue(Update.getOperation(), L.B, Old, Operand), At);
    return Old;
  });
}

/// All lanes update one address, which costs one locked instruction and not one a lane.
Value* updateTogether(Lanes& L, AtomicRMWInst& Update) {
  IRBuilder<>& B = L.B;
  Type* T = Update.getType();
  Value* At = L.base(Update.getPointerOperand());
  AllocaInst* Running = L.newVariable(T);
  const auto Replay = [&](Value* Old) {
    B.CreateStore(Old, Running);
    return updateInTurn(L, Update, [&](Value*) { return Running; });
  };
  if (Value* Combined = combinedOperand(L, Update)) {
    Value* Old = B.CreateAtomicRMW(Update.getOperation(), At, Combined, Update.getAlign(),
                                   Update.getOrdering());
    return Update.use_empty() ? nullptr : Replay(Old);
  }

  BasicBlock* Retry = L.newBlock();
  B.CreateBr(Retry);
  B.SetInsertPoint(Retry);
  Type* Bits = B.getIntNTy(Update.getDataLayout().getTypeSizeInBits(T));
  LoadInst* Seen = B.CreateAlignedLoad(Bits, At, Update.getAlign());
  Seen->setAtomic(AtomicOrdering::Monotonic);
  Value* Found = Replay(B.CreateBitOrPointerCast(Seen, T));
  Value* Swap =
      B.CreateAtomicCmpXchg(At, Seen, B.CreateBitOrPointerCast(L.read(Running), Bits),
                            Update.getAlign(), Update.getOrdering(), AtomicOrdering::Monotonic);
  BasicBlock* Done = L.newBlock();
  B.CreateCondBr(B.CreateExtractValue(Swap, 1), Done, Retry);
  B.SetInsertPoint(Done);
  return Found;
}

} // namespace

Value* widenUpdate(Lanes& L, AtomicRMWInst& Update) {
  Value* Pointer = Update.getPointerOperand();
  if (Update.getSyncScopeID() == SyncScope::SingleThread)
    return updateInTurn(L, Update, [&](Value* Lane) { return L.lane(Pointer, Lane); });
  const bool Shared = L.Of(Pointer).isUniform() && isLaneType(Update.getType());
  return Shared ? updateTogether(L, Update) : L.replicate(Update);
}

} // namespace pisycl::jit::cpu
