#include "Stages.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace pisycl::jit::cpu {

uint64_t costOf(Function& Item) {
  constexpr uint64_t OfCall = 30;
  // A loop's bound is often just the range of its counter's type.
  constexpr uint64_t Largest = 1 << 16;
  DominatorTree Dominators(Item);
  LoopInfo Loops(Dominators);
  AssumptionCache Assumptions(Item);
  const TargetLibraryInfoImpl Known(Item.getParent()->getTargetTriple());
  TargetLibraryInfo Library(Known);
  ScalarEvolution Evolution(Item, Library, Assumptions, Dominators, Loops);

  uint64_t Cost = 0;
  for (const BasicBlock& Block : Item) {
    uint64_t Runs = 1;
    for (const Loop* L = Loops.getLoopFor(&Block); L; L = L->getParentLoop()) {
      Runs *= Evolution.getSmallConstantMaxTripCount(L);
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
