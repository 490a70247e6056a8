// From the function for one vector to the one for a work-group. The code from a barrier to the
// next ones is a *stretch*, and becomes a loop over the vectors.
//
// Where the vectors are proven to meet the same barriers, one stretch simply leads to the next.
// Otherwise each vector notes where it stopped, and goes on from there in the next round. So a
// work-item that returns early, or a barrier in both arms of a branch, works as on a GPU.
#include "Crossings.h"
#include "Primitives.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace pisycl::jit::cpu {
namespace {

/// Stretches are numbered by their place in `Starts`. None goes on to the first, so 0 means done.
constexpr unsigned Done = 0;

class Splitter {
public:
  Splitter(Function& F, ArrayRef<BasicBlock*> Starts, const Crossings& Kept, const Layout& Items)
      : F(F), Starts(Starts), Kept(Kept), B(F.getContext()) {
    BasicBlock* Entry = BasicBlock::Create(F.getContext(), "", &F, Starts[0]);
    for (Instruction& I : make_early_inc_range(*Starts[0]))
      if (isa<AllocaInst>(I)) I.moveBefore(*Entry, Entry->end());
    B.SetInsertPoint(Entry);
    Index = B.CreateAlloca(B.getInt64Ty());
    Next = B.CreateAlloca(B.getInt32Ty());
    AnyWaiting = B.CreateAlloca(B.getInt32Ty());
    for (const AllocaInst* Variable : Kept.Common)
      AtStart.push_back(B.CreateAlloca(Variable->getAllocatedType()));
    Count = Items.vectorCount(B);
    for (size_t K = 0; K < Starts.size(); ++K) Loops.push_back(newBlock());
    B.CreateStore(B.getInt64(0), Index);
    B.CreateStore(B.getInt32(0), AnyWaiting);
    B.CreateBr(Loops[0]);
    B.SetInsertPoint(Return = newBlock());
    B.CreateRetVoid();
  }

  void run() {
    if (!Kept.InStep) emitDispatch();
    for (unsigned K = 0; K < Starts.size(); ++K) emitStretch(K);
    removeUnreachableBlocks(F);
  }

private:
  BasicBlock* newBlock() { return BasicBlock::Create(F.getContext(), "", &F); }
  Value* read(AllocaInst* Variable) { return B.CreateLoad(Variable->getAllocatedType(), Variable); }
  Value* state() { return B.CreateLoad(B.getInt32Ty(), Kept.state(B, read(Index))); }

  /// Steps to the next vector, and gives whether there is one.
  Value* advance() {
    Value* Following = B.CreateNUWAdd(read(Index), B.getInt64(1));
    B.CreateStore(Following, Index);
    return B.CreateICmpULT(Following, Count);
  }

  void emitDispatch() {
    BasicBlock* Skip = newBlock();
    RoundEnd = newBlock();
    B.SetInsertPoint(Dispatch = newBlock());
    SwitchInst* Choice = B.CreateSwitch(state(), Skip);
    for (unsigned K = 1; K < Starts.size(); ++K) Choice->addCase(B.getInt32(K), Loops[K]);
    B.SetInsertPoint(Skip);
    B.CreateCondBr(advance(), Dispatch, RoundEnd);

    B.SetInsertPoint(RoundEnd);
    Value* Again = B.CreateIsNotNull(read(AnyWaiting));
    B.CreateStore(B.getInt32(0), AnyWaiting);
    B.CreateStore(B.getInt64(0), Index);
    B.CreateCondBr(Again, Dispatch, Return);
  }

  /// The stretch that follows if `Block` ends its own.
  std::optional<unsigned> stretchAfter(const BasicBlock* Block) const {
    if (isa<ReturnInst>(Block->getTerminator())) return Done;
    const auto* Found = find(Starts, Block->getSingleSuccessor());
    return Found == Starts.end() ? std::nullopt : std::optional<unsigned>(Found - Starts.begin());
  }

  /// Copies the stretch behind the insertion point, and gives the stretches that can follow it.
  SmallSetVector<unsigned, 4> copyStretch(unsigned K, BasicBlock* Latch) {
    SmallSetVector<BasicBlock*, 16> Blocks;
    Blocks.insert(Starts[K]);
    for (size_t At = 0; At < Blocks.size(); ++At)
      if (!stretchAfter(Blocks[At])) Blocks.insert_range(successors(Blocks[At]));

    ValueToValueMapTy Copies;
    Copies[argument(F, Parameter::VectorIndex)] = read(Index);
    SmallVector<BasicBlock*> Made;
    for (BasicBlock* Block : Blocks) {
      Made.push_back(CloneBasicBlock(Block, Copies, "", &F));
      Copies[Block] = Made.back();
      for (PHINode& Phi : Made.back()->phis())
        Phi.removeIncomingValueIf(
            [&](unsigned At) { return !Blocks.contains(Phi.getIncomingBlock(At)); });
    }
    remapInstructionsInBlocks(Made, Copies);
    B.CreateBr(Made.front());

    SmallSetVector<unsigned, 4> Followers;
    for (const auto [Block, Copy] : zip(Blocks, Made)) {
      const auto Follower = stretchAfter(Block);
      if (!Follower) continue;
      Followers.insert(*Follower);
      Copy->getTerminator()->eraseFromParent();
      B.SetInsertPoint(Copy);
      B.CreateStore(B.getInt32(*Follower), Next);
      B.CreateBr(Latch);
    }
    return Followers;
  }

  void emitStretch(unsigned K) {
    B.SetInsertPoint(Loops[K]);
    for (const auto [From, To] : zip(AtStart, Kept.Common)) B.CreateStore(read(From), To);
    BasicBlock* Latch = newBlock();
    const auto Followers = copyStretch(K, Latch);
    B.SetInsertPoint(Latch);
    if (Kept.InStep)
      leaveInStep(K, Followers.getArrayRef());
    else
      leaveAlone(K);
  }

  void leaveInStep(unsigned K, ArrayRef<unsigned> Followers) {
    BasicBlock* Finished = newBlock();
    B.CreateCondBr(advance(), Loops[K], Finished);
    B.SetInsertPoint(Finished);
    for (const auto [From, To] : zip(Kept.Common, AtStart)) B.CreateStore(read(From), To);
    B.CreateStore(B.getInt64(0), Index);
    // A stretch that follows itself needs an outer loop of its own.
    const auto Target = [&](unsigned Follower) {
      return Follower == Done ? Return : entryOf(Follower);
    };
    SwitchInst* Choice =
        B.CreateSwitch(read(Next), Target(Followers.empty() ? Done : Followers[0]));
    for (const unsigned Follower : Followers.drop_front(!Followers.empty()))
      Choice->addCase(B.getInt32(Follower), Target(Follower));
  }

  BasicBlock* entryOf(unsigned K) {
    BasicBlock*& Entry = Entries[K];
    if (!Entry) BranchInst::Create(Loops[K], Entry = newBlock());
    return Entry;
  }

  void leaveAlone(unsigned K) {
    B.CreateStore(read(Next), Kept.state(B, read(Index)));
    B.CreateStore(B.CreateOr(read(AnyWaiting), read(Next)), AnyWaiting);
    BasicBlock* More = newBlock();
    B.CreateCondBr(advance(), More, RoundEnd);
    B.SetInsertPoint(More);
    B.CreateCondBr(K == 0 ? B.getTrue() : B.CreateICmpEQ(state(), B.getInt32(K)), Loops[K],
                   Dispatch);
  }

  Function& F;
  ArrayRef<BasicBlock*> Starts;
  const Crossings& Kept;
  IRBuilder<> B;
  AllocaInst* Index;
  AllocaInst* Next;
  AllocaInst* AnyWaiting;
  SmallVector<AllocaInst*> AtStart;
  Value* Count;
  SmallVector<BasicBlock*> Loops;
  DenseMap<unsigned, BasicBlock*> Entries;
  BasicBlock* Return;
  BasicBlock* Dispatch = nullptr;
  BasicBlock* RoundEnd = nullptr;
};

} // namespace

void splitAtBarriers(Function& Vector, const Layout& Items, PrivateMemory& Memory) {
  for (Instruction& I : make_early_inc_range(instructions(Vector)))
    if (const auto* Call = dyn_cast<IntrinsicInst>(&I);
        Call && Call->getIntrinsicID() == Intrinsic::fake_use)
      I.eraseFromParent();

  SmallVector<BasicBlock*> Starts = {&Vector.getEntryBlock()};
  lowerPrimitives(Vector, [&](Primitive Kind, CallInst& Barrier, IRBuilder<>& B) -> Value* {
    if (Kind != Primitive::WorkGroupBarrier) return nullptr;
    if (Items.vectorCount(B) == B.getInt64(1))
      return B.CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
    Starts.push_back(Barrier.getParent()->splitBasicBlock(&Barrier));
    return Starts.back();
  });
  const Crossings Kept(Vector, ArrayRef(Starts).drop_front(), Items, Memory);
  Splitter(Vector, Starts, Kept, Items).run();
}

} // namespace pisycl::jit::cpu
