// Finds the variables that the work-items of a hierarchical kernel share.
#include "Hierarchy.h"

#include "Primitives.h"
#include "Spaces.h"
#include "Target.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace pisycl::jit {
namespace {

constexpr uint64_t ScratchAlignment = 128;

/// The group's scope is one work-item, which also does the whole of an asynchronous copy.
void settleGroupScope(Function& Kernel) {
  lowerItemState(Kernel);
  lowerPrimitives(Kernel, [](Primitive Kind, CallInst& Call, IRBuilder<>& B) -> Value* {
    switch (Kind) {
    case Primitive::LocalId:
      return B.getInt64(0);
    case Primitive::LocalSize:
      return B.getInt64(1);
    case Primitive::HierarchySize:
      return callPrimitive(B, "local_size", Call.getType(), {Call.getArgOperand(0)});
    case Primitive::WorkGroupBarrier:
      return &Call;
    default:
      return nullptr;
    }
  });
}

/// Gives each variable a use that keeps LLVM from reasoning about it.
SmallVector<CallInst*> pinVariables(Function& Kernel) {
  IRBuilder<> B(Kernel.getContext());
  const FunctionCallee Pin =
      Kernel.getParent()->getOrInsertFunction("pisycl.pin", B.getVoidTy(), B.getPtrTy());
  SmallVector<CallInst*> Pins;
  for (Instruction& I : Kernel.getEntryBlock())
    if (isa<AllocaInst>(I)) Pins.push_back(CallInst::Create(Pin, {&I}));
  for (CallInst* Call : Pins) Call->insertAfter(cast<Instruction>(Call->getArgOperand(0)));
  return Pins;
}

SmallVector<CallInst*> callsOfItemScopes(Function& F) {
  SmallVector<CallInst*> Calls;
  for (Instruction& I : instructions(F))
    if (auto* Call = dyn_cast<CallInst>(&I);
        Call && Call->getCalledFunction() &&
        callsPrimitive(*Call->getCalledFunction(), Primitive::BeginItems))
      Calls.push_back(Call);
  return Calls;
}

void inlineItemScopes(Function& Kernel) {
  for (CallInst* Call : callsOfItemScopes(Kernel)) {
    InlineFunctionInfo Info;
    InlineFunction(*Call, Info);
  }
  if (!callsOfItemScopes(Kernel).empty())
    throw CompileError("the kernel calls parallel_for_work_item within another");
}

void lowerArena(Function& Kernel) {
  uint64_t Size = 0;
  Align Alignment;
  lowerPrimitives(Kernel, [&](Primitive Kind, CallInst& Call, IRBuilder<>& B) -> Value* {
    if (Kind != Primitive::ReserveInArena) return nullptr;
    const Align Wanted(constantArgument(Call, 1));
    const uint64_t Offset = alignTo(Size, Wanted);
    Size = Offset + constantArgument(Call, 0);
    Alignment = std::max(Alignment, Wanted);
    return B.getInt64(Offset);
  });
  AllocaInst& Arena = addVariable(Kernel, Size, Alignment);
  lowerPrimitives(Kernel, [&](Primitive Kind, CallInst&, IRBuilder<>&) -> Value* {
    return Kind == Primitive::Arena ? &Arena : nullptr;
  });
}

ItemScope findItemScope(const Function& Kernel) {
  ItemScope Found;
  SmallVector<const Instruction*> Pending;
  for (const Instruction& I : instructions(Kernel))
    if (primitiveOf(I) == Primitive::BeginItems) Pending.push_back(&I);
  while (!Pending.empty()) {
    const Instruction* I = Pending.pop_back_val();
    if (!Found.insert(I).second || primitiveOf(*I) == Primitive::EndItems) continue;
    if (!I->isTerminator())
      Pending.push_back(I->getNextNode());
    else
      for (const BasicBlock* Next : successors(I)) Pending.push_back(&Next->front());
  }
  return Found;
}

/// Whether only the group's scope writes the pinned variable, and plainly so.
bool mayBeCopied(const CallInst& Pin, const ItemScope& Items) {
  const Value* Variable = Pin.getArgOperand(0);
  const auto PointsOnlyAtIt = [&](const Value* Pointer) {
    SmallVector<const Value*> Objects;
    getUnderlyingObjects(Pointer, Objects, nullptr, 0);
    return all_of(Objects, [&](const Value* Object) { return Object == Variable; });
  };
  SmallSetVector<const Value*, 16> Pointers;
  Pointers.insert(Variable);
  for (size_t Next = 0; Next < Pointers.size(); ++Next) {
    for (const Use& U : Pointers[Next]->uses()) {
      const auto* By = cast<Instruction>(U.getUser());
      const bool Writes = (isa<StoreInst>(By) && U.getOperandNo() == 1) ||
                          (isa<MemIntrinsic>(By) && U.getOperandNo() == 0);
      if (isa<GetElementPtrInst, PHINode, SelectInst>(By) && PointsOnlyAtIt(By))
        Pointers.insert(By);
      else if (Writes ? Items.contains(By)
                      : By != &Pin && !isa<LoadInst, ICmpInst, MemIntrinsic, LifetimeIntrinsic>(By))
        return false;
    }
  }
  return true;
}

/// A variable that is set free may become registers, which shows the uses of those it pointed to.
void unpinCopies(Function& Kernel, SmallVector<CallInst*>& Pins, TargetMachine& Machine) {
  for (size_t Before = SIZE_MAX; Pins.size() < Before;) {
    Before = Pins.size();
    simplify(Kernel, Machine);
    const ItemScope Items = findItemScope(Kernel);
    erase_if(Pins, [&](CallInst* Pin) {
      if (!mayBeCopied(*Pin, Items)) return false;
      Pin->eraseFromParent();
      return true;
    });
  }
}

void share(CallInst& Pin, SharedMemory& Shared) {
  auto& Variable = *cast<AllocaInst>(Pin.getArgOperand(0));
  Pin.eraseFromParent();
  for (User* By : make_early_inc_range(Variable.users()))
    if (auto* Marker = dyn_cast<LifetimeIntrinsic>(By)) Marker->eraseFromParent();
  Variable.replaceAllUsesWith(
      Shared.add(*Variable.getAllocationSize(Variable.getDataLayout()), Variable.getAlign()));
  Variable.eraseFromParent();
}

} // namespace

SharedMemory::SharedMemory(Function& Kernel) {
  IRBuilder<> B(&Kernel.getEntryBlock(), Kernel.getEntryBlock().begin());
  Block = callPrimitive(B, "group_scratch", B.getPtrTy(), {B.getInt64(0)});
}

Value* SharedMemory::add(uint64_t Bytes, Align Alignment) {
  if (Alignment > ScratchAlignment)
    throw CompileError("a variable of a work-group is aligned to over " + Twine(ScratchAlignment) +
                       " bytes");
  IRBuilder<> B(Block->getNextNode());
  const uint64_t Offset = alignTo(Size, Alignment);
  Size = Offset + Bytes;
  Block->setArgOperand(0, B.getInt64(Size));
  return B.CreateInBoundsPtrAdd(Block, B.getInt64(Offset));
}

void lowerHierarchy(Function& Kernel, TargetMachine& Machine) {
  if (!callsPrimitive(Kernel, Primitive::HierarchySize)) {
    if (callsOfItemScopes(Kernel).empty()) return;
    throw CompileError("the kernel calls parallel_for_work_item outside parallel_for_work_group");
  }
  settleGroupScope(Kernel);
  SmallVector<CallInst*> Pins = pinVariables(Kernel);
  inlineItemScopes(Kernel);
  lowerArena(Kernel);
  runPasses(*Kernel.getParent(), Machine, "globaldce");
  unpinCopies(Kernel, Pins, Machine);
  runPasses(*Kernel.getParent(), Machine, "function(loop-simplify,lcssa)");

  SharedMemory Shared(Kernel);
  for (CallInst* Pin : Pins) share(*Pin, Shared);
  leaveEffectsToLeader(Kernel, findItemScope(Kernel), Shared);
  checkpoint(*Kernel.getParent(), "flattened");
}

} // namespace pisycl::jit
