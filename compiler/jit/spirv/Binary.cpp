#include "Binary.h"

#include "Job.h"
#include "Lowering.h"

#include <cstring>

using namespace llvm;

namespace pisycl::jit::spirv {

Words wordsOf(StringRef Text) {
  Words Result(Text.size() / 4 + 1);
  std::memcpy(Result.data(), Text.data(), Text.size());
  return Result;
}

spv::StorageClass storageClassOf(unsigned AddressSpace) {
  return AddressSpace == Private  ? spv::StorageClassFunction
         : AddressSpace == Global ? spv::StorageClassCrossWorkgroup
         : AddressSpace == Local  ? spv::StorageClassWorkgroup
                                  : spv::StorageClassGeneric;
}

void Binary::add(Section To, spv::Op Operation, ArrayRef<uint32_t> Operands,
                 ArrayRef<uint32_t> More) {
  const size_t Length = 1 + Operands.size() + More.size();
  if (Length > UINT16_MAX)
    throw CompileError("an instruction of the kernel is too long for SPIR-V");
  Sections[To].push_back(Length << spv::WordCountShift | Operation);
  append_range(Sections[To], Operands);
  append_range(Sections[To], More);
}

void Binary::require(spv::Capability Needed) {
  if (RequiredCapabilities.insert(Needed)) add(Capabilities, spv::OpCapability, Needed);
}

void Binary::require(StringRef Extension) {
  if (RequiredExtensions.insert(Extension)) add(Extensions, spv::OpExtension, wordsOf(Extension));
}

Id Binary::type(spv::Op Operation, ArrayRef<uint32_t> Operands) {
  Words Key(Operands);
  Key.push_back(Operation);
  Id& Known = Types[Key];
  if (Known == 0) add(Globals, Operation, Known = newId(), Operands);
  return Known;
}

Id Binary::pointerType(unsigned AddressSpace, Id Pointee) {
  if (AddressSpace == Generic) require(spv::CapabilityGenericPointer);
  return type(spv::OpTypePointer, {storageClassOf(AddressSpace), Pointee});
}

Id Binary::type(Type* T) {
  LLVMContext& Context = T->getContext();
  if (T->isVoidTy()) return type(spv::OpTypeVoid);
  if (T->isIntegerTy(1)) return type(spv::OpTypeBool);
  if (T->isPointerTy())
    return pointerType(T->getPointerAddressSpace(), type(Type::getInt8Ty(Context)));
  if (T->isArrayTy())
    return type(spv::OpTypeArray,
                {type(T->getArrayElementType()),
                 constant(ConstantInt::get(Type::getInt64Ty(Context), T->getArrayNumElements()))});
  if (T->isStructTy() && T->getStructNumElements() == 1)
    return type(spv::OpTypeStruct, type(T->getStructElementType(0)));
  if (T->isIntegerTy() || (T->isHalfTy() && !HasHalves)) {
    const unsigned Bits = T->getScalarSizeInBits();
    if (Bits < 32) require(Bits == 8 ? spv::CapabilityInt8 : spv::CapabilityInt16);
    return type(spv::OpTypeInt, {Bits, 0});
  }
  if (T->isHalfTy() || T->isFloatTy() || T->isDoubleTy()) {
    if (!T->isFloatTy()) require(T->isHalfTy() ? spv::CapabilityFloat16 : spv::CapabilityFloat64);
    return type(spv::OpTypeFloat, T->getScalarSizeInBits());
  }
  std::string Name;
  raw_string_ostream(Name) << *T;
  throw CompileError("the SPIR-V target has no value of the type " + Name);
}

Id Binary::constant(const Constant* C) {
  if (const Id Known = Constants.lookup(C)) return Known;
  const Id Of = type(C->getType());
  spv::Op Operation = spv::OpConstantNull;
  Words Operands;
  if (const auto* Array = dyn_cast<ConstantDataArray>(C)) {
    Operation = spv::OpConstantComposite;
    for (uint64_t K = 0; K < Array->getNumElements(); ++K)
      Operands.push_back(constant(Array->getElementAsConstant(K)));
  } else if (C->getType()->isIntegerTy(1)) {
    Operation = C->isOneValue() ? spv::OpConstantTrue : spv::OpConstantFalse;
  } else if (isa<ConstantInt, ConstantFP>(C)) {
    const APInt Bits = isa<ConstantFP>(C) ? cast<ConstantFP>(C)->getValue().bitcastToAPInt()
                                          : C->getUniqueInteger();
    Operation = spv::OpConstant;
    Operands.push_back(Lo_32(Bits.getZExtValue()));
    if (Bits.getBitWidth() == 64) Operands.push_back(Hi_32(Bits.getZExtValue()));
  }
  const Id Made = Constants[C] = newId();
  add(Globals, Operation, {Of, Made}, Operands);
  return Made;
}

std::string Binary::bytes() const {
  constexpr uint32_t Version = 0x10200;
  std::vector<uint32_t> All = {spv::MagicNumber, Version, 0, NextId, 0};
  for (const auto& Each : Sections) append_range(All, Each);
  return {reinterpret_cast<const char*>(All.data()), All.size() * sizeof(uint32_t)};
}

} // namespace pisycl::jit::spirv
