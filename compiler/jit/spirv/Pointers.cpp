// From one flat address space to SPIR-V's storage classes.
#include "Lowering.h"
#include "Spaces.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace pisycl::jit::spirv {
namespace {

/// Null if the constant holds an address.
Constant* asWords(Constant* Initializer, const DataLayout& Layout) {
  if (Initializer->needsRelocation()) return nullptr;
  const uint64_t Size = Layout.getTypeAllocSize(Initializer->getType());
  SmallVector<uint64_t> Words(std::max<uint64_t>(divideCeil(Size, 8), 1));
  for (uint64_t At = 0; At < Size; ++At) {
    Constant* Byte = ConstantFoldLoadFromConst(
        Initializer, Type::getInt8Ty(Initializer->getContext()), APInt(64, At), Layout);
    if (const auto* Known = dyn_cast_or_null<ConstantInt>(Byte))
      Words[At / 8] |= Known->getZExtValue() << At % 8 * 8;
  }
  return ConstantDataArray::get(Initializer->getContext(), Words);
}

bool isFlat(const Value& V) { return V.getType() == PointerType::getUnqual(V.getContext()); }

/// Leaves arrays of numbers, and steps by a number's size.
void simplifyAddressing(Function& Entry) {
  const DataLayout& Layout = Entry.getDataLayout();
  const auto IsNumber = [](const Type* T) {
    return T->isIntegerTy(8) || T->isIntegerTy(16) || T->isIntegerTy(32) || T->isIntegerTy(64) ||
           T->isFloatTy() || T->isDoubleTy();
  };
  replaceEach(Entry, [&](Instruction& I, IRBuilder<>& B) -> Value* {
    if (auto* Variable = dyn_cast<AllocaInst>(&I)) {
      Type* T = Variable->getAllocatedType();
      while (T->isArrayTy()) T = T->getArrayElementType();
      if (!IsNumber(T) || T->isIntegerTy(8))
        T = B.getIntNTy(8 * std::min<unsigned>(Variable->getAlign().value(), 8));
      const uint64_t Count = divideCeil(Variable->getAllocationSize(Layout)->getFixedValue(),
                                        Layout.getTypeAllocSize(T).getFixedValue());
      return &addVariable(Entry, ArrayType::get(T, std::max<uint64_t>(Count, 1)),
                          Variable->getAlign());
    }
    auto* Address = dyn_cast<GetElementPtrInst>(&I);
    if (!Address || (Address->getNumIndices() == 1 && IsNumber(Address->getSourceElementType())))
      return nullptr;
    return B.CreatePtrAdd(Address->getPointerOperand(), emitGEPOffset(&B, Layout, Address), "",
                          Address->getNoWrapFlags());
  });
}

/// SPIR-V 1.2 compares pointers only as integers, and memory has no type for them to keep.
Value* throughIntegers(Instruction& I, IRBuilder<>& B) {
  const auto AsInteger = [&](unsigned K) -> Value* {
    Value* V = I.getOperand(K);
    return isa<ConstantPointerNull>(V) ? B.getInt64(0) : B.CreatePtrToInt(V, B.getInt64Ty());
  };
  if (auto* Test = dyn_cast<ICmpInst>(&I); Test && I.getOperand(0)->getType()->isPointerTy())
    return B.CreateICmp(Test->getPredicate(), AsInteger(0), AsInteger(1));
  if (isa<StoreInst>(I) && I.getOperand(0)->getType()->isPointerTy()) I.setOperand(0, AsInteger(0));
  if (isa<AtomicCmpXchgInst, AtomicRMWInst>(I) && I.getOperand(1)->getType()->isPointerTy()) {
    for (unsigned K = 1; K < I.getNumOperands(); ++K) I.setOperand(K, AsInteger(K));
    if (isa<AtomicCmpXchgInst>(I)) I.mutateType(StructType::get(B.getInt64Ty(), B.getInt1Ty()));
  }
  if (!isa<LoadInst, AtomicRMWInst, ExtractValueInst>(I) || !I.getType()->isPointerTy())
    return nullptr;
  Instruction* Integer = I.clone();
  Integer->mutateType(B.getInt64Ty());
  Integer->dropUnknownNonDebugMetadata();
  B.Insert(Integer);
  // What the host put in the closure points to global memory.
  const bool IsGlobal =
      isa<LoadInst>(I) && getUnderlyingObject(I.getOperand(0), 0) == I.getFunction()->getArg(0);
  return B.CreateAddrSpaceCast(B.CreateIntToPtr(Integer, B.getPtrTy(IsGlobal ? Global : 0)),
                               I.getType());
}

} // namespace

void expandConstants(Function& Entry) {
  SmallVector<Instruction*> Pending(make_pointer_range(instructions(Entry)));
  while (!Pending.empty()) {
    Instruction* User = Pending.pop_back_val();
    for (Use& Operand : User->operands()) {
      auto* Expression = dyn_cast<ConstantExpr>(Operand);
      if (!Expression) continue;
      auto* Phi = dyn_cast<PHINode>(User);
      Instruction* Made = Pending.emplace_back(Expression->getAsInstruction());
      Made->insertBefore(
          (Phi ? Phi->getIncomingBlock(Operand)->getTerminator() : User)->getIterator());
      Phi ? Phi->setIncomingValueForBlock(Made->getParent(), Made) : Operand.set(Made);
    }
  }
}

void lowerGlobals(Function& Entry) {
  Module& M = *Entry.getParent();
  IRBuilder<> B(&*gatherAllocas(Entry));
  SmallVector<Constant*> Flat;
  SmallVector<Value*> Places;
  for (GlobalVariable& Old : M.globals())
    if (isFlat(Old)) Flat.push_back(&Old);
  SmallVector<std::pair<Constant*, Value*>> Copies;
  for (Constant* Each : Flat) {
    auto& Old = *cast<GlobalVariable>(Each);
    const Align Alignment = std::max(Old.getPointerAlignment(M.getDataLayout()), Align(8));
    if (Constant* Words = asWords(Old.getInitializer(), M.getDataLayout())) {
      auto* New = new GlobalVariable(M, Words->getType(), true, GlobalValue::InternalLinkage, Words,
                                     "constant", nullptr, GlobalValue::NotThreadLocal, Global);
      New->setAlignment(Alignment);
      Places.push_back(B.Insert(new AddrSpaceCastInst(New, Old.getType())));
    } else {
      Places.push_back(&addVariable(Entry, Old.getValueType(), Alignment));
      Copies.emplace_back(Old.getInitializer(), Places.back());
    }
  }
  for (const auto [Initializer, Place] : Copies) B.CreateStore(Initializer, Place);
  splitAggregates(Entry);
  expandConstants(Entry);
  for (const auto [Old, Place] : zip(Flat, Places))
    for (Use& U : make_early_inc_range(Old->uses()))
      if (isa<Instruction>(U.getUser())) U = Place;
}

void assignAddressSpaces(Function& Entry) {
  expandConstants(Entry);
  simplifyAddressing(Entry);
  replaceEach(Entry, throughIntegers);

  auto* Pointer = PointerType::get(Entry.getContext(), Generic);
  SmallVector<Value*> Variables;
  if (isFlat(*Entry.getArg(0))) Variables.push_back(Entry.getArg(0));
  for (Instruction& I : instructions(Entry)) {
    if (isa<AllocaInst>(I))
      Variables.push_back(&I);
    else if (isFlat(I))
      I.mutateType(Pointer);
    for (Use& Operand : I.operands())
      if (isa<ConstantData>(Operand) && isFlat(*Operand))
        Operand = ConstantPointerNull::get(Pointer);
  }
  const BasicBlock::iterator Body = gatherAllocas(Entry);
  for (Value* Variable : Variables) {
    const SmallVector<Use*> Uses(make_pointer_range(Variable->uses()));
    Value* Cast = new AddrSpaceCastInst(Variable, Pointer, "", Body);
    for (Use* U : Uses) U->set(Cast);
  }
}

} // namespace pisycl::jit::spirv
