// Makes a kernel one loop around one barrier, after which a switch goes on where the work-group
// left off. PoCL needs that if a loop's round may or may not meet a barrier.
#include "Lowering.h"
#include "Primitives.h"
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

/// Adds `Barrier`, and gives whether no work-item of the group was running before it. Those that
/// are note the round's number in local memory.
Value* haveAllEnded(Value* HasEnded, Instruction& Barrier, IRBuilder<>& B) {
  Function& Entry = *B.GetInsertBlock()->getParent();
  Type* Count = B.getInt64Ty();
  Value* Round = &addVariable(Entry, Count, Align(8));
  auto* Variable = new GlobalVariable(
      *Entry.getParent(), Count, false, GlobalValue::InternalLinkage, UndefValue::get(Count),
      Entry.getName() + ".running", nullptr, GlobalValue::NotThreadLocal, Local);
  IRBuilder<> Top(Entry.getEntryBlock().getTerminator());
  Value* LastRunning = Top.Insert(new AddrSpaceCastInst(Variable, B.getPtrTy()));
  Top.CreateStore(Top.getInt64(0), Round);
  Top.CreateStore(Top.getInt64(0), LastRunning, true);
  Top.Insert(Barrier.clone());

  Value* Now = B.CreateAdd(B.CreateLoad(Count, Round), B.getInt64(1));
  B.CreateStore(Now, Round);
  auto* Note = BasicBlock::Create(Entry.getContext(), "", &Entry);
  auto* Meet = BasicBlock::Create(Entry.getContext(), "", &Entry);
  B.CreateCondBr(HasEnded, Meet, Note);
  B.SetInsertPoint(Note);
  B.CreateStore(Now, LastRunning, true);
  B.CreateBr(Meet);
  B.SetInsertPoint(Meet);
  B.Insert(Barrier.clone());
  Value* AllHave = B.CreateICmpULT(B.CreateLoad(Count, LastRunning, true), Now);
  B.Insert(Barrier.clone());
  return AllHave;
}

} // namespace

void funnelBarriers(Function& Entry, bool EndsUnevenly) {
  SmallVector<Instruction*> Barriers;
  for (Instruction& I : instructions(Entry))
    if (auto* Call = dyn_cast<CallInst>(&I); Call &&
                                             builtinOf(*Call) == Builtin(spv::OpControlBarrier) &&
                                             constantArgument(*Call, 0) == spv::ScopeWorkgroup)
      Barriers.push_back(Call);
  if (EndsUnevenly ? Barriers.empty() : !hasOptionalBarrierInLoop(Entry, Barriers)) return;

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
  if (!EndsUnevenly) B.Insert(Barriers.front()->clone());
  Value* HasEnded = B.CreateIsNeg(B.CreateLoad(B.getInt32Ty(), Next, true));
  if (EndsUnevenly) HasEnded = haveAllEnded(HasEnded, *Barriers.front(), B);
  Choice->addCase(B.getInt32(-1), Funnel);
  B.CreateCondBr(HasEnded, End, Round);
  ReturnInst::Create(Entry.getContext(), End);
  for (Instruction* Barrier : Barriers) Barrier->eraseFromParent();
}

} // namespace pisycl::jit::spirv
