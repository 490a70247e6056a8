// Operations on more than one scalar at a time.
#include "Lowering.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace pisycl::jit::spirv {
namespace {

constexpr uint64_t MaxUnrolledUnits = 32;

void expandBlock(MemIntrinsic& Block, IRBuilder<>& B) {
  const auto* Copy = dyn_cast<MemTransferInst>(&Block);
  const auto Size = Block.getLengthInBytes();
  Align Unit = std::min(Block.getDestAlign().valueOrOne(), Align(8));
  if (Copy) Unit = std::min(Unit, Copy->getSourceAlign().valueOrOne());
  Unit = Size ? commonAlignment(Unit, Size->getZExtValue()) : Align(1);
  IntegerType* T = B.getIntNTy(8 * Unit.value());

  const auto Read = [&](Value* Index) -> Value* {
    if (Copy)
      return B.CreateAlignedLoad(T, B.CreateInBoundsGEP(T, Copy->getRawSource(), Index), Unit);
    return B.CreateMul(B.CreateZExt(cast<MemSetInst>(Block).getValue(), T),
                       ConstantInt::get(T, APInt::getSplat(T->getBitWidth(), APInt(8, 1))));
  };
  const auto Write = [&](Value* Index, Value* Part) {
    B.CreateAlignedStore(Part, B.CreateInBoundsGEP(T, Block.getRawDest(), Index), Unit);
  };
  Value* Count = B.CreateLShr(B.CreateZExt(Block.getLength(), B.getInt64Ty()), Log2(Unit));
  if (auto* Known = dyn_cast<ConstantInt>(Count);
      Known && Known->getZExtValue() <= MaxUnrolledUnits) {
    SmallVector<Value*> Parts;
    while (Parts.size() < Known->getZExtValue()) Parts.push_back(Read(B.getInt64(Parts.size())));
    for (const auto [Index, Part] : enumerate(Parts)) Write(B.getInt64(Index), Part);
    return;
  }
  Instruction* IfAny =
      SplitBlockAndInsertIfThen(B.CreateIsNotNull(Count), Block.getIterator(), false);
  auto [Body, Index] = SplitBlockAndInsertSimpleForLoop(Count, IfAny->getIterator());
  B.SetInsertPoint(Body);
  if (isa<MemMoveInst>(Block))
    Index = B.CreateSelect(B.CreateICmpUGT(Block.getRawDest(), Copy->getRawSource()),
                           B.CreateAdd(Count, B.CreateNot(Index)), Index);
  Write(Index, Read(Index));
}

/// Goes through one integer of all the bits.
Value* expandVectorCast(BitCastInst& Cast, IRBuilder<>& B) {
  auto* From = dyn_cast<FixedVectorType>(Cast.getSrcTy());
  auto* To = dyn_cast<FixedVectorType>(Cast.getDestTy());
  if ((From ? From->getNumElements() : 0) == (To ? To->getNumElements() : 0)) return nullptr;
  Type* Whole = B.getIntNTy(Cast.getType()->getPrimitiveSizeInBits());
  Value* Bits = From ? Constant::getNullValue(Whole) : B.CreateBitCast(Cast.getOperand(0), Whole);
  for (uint64_t Lane = 0; From && Lane < From->getNumElements(); ++Lane) {
    const unsigned Width = From->getScalarSizeInBits();
    Value* Part =
        B.CreateBitCast(B.CreateExtractElement(Cast.getOperand(0), Lane), B.getIntNTy(Width));
    Bits = B.CreateOr(Bits, B.CreateShl(B.CreateZExt(Part, Whole), Lane * Width));
  }
  if (!To) return B.CreateBitCast(Bits, Cast.getType());
  Value* Result = PoisonValue::get(To);
  for (uint64_t Lane = 0; Lane < To->getNumElements(); ++Lane) {
    const unsigned Width = To->getScalarSizeInBits();
    Value* Part = B.CreateTrunc(B.CreateLShr(Bits, Lane * Width), B.getIntNTy(Width));
    Result = B.CreateInsertElement(Result, B.CreateBitCast(Part, To->getElementType()), Lane);
  }
  return Result;
}

/// Does member `Index` of what `I` does.
Value* onMember(Instruction& I, Type* Whole, unsigned Index, IRBuilder<>& B) {
  Type* T = ExtractValueInst::getIndexedType(Whole, Index);
  if (auto* Phi = dyn_cast<PHINode>(&I)) {
    PHINode* Member = IRBuilder<>(Phi).CreatePHI(T, Phi->getNumIncomingValues());
    for (BasicBlock* From : Phi->blocks()) {
      const int Earlier = Member->getBasicBlockIndex(From);
      Member->addIncoming(Earlier >= 0
                              ? Member->getIncomingValue(Earlier)
                              : IRBuilder<>(From->getTerminator())
                                    .CreateExtractValue(Phi->getIncomingValueForBlock(From), Index),
                          From);
    }
    return Member;
  }
  const auto Of = [&](unsigned Operand) {
    return B.CreateExtractValue(I.getOperand(Operand), Index);
  };
  if (isa<SelectInst>(I)) return B.CreateSelect(I.getOperand(0), Of(1), Of(2));
  if (isa<FreezeInst>(I)) return B.CreateFreeze(Of(0));
  const int64_t Offset =
      I.getDataLayout().getIndexedOffsetInType(Whole, {B.getInt32(0), B.getInt32(Index)});
  Value* Address =
      B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), getLoadStorePointerOperand(&I), Offset);
  const Align Alignment = commonAlignment(getLoadStoreAlignment(&I), Offset);
  if (isa<LoadInst>(I)) return B.CreateAlignedLoad(T, Address, Alignment);
  return B.CreateAlignedStore(Of(0), Address, Alignment);
}

} // namespace

void expandBlockOperations(Function& Entry) {
  replaceEach<MemIntrinsic>(Entry, [](MemIntrinsic& Block, IRBuilder<>& B) {
    expandBlock(Block, B);
    return &Block;
  });
  // The scalarizer keeps a volatile access too, so that becomes an integer's.
  replaceEach(Entry, [](Instruction& I, IRBuilder<>& B) -> Value* {
    if (!isa<LoadInst, StoreInst>(I) || !I.isVolatile() || !getLoadStoreType(&I)->isVectorTy())
      return nullptr;
    Type* Bits = B.getIntNTy(getLoadStoreType(&I)->getPrimitiveSizeInBits());
    Value* Address = getLoadStorePointerOperand(&I);
    if (isa<StoreInst>(I))
      return B.CreateAlignedStore(B.CreateBitCast(I.getOperand(0), Bits), Address,
                                  getLoadStoreAlignment(&I), true);
    return B.CreateBitCast(B.CreateAlignedLoad(Bits, Address, getLoadStoreAlignment(&I), true),
                           I.getType());
  });
  replaceEach<BitCastInst>(Entry, expandVectorCast);
}

void splitAggregates(Function& Entry) {
  for (bool HasChanged = true; std::exchange(HasChanged, false);)
    replaceEach(Entry, [&](Instruction& I, IRBuilder<>& B) -> Value* {
      if (!isa<LoadInst, StoreInst, PHINode, SelectInst, FreezeInst>(I)) return nullptr;
      Type* Whole = isa<StoreInst>(I) ? getLoadStoreType(&I) : I.getType();
      if (!Whole->isAggregateType()) return nullptr;
      HasChanged = true;
      if (isa<PHINode>(I)) B.SetInsertPoint(I.getParent()->getFirstInsertionPt());
      Value* Result = PoisonValue::get(Whole);
      const unsigned Count =
          Whole->isArrayTy() ? Whole->getArrayNumElements() : Whole->getStructNumElements();
      for (unsigned Index = 0; Index < Count; ++Index)
        if (Value* Member = onMember(I, Whole, Index, B); !isa<StoreInst>(I))
          Result = B.CreateInsertValue(Result, Member, Index);
      return Result;
    });
}

} // namespace pisycl::jit::spirv
