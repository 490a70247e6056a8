// PoCL computes wrong results if a loop's round may or may not meet a barrier. Such a kernel
// becomes one loop around one barrier, after which a switch goes on where the work-group left off.
#include "Lowering.h"
#include "Spaces.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace pisycl::jit::spirv {
namespace {

bool hasOptionalBarrierInLoop(Function& Entry, ArrayRef<Instruction*> Barriers) {
  const DominatorTree Dominators(Entry);
  const LoopInfo Loops(Dominators);
  for (const Instruction* Barrier : Barriers) {
    for (const Loop* L = Loops.getLoopFor(Barrier->getParent()); L; L = L->getParentLoop()) {
      SmallVector<BasicBlock*> Latches;
      L->getLoopLatches(Latches);
      for (const BasicBlock* Latch : Latches)
        if (!Dominators.dominates(Barrier->getParent(), Latch)) return true;
    }
  }
  return false;
}

/// Afterwards any block may follow any other.
void keepValuesInMemory(Function& Entry) {
  SmallVector<PHINode*> Phis;
  for (BasicBlock& Block : Entry) append_range(Phis, make_pointer_range(Block.phis()));
  for (PHINode* Phi : Phis) DemotePHIToStack(Phi);
  SmallVector<Instruction*> Shared;
  for (Instruction& I : instructions(Entry))
    if (!I.getParent()->isEntryBlock() && I.isUsedOutsideOfBlock(I.getParent()))
      Shared.push_back(&I);
  for (Instruction* I : Shared) DemoteRegToStack(*I);
}

} // namespace

void funnelBarriers(Function& Entry) {
  SmallVector<Instruction*> Barriers;
  for (Instruction& I : instructions(Entry))
    if (auto* Call = dyn_cast<CallInst>(&I);
        Call && builtinOf(*Call) == Builtin(spv::OpControlBarrier))
      Barriers.push_back(Call);
  if (!hasOptionalBarrierInLoop(Entry, Barriers)) return;

  BasicBlock* Top = &Entry.getEntryBlock();
  BasicBlock* Start = Top->splitBasicBlock(gatherAllocas(Entry));
  SmallVector<BasicBlock*> Resumptions = {Start};
  for (Instruction* Barrier : Barriers)
    Resumptions.push_back(Barrier->getParent()->splitBasicBlock(Barrier));
  keepValuesInMemory(Entry);

  // The loop has the plainest shape: a round runs up to the next barrier, and ends in this one.
  IRBuilder<> B(Top->getTerminator());
  Value* Next = &addVariable(Entry, B.getInt32Ty(), Align(4));
  B.CreateStore(B.getInt32(0), Next, true);
  auto* Round = BasicBlock::Create(Entry.getContext(), "", &Entry);
  auto* Funnel = BasicBlock::Create(Entry.getContext(), "", &Entry);
  auto* End = BasicBlock::Create(Entry.getContext(), "", &Entry);
  Top->getTerminator()->setSuccessor(0, Round);
  B.SetInsertPoint(Round);
  SwitchInst* Choice = B.CreateSwitch(B.CreateLoad(B.getInt32Ty(), Next, true), Start);
  const auto LeaveFor = [&](BasicBlock* From, ConstantInt* Number) {
    From->getTerminator()->eraseFromParent();
    B.SetInsertPoint(From);
    B.CreateStore(Number, Next, true);
    B.CreateBr(Funnel);
  };
  for (BasicBlock* Each : drop_begin(Resumptions)) {
    ConstantInt* Number = B.getInt32(Choice->getNumCases() + 1);
    LeaveFor(Each->getSinglePredecessor(), Number);
    Choice->addCase(Number, Each);
  }
  for (BasicBlock& Block : Entry)
    if (isa_and_nonnull<ReturnInst>(Block.getTerminator())) LeaveFor(&Block, B.getInt32(-1));
  B.SetInsertPoint(Funnel);
  B.Insert(Barriers.front()->clone());
  B.CreateCondBr(B.CreateIsNeg(B.CreateLoad(B.getInt32Ty(), Next, true)), End, Round);
  ReturnInst::Create(Entry.getContext(), End);
  for (Instruction* Barrier : Barriers) Barrier->eraseFromParent();
}

} // namespace pisycl::jit::spirv
