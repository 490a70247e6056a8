#include "Evolution.h"
#include "Stages.h"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace pisycl::jit::cpu {

uint64_t costOf(Function& Item) {
  constexpr uint64_t OfCall = 30;
  // A loop's bound is often just the range of its counter's type.
  constexpr uint64_t Largest = 1 << 16;
  Evolution Of(Item);

  uint64_t Cost = 0;
  for (const BasicBlock& Block : Item) {
    uint64_t Runs = 1;
    for (const Loop* L = Of.Loops.getLoopFor(&Block); L; L = L->getParentLoop()) {
      Runs *= Of.Scalars.getSmallConstantMaxTripCount(L);
      if (Runs == 0 || Runs > Largest) return 0;
    }
    for (const Instruction& I : Block) {
      if (const auto* Move = dyn_cast<MemIntrinsic>(&I)) {
        const auto Length = Move->getLengthInBytes();
        Cost += Runs * (Length ? Length->getLimitedValue(Largest) : Largest);
      }
      Cost += Runs * (isa<CallInst>(I) || I.isAtomic() ? OfCall : 1);
    }
    if (Cost > Largest) return 0;
  }
  return Cost;
}

} // namespace pisycl::jit::cpu
