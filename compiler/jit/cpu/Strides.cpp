// The shape of each instruction, from the shapes of its operands.
#include "Primitives.h"
#include "Shapes.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace pisycl::jit::cpu {
namespace {

unsigned bitsOf(const Value* V) {
  return V->getType()->isPointerTy() ? 64 : V->getType()->getScalarSizeInBits();
}

bool canHaveBase(const Value* V) { return V->getType()->isIntOrPtrTy() && bitsOf(V) <= 64; }

/// The rules for an instruction whose operands all have a base, and are not all uniform.
class AffineRules {
public:
  AffineRules(const Instruction& I, ShapeOf Of, unsigned Width) : I(I), Of(Of), Width(Width) {}

  Derivation apply() const {
    if (I.isIntDivRem()) return division();
    if (isa<SelectInst>(I)) return selection();
    if (all_of(I.operand_values(), [&](const Value* V) { return Of(V).Stride == 0; }))
      return isSafeToSpeculativelyExecute(&I) && !I.mayReadFromMemory() ? linear(0) : Derivation{};

    switch (I.getOpcode()) {
    case Instruction::Or:
      if (!cast<PossiblyDisjointInst>(I).isDisjoint()) return {};
      [[fallthrough]];
    case Instruction::Add:
      return linear(stride(0) + stride(1));
    case Instruction::Sub:
      return linear(stride(0) - stride(1));
    case Instruction::Xor:
      return constant() && constant()->isMinusOne() ? linear(-stride(0)) : Derivation{};
    case Instruction::Mul:
      return constant() ? linear(stride(0) * constant()->getZExtValue()) : Derivation{};
    case Instruction::Shl:
      return shift() ? linear(stride(0) << *shift()) : Derivation{};
    case Instruction::Trunc:
    case Instruction::Freeze:
    case Instruction::PtrToInt:
      return linear(stride(0));
    case Instruction::IntToPtr:
      return bitsOf(I.getOperand(0)) == 64 ? linear(stride(0)) : Derivation{};
    case Instruction::GetElementPtr:
      return address();
    case Instruction::SExt:
    case Instruction::ZExt:
      return monotone(0, isa<SExtInst>(I), stride(0));
    case Instruction::AShr:
    case Instruction::LShr:
      return rightShift();
    case Instruction::And:
      return bitField();
    case Instruction::ICmp:
      return comparison();
    default:
      if (const auto* Clamp = dyn_cast<MinMaxIntrinsic>(&I))
        return monotone(moving(), Clamp->isSigned(), stride(moving()));
      return {};
    }
  }

private:
  /// Strides wrap, so they are computed unsigned.
  uint64_t stride(unsigned Operand) const { return Of(I.getOperand(Operand)).Stride; }
  uint64_t step(unsigned Operand) const { return AbsoluteValue(Of(I.getOperand(Operand)).Stride); }
  unsigned moving() const { return stride(0) == 0 ? 1 : 0; }
  const ConstantInt* constant() const { return dyn_cast<ConstantInt>(I.getOperand(1)); }
  std::optional<unsigned> shift() const {
    if (!constant() || constant()->uge(bitsOf(&I))) return std::nullopt;
    return constant()->getZExtValue();
  }
  /// Whether a pattern that repeats after `Period` values is broken in most vectors.
  bool isShort(uint64_t Period) const { return Period / Width < step(0); }

  Derivation linear(uint64_t Stride) const {
    const int64_t Wrapped = SignExtend64(Stride, bitsOf(&I));
    if (Wrapped != 0 && bitsOf(&I) < 8) return {};
    const bool Exact =
        all_of(I.operand_values(), [&](const Value* V) { return Of(V).Form == Shape::Exact; });
    return {{Exact ? Shape::Exact : Shape::Guarded, Wrapped}};
  }

  Derivation guarded(unsigned Operand, Derivation::Test Check, uint64_t Stride) const {
    // A vector that spans half of its type could wrap without the ends showing it.
    const uint64_t Half = uint64_t{1} << (bitsOf(I.getOperand(Operand)) - 1);
    if (step(Operand) > Half / Width || (!isa<CastInst>(I) && stride(1 - Operand) != 0)) return {};
    return {{Shape::Guarded, static_cast<int64_t>(Stride)}, Check, Operand};
  }

  Derivation monotone(unsigned Operand, bool Signed, uint64_t Stride) const {
    return guarded(Operand, Signed ? Derivation::SignedEnds : Derivation::UnsignedEnds, Stride);
  }

  Derivation division() const {
    if (!Of(I.getOperand(1)).isUniform() || (constant() && isShort(constant()->getZExtValue())))
      return {};
    const bool Remainder = I.getOpcode() == Instruction::URem || I.getOpcode() == Instruction::SRem;
    return monotone(0, false, Remainder ? stride(0) : 0);
  }

  Derivation rightShift() const {
    if (!shift()) return {};
    const bool Signed = I.getOpcode() == Instruction::AShr;
    if (countr_zero(stride(0)) >= static_cast<int>(*shift()))
      return monotone(0, Signed, static_cast<int64_t>(stride(0)) >> *shift());
    return isShort(uint64_t{1} << *shift()) ? Derivation{} : monotone(0, Signed, 0);
  }

  Derivation bitField() const {
    unsigned Low = 0;
    unsigned Length = 0;
    if (!constant() || !constant()->getValue().isShiftedMask(Low, Length)) return {};
    if (countr_zero(stride(0)) < static_cast<int>(Low))
      return isShort(uint64_t{1} << Low) || Low + Length < bitsOf(&I) ? Derivation{}
                                                                      : monotone(0, false, 0);
    if (Low + Length < 64 && isShort(uint64_t{1} << (Low + Length))) return {};
    return monotone(0, false, stride(0));
  }

  Derivation comparison() const {
    const auto& Compare = cast<ICmpInst>(I);
    if (Compare.isEquality()) return guarded(moving(), Derivation::NoLaneEqual, 0);
    return monotone(moving(), Compare.isSigned(), 0);
  }

  Derivation selection() const {
    if (stride(1) == stride(2) && Of(I.getOperand(0)).isUniform() &&
        linear(0).Result.Form == Shape::Exact)
      return linear(stride(1));
    const uint64_t Stride = stride(1) != 0 ? stride(1) : stride(2);
    return {{Shape::Guarded, static_cast<int64_t>(Stride)}, Derivation::ChosenArm};
  }

  Derivation address() const {
    uint64_t Stride = stride(0);
    for (auto Index = gep_type_begin(I), End = gep_type_end(I); Index != End; ++Index) {
      const uint64_t Step = Of(Index.getOperand()).Stride;
      if (Step == 0) continue;
      if (bitsOf(Index.getOperand()) != 64) return {};
      Stride += Step * Index.getSequentialElementStride(I.getDataLayout());
    }
    return linear(Stride);
  }

  const Instruction& I;
  ShapeOf Of;
  unsigned Width;
};

} // namespace

Derivation derive(const Instruction& I, ShapeOf Of, unsigned Width) {
  const auto IsUniform = [&](const Value* V) { return Of(V).isUniform(); };
  const auto UniformIf = [](bool Holds) { return Derivation{Holds ? Shape::uniform() : Shape{}}; };
  const auto Kind = primitiveOf(I);
  if (Kind == Primitive::Ballot || Kind == Primitive::WorkGroupBarrier ||
      Kind == Primitive::SubGroupBarrier || isa<FenceInst>(I))
    return UniformIf(true);
  if (Kind == Primitive::Shuffle)
    return UniformIf(IsUniform(I.getOperand(0)) || IsUniform(I.getOperand(1)));
  if (Kind == Primitive::Collective)
    return UniformIf(constantArgument(cast<CallInst>(I), 2) ==
                     static_cast<uint64_t>(sycl::detail::collective_form::reduce));
  if (isa<LoadInst>(I)) return UniformIf(IsUniform(I.getOperand(0)));
  // Each work-item performs its own atomic update, and its own call that has an effect.
  if (I.mayHaveSideEffects() && !isa<StoreInst, MemIntrinsic>(I)) return {};
  if (all_of(I.operand_values(), IsUniform)) return UniformIf(true);
  if (!canHaveBase(&I) || !all_of(I.operand_values(), [&](const Value* V) {
        return IsUniform(V) || (Of(V).hasBase() && canHaveBase(V));
      }))
    return {};
  return AffineRules(I, Of, Width).apply();
}

} // namespace pisycl::jit::cpu
