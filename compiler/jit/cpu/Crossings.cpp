#include "Crossings.h"

#include "Regions.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace pisycl::jit::cpu {
namespace {

/// What differs between the vectors of a work-group.
struct Differences {
  explicit Differences(Function& F) : PostDominators(F) {
    mark(argument(F, Parameter::VectorIndex));
    // Vectors that load from one address between two barriers find the same, or the kernel races.
    for (const Instruction& I : instructions(F))
      if (isa<AllocaInst>(I) || (I.mayHaveSideEffects() && !I.isTerminator())) mark(&I);
    while (!Work.empty()) {
      const Value* V = Work.pop_back_val();
      for (const User* By : V->users()) mark(By);
      if (isa<BranchInst, SwitchInst>(V)) markRegion(cast<Instruction>(V)->getParent());
    }
  }

  SmallPtrSet<const Value*, 32> Values;
  /// The blocks that only some vectors may run.
  BlockSet Blocks;

private:
  void mark(const Value* V) {
    if (Values.insert(V).second) Work.push_back(V);
  }

  void markRegion(const BasicBlock* Branch) {
    const BasicBlock* Exit = PostDominators.getNode(Branch)->getIDom()->getBlock();
    if (Exit)
      for (const PHINode& Phi : Exit->phis()) mark(&Phi);
    // The region of a branch inside another's lies within that one.
    if (Blocks.contains(Branch)) return;
    BlockSet Seen;
    SmallVector<const BasicBlock*> Pending(successors(Branch));
    while (!Pending.empty()) {
      const BasicBlock* Block = Pending.pop_back_val();
      if (Block == Exit || !Seen.insert(Block).second) continue;
      append_range(Pending, successors(Block));
      if (Blocks.insert(Block).second)
        for (const Instruction& I : *Block) mark(&I);
    }
  }

  PostDominatorTree PostDominators;
  SmallVector<const Value*> Work;
};

/// Where a use reads its value.
Instruction* placeOf(const Use& U) {
  if (auto* Phi = dyn_cast<PHINode>(U.getUser())) return Phi->getIncomingBlock(U)->getTerminator();
  return cast<Instruction>(U.getUser());
}

bool crosses(const Use& U, const BlockSet& After) {
  BlockSet Seen = {cast<Instruction>(U.get())->getParent()};
  SmallVector<const BasicBlock*> Pending = {placeOf(U)->getParent()};
  while (!Pending.empty()) {
    const BasicBlock* Block = Pending.pop_back_val();
    if (!Seen.insert(Block).second) continue;
    if (After.contains(Block)) return true;
    append_range(Pending, predecessors(Block));
  }
  return false;
}

/// Whether `V` follows from the function's arguments in at most `Budget` instructions.
bool isCheap(const Value* V, int& Budget) {
  const auto* I = dyn_cast<Instruction>(V);
  if (!I) return true;
  const bool Repeatable = isa<LoadInst>(I) ? I->hasMetadata(LLVMContext::MD_invariant_load)
                                           : !isa<PHINode>(I) && isSafeToSpeculativelyExecute(I);
  --Budget;
  return Repeatable && Budget >= 0 && all_of(I->operand_values(), [&](const Value* Operand) {
           return isCheap(Operand, Budget);
         });
}

Value* repeat(Value* V, IRBuilder<>& B) {
  auto* I = dyn_cast<Instruction>(V);
  if (!I) return V;
  Instruction* Copy = I->clone();
  for (Use& Operand : Copy->operands()) Operand = repeat(Operand, B);
  return B.Insert(Copy);
}

struct Crossing {
  Instruction* Definition;
  SmallVector<Use*> Uses;
  Align Alignment;
  uint64_t Offset = 0;

  void replaceUses(function_ref<Value*(IRBuilder<>&)> Make) const {
    for (Use* U : Uses) {
      if (U->get() != Definition) continue;
      IRBuilder<> B(placeOf(*U));
      // A phi must have one value for all edges from a block.
      if (auto* Phi = dyn_cast<PHINode>(U->getUser()))
        Phi->setIncomingValueForBlock(B.GetInsertBlock(), Make(B));
      else
        U->set(Make(B));
    }
  }

  void keepAt(function_ref<Value*(IRBuilder<>&)> Address) const {
    replaceUses([&](IRBuilder<>& B) {
      return B.CreateAlignedLoad(Definition->getType(), Address(B), Alignment);
    });
    IRBuilder<> B(&**Definition->getInsertionPointAfterDef());
    B.CreateAlignedStore(Definition, Address(B), Alignment);
  }
};

SmallVector<Crossing, 0> findCrossings(Function& F, const BlockSet& After) {
  constexpr uint64_t CacheLine = 64;
  SmallVector<Crossing, 0> Found;
  for (Instruction& I : instructions(F)) {
    if (isa<AllocaInst>(I)) continue;
    SmallVector<Use*> Uses;
    for (Use& U : I.uses())
      if (crosses(U, After)) Uses.push_back(&U);
    if (!Uses.empty())
      Found.push_back(
          {&I, Uses, std::min(F.getDataLayout().getABITypeAlign(I.getType()), Align(CacheLine))});
  }
  return Found;
}

} // namespace

Crossings::Crossings(Function& Vector, Resumes After, const Layout& Items, PrivateMemory& Memory)
    : Items(Items), Before(Memory) {
  const Differences Differing(Vector);
  InStep = none_of(After, [&](const BasicBlock* B) { return Differing.Blocks.contains(B); });

  SmallVector<Crossing, 0> Repeated, Shared, Own;
  for (Crossing& Next : findCrossings(Vector, BlockSet(from_range, After))) {
    int Budget = 32;
    (isCheap(Next.Definition, Budget)                        ? Repeated
     : InStep && !Differing.Values.contains(Next.Definition) ? Shared
                                                             : Own)
        .push_back(std::move(Next));
  }
  for (const Crossing& Next : Repeated)
    Next.replaceUses([&](IRBuilder<>& B) { return repeat(Next.Definition, B); });
  for (const Crossing& Next : Shared) {
    IRBuilder<> B(&Vector.getEntryBlock(), Vector.getEntryBlock().begin());
    Common.push_back(B.CreateAlloca(Next.Definition->getType()));
    Next.keepAt([&](IRBuilder<>&) { return Common.back(); });
  }

  Size = InStep ? 0 : sizeof(uint32_t);
  for (Crossing& Next : Own) {
    Next.Offset = alignTo(Size, Next.Alignment);
    Size = Next.Offset + Vector.getDataLayout().getTypeStoreSize(Next.Definition->getType());
  }
  Size = alignTo(Size, 64);
  for (const Crossing& Next : Own)
    Next.keepAt([&](IRBuilder<>& B) {
      return B.CreateInBoundsPtrAdd(state(B, argument(B, Parameter::VectorIndex)),
                                    B.getInt64(Next.Offset));
    });
  Memory.PerVector += Size;
}

Value* Crossings::state(IRBuilder<>& B, Value* Index) const {
  return Before.nextArray(B, Items, Index, Size);
}

} // namespace pisycl::jit::cpu
