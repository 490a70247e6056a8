// The parts of a hierarchical kernel that only the group's first work-item runs, and the barriers.
#include "Hierarchy.h"
#include "Primitives.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace pisycl::jit {
namespace {

/// The kernel's argument is the work-item's own closure.
bool isPrivate(const Value* Pointer) {
  SmallVector<const Value*> Objects;
  getUnderlyingObjects(Pointer, Objects, nullptr, 0);
  return all_of(Objects, IsaPred<AllocaInst, Argument>);
}

bool writesPrivate(const Instruction& I) {
  if (const auto* Block = dyn_cast<MemIntrinsic>(&I)) return isPrivate(Block->getDest());
  return isa<StoreInst>(I) && isPrivate(getLoadStorePointerOperand(&I));
}

/// Whether other work-items could tell when `I` runs.
bool accessesShared(const Instruction& I) {
  if (const auto* Copy = dyn_cast<MemTransferInst>(&I))
    return !writesPrivate(I) || !isPrivate(Copy->getSource());
  if (isa<LoadInst>(I)) return !isPrivate(getLoadStorePointerOperand(&I));
  if (const auto Kind = primitiveOf(I))
    return is_contained({Primitive::Print, Primitive::LoadTexel, Primitive::StoreTexel}, *Kind);
  const auto* Call = dyn_cast<IntrinsicInst>(&I);
  return I.mayReadOrWriteMemory() && !writesPrivate(I) && !(Call && Call->isAssumeLikeIntrinsic());
}

/// Whether it matters how often `I` runs. It does for an atomic load, whose results may differ.
bool isEffect(const Instruction& I) {
  return accessesShared(I) && I.mayWriteToMemory() && !writesPrivate(I);
}

CallInst* addBarrier(IRBuilder<>& B) {
  return callPrimitive(B, "work_group_barrier", B.getVoidTy());
}

/// From `First` up to the barrier `End`, with one way in and one way out.
struct Stretch {
  Instruction* First;
  Instruction* End;
};

Instruction* addEnd(BasicBlock::iterator Where) {
  IRBuilder<> B(&*Where);
  return addBarrier(B);
}

/// Chooses the stretches. Few and long ones need the fewest barriers.
class Planner {
public:
  Planner(Function& Kernel, const ItemScope& Items) : Items(Items) {
    findOwnValues(Kernel);
    const LoopInfo Loops{DominatorTree(Kernel)};
    SmallPtrSet<const BasicBlock*, 16> Taken;
    for (Loop* L : Loops.getLoopsInPreorder()) {
      if (Taken.contains(L->getHeader()) || !suitsLeader(*L)) continue;
      Taken.insert_range(L->blocks());
      Stretches.push_back({L->getLoopPreheader()->getTerminator(),
                           addEnd(L->getUniqueExitBlock()->getFirstNonPHIIt())});
    }
    for (BasicBlock& Block : Kernel)
      if (!Taken.contains(&Block)) findRuns(Block);
  }

  /// Loops, and runs of instructions within a block.
  SmallVector<Stretch> Stretches;

private:
  /// LLVM may have moved computations of the work-items to the group's scope.
  void findOwnValues(const Function& Kernel) {
    using enum Primitive;
    for (const Instruction& I : instructions(Kernel)) {
      const auto Kind = primitiveOf(I);
      if (isa<AllocaInst>(I) ||
          (Kind && is_contained({GlobalId, LocalId, SubGroupId, SubGroupLane, ItemState}, *Kind)) ||
          (Items.contains(&I) && (isa<PHINode>(I) || accessesShared(I))))
        Own.insert(&I);
    }
    for (size_t Next = 0; Next < Own.size(); ++Next)
      for (const User* By : Own[Next]->users())
        if (const auto* I = cast<Instruction>(By); !isEffect(*I)) Own.insert(I);
  }

  bool mustRunOnAll(const Instruction& I) const {
    return Items.contains(&I) || writesPrivate(I) || primitiveOf(I) == Primitive::AssertFail;
  }

  bool suitsLeader(const Loop& L) const {
    const BasicBlock* Exit = L.getUniqueExitBlock();
    if (!Exit || !L.isLoopSimplifyForm()) return false;
    bool Gains = false;
    for (const BasicBlock* Block : L.blocks()) {
      if (any_of(*Block, [&](const Instruction& I) { return mustRunOnAll(I); })) return false;
      Gains |= any_of(*Block, accessesShared);
    }
    return Gains && none_of(Exit->phis(), [&](const PHINode& Phi) { return Own.contains(&Phi); });
  }

  void findRuns(BasicBlock& Block) {
    Instruction *First = nullptr, *Last = nullptr;
    for (Instruction& I : Block) {
      if (mustRunOnAll(I) || Own.contains(&I) || I.isTerminator()) {
        if (First) Stretches.push_back({First, addEnd(std::next(Last->getIterator()))});
        First = nullptr;
      } else if (isEffect(I)) {
        if (!First) First = &I;
        Last = &I;
      }
    }
  }

  const ItemScope& Items;
  SmallSetVector<const Instruction*, 32> Own;
};

/// The others wait, and then read from local memory what the stretch computed.
void restrictToLeader(Stretch Part, SharedMemory& Shared) {
  BasicBlock* Head = Part.First->getParent();
  BasicBlock* Body = Head->splitBasicBlock(Part.First);
  BasicBlock* Last = Part.End->getParent();
  BasicBlock* Tail = Last->splitBasicBlock(Part.End);
  SmallSetVector<BasicBlock*, 8> Inside;
  Inside.insert(Body);
  for (size_t Next = 0; Next < Inside.size(); ++Next)
    if (Inside[Next] != Last) Inside.insert_range(successors(Inside[Next]));

  Head->getTerminator()->eraseFromParent();
  IRBuilder<> B(Head);
  addBarrier(B);
  Value* Ids = B.getInt64(0);
  for (const unsigned Axis : {0, 1, 2})
    Ids = B.CreateOr(callPrimitive(B, "local_id", B.getInt64Ty(), {B.getInt32(Axis)}), Ids);
  B.CreateCondBr(B.CreateIsNull(Ids), Body, Tail);

  B.SetInsertPoint(Part.End->getNextNode());
  const auto IsOutside = [&](const Use& U) {
    return !Inside.contains(cast<Instruction>(U.getUser())->getParent());
  };
  SmallVector<Instruction*> Results;
  for (BasicBlock* Block : Inside)
    for (Instruction& I : *Block)
      if (any_of(I.uses(), IsOutside)) Results.push_back(&I);
  for (Instruction* Result : Results) {
    const DataLayout& Sizes = Result->getDataLayout();
    Type* T = Result->getType();
    Value* Slot = Shared.add(Sizes.getTypeAllocSize(T), Sizes.getABITypeAlign(T));
    Result->replaceUsesWithIf(B.CreateLoad(T, Slot), IsOutside);
    IRBuilder<>(Last->getTerminator()).CreateStore(Result, Slot);
  }
}

/// Whether an access may come between `Barrier` and the next one on that side.
bool separatesAnAccess(const Instruction& Barrier, bool Backwards) {
  SmallSetVector<const Instruction*, 32> Reached;
  const auto StepFrom = [&](const Instruction& I) {
    if (const Instruction* Next = Backwards ? I.getPrevNode() : I.getNextNode())
      Reached.insert(Next);
    else if (Backwards)
      for (const BasicBlock* Block : predecessors(I.getParent())) Reached.insert(&Block->back());
    else
      for (const BasicBlock* Block : successors(&I)) Reached.insert(&Block->front());
  };
  StepFrom(Barrier);
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    const Instruction& I = *Reached[Next];
    if (accessesShared(I)) return true;
    if (primitiveOf(I) != Primitive::WorkGroupBarrier) StepFrom(I);
  }
  return false;
}

} // namespace

void leaveEffectsToLeader(Function& Kernel, const ItemScope& Items, SharedMemory& Shared) {
  const Planner Plan(Kernel, Items);
  for (const Stretch Part : Plan.Stretches) restrictToLeader(Part, Shared);

  lowerPrimitives(Kernel, [](Primitive Kind, CallInst&, IRBuilder<>& B) -> Value* {
    return Kind == Primitive::BeginItems || Kind == Primitive::EndItems ? addBarrier(B) : nullptr;
  });
  lowerPrimitives(Kernel, [](Primitive Kind, CallInst& Call, IRBuilder<>&) -> Value* {
    if (Kind != Primitive::WorkGroupBarrier) return nullptr;
    return separatesAnAccess(Call, true) && separatesAnAccess(Call, false) ? nullptr : &Call;
  });
}

} // namespace pisycl::jit
