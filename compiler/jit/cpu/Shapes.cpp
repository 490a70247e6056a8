#include "Shapes.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace pisycl::jit::cpu {

Shapes::Shapes(Function& F, const Argument& Source, Shape OfSource, Rule Transfer)
    : Flow(F), Masked(Flow, Divergent) {
  Known[&Source] = OfSource;
  // Starts from "no branch diverges". Phis only ever turn varying, so this ends.
  for (;;) {
    while (propagate(Transfer)) {
    }
    const size_t Before = Divergent.size();
    for (const BasicBlock* Block : Flow.Order)
      if (const auto* Branch = dyn_cast<BranchInst>(Block->getTerminator()))
        if (Branch->isConditional() && !(*this)(Branch->getCondition()).isUniform())
          Divergent.insert(Block);
    if (Divergent.size() == Before) return;
    Masked = Regions(Flow, Divergent);
  }
}

bool Shapes::propagate(Rule Transfer) {
  bool Changed = false;
  for (const BasicBlock* Block : Flow.Order) {
    for (const Instruction& I : *Block) {
      const auto* Phi = dyn_cast<PHINode>(&I);
      const Shape Now = Phi ? shapeOfPhi(*Phi) : Transfer(I, *this);
      const auto [Entry, IsNew] = Known.try_emplace(&I, Now);
      Changed |= IsNew || Entry->second != Now;
      Entry->second = Now;
    }
  }
  return Changed;
}

Shape Shapes::shapeOfPhi(const PHINode& Phi) const {
  if (Masked.isJoin(Phi.getParent())) return {};
  std::optional<Shape> Common;
  if (Known.contains(&Phi)) Common = (*this)(&Phi);
  for (const Value* Incoming : Phi.incoming_values()) {
    if (isa<UndefValue>(Incoming) || (isa<Instruction>(Incoming) && !Known.contains(Incoming)))
      continue;
    const Shape Next = (*this)(Incoming);
    if (Next.Form != Shape::Exact || Common.value_or(Next) != Next) return {};
    Common = Next;
  }
  return Common.value_or(Shape::uniform());
}

} // namespace pisycl::jit::cpu
