// Private variables that stay in memory. Where all accesses to one have the same size, the lanes'
// copies are interleaved, so that an index which the lanes share is one vector access.
#include "Stages.h"

#include <pi/cpu_kernel.h>

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace pisycl::jit::cpu {
namespace {

struct Accesses {
  SmallVector<Use*> Elements;
  SmallSetVector<MemIntrinsic*, 4> Blocks;
  uint64_t ElementSize = 0;

  bool addElement(Use& Pointer) {
    const auto& I = *cast<Instruction>(Pointer.getUser());
    const uint64_t Size = I.getDataLayout().getTypeStoreSize(getLoadStoreType(&I));
    Elements.push_back(&Pointer);
    if (ElementSize == 0) ElementSize = Size;
    return Size == ElementSize && isPowerOf2_64(Size) && getLoadStoreAlignment(&I) >= Size;
  }

  bool hasWholeElements(const MemIntrinsic& Block) const {
    const auto* Length = dyn_cast<ConstantInt>(Block.getLength());
    const auto* Copy = dyn_cast<MemCpyInst>(&Block);
    return Length && !Length->isZero() && Length->getZExtValue() % ElementSize == 0 &&
           Block.getDestAlign().valueOrOne() >= ElementSize &&
           (Copy ? Copy->getSourceAlign().valueOrOne() >= ElementSize : isa<MemSetInst>(Block));
  }
};

bool pointsOnlyInto(const Value* Pointer, const AllocaInst& Array) {
  SmallVector<const Value*> Objects;
  getUnderlyingObjects(Pointer, Objects, nullptr, 0);
  return all_of(Objects, [&](const Value* Object) { return Object == &Array; });
}

/// Nothing if the array cannot be interleaved.
std::optional<Accesses> accessesTo(AllocaInst& Array) {
  Accesses Found;
  SmallSetVector<Value*, 16> Pointers;
  Pointers.insert(&Array);
  for (size_t Next = 0; Next < Pointers.size(); ++Next) {
    for (Use& U : Pointers[Next]->uses()) {
      User* By = U.getUser();
      if (isa<LoadInst>(By) || (isa<StoreInst>(By) && U.getOperandNo() == 1)) {
        if (!Found.addElement(U)) return std::nullopt;
      } else if (auto* Block = dyn_cast<MemIntrinsic>(By)) {
        Found.Blocks.insert(Block);
      } else if (isa<GetElementPtrInst, PHINode, SelectInst>(By) && pointsOnlyInto(By, Array)) {
        Pointers.insert(By);
      } else if (!isa<ICmpInst>(By)) {
        return std::nullopt;
      }
    }
  }
  const auto IsWhole = [&](const MemIntrinsic* Block) { return Found.hasWholeElements(*Block); };
  if (Found.ElementSize == 0 || !all_of(Found.Blocks, IsWhole)) return std::nullopt;
  return Found;
}

void expandToLoop(MemIntrinsic& Block, uint64_t ElementSize) {
  IRBuilder<> B(&Block);
  IntegerType* Element = B.getIntNTy(ElementSize * 8);
  const Align Alignment(ElementSize);
  const auto [Body, Index] = SplitBlockAndInsertSimpleForLoop(
      B.getInt64(cast<ConstantInt>(Block.getLength())->getZExtValue() / ElementSize),
      Block.getIterator());
  B.SetInsertPoint(Body);
  Value* Source = Block.getArgOperand(1);
  Value* Contents =
      isa<MemSetInst>(Block)
          ? B.CreateMul(B.CreateZExt(Source, Element),
                        B.getInt(APInt::getSplat(Element->getBitWidth(), APInt(8, 1))))
          : B.CreateAlignedLoad(Element, B.CreateGEP(Element, Source, Index), Alignment);
  B.CreateAlignedStore(Contents, B.CreateGEP(Element, Block.getRawDest(), Index), Alignment);
  Block.eraseFromParent();
}

std::optional<Accesses> elementAccessesTo(AllocaInst& Array) {
  auto Found = accessesTo(Array);
  if (!Found || Found->Blocks.empty()) return Found;
  for (MemIntrinsic* Block : Found->Blocks) expandToLoop(*Block, Found->ElementSize);
  return accessesTo(Array);
}

void interleave(const Accesses& Found, Value* Base, unsigned Width) {
  for (Use* Pointer : Found.Elements) {
    IRBuilder<> B(cast<Instruction>(Pointer->getUser()));
    Value* Offset = B.CreateSub(B.CreatePtrToInt(Pointer->get(), B.getInt64Ty()),
                                B.CreatePtrToInt(Base, B.getInt64Ty()));
    Value* OfLane = B.CreateMul(argument(B, Parameter::Lane), B.getInt64(Found.ElementSize));
    Pointer->set(B.CreatePtrAdd(Base, B.CreateAdd(B.CreateMul(Offset, B.getInt64(Width)), OfLane)));
  }
}

} // namespace

Value* PrivateMemory::nextArray(IRBuilder<>& B, const Layout& Items, Value* Index,
                                uint64_t Size) const {
  Value* Start = B.CreateInBoundsPtrAdd(argument(B, Parameter::PrivateMemory), B.getInt64(Shared));
  if (!Items.RunsGroups) return B.CreateInBoundsPtrAdd(Start, B.getInt64(PerVector));
  Start = B.CreateInBoundsPtrAdd(Start, B.CreateMul(Items.vectorCount(B), B.getInt64(PerVector)));
  return B.CreateInBoundsPtrAdd(Start, B.CreateMul(Index, B.getInt64(Size)));
}

void spreadPrivateArrays(Function& Item, const Layout& Items, PrivateMemory& Memory) {
  SmallVector<AllocaInst*> Arrays;
  for (Instruction& I : instructions(Item))
    if (auto* Array = dyn_cast<AllocaInst>(&I)) Arrays.push_back(Array);

  for (AllocaInst* Array : Arrays) {
    const auto Size = Array->getAllocationSize(Item.getDataLayout());
    if (!Size) throw CompileError("the kernel has an array whose size is not constant");
    const auto Found = elementAccessesTo(*Array);
    const uint64_t LaneSize = alignTo(*Size, Array->getAlign());
    const uint64_t Slack = Array->getAlign() > PI_CPU_ALIGNMENT ? Array->getAlign().value() : 0;
    const uint64_t VectorSize = alignTo(LaneSize * Items.Width + Slack, PI_CPU_ALIGNMENT);

    IRBuilder<> B(&Item.getEntryBlock(), Item.getEntryBlock().begin());
    Value* Base = Memory.nextArray(B, Items, argument(B, Parameter::VectorIndex), VectorSize);
    Memory.PerVector += VectorSize;
    if (Slack != 0)
      Base = B.CreatePtrAdd(
          Base, B.CreateAnd(B.CreateNeg(B.CreatePtrToInt(Base, B.getInt64Ty())), Slack - 1));
    if (Found)
      interleave(*Found, Base, Items.Width);
    else
      Base = B.CreatePtrAdd(Base, B.CreateMul(argument(B, Parameter::Lane), B.getInt64(LaneSize)));
    Array->replaceAllUsesWith(Base);
    Array->eraseFromParent();
  }
}

} // namespace pisycl::jit::cpu
