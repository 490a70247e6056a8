#include "Closure.h"

#include "Primitives.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace pisycl::jit {
namespace {

bool isOwn(const Value* Object) {
  const auto* Variable = dyn_cast<GlobalVariable>(Object);
  const auto Kind = primitiveOf(*Object);
  return isa<AllocaInst, Argument, ConstantPointerNull, UndefValue>(Object) ||
         (Variable && Variable->isConstant()) || Kind == Primitive::LocalMemory ||
         Kind == Primitive::GroupScratch;
}

void addAccess(SmallVector<GlobalAccess>& All, Use& Address, uint64_t Size, bool Writes) {
  SmallVector<const Value*> Objects;
  getUnderlyingObjects(Address.get(), Objects, nullptr, 0);
  if (all_of(Objects, isOwn)) return;
  GlobalAccess& Access = All.emplace_back(GlobalAccess{&Address, Size, Writes, {}});
  for (const Value* Object : Objects) {
    const auto Offset = memberOffset(*Object);
    if (!Offset) return Access.Members.clear();
    Access.Members.push_back(*Offset);
  }
}

} // namespace

bool onlyReadsClosure(const Function& Kernel) {
  SetVector<const Value*> Pointers;
  Pointers.insert(Kernel.getArg(0));
  for (size_t Next = 0; Next < Pointers.size(); ++Next)
    for (const Use& U : Pointers[Next]->uses()) {
      const auto* Copy = dyn_cast<MemTransferInst>(U.getUser());
      if (isa<GetElementPtrInst, SelectInst, PHINode>(U.getUser()))
        Pointers.insert(U.getUser());
      else if (!isa<LoadInst>(U.getUser()) && !(Copy && &U == &Copy->getRawSourceUse()))
        return false;
    }
  return true;
}

std::optional<uint32_t> memberOffset(const Value& V) {
  const auto* Load = dyn_cast<LoadInst>(&V);
  if (!Load) return std::nullopt;
  int64_t Offset = 0;
  const Value* Base =
      GetPointerBaseWithConstantOffset(Load->getPointerOperand(), Offset, Load->getDataLayout());
  const Argument* Closure = Load->getFunction()->getArg(0);
  // Code that never runs may load from anywhere.
  const uint64_t End = Offset + Load->getDataLayout().getTypeStoreSize(Load->getType());
  if (Base != Closure || Offset < 0 ||
      End > Closure->getPassPointeeByValueCopySize(Load->getDataLayout()))
    return std::nullopt;
  return Offset;
}

SmallVector<GlobalAccess> globalAccesses(Function& Kernel) {
  const DataLayout& Data = Kernel.getDataLayout();
  SmallVector<GlobalAccess> All;
  for (Instruction& I : instructions(Kernel)) {
    if (isa<LoadInst, StoreInst>(I)) {
      addAccess(All, I.getOperandUse(isa<StoreInst>(I) ? 1 : 0),
                Data.getTypeStoreSize(getLoadStoreType(&I)), isa<StoreInst>(I));
    } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I)) {
      addAccess(All, I.getOperandUse(0), Data.getTypeStoreSize(I.getOperand(1)->getType()), true);
    } else if (auto* Call = dyn_cast<CallInst>(&I);
               Call && Call->mayReadOrWriteMemory() && !isa<AssumeInst>(Call)) {
      const auto* Block = dyn_cast<MemIntrinsic>(Call);
      const auto Length = Block ? Block->getLengthInBytes() : std::nullopt;
      for (Use& Argument : Call->args())
        if (Argument->getType()->isPointerTy())
          addAccess(All, Argument, Length ? Length->getLimitedValue(UINT32_MAX) : 0,
                    !Call->onlyReadsMemory(Argument.getOperandNo()));
    }
  }
  return All;
}

} // namespace pisycl::jit
