#include "Spaces.h"

#include "Primitives.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GlobalVariable.h>

using namespace llvm;
using sycl::detail::memory_space;

namespace pisycl::jit {
namespace {

Value* constant(IRBuilder<>& B, memory_space Space) { return B.getInt32(static_cast<int>(Space)); }

std::optional<memory_space> spaceOfObject(const Value* Object) {
  if (isa<AllocaInst, Argument>(Object)) return memory_space::of_work_item;
  if (isa<GlobalVariable>(Object)) return memory_space::global;
  const auto Kind = primitiveOf(*Object);
  if (Kind == Primitive::LocalMemory || Kind == Primitive::GroupScratch) return memory_space::local;
  // A pointer in the closure came from the host.
  const auto* Load = dyn_cast<LoadInst>(Object);
  if (Load && isa<Argument>(getUnderlyingObject(Load->getPointerOperand(), 0)))
    return memory_space::global;
  return std::nullopt;
}

} // namespace

AllocaInst& addVariable(Function& F, uint64_t Size, Align Alignment) {
  return addVariable(F, ArrayType::get(Type::getInt8Ty(F.getContext()), Size), Alignment);
}

AllocaInst& addVariable(Function& F, Type* T, Align Alignment) {
  IRBuilder<> B(&F.getEntryBlock(), F.getEntryBlock().begin());
  AllocaInst* Variable = B.CreateAlloca(T);
  Variable->setAlignment(Alignment);
  return *Variable;
}

BasicBlock::iterator gatherAllocas(Function& Kernel) {
  BasicBlock& Top = Kernel.getEntryBlock();
  const BasicBlock::iterator Body = Top.getFirstNonPHIOrDbgOrAlloca();
  for (Instruction& I : make_early_inc_range(make_range(Body, Top.end())))
    if (auto* Slot = dyn_cast<AllocaInst>(&I); Slot && Slot->isStaticAlloca()) I.moveBefore(Body);
  return Body;
}

void lowerItemState(Function& F) {
  const uint64_t Size = largestRequest(F, Primitive::ItemState);
  if (Size == 0) return;
  AllocaInst& State = addVariable(F, Size, Align(8));
  IRBuilder<> B(F.getContext());
  B.SetInsertPointPastAllocas(&F);
  B.CreateMemSet(&State, B.getInt8(0), Size, State.getAlign());
  lowerPrimitives(F, [&](Primitive Kind, CallInst&, IRBuilder<>&) -> Value* {
    return Kind == Primitive::ItemState ? &State : nullptr;
  });
}

bool settleSpaces(Function& Kernel) {
  bool Any = false;
  lowerPrimitives(Kernel, [&](Primitive Kind, CallInst& Call, IRBuilder<>& B) -> Value* {
    if (Kind != Primitive::SpaceOf) return nullptr;
    SmallVector<const Value*> Objects;
    getUnderlyingObjects(Call.getArgOperand(0), Objects, nullptr, 0);
    const auto Spaces = map_range(Objects, spaceOfObject);
    if (Objects.empty() || !*Spaces.begin() || !all_equal(Spaces)) return nullptr;
    Any = true;
    return constant(B, **Spaces.begin());
  });
  return Any;
}

Value* spaceFrom(IRBuilder<>& B, Value* IsLocal, Value* IsPrivate) {
  return B.CreateSelect(IsLocal, constant(B, memory_space::local),
                        B.CreateSelect(IsPrivate, constant(B, memory_space::of_work_item),
                                       constant(B, memory_space::global)));
}

} // namespace pisycl::jit
