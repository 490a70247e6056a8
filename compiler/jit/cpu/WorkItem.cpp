// The scalar function for one work-item.
#include "Primitives.h"
#include "Spaces.h"
#include "Stages.h"

#include <pi/cpu_kernel.h>

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace pisycl::jit::cpu {
namespace {

void markReadOnly(Argument& Pointer, uint64_t Size, Align Alignment) {
  AttrBuilder Attributes(Pointer.getContext());
  Attributes.addAttribute(Attribute::NoAlias).addAttribute(Attribute::ReadOnly);
  Pointer.addAttrs(Attributes.addDereferenceableAttr(Size).addAlignmentAttr(Alignment));
}

/// The primitives that need no knowledge of the layout.
Value* lowerSimple(Primitive Kind, CallInst& Call, IRBuilder<>& B) {
  const auto Unary = [&](Intrinsic::ID Id) {
    return B.CreateUnaryIntrinsic(Id, Call.getArgOperand(0));
  };
  B.setFastMathFlags(isa<FPMathOperator>(Call) ? Call.getFastMathFlags() : FastMathFlags());
  switch (Kind) {
  case Primitive::Rsqrt:
  case Primitive::NativeRsqrt:
    return B.CreateFDiv(ConstantFP::get(Call.getType(), 1), Unary(Intrinsic::sqrt), "",
                        MDBuilder(B.getContext()).createFPMath(2));
  case Primitive::NativeSqrt:
    return Unary(Intrinsic::sqrt);
  case Primitive::NativeDivide:
    B.getFastMathFlags().setAllowReciprocal();
    return B.CreateFDiv(Call.getArgOperand(0), Call.getArgOperand(1));
  case Primitive::NativeExp2:
    return Unary(Intrinsic::exp2);
  case Primitive::NativeLog2:
    return Unary(Intrinsic::log2);
  case Primitive::NativeSin:
    return Unary(Intrinsic::sin);
  case Primitive::NativeCos:
    return Unary(Intrinsic::cos);
  default:
    return nullptr;
  }
}

Value* loadFromLaunch(IRBuilder<>& B, Type* T, size_t Offset) {
  return B.CreateLoad(T,
                      B.CreateInBoundsPtrAdd(argument(B, Parameter::Launch), B.getInt64(Offset)));
}

/// The group's scratch is the start of the private memory.
Value* spaceOf(Value* Pointer, IRBuilder<>& B, uint64_t ScratchSize) {
  Type* Size = B.getInt64Ty();
  const auto IsWithin = [&](Parameter Block, Value* Bytes) {
    return B.CreateICmpULT(
        B.CreateSub(B.CreatePtrToInt(Pointer, Size), B.CreatePtrToInt(argument(B, Block), Size)),
        Bytes);
  };
  Value* LocalSize = loadFromLaunch(B, Size, offsetof(pi_cpu_launch, local_memory_size));
  Value* PrivateSize = loadFromLaunch(B, Size, offsetof(pi_cpu_launch, private_memory_size));
  return spaceFrom(B,
                   B.CreateOr(IsWithin(Parameter::LocalMemory, LocalSize),
                              IsWithin(Parameter::PrivateMemory, B.getInt64(ScratchSize))),
                   IsWithin(Parameter::PrivateMemory, PrivateSize));
}

Value* reportFailure(CallInst& Call, IRBuilder<>& B) {
  Value* Launch = argument(B, Parameter::Launch);
  Value* Fail = loadFromLaunch(B, B.getPtrTy(), offsetof(pi_cpu_launch, fail));
  auto* Signature = FunctionType::get(
      B.getVoidTy(), {B.getPtrTy(), B.getPtrTy(), B.getPtrTy(), B.getInt32Ty()}, false);
  return B.CreateCall(
      Signature, Fail,
      {Launch, Call.getArgOperand(0), Call.getArgOperand(1), Call.getArgOperand(2)});
}

/// One thread runs a whole work-group, so nothing can come between the steps of an atomic
/// operation on its local memory.
void narrowScope(Instruction& I, const Function& Item) {
  const auto Scope = getAtomicSyncScopeID(&I);
  if (!Scope) return;
  const auto IsLocal = [&](const Value* V) {
    return getUnderlyingObject(V, 0) == argument(Item, Parameter::LocalMemory);
  };
  const StringRef Name = I.getContext().getSyncScopeName(*Scope).value_or("");
  const bool WithinGroup = isa<FenceInst>(I)
                               ? is_contained({"singlethread", "subgroup", "workgroup"}, Name)
                               : IsLocal(I.getOperand(isa<StoreInst>(I) ? 1 : 0));
  setAtomicSyncScopeID(&I, WithinGroup ? SyncScope::SingleThread : SyncScope::System);
}

} // namespace

Function& makeWorkItemFunction(Function& Kernel) {
  Module& M = *Kernel.getParent();
  IRBuilder<> B(M.getContext());
  SmallVector<Type*> Types(static_cast<unsigned>(Parameter::Lane) + 1, B.getInt64Ty());
  std::fill_n(Types.begin(), static_cast<unsigned>(Parameter::X), B.getPtrTy());
  Function& Item = *Function::Create(FunctionType::get(B.getVoidTy(), Types, false),
                                     GlobalValue::ExternalLinkage, "item", M);
  Item.addFnAttrs(AttrBuilder(M.getContext(), Kernel.getAttributes().getFnAttrs()));
  Item.splice(Item.end(), &Kernel);
  markReadOnly(*argument(Item, Parameter::Launch), sizeof(pi_cpu_launch),
               Align::Of<pi_cpu_launch>());

  // A work-item may change its closure. If it does not, LLVM drops the copy.
  if (Kernel.arg_size() != 1 || !Kernel.getParamByValType(0))
    throw CompileError("the kernel does not take one closure by value");
  Type* Closure = Kernel.getParamByValType(0);
  const uint64_t Size = M.getDataLayout().getTypeAllocSize(Closure);
  const Align Alignment = Kernel.getParamAlign(0).valueOrOne();
  Argument& Shared = *argument(Item, Parameter::Closure);
  markReadOnly(Shared, Size, Align(PI_CPU_ALIGNMENT));
  B.SetInsertPoint(Item.getEntryBlock().begin());
  AllocaInst* Copy = B.CreateAlloca(Closure);
  Copy->setAlignment(Alignment);
  B.SetInsertPointPastAllocas(&Item);
  B.CreateMemCpy(Copy, Alignment, &Shared, Align(PI_CPU_ALIGNMENT), Size);
  Kernel.getArg(0)->replaceAllUsesWith(Copy);
  Kernel.eraseFromParent();

  lowerPrimitives(Item, lowerSimple);
  return Item;
}

void lowerIds(Function& Item, const Layout& Items, PrivateMemory& Memory) {
  lowerPrimitives(Item, [&](Primitive Kind, CallInst& Call, IRBuilder<>& B) -> Value* {
    const auto Axis = [&] { return Items.swapped(axisOf(Call)); };
    const auto Position = [&] { return Item.getArg(static_cast<unsigned>(Parameter::X) + Axis()); };
    switch (Kind) {
    case Primitive::GlobalId:
      if (Items.RunsGroups)
        return B.CreateNUWAdd(B.CreateNUWMul(Position(), Items.localSize(B, Axis())),
                              Items.localId(B, Axis()));
      if (Axis() != 0) return Position();
      return B.CreateNUWAdd(Position(), argument(B, Parameter::Lane));
    case Primitive::GlobalSize:
      return Items.globalSize(B, Axis());
    case Primitive::LocalId:
      return Items.localId(B, Axis());
    case Primitive::LocalSize:
      return Items.localSize(B, Axis());
    case Primitive::GroupId:
      return Position();
    case Primitive::GroupCount:
      return B.CreateUDiv(Items.globalSize(B, Axis()), Items.localSize(B, Axis()));
    case Primitive::SubGroupId:
      return B.CreateTrunc(argument(B, Parameter::VectorIndex), Call.getType());
    case Primitive::SubGroupLane:
      return B.CreateTrunc(argument(B, Parameter::Lane), Call.getType());
    case Primitive::LocalMemory:
      return argument(B, Parameter::LocalMemory);
    case Primitive::GroupScratch:
      Memory.Shared = std::max(Memory.Shared, alignTo(constantArgument(Call, 0), PI_CPU_ALIGNMENT));
      return argument(B, Parameter::PrivateMemory);
    case Primitive::AssertFail:
      return reportFailure(Call, B);
    default:
      return nullptr;
    }
  });

  lowerPrimitives(Item, [&](Primitive Kind, CallInst& Call, IRBuilder<>& B) {
    return Kind == Primitive::SpaceOf ? spaceOf(Call.getArgOperand(0), B, Memory.Shared) : nullptr;
  });

  const Argument* const Constant[] = {argument(Item, Parameter::Closure),
                                      argument(Item, Parameter::Launch)};
  for (Instruction& I : make_early_inc_range(instructions(Item))) {
    narrowScope(I, Item);
    // What one work-item knows of its restrict pointers says nothing of its neighbours'.
    I.setMetadata(LLVMContext::MD_alias_scope, nullptr);
    I.setMetadata(LLVMContext::MD_noalias, nullptr);
    if (isa<LoadInst>(I) && is_contained(Constant, getUnderlyingObject(I.getOperand(0))))
      I.setMetadata(LLVMContext::MD_invariant_load, MDNode::get(I.getContext(), {}));
    if (isa<AssumeInst, NoAliasScopeDeclInst, LifetimeIntrinsic>(I)) I.eraseFromParent();
  }
}

} // namespace pisycl::jit::cpu
