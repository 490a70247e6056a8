// Where the lanes of a vector can be apart, and in which order those blocks then run.
#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>

namespace pisycl::jit::cpu {

/// The control flow of a function that has one return, no switch, no `unreachable`, and only
/// natural loops in LLVM's simplified and LCSSA forms.
struct ControlFlow {
  explicit ControlFlow(llvm::Function& F);

  llvm::DominatorTree Dominators;
  llvm::PostDominatorTree PostDominators;
  llvm::LoopInfo Loops;
  llvm::BasicBlock* Return = nullptr;
  /// Topological but for back edges, with each loop's blocks together.
  llvm::SmallVector<llvm::BasicBlock*> Order;
};

using BlockSet = llvm::SmallPtrSet<const llvm::BasicBlock*, 16>;

/// A block is *masked* if it may run for only some lanes. Masked blocks form regions, each of
/// which all lanes leave for one exit block. A region is a sequence of *clusters*: subgraphs with
/// one entry, their head, in which all branches are uniform. A cluster therefore keeps its control
/// flow and has one mask.
class Regions {
public:
  /// `Divergent` holds the blocks whose branch can send lanes different ways.
  Regions(const ControlFlow& Flow, const BlockSet& Divergent);

  bool isMasked(const llvm::BasicBlock* Block) const { return Heads.contains(Block); }
  /// The head of a masked block's cluster.
  llvm::BasicBlock* headOf(const llvm::BasicBlock* Block) const { return Heads.lookup(Block); }
  /// Whether lanes can arrive at `Block` at different times or by different edges.
  bool isJoin(const llvm::BasicBlock* Block) const { return Joins.contains(Block); }
  /// The innermost masked loop around `Block` that has a divergent branch, or null.
  const llvm::Loop* divergentLoopOf(const llvm::BasicBlock* Block) const;

  /// For each exit block, the heads of its region in the order in which they run.
  const auto& sequences() const { return Sequences; }

private:
  void markRegion(const llvm::BasicBlock* Branch);
  void formCluster(llvm::BasicBlock* Block, const BlockSet& Divergent);
  llvm::BasicBlock* postDominatorOf(const llvm::BasicBlock* Block) const;

  const ControlFlow* Flow;
  llvm::DenseMap<const llvm::BasicBlock*, llvm::BasicBlock*> Heads;
  BlockSet Joins;
  llvm::SmallPtrSet<const llvm::Loop*, 8> DivergentLoops;
  llvm::MapVector<llvm::BasicBlock*, llvm::SmallVector<llvm::BasicBlock*>> Sequences;
};

} // namespace pisycl::jit::cpu
