// Sizes and integer members as constants, where that changes no bit of a result.
#include "Closure.h"
#include "Primitives.h"
#include "Tuning.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace pisycl::jit::tuning {
namespace {

/// Whether `I` may be a constant on some path, given that `Found` may.
bool mayBecomeConstant(const Instruction& I, const DenseSet<const Value*>& Found) {
  const auto May = [&](const Value* V) { return isa<Constant>(V) || Found.contains(V); };
  if (const auto Kind = primitiveOf(I); Kind && !isInexactMath(I))
    return Kind == Primitive::GlobalSize || Kind == Primitive::GroupCount;
  if (memberOffset(I)) return I.getType()->isIntegerTy();
  if (isa<PHINode>(I)) return any_of(I.operand_values(), May);
  if (isa<SelectInst>(I)) return May(I.getOperand(1)) || May(I.getOperand(2));
  // What a private array holds is not followed.
  return isa<AllocaInst>(I) || all_of(I.operand_values(), May);
}

void assumeSizes(Function& Kernel, const pi_jit_part& Part, bool AsConstants) {
  lowerPrimitives(Kernel, [&](Primitive Kind, CallInst& Call, IRBuilder<>&) -> Value* {
    using enum Primitive;
    if (!is_contained({GlobalId, GlobalSize, GroupId, GroupCount}, Kind)) return nullptr;
    const unsigned Axis = axisOf(Call);
    const uint64_t Known = Part.global_size[Axis];
    const uint64_t Unit =
        Kind == GlobalId || Kind == GlobalSize ? 1 : Part.source->local_size[Axis];
    const uint64_t Items = Known ? Known : Axis == 0 ? PI_JIT_SMALL_ROW : PI_JIT_SMALL_SIDE;
    // An id stays one even if it is always 0, since a target may choose its math by that.
    const uint64_t Most = std::max<uint64_t>(Items / std::max<uint64_t>(Unit, 1), 2);
    if (Kind == GlobalId || Kind == GroupId) return settleWithin(Call, 0, Most - 1);
    return AsConstants && Known && Unit ? settleWithin(Call, Known / Unit, Known / Unit)
                                        : settleWithin(Call, 1, Most);
  });
}

} // namespace

bool isInexactMath(const Instruction& I) {
  const auto* Call = dyn_cast<CallInst>(&I);
  if (!Call || none_of(Call->args(), [](const Use& A) { return A->getType()->isFPOrFPVectorTy(); }))
    return false;
  if (const auto Kind = primitiveOf(I))
    return *Kind >= Primitive::Rsqrt && *Kind <= Primitive::NativeCos;
  static constexpr StringRef Exact[] = {
      "ceil",       "copysign",   "fabs",    "floor",      "fma",       "fmuladd", "fptosi.sat",
      "fptoui.sat", "is.fpclass", "maximum", "maximumnum", "maxnum",    "minimum", "minimumnum",
      "minnum",     "nearbyint",  "rint",    "round",      "roundeven", "sqrt",    "trunc"};
  return !isa<IntrinsicInst>(Call) ||
         !is_contained(Exact,
                       Intrinsic::getBaseName(Call->getIntrinsicID()).substr(strlen("llvm.")));
}

bool mayTakeConstants(Function& Kernel) {
  if (none_of(instructions(Kernel), isInexactMath)) return true;
  DenseSet<const Value*> Found;
  SmallVector<const Instruction*> Left(make_pointer_range(instructions(Kernel)));
  while (!Left.empty()) {
    const Instruction* Next = Left.pop_back_val();
    if (Found.contains(Next) || !mayBecomeConstant(*Next, Found)) continue;
    Found.insert(Next);
    for (const User* U : Next->users()) {
      if (isInexactMath(*cast<Instruction>(U)) && !Next->getType()->isPointerTy()) return false;
      Left.push_back(cast<Instruction>(U));
    }
  }
  return true;
}

bool assumeValues(Function& Kernel, const pi_jit_part& Part, TargetMachine& Machine) {
  assumeSizes(Kernel, Part, false);
  simplify(Kernel, Machine);
  if (!onlyReadsClosure(Kernel)) return false;
  if (Part.num_integers == 0 &&
      all_equal({Part.global_size[0], Part.global_size[1], Part.global_size[2], uint64_t{0}}))
    return true;
  if (!mayTakeConstants(Kernel)) return true;

  assumeSizes(Kernel, Part, true);
  for (Instruction& I : instructions(Kernel)) {
    const auto Offset = memberOffset(I);
    for (const pi_jit_integer& Known : ArrayRef(Part.integers, Offset ? Part.num_integers : 0))
      if (Known.offset == Offset && I.getType()->isIntegerTy(8 * Known.size))
        I.replaceAllUsesWith(ConstantInt::get(I.getType(), Known.value));
  }
  simplify(Kernel, Machine);
  return true;
}

} // namespace pisycl::jit::tuning
