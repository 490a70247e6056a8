// Loads, stores and atomic updates, by the shape of their address.
#include "Lanes.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace pisycl::jit::cpu {
namespace {

/// A plain load or store of a type that vectors hold as memory does.
class Access {
public:
  Access(Lanes& L, Instruction& I)
      : L(L), B(L.B), I(I), Pointer(getLoadStorePointerOperand(&I)), Element(getLoadStoreType(&I)),
        Size(static_cast<int64_t>(I.getDataLayout().getTypeAllocSize(Element))),
        Alignment(commonAlignment(getLoadStoreAlignment(&I), Size)),
        Stored(isa<StoreInst>(I) ? I.getOperand(0) : nullptr) {}

  Value* emit() {
    const Shape Address = L.Of(Pointer);
    const auto Guarded = [&](function_ref<Value*()> Fast) {
      return L.ifGuard(L.guard(Pointer), Fast, [&] { return L.replicate(I); });
    };
    if (!Address.hasBase() || Address.Stride % Size != 0) return scattered();
    const int64_t Step = Address.Stride / Size;
    if (Step == 0) return Guarded([&] { return single(); });
    if (Step == 1 || Step == -1) return Guarded([&] { return contiguous(Step < 0); });
    if (L.Mask) return scattered();
    if (!Stored && Step > 1 && Step <= 4) return Guarded([&] { return everyNth(Step); });
    return Guarded([&] {
      return unrolled(
          [&](Value* Lane) { return L.advance(L.base(Pointer), Lane, Address.Stride); });
    });
  }

private:
  /// Gives the loaded value, or null for a store.
  Value* finish(Instruction* Made) const {
    Made->copyMetadata(I, {LLVMContext::MD_tbaa});
    return Stored ? nullptr : Made;
  }

  Value* plain(Type* T, Value* At, Value* Contents) const {
    if (Contents) return finish(B.CreateAlignedStore(Contents, At, Alignment));
    return finish(B.CreateAlignedLoad(T, At, Alignment));
  }

  /// All lanes use one address. Of their stores, the last would win.
  Value* single() const {
    if (!Stored) return L.splat(plain(Element, L.base(Pointer), nullptr));
    Value* Above = B.CreateBinaryIntrinsic(Intrinsic::ctlz, L.bits(L.activeMask()), B.getTrue());
    return plain(Element, L.base(Pointer), L.lane(Stored, B.CreateSub(B.getInt64(63), Above)));
  }

  Value* contiguous(bool Backwards) const {
    const auto Ordered = [&](Value* V) { return V && Backwards ? B.CreateVectorReverse(V) : V; };
    Value* Start = L.advance(L.base(Pointer), B.getInt64(L.Width - 1), Backwards ? -Size : 0);
    Value* Contents = Stored ? Ordered(L.vector(Stored)) : nullptr;
    Type* Wide = L.widen(Element);
    if (!L.Mask) return Ordered(plain(Wide, Start, Contents));
    if (Stored) return finish(B.CreateMaskedStore(Contents, Start, Alignment, Ordered(L.Mask)));
    return Ordered(finish(B.CreateMaskedLoad(Wide, Start, Alignment, Ordered(L.Mask))));
  }

  /// One member of an array of small structures: loads all from the first lane's to the last
  /// lane's, and picks.
  Value* everyNth(int64_t Step) const {
    if (L.Width < Step) return unrolled([&](Value* Lane) { return L.lane(Pointer, Lane); });
    const int64_t LastStart = (Step - 1) * L.Width;
    SmallVector<Value*> Pieces;
    for (int64_t Start = 0; Start <= LastStart; Start += L.Width) {
      Value* At = L.advance(L.base(Pointer),
                            B.getInt64(Start == LastStart ? Start - (Step - 1) : Start), Size);
      Pieces.push_back(B.CreateAlignedLoad(L.widen(Element), At, Alignment));
    }
    SmallVector<int, 16> Picks = createStrideMask(0, Step, L.Width);
    for (int& Pick : Picks)
      if (Pick >= LastStart) Pick += static_cast<int>(Step - 1);
    return B.CreateShuffleVector(concatenateVectors(B, Pieces), Picks);
  }

  Value* unrolled(function_ref<Value*(Value* Lane)> AddressOf) const {
    Value* Contents = Stored ? L.vector(Stored) : nullptr;
    Value* Result = PoisonValue::get(L.widen(Element));
    for (unsigned Lane = 0; Lane < L.Width; ++Lane) {
      Value* At = AddressOf(B.getInt64(Lane));
      if (Value* Loaded =
              plain(Element, At, Stored ? B.CreateExtractElement(Contents, Lane) : nullptr))
        Result = B.CreateInsertElement(Result, Loaded, Lane);
    }
    return Stored ? nullptr : Result;
  }

  /// Separate accesses beat AVX2's gather, but only it has a mask.
  Value* scattered() const {
    const bool InHardware =
        (Size == 4 || Size == 8) &&
        (L.Vectors.hasMaskRegisters() || (L.Mask && !Stored && L.Vectors.hasGather()));
    if (!InHardware)
      return L.Mask ? L.replicate(I) : unrolled([&](Value* Lane) { return L.lane(Pointer, Lane); });
    Value* Addresses = L.vector(Pointer);
    if (Stored)
      return finish(B.CreateMaskedScatter(L.vector(Stored), Addresses, Alignment, L.Mask));
    return finish(B.CreateMaskedGather(L.widen(Element), Addresses, Alignment, L.Mask));
  }

  Lanes& L;
  IRBuilder<>& B;
  Instruction& I;
  Value* Pointer;
  Type* Element;
  int64_t Size;
  Align Alignment;
  Value* Stored;
};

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

Value* widenAccess(Lanes& L, Instruction& I) {
  if (auto* Update = dyn_cast<AtomicRMWInst>(&I)) {
    Value* Pointer = Update->getPointerOperand();
    if (Update->getSyncScopeID() == SyncScope::SingleThread)
      return updateInTurn(L, *Update, [&](Value* Lane) { return L.lane(Pointer, Lane); });
    const bool Shared = L.Of(Pointer).isUniform() && isLaneType(I.getType());
    return Shared ? updateTogether(L, *Update) : L.replicate(I);
  }
  Type* Element = getLoadStoreType(&I);
  if (I.isAtomic() || I.isVolatile() || !isLaneType(Element) ||
      !isPackedInVectors(Element, I.getDataLayout()))
    return L.replicate(I);
  return Access(L, I).emit();
}

} // namespace pisycl::jit::cpu
