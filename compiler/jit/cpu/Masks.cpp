#include "Stages.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace pisycl::jit::cpu {

void widenMasks(Function& F) {
  SmallVector<Instruction*> Masks;
  for (Instruction& I : instructions(F)) {
    const auto Crosses = [&](const User* By) {
      return isa<PHINode>(By) || cast<Instruction>(By)->getParent() != I.getParent();
    };
    if (I.getType()->isVectorTy() && I.getType()->isIntOrIntVectorTy(1) &&
        (isa<PHINode>(I) || any_of(I.users(), Crosses)))
      Masks.push_back(&I);
  }

  IRBuilder<> B(F.getContext());
  DenseMap<const Value*, Value*> Wide;
  const auto WideType = [](const Value* Mask) { return Mask->getType()->getWithNewBitWidth(32); };
  for (Instruction* Mask : Masks) {
    B.SetInsertPoint(isa<PHINode>(Mask) ? Mask : Mask->getNextNode());
    Wide[Mask] = isa<PHINode>(Mask) ? B.CreatePHI(WideType(Mask), Mask->getNumOperands())
                                    : B.CreateSExt(Mask, WideType(Mask));
  }
  for (Instruction* Mask : Masks) {
    const auto* Phi = dyn_cast<PHINode>(Mask);
    for (unsigned At = 0; Phi && At < Phi->getNumIncomingValues(); ++At) {
      Value* Incoming = Phi->getIncomingValue(At);
      cast<PHINode>(Wide[Phi])->addIncoming(
          isa<Constant>(Incoming) ? B.CreateSExt(Incoming, WideType(Phi)) : Wide.at(Incoming),
          Phi->getIncomingBlock(At));
    }
    for (Use& U : make_early_inc_range(Mask->uses())) {
      auto* By = cast<Instruction>(U.getUser());
      if (isa<PHINode>(By) || (!Phi && By->getParent() == Mask->getParent())) continue;
      B.SetInsertPoint(By);
      U.set(B.CreateIsNeg(Wide[Mask]));
    }
  }
  for (Instruction* Mask : Masks) {
    if (!isa<PHINode>(Mask)) continue;
    Mask->replaceAllUsesWith(PoisonValue::get(Mask->getType()));
    Mask->eraseFromParent();
  }
}

} // namespace pisycl::jit::cpu
