// Atomic operations as built-ins. All but the addition of floats work on integers.
#include "Job.h"
#include "Lowering.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace pisycl::jit::spirv {
namespace {

/// OpenCL has no atomic operation narrower than the work-group.
Value* scopeOf(const Instruction& I, IRBuilder<>& B) {
  const SyncScope::ID Given = getAtomicSyncScopeID(&I).value_or(SyncScope::System);
  return B.getInt32(StringSwitch<spv::Scope>(B.getContext().getSyncScopeName(Given).value_or(""))
                        .Cases({"singlethread", "subgroup", "workgroup"}, spv::ScopeWorkgroup)
                        .Case("device", spv::ScopeDevice)
                        .Default(spv::ScopeCrossDevice));
}

Value* semanticsOf(AtomicOrdering Order, IRBuilder<>& B) {
  const uint32_t Bits = Order == AtomicOrdering::Acquire   ? spv::MemorySemanticsAcquireMask
                        : Order == AtomicOrdering::Release ? spv::MemorySemanticsReleaseMask
                        : Order == AtomicOrdering::AcquireRelease
                            ? spv::MemorySemanticsAcquireReleaseMask
                        : Order == AtomicOrdering::SequentiallyConsistent
                            ? spv::MemorySemanticsSequentiallyConsistentMask
                            : spv::MemorySemanticsMaskNone;
  return B.getInt32(Bits == 0 ? 0 : Bits | AllMemory);
}

Type* integerLike(const Type* T, IRBuilder<>& B) {
  const unsigned Bits = T->getPrimitiveSizeInBits();
  if (Bits < 32) throw CompileError("the SPIR-V target has no atomic operation on under 32 bits");
  return B.getIntNTy(Bits);
}

Value* bitsOf(Value* V, IRBuilder<>& B) { return B.CreateBitCast(V, integerLike(V->getType(), B)); }

Value* load(Instruction& I, Value* Address, AtomicOrdering Order, IRBuilder<>& B) {
  return callBuiltin(B, spv::OpAtomicLoad, integerLike(I.getType(), B),
                     {Address, scopeOf(I, B), semanticsOf(Order, B)});
}

/// Gives the value that was found.
Value* compareExchange(Instruction& I, AtomicOrdering Order, Value* Expected, Value* Desired,
                       IRBuilder<>& B) {
  return callBuiltin(B, spv::OpAtomicCompareExchange, integerLike(Desired->getType(), B),
                     {I.getOperand(0), scopeOf(I, B), semanticsOf(Order, B),
                      semanticsOf(AtomicCmpXchgInst::getStrongestFailureOrdering(Order), B),
                      Desired, Expected});
}

Value* updateInLoop(AtomicRMWInst& Update, IRBuilder<>& B) {
  Value* First = load(Update, Update.getPointerOperand(), AtomicOrdering::Monotonic, B);
  BasicBlock* Before = Update.getParent();
  BasicBlock* Loop = Before->splitBasicBlock(&Update);
  BasicBlock* After = Loop->splitBasicBlock(&Update);
  Loop->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Loop);
  PHINode* Expected = B.CreatePHI(First->getType(), 2);
  Value* Old = B.CreateBitCast(Expected, Update.getType());
  Value* New = buildAtomicRMWValue(Update.getOperation(), B, Old, Update.getValOperand());
  Value* Found = compareExchange(Update, Update.getOrdering(), Expected, bitsOf(New, B), B);
  Expected->addIncoming(First, Before);
  Expected->addIncoming(Found, Loop);
  B.CreateCondBr(B.CreateICmpEQ(Found, Expected), After, Loop);
  return Old;
}

Value* lowerUpdate(AtomicRMWInst& Update, const Architecture& Target, IRBuilder<>& B) {
  const auto Call = [&](spv::Op Operation, Value* Operand) {
    return B.CreateBitCast(callBuiltin(B, Operation, Operand->getType(),
                                       {Update.getPointerOperand(), scopeOf(Update, B),
                                        semanticsOf(Update.getOrdering(), B), Operand}),
                           Update.getType());
  };
  Value* Given = Update.getValOperand();
  const bool HasAdd = Target.HasFloatAtomics && Update.getType()->isFloatTy();
  switch (Update.getOperation()) {
    // clang-format off
  case AtomicRMWInst::Xchg: return Call(spv::OpAtomicExchange, bitsOf(Given, B));
  case AtomicRMWInst::Add: return Call(spv::OpAtomicIAdd, bitsOf(Given, B));
  case AtomicRMWInst::Sub: return Call(spv::OpAtomicISub, bitsOf(Given, B));
  case AtomicRMWInst::And: return Call(spv::OpAtomicAnd, bitsOf(Given, B));
  case AtomicRMWInst::Or: return Call(spv::OpAtomicOr, bitsOf(Given, B));
  case AtomicRMWInst::Xor: return Call(spv::OpAtomicXor, bitsOf(Given, B));
  case AtomicRMWInst::Min: return Call(spv::OpAtomicSMin, bitsOf(Given, B));
  case AtomicRMWInst::Max: return Call(spv::OpAtomicSMax, bitsOf(Given, B));
  case AtomicRMWInst::UMin: return Call(spv::OpAtomicUMin, bitsOf(Given, B));
  case AtomicRMWInst::UMax: return Call(spv::OpAtomicUMax, bitsOf(Given, B));
  case AtomicRMWInst::FAdd: return HasAdd ? Call(spv::OpAtomicFAddEXT, Given) : updateInLoop(Update, B);
  case AtomicRMWInst::FSub: return HasAdd ? Call(spv::OpAtomicFAddEXT, B.CreateFNeg(Given)) : updateInLoop(Update, B);
  default: return updateInLoop(Update, B);
    // clang-format on
  }
}

} // namespace

bool strengthenUpdates(Function& Kernel) {
  constexpr auto Strongest = AtomicOrdering::SequentiallyConsistent;
  unsigned Count = 0;
  for (Instruction& I : instructions(Kernel)) {
    if (auto* Update = dyn_cast<AtomicRMWInst>(&I)) {
      Update->setOrdering(Strongest);
    } else if (auto* Swap = dyn_cast<AtomicCmpXchgInst>(&I)) {
      Swap->setSuccessOrdering(Strongest);
      Swap->setFailureOrdering(Strongest);
    } else {
      continue;
    }
    setAtomicSyncScopeID(&I, SyncScope::System);
    ++Count;
  }
  return Count > 1;
}

void lowerAtomics(Function& Entry, const Architecture& Target) {
  replaceEach(Entry, [&](Instruction& I, IRBuilder<>& B) -> Value* {
    if (!I.isAtomic()) return nullptr;
    if (!Target.HasSystemScope && getAtomicSyncScopeID(&I) == SyncScope::System)
      setAtomicSyncScopeID(&I, B.getContext().getOrInsertSyncScopeID("device"));
    if (auto* Fence = dyn_cast<FenceInst>(&I))
      return callBuiltin(B, spv::OpMemoryBarrier, B.getVoidTy(),
                         {scopeOf(I, B), semanticsOf(Fence->getOrdering(), B)});
    if (auto* Load = dyn_cast<LoadInst>(&I))
      return B.CreateBitCast(load(I, Load->getPointerOperand(), Load->getOrdering(), B),
                             I.getType());
    if (auto* Store = dyn_cast<StoreInst>(&I))
      return callBuiltin(B, spv::OpAtomicStore, B.getVoidTy(),
                         {Store->getPointerOperand(), scopeOf(I, B),
                          semanticsOf(Store->getOrdering(), B),
                          bitsOf(Store->getValueOperand(), B)});
    auto* Swap = dyn_cast<AtomicCmpXchgInst>(&I);
    if (!Swap) return lowerUpdate(cast<AtomicRMWInst>(I), Target, B);
    Value* Found = compareExchange(I, Swap->getMergedOrdering(), Swap->getCompareOperand(),
                                   Swap->getNewValOperand(), B);
    return B.CreateInsertValue(B.CreateInsertValue(PoisonValue::get(I.getType()), Found, 0),
                               B.CreateICmpEQ(Found, Swap->getCompareOperand()), 1);
  });
}

} // namespace pisycl::jit::spirv
