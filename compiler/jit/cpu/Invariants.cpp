// Work that is the same in each iteration of a loop, and that LLVM leaves there.
#include "Stages.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace pisycl::jit::cpu {
namespace {

/// Branches, from the inside out, with the successor that each must take.
using Path = SmallVector<std::pair<BranchInst*, BasicBlock*>>;

/// The branches that decide whether `Block` runs, if they decide the same in each iteration.
std::optional<Path> fixedPathTo(BasicBlock* Block, const Loop& Around, const DominatorTree& Tree) {
  Path Steps;
  while (!Tree.dominates(Block, Around.getLoopLatch())) {
    BasicBlock* From = Block->getSinglePredecessor();
    auto* Branch = From ? dyn_cast<BranchInst>(From->getTerminator()) : nullptr;
    if (!Branch) return std::nullopt;
    if (Branch->isConditional()) {
      if (!Around.isLoopInvariant(Branch->getCondition())) return std::nullopt;
      Steps.emplace_back(Branch, Block);
    }
    Block = From;
  }
  return Steps;
}

/// Runs `Load` before `Entry` if the branches would reach it.
void hoist(LoadInst& Load, const Path& Steps, Instruction& Entry) {
  IRBuilder<> B(&Entry);
  Value* Runs = B.getTrue();
  for (const auto& [Branch, Taken] : Steps) {
    Value* Condition = Branch->getCondition();
    Runs = B.CreateLogicalAnd(Branch->getSuccessor(0) == Taken ? Condition : B.CreateNot(Condition),
                              Runs);
  }
  BasicBlock* Skipped = Entry.getParent();
  Load.moveBefore(SplitBlockAndInsertIfThen(Runs, &Entry, false)->getIterator());
  B.SetInsertPoint(&Entry);
  PHINode* Loaded = B.CreatePHI(Load.getType(), 2);
  Load.replaceAllUsesWith(Loaded);
  Loaded->addIncoming(&Load, Load.getParent());
  Loaded->addIncoming(Constant::getNullValue(Load.getType()), Skipped);
}

} // namespace

bool hoistConditionalLoads(Function& Item) {
  const DominatorTree Tree(Item);
  const LoopInfo Loops(Tree);
  SmallVector<std::tuple<LoadInst*, Path, Instruction*>> Found;
  for (const Loop* Around : Loops.getLoopsInPreorder()) {
    const auto HasEffects = [](const BasicBlock* Block) {
      return any_of(*Block, std::mem_fn(&Instruction::mayHaveSideEffects));
    };
    if (!Around->isInnermost() || Around->getExitingBlock() != Around->getLoopLatch() ||
        any_of(Around->blocks(), HasEffects))
      continue;
    for (BasicBlock* Block : Around->blocks()) {
      const auto Steps = fixedPathTo(Block, *Around, Tree);
      if (!Steps) continue;
      for (Instruction& I : *Block)
        if (auto* Load = dyn_cast<LoadInst>(&I);
            Load && Load->isSimple() && Around->hasLoopInvariantOperands(Load))
          Found.emplace_back(Load, *Steps, Around->getLoopPreheader()->getTerminator());
    }
  }
  for (const auto& [Load, Steps, Entry] : Found) hoist(*Load, Steps, *Entry);
  return !Found.empty();
}

void hoistDivisions(Function& F) {
  const DominatorTree Tree(F);
  const LoopInfo Loops(Tree);
  for (BasicBlock& Block : F) {
    const Loop* Around = Loops.getLoopFor(&Block);
    if (!Around || !Around->getLoopPredecessor()) continue;
    for (Instruction& I : make_early_inc_range(Block)) {
      if (I.getOpcode() != Instruction::FDiv || !Around->isLoopInvariant(I.getOperand(0))) continue;
      auto* Choice = dyn_cast<SelectInst>(I.getOperand(1));
      if (!Choice || !Around->isLoopInvariant(Choice->getTrueValue()) ||
          !Around->isLoopInvariant(Choice->getFalseValue()))
        continue;
      IRBuilder<> B(Around->getLoopPredecessor()->getTerminator());
      Value* IfTrue = B.CreateFDivFMF(I.getOperand(0), Choice->getTrueValue(), &I);
      Value* IfFalse = B.CreateFDivFMF(I.getOperand(0), Choice->getFalseValue(), &I);
      B.SetInsertPoint(&I);
      I.replaceAllUsesWith(B.CreateSelect(Choice->getCondition(), IfTrue, IfFalse));
      I.eraseFromParent();
    }
  }
}

} // namespace pisycl::jit::cpu
