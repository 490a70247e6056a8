// Indices that a kernel computes in `int`. Widening one to 64 bits needs a guard against wrapping
// inside the vector, unless the arithmetic is known not to overflow and can be done wide instead.
#include "Primitives.h"
#include "Stages.h"
#include "Survey.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace pisycl::jit::cpu {
namespace {

constexpr StringLiteral NarrowId = "narrow.id";

class Widening {
public:
  Widening(CastInst& Extension, const Shapes& Of, bool IdsStayInOrder)
      : B(&Extension), Of(Of), IdsStayInOrder(IdsStayInOrder),
        Signed(isa<SExtInst>(Extension) || Extension.hasNonNeg()) {}

  Value* widen(Value* V) {
    if (Value* Done = Known.lookup(V)) return Done;
    Value* Wide = Of(V).isUniform() ? extend(V) : widenAffine(V);
    return Known[V] = Wide;
  }

private:
  Value* extend(Value* V) { return B.CreateIntCast(V, B.getInt64Ty(), Signed); }

  Value* widenAffine(Value* V) {
    if (Value* Id = idBehind(*V); Id && IdsStayInOrder) {
      Value* Lane = argument(B, Parameter::Lane);
      return B.CreateAdd(extend(B.CreateTrunc(B.CreateSub(Id, Lane), V->getType())), Lane);
    }
    const auto* Operation = dyn_cast<OverflowingBinaryOperator>(V);
    if (!Operation || !isa<BinaryOperator>(V) ||
        !(Signed ? Operation->hasNoSignedWrap() : Operation->hasNoUnsignedWrap()))
      return extend(V);
    Value* Left = widen(Operation->getOperand(0));
    return B.CreateBinOp(cast<BinaryOperator>(V)->getOpcode(), Left,
                         widen(Operation->getOperand(1)));
  }

  IRBuilder<> B;
  const Shapes& Of;
  bool IdsStayInOrder;
  bool Signed;
  DenseMap<Value*, Value*> Known;
};

} // namespace

Value* idBehind(const Value& V) {
  const auto* Call = dyn_cast<CallInst>(&V);
  return Call && Call->getCalledOperand()->getName() == NarrowId ? Call->getArgOperand(0) : nullptr;
}

void markNarrowIds(Function& Item) {
  for (Instruction& I : make_early_inc_range(instructions(Item))) {
    if (!isa<TruncInst>(I) || !I.getType()->isIntegerTy(32) ||
        primitiveOf(*I.getOperand(0)) != Primitive::GlobalId)
      continue;
    const auto& Id = *cast<CallInst>(I.getOperand(0));
    const AttributeList Pure = AttributeList::get(
        I.getContext(), Id.getCalledFunction()->getAttributes().getFnAttrs(), {}, {});
    I.replaceAllUsesWith(IRBuilder<>(&I).CreateCall(
        I.getModule()->getOrInsertFunction(NarrowId, Pure, I.getType(), Id.getType()),
        {I.getOperand(0)}));
    I.eraseFromParent();
  }
}

void widenIndices(Function& Item, const Layout& Items) {
  const auto Of = shapesAlong(Item, Items.swapped(0));
  SmallVector<std::pair<Instruction*, Value*>> Replacements;
  for (Instruction& I : instructions(Item)) {
    if (Value* Id = idBehind(I))
      Replacements.emplace_back(&I, IRBuilder<>(&I).CreateTrunc(Id, I.getType()));
    if (!isa<SExtInst, ZExtInst>(I) || !I.getType()->isIntegerTy(64)) continue;
    const Shape Narrow = (*Of)(I.getOperand(0));
    if (Narrow.Form != Shape::Exact || Narrow.Stride == 0) continue;
    Widening Wide(cast<CastInst>(I), *Of, Items.keepsNarrowIdsInOrder());
    Replacements.emplace_back(&I, Wide.widen(I.getOperand(0)));
  }
  for (const auto& [Old, New] : Replacements) {
    Old->replaceAllUsesWith(New);
    Old->eraseFromParent();
  }
}

} // namespace pisycl::jit::cpu
