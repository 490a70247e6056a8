// Each instruction in the form that its shape asks for: a scalar, a guarded scalar or a vector.
#include "Lanes.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace pisycl::jit::cpu {
namespace {

/// `I` on the scalars that `Map` gives. These may be an inactive lane's, on which `I` has made no
/// promise not to overflow or trap.
Value* speculate(Lanes& L, const Instruction& I, function_ref<Value*(Value*)> Map) {
  const auto Binary = [&](Instruction::BinaryOps Opcode) {
    Value* Left = Map(I.getOperand(0));
    return L.B.CreateBinOp(Opcode, Left, Map(I.getOperand(1)));
  };
  if (I.getOpcode() == Instruction::SDiv) return Binary(Instruction::UDiv);
  if (I.getOpcode() == Instruction::SRem) return Binary(Instruction::URem);
  if (const auto* Or = dyn_cast<PossiblyDisjointInst>(&I); Or && Or->isDisjoint())
    return Binary(Instruction::Add);
  // The lanes of a frozen value must keep their distances, and a base is never poison.
  if (isa<FreezeInst>(I) && L.Of(&I).Stride != 0) return Map(I.getOperand(0));
  Instruction* Copy = L.copy(I, Map);
  Copy->dropPoisonGeneratingAnnotations();
  Copy->dropUBImplyingAttrsAndMetadata();
  return Copy;
}

bool dividesSigned(const Instruction& I) {
  return I.getOpcode() == Instruction::SDiv || I.getOpcode() == Instruction::SRem;
}

Value* lastLane(Lanes& L, Value* Base, int64_t Stride) {
  return L.advance(Base, L.B.getInt64(L.Width - 1), Stride);
}

Value* endsAgree(Lanes& L, Instruction& I, const Derivation& How, Value* Base) {
  IRBuilder<>& B = L.B;
  Value* Moving = I.getOperand(How.Operand);
  const int64_t Stride = L.Of(Moving).Stride;
  Value* First = L.base(Moving);
  Value* Last = lastLane(L, First, Stride);
  const auto Order = How.Check == Derivation::SignedEnds ? CmpInst::ICMP_SLE : CmpInst::ICMP_ULE;
  Value* Holds = Stride < 0 ? B.CreateICmp(Order, Last, First) : B.CreateICmp(Order, First, Last);
  if (isa<CastInst>(I)) return Holds;

  Value* AtLast = speculate(L, I, [&](Value* V) { return V == Moving ? Last : L.base(V); });
  Holds = B.CreateAnd(Holds, B.CreateICmpEQ(AtLast, lastLane(L, Base, How.Result.Stride)));
  if (!dividesSigned(I)) return Holds;
  // Unsigned division stood in for signed.
  return B.CreateAnd(Holds, B.CreateIsNotNeg(B.CreateOr({First, Last, L.base(I.getOperand(1))})));
}

Value* noLaneEqual(Lanes& L, Instruction& I, const Derivation& How) {
  IRBuilder<>& B = L.B;
  const auto Integer = [&](unsigned Operand) {
    Value* Base = L.base(I.getOperand(Operand));
    return Base->getType()->isPointerTy() ? B.CreatePtrToInt(Base, B.getInt64Ty()) : Base;
  };
  const int64_t Stride = L.Of(I.getOperand(How.Operand)).Stride;
  Value* First = Integer(How.Operand);
  Value* Ahead = B.CreateSub(Integer(1 - How.Operand), First);
  return B.CreateICmpUGT(Stride < 0 ? B.CreateNeg(Ahead) : Ahead,
                         ConstantInt::get(Ahead->getType(), AbsoluteValue(Stride) * (L.Width - 1)));
}

Value* guardOf(Lanes& L, Instruction& I, const Derivation& How, Value* Base) {
  IRBuilder<>& B = L.B;
  if (How.Check == Derivation::ChosenArm) {
    const auto Fits = [&](unsigned Arm) {
      Value* V = I.getOperand(Arm);
      return L.Of(V).Stride == How.Result.Stride ? L.guard(V) : B.getFalse();
    };
    Value* IfTrue = Fits(1);
    Value* IfFalse = Fits(2);
    Value* Chosen = B.CreateSelect(L.base(I.getOperand(0)), IfTrue, IfFalse);
    return B.CreateLogicalAnd(L.guard(I.getOperand(0)), Chosen);
  }
  Value* Guard = B.getTrue();
  for (Value* Operand : I.operand_values()) Guard = B.CreateLogicalAnd(Guard, L.guard(Operand));
  if (How.Check == Derivation::None) return Guard;
  return B.CreateLogicalAnd(Guard, How.Check == Derivation::NoLaneEqual
                                       ? noLaneEqual(L, I, How)
                                       : endsAgree(L, I, How, Base));
}

Value* widenIntrinsic(Lanes& L, IntrinsicInst& Call) {
  const Intrinsic::ID Id = Call.getIntrinsicID();
  if (!isa<WithOverflowInst>(Call) && !(isTriviallyVectorizable(Id) && isLaneType(Call.getType())))
    return nullptr;
  SmallVector<Value*> Arguments;
  for (const Use& Argument : Call.args()) {
    const bool StaysScalar =
        isVectorIntrinsicWithScalarOpAtArg(Id, Argument.getOperandNo(), nullptr);
    if (StaysScalar && !L.Of(Argument).isUniform()) return nullptr;
    Arguments.push_back(StaysScalar ? L.base(Argument) : L.vector(Argument));
  }
  CallInst* Wide = L.B.CreateIntrinsic(L.widen(Call.getType()), Id, Arguments);
  Wide->copyIRFlags(&Call);
  return Wide;
}

/// There is no vector division of integers, but that of doubles is exact up to 52 bits. It does not
/// trap either, whatever an inactive lane holds.
Value* divideAsDoubles(Lanes& L, const Instruction& I) {
  IRBuilder<>& B = L.B;
  const bool Signed = dividesSigned(I);
  const auto Real = [&](Value* V) {
    return B.CreateCast(Signed ? Instruction::SIToFP : Instruction::UIToFP, V,
                        L.widen(B.getDoubleTy()));
  };
  Value* Dividend = L.vector(I.getOperand(0));
  Value* Divisor = L.vector(I.getOperand(1));
  Value* Top = Real(Dividend);
  Value* Quotient = B.CreateCast(Signed ? Instruction::FPToSI : Instruction::FPToUI,
                                 B.CreateFDiv(Top, Real(Divisor)), Dividend->getType());
  if (I.getOpcode() == Instruction::SDiv || I.getOpcode() == Instruction::UDiv) return Quotient;
  return B.CreateSub(Dividend, B.CreateMul(Quotient, Divisor));
}

/// Divides 64-bit integers as doubles if those of all active lanes are small enough.
Value* divideLongs(Lanes& L, const Instruction& I) {
  constexpr uint64_t Limit = uint64_t{1} << 52;
  IRBuilder<>& B = L.B;
  const auto Shifted = [&](unsigned Operand) {
    return B.CreateAdd(L.vector(I.getOperand(Operand)),
                       L.splat(B.getInt64(dividesSigned(I) ? Limit / 2 : 0)));
  };
  Value* Dividend = Shifted(0);
  Value* Large = B.CreateICmpUGE(B.CreateOr(Dividend, Shifted(1)), L.splat(B.getInt64(Limit)));
  return L.ifGuard(
      B.CreateNot(L.any(L.where(Large))), [&] { return divideAsDoubles(L, I); },
      [&] { return L.replicate(I); });
}

/// Null unless `I` has a vector form that may round differently. A tuned kernel finds more values
/// to be the same in all lanes than the general one does, and must give the same bits.
Value* uniformMath(Lanes& L, Instruction& I) {
  Value* Mask = std::exchange(L.Mask, nullptr);
  Value* Wide = widenMath(L, I);
  L.Mask = Mask;
  return Wide ? L.B.CreateExtractElement(Wide, uint64_t{0}) : nullptr;
}

} // namespace

Value* widenPure(Lanes& L, Instruction& I) {
  const auto AsVector = [&](Value* V) { return L.vector(V); };
  const auto Retyped = [&](function_ref<Value*(Value*)> Map) {
    Instruction* Copy = L.copy(I, Map);
    Copy->mutateType(L.widen(I.getType()));
    Copy->dropUnknownNonDebugMetadata();
    return Copy;
  };
  if (isa<ExtractValueInst, InsertValueInst>(I)) return Retyped(AsVector);
  if (!all_of(I.operand_values(), [](const Value* V) { return isLaneType(V->getType()); }) ||
      I.getType()->isVectorTy())
    return L.replicate(I);

  if (Value* Wide = widenMath(L, I)) return Wide;
  if (auto* Call = dyn_cast<IntrinsicInst>(&I))
    if (Value* Wide = widenIntrinsic(L, *Call)) return Wide;
  if (isa<GetElementPtrInst>(I))
    return Retyped([&](Value* V) { return L.Of(V).isUniform() ? L.base(V) : L.vector(V); });
  if (!isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst, FreezeInst>(I))
    return L.replicate(I);

  const bool MayTrap = I.isIntDivRem() && !isa<ConstantInt>(I.getOperand(1));
  if (MayTrap && I.getType()->getIntegerBitWidth() <= 32) return divideAsDoubles(L, I);
  // Only AVX-512 converts vectors of these, and no vector has the high half of their products.
  if (I.isIntDivRem() && I.getType()->isIntegerTy(64) && L.Vectors.hasMaskRegisters() &&
      (MayTrap || !cast<ConstantInt>(I.getOperand(1))->getValue().abs().isPowerOf2()))
    return divideLongs(L, I);
  Instruction* Wide = Retyped(AsVector);
  if (MayTrap) {
    const IRBuilderBase::InsertPointGuard Restore(L.B);
    L.B.SetInsertPoint(Wide);
    Wide->setOperand(1, L.fillIdle(Wide->getOperand(1), ConstantInt::get(I.getType(), 1)));
  }
  return Wide;
}

void emitInstruction(Lanes& L, Instruction& I) {
  if (auto* Call = dyn_cast<CallInst>(&I); Call && emitCollective(L, *Call)) return;
  const auto AsBase = [&](Value* V) { return L.base(V); };
  const Derivation How = derive(I, L.Of, L.Width);

  if (!How.Result.hasBase()) {
    Value* Wide = isa<LoadInst, StoreInst>(I) ? widenAccess(L, I)
                  : isa<AtomicRMWInst>(I)     ? widenUpdate(L, cast<AtomicRMWInst>(I))
                  : I.mayReadOrWriteMemory()  ? L.replicate(I)
                                              : widenPure(L, I);
    if (Wide) L.setVector(&I, Wide);
    return;
  }
  const bool AllLanesAgree =
      all_of(I.operand_values(), [&](Value* V) { return L.Of(V).isUniform(); });
  Value* Base = AllLanesAgree ? uniformMath(L, I) : speculate(L, I, AsBase);
  if (!Base) Base = L.copy(I, AsBase);
  if (!I.getType()->isVoidTy()) L.setBase(&I, Base);
  if (How.Result.Form != Shape::Guarded) return;

  Value* Guard = guardOf(L, I, How, Base);
  L.setGuard(&I, Guard);
  // Dividing vectors is too slow to repeat at each use, or to do when the guard holds.
  if (!I.isIntDivRem()) return;
  const auto FromBase = [&] {
    return L.advance(L.splat(Base), L.B.CreateStepVector(L.widen(L.B.getInt64Ty())),
                     How.Result.Stride);
  };
  L.setVector(&I, L.ifGuard(Guard, FromBase, [&] { return widenPure(L, I); }));
}

} // namespace pisycl::jit::cpu
