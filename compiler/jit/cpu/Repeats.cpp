// Copies that a work-item repeats to no effect.
#include "Evolution.h"
#include "Stages.h"

#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace pisycl::jit::cpu {
namespace {

/// The load that `I` stores, if their places are either the same or apart. In neither case does the
/// copy change its source, but LLVM relies on that only if it knows which.
LoadInst* copiedBy(const Instruction& I) {
  const auto* Store = dyn_cast<StoreInst>(&I);
  auto* Load = Store ? dyn_cast<LoadInst>(Store->getOperand(0)) : nullptr;
  if (!Load || !Load->isSimple() || !Store->isSimple()) return nullptr;
  const uint64_t Size = I.getDataLayout().getTypeStoreSize(Load->getType());
  return std::min(Load->getAlign(), Store->getAlign()).value() >= Size ? Load : nullptr;
}

/// Reuses a load for as long as only copies of it are stored.
void dropReloads(BasicBlock& Block) {
  SmallDenseMap<const Value*, LoadInst*> Valid;
  for (Instruction& I : make_early_inc_range(Block)) {
    if (I.mayWriteToMemory()) {
      LoadInst* Source = copiedBy(I);
      const bool Stays = Source && Valid.lookup(Source->getPointerOperand()) == Source;
      Valid.clear();
      if (Stays) Valid[Source->getPointerOperand()] = Source;
    } else if (auto* Load = dyn_cast<LoadInst>(&I); Load && Load->isSimple()) {
      LoadInst* Earlier = Valid.try_emplace(Load->getPointerOperand(), Load).first->second;
      if (Earlier == Load || Earlier->getType() != Load->getType()) continue;
      combineMetadataForCSE(Earlier, Load, /*DoesKMove=*/false);
      Load->replaceAllUsesWith(Earlier);
      Load->eraseFromParent();
    }
  }
}

/// Whether `Around` ends, and leaves nothing behind but one copy between fixed places.
bool onlyRepeats(const Loop& Around, ScalarEvolution& Scalars) {
  if (Around.getNumBlocks() != 1 || !Around.getExitBlock() ||
      !Scalars.hasLoopInvariantBackedgeTakenCount(&Around))
    return false;
  unsigned Copies = 0;
  for (const Instruction& I : *Around.getHeader()) {
    if (I.isUsedOutsideOfBlock(I.getParent())) return false;
    if (!I.mayHaveSideEffects() && !isa<CallInst>(I)) continue;
    const LoadInst* Source = copiedBy(I);
    if (!Source || !Around.hasLoopInvariantOperands(Source) ||
        !Around.isLoopInvariant(getLoadStorePointerOperand(&I)))
      return false;
    ++Copies;
  }
  return Copies == 1;
}

} // namespace

void collapseRepeats(Function& Item) {
  for (BasicBlock& Block : Item) dropReloads(Block);
  Evolution Of(Item);
  for (const Loop* Around : Of.Loops.getLoopsInPreorder()) {
    if (!onlyRepeats(*Around, Of.Scalars)) continue;
    auto* Branch = dyn_cast<BranchInst>(Around->getHeader()->getTerminator());
    if (!Branch) continue;
    Branch->setCondition(
        ConstantInt::getBool(Item.getContext(), !Around->contains(Branch->getSuccessor(0))));
  }
}

} // namespace pisycl::jit::cpu
