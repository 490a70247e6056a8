#include "Regions.h"

#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace pisycl::jit::cpu {
namespace {

/// Appends in post-order what `Block` reaches inside `Scope`, with each inner loop as one node.
void visit(BasicBlock* Block, const Loop* Scope, ControlFlow& Flow, BlockSet& Seen) {
  if ((Scope && !Scope->contains(Block)) || !Seen.insert(Block).second) return;
  const Loop* Own = Flow.Loops.getLoopFor(Block);
  if (Own != Scope) {
    SmallVector<BasicBlock*> Exits;
    Own->getExitBlocks(Exits);
    for (BasicBlock* Exit : Exits) visit(Exit, Scope, Flow, Seen);
  }
  for (BasicBlock* Next : successors(Block)) visit(Next, Own, Flow, Seen);
  Flow.Order.push_back(Block);
}

} // namespace

ControlFlow::ControlFlow(Function& F) : Dominators(F), PostDominators(F), Loops(Dominators) {
  BlockSet Seen;
  visit(&F.getEntryBlock(), nullptr, *this, Seen);
  std::reverse(Order.begin(), Order.end());
  for (BasicBlock& Block : F)
    if (isa<ReturnInst>(Block.getTerminator())) Return = &Block;
}

Regions::Regions(const ControlFlow& Flow, const BlockSet& Divergent) : Flow(&Flow) {
  // The region of a branch that is itself masked lies within the one that masks it.
  for (const BasicBlock* Block : Flow.Order)
    if (Divergent.contains(Block) && !isMasked(Block)) markRegion(Block);
  for (const BasicBlock* Block : Divergent)
    for (const Loop* L = Flow.Loops.getLoopFor(Block); L && isMasked(L->getHeader());
         L = L->getParentLoop())
      DivergentLoops.insert(L);
  for (BasicBlock* Block : Flow.Order)
    if (isMasked(Block)) formCluster(Block, Divergent);
}

const Loop* Regions::divergentLoopOf(const BasicBlock* Block) const {
  const Loop* L = Flow->Loops.getLoopFor(Block);
  while (L && !DivergentLoops.contains(L)) L = L->getParentLoop();
  return L;
}

BasicBlock* Regions::postDominatorOf(const BasicBlock* Block) const {
  // There is none if an endless loop is within reach.
  BasicBlock* Found = Flow->PostDominators.getNode(Block)->getIDom()->getBlock();
  return Found ? Found : Flow->Return;
}

void Regions::markRegion(const BasicBlock* Branch) {
  // Lanes that wait inside a loop for others to come round it would be in different iterations,
  // so a region that holds a loop's header grows until it holds the whole loop.
  for (const BasicBlock* Exit = postDominatorOf(Branch);; Exit = postDominatorOf(Exit)) {
    BlockSet Inside;
    SmallVector<const BasicBlock*> Work(successors(Branch));
    while (!Work.empty()) {
      const BasicBlock* Block = Work.pop_back_val();
      if (Block != Exit && Inside.insert(Block).second) append_range(Work, successors(Block));
    }
    const Loop* Cut = Flow->Loops.getLoopFor(Exit);
    while (Cut && !Inside.contains(Cut->getHeader())) Cut = Cut->getParentLoop();
    if (Cut) continue;
    for (const BasicBlock* Block : Inside) Heads.try_emplace(Block, nullptr);
    return;
  }
}

void Regions::formCluster(BasicBlock* Block, const BlockSet& Divergent) {
  const Loop* Own = Flow->Loops.getLoopFor(Block);
  const bool IsHeader = Own && Own->getHeader() == Block;
  SmallPtrSet<BasicBlock*, 4> Sources;
  bool LeavesLoop = false;
  for (const BasicBlock* From : predecessors(Block)) {
    if (IsHeader && Own->contains(From)) continue;
    const bool Crosses = divergentLoopOf(From) != divergentLoopOf(Block);
    LeavesLoop |= Crosses && !IsHeader;
    Sources.insert(Crosses || Divergent.contains(From) ? nullptr : headOf(From));
  }
  if (Sources.size() == 1 && *Sources.begin()) {
    Heads[Block] = *Sources.begin();
    return;
  }
  Heads[Block] = Block;
  if (LeavesLoop || (!IsHeader && Block->hasNPredecessorsOrMore(2))) Joins.insert(Block);
  BasicBlock* Exit = Block;
  while (isMasked(Exit)) Exit = postDominatorOf(Exit);
  Joins.insert(Exit);
  Sequences[Exit].push_back(Block);
}

} // namespace pisycl::jit::cpu
