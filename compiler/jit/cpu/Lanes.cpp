#include "Lanes.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Support/SaveAndRestore.h>

using namespace llvm;

namespace pisycl::jit::cpu {
namespace {

SmallVector<Type*> partsOf(Type* T) {
  if (T->isStructTy()) return SmallVector<Type*>(T->subtypes());
  if (T->isArrayTy()) return SmallVector<Type*>(T->getArrayNumElements(), T->getArrayElementType());
  return SmallVector<Type*>(cast<FixedVectorType>(T)->getNumElements(), T->getScalarType());
}

Value* part(IRBuilder<>& B, Value* Whole, unsigned Index) {
  return Whole->getType()->isVectorTy() ? B.CreateExtractElement(Whole, Index)
                                        : B.CreateExtractValue(Whole, Index);
}

Value* assemble(IRBuilder<>& B, Type* T, function_ref<Value*(unsigned, Type*)> Part) {
  Value* Whole = PoisonValue::get(T);
  for (const auto [Index, PartType] : enumerate(partsOf(T))) {
    Value* Next = Part(Index, PartType);
    Whole = T->isVectorTy() ? B.CreateInsertElement(Whole, Next, Index)
                            : B.CreateInsertValue(Whole, Next, Index);
  }
  return Whole;
}

/// Address arithmetic is cheaper on the one lane that is wanted than on vectors of 64 bits.
bool isAddressStep(const Instruction& I, const Shapes& Of) {
  const auto Varies = [&](const Value* V) { return !Of(V).hasBase(); };
  if (count_if(I.operand_values(), Varies) > 1) return false;
  return isa<GetElementPtrInst>(I) ||
         (I.getType()->isIntegerTy(64) &&
          is_contained({Instruction::Add, Instruction::Mul, Instruction::Shl}, I.getOpcode())) ||
         (isa<SExtInst, ZExtInst>(I) && !I.getOperand(0)->getType()->isIntegerTy(1));
}

} // namespace

Lanes::Lanes(Function& Into, const Shapes& Of, const Layout& Items, Simd Vectors)
    : B(Into.getContext()), Of(Of), Items(Items), Vectors(Vectors), Width(Items.Width), Into(Into) {
  B.SetInsertPoint(newBlock());
}

Value* Lanes::base(Value* V) {
  if (const auto* Parameter = dyn_cast<Argument>(V))
    return Of(V).isUniform() ? Into.getArg(Parameter->getArgNo()) : cast<Value>(B.getInt64(0));
  return isa<Instruction>(V) ? fetch(Bases, V, V->getType()) : V;
}

Value* Lanes::guard(Value* V) {
  return Of(V).Form == Shape::Guarded ? fetch(Guards, V, B.getInt1Ty()) : B.getTrue();
}

Value* Lanes::vector(Value* V) {
  const Shape Known = Of(V);
  if (Known.isUniform()) return splat(base(V));
  if (Known.Form == Shape::Exact)
    return advance(splat(base(V)), B.CreateStepVector(widen(B.getInt64Ty())), Known.Stride);
  // The vector of a guarded value is seldom wanted, so it is built where it is used.
  auto& I = *cast<Instruction>(V);
  if (Known.Form == Shape::Guarded && !I.isIntDivRem())
    return memoized(V, [&] { return widenPure(*this, I); });
  return fetch(Wide, V, widen(V->getType()));
}

Value* Lanes::lane(Value* V, Value* Index) {
  const Shape Known = Of(V);
  if (Known.Form == Shape::Exact) return advance(base(V), Index, Known.Stride);
  const auto& I = *cast<Instruction>(V);
  if (Known.Form == Shape::Varying && !isAddressStep(I, Of))
    return extract(vector(V), V->getType(), Index);
  return memoized(V, [&] { return copy(I, [&](Value* Operand) { return lane(Operand, Index); }); });
}

Value* Lanes::memoized(Value* V, function_ref<Value*()> Build) {
  if (Value* Known = Rebuilt.lookup(V)) return Known;
  ++Depth;
  Value* Result = Build();
  Rebuilt[V] = Result;
  if (--Depth == 0) Rebuilt.clear();
  return Result;
}

Value* Lanes::advance(Value* Base, Value* Steps, int64_t Stride) {
  if (Stride == 0) return Base;
  Value* Distance = B.CreateMul(Steps, ConstantInt::getSigned(Steps->getType(), Stride));
  if (Base->getType()->isPtrOrPtrVectorTy()) return B.CreatePtrAdd(Base, Distance);
  return B.CreateAdd(Base, B.CreateTrunc(Distance, Base->getType()));
}

void Lanes::assign(AllocaInst*& Variable, Value* Contents) {
  if (!Variable) Variable = newVariable(Contents->getType());
  B.CreateStore(Contents, Variable);
}

Value* Lanes::fetch(Variables& From, const Value* V, Type* T) {
  AllocaInst*& Variable = From[V];
  if (!Variable) Variable = newVariable(T);
  return read(Variable);
}

void Lanes::forget(const Value* V) {
  for (const Variables* Kind : {&Bases, &Guards, &Wide})
    if (AllocaInst* Variable = Kind->lookup(V))
      B.CreateStore(PoisonValue::get(Variable->getAllocatedType()), Variable);
}

Type* Lanes::widen(Type* T) const {
  if (isLaneType(T)) return FixedVectorType::get(T, Width);
  SmallVector<Type*> Parts = partsOf(T);
  for (Type*& Part : Parts) Part = widen(Part);
  return StructType::get(T->getContext(), Parts);
}

Value* Lanes::splat(Value* Scalar) {
  if (isLaneType(Scalar->getType())) return B.CreateVectorSplat(Width, Scalar);
  return assemble(B, widen(Scalar->getType()),
                  [&](unsigned At, Type*) { return splat(part(B, Scalar, At)); });
}

Value* Lanes::blend(Value* Where, Value* New, Value* Old) {
  if (New->getType()->isVectorTy()) return B.CreateSelect(Where, New, Old);
  return assemble(B, New->getType(), [&](unsigned At, Type*) {
    return blend(Where, part(B, New, At), part(B, Old, At));
  });
}

Value* Lanes::extract(Value* Vector, Type* Scalar, Value* Index) {
  if (isLaneType(Scalar)) return B.CreateExtractElement(Vector, Index);
  return assemble(B, Scalar,
                  [&](unsigned At, Type* T) { return extract(part(B, Vector, At), T, Index); });
}

Value* Lanes::insert(Value* Vector, Value* Scalar, Value* Index) {
  if (isLaneType(Scalar->getType())) return B.CreateInsertElement(Vector, Scalar, Index);
  return assemble(B, Vector->getType(), [&](unsigned At, Type*) {
    return insert(part(B, Vector, At), part(B, Scalar, At), Index);
  });
}

Value* Lanes::fillIdle(Value* Vector, Constant* Idle) {
  return Mask ? B.CreateSelect(Mask, Vector, splat(Idle)) : Vector;
}

Instruction* Lanes::copy(const Instruction& I, function_ref<Value*(Value*)> Map) {
  Instruction* Copy = I.clone();
  for (Use& Operand : Copy->operands()) Operand = Map(Operand);
  return B.Insert(Copy);
}

Value* Lanes::activeMask() { return Mask ? Mask : splat(B.getTrue()); }

// A select, unlike an `and`, hides the poison of an inactive lane.
Value* Lanes::where(Value* Condition) { return fillIdle(Condition, B.getFalse()); }

Value* Lanes::bits(Value* Of) {
  return B.CreateZExt(B.CreateBitCast(Of, B.getIntNTy(Width)), B.getInt64Ty());
}

BasicBlock* Lanes::newBlock() { return BasicBlock::Create(Into.getContext(), "", &Into); }

AllocaInst* Lanes::newVariable(Type* T) {
  return IRBuilder<>(&Into.getEntryBlock(), Into.getEntryBlock().begin()).CreateAlloca(T);
}

AllocaInst* Lanes::groupVariable(Type* T, Purpose For) {
  AllocaInst*& Variable = GroupVariables[For][T];
  if (Variable) return Variable;
  Variable = newVariable(T);
  // Promoting it would lose what one vector leaves for the next. splitAtBarriers drops this use.
  IRBuilder<>(Variable->getNextNode()).CreateIntrinsic(Intrinsic::fake_use, {Variable});
  return Variable;
}

Value* Lanes::read(AllocaInst* Variable) {
  return B.CreateLoad(Variable->getAllocatedType(), Variable);
}

void Lanes::branchOnGuard(Value* Guard, BasicBlock* Holds, BasicBlock* Fails) {
  B.CreateCondBr(B.CreateFreeze(Guard), Holds, Fails,
                 MDBuilder(B.getContext()).createBranchWeights(30, 1));
}

Value* Lanes::ifGuard(Value* Guard, function_ref<Value*()> Holds, function_ref<Value*()> Fails) {
  if (Guard == B.getTrue()) return Holds();
  BasicBlock* const Arms[] = {newBlock(), newBlock()};
  BasicBlock* After = newBlock();
  branchOnGuard(Guard, Arms[0], Arms[1]);
  AllocaInst* Result = nullptr;
  for (BasicBlock* Arm : Arms) {
    B.SetInsertPoint(Arm);
    if (Value* Computed = Arm == Arms[0] ? Holds() : Fails()) assign(Result, Computed);
    B.CreateBr(After);
  }
  B.SetInsertPoint(After);
  return Result ? read(Result) : nullptr;
}

Value* Lanes::forEachLane(Type* Result, function_ref<Value*(Value*)> Body) {
  const SaveAndRestore OwnDepth(Depth, 0U);
  const SaveAndRestore OwnRebuilt(Rebuilt, decltype(Rebuilt)());
  AllocaInst* Results = Result->isVoidTy() ? nullptr : newVariable(widen(Result));
  AllocaInst* Left = newVariable(B.getInt64Ty());
  B.CreateStore(bits(activeMask()), Left);
  BasicBlock* Loop = newBlock();
  B.CreateBr(Loop);
  B.SetInsertPoint(Loop);

  Value* Pending = read(Left);
  Value* Index = B.CreateBinaryIntrinsic(Intrinsic::cttz, Pending, B.getTrue());
  Value* Computed = Body(Index);
  if (Results && isLaneType(Result) && isPackedInVectors(Result, Into.getDataLayout()))
    B.CreateStore(Computed, B.CreateInBoundsGEP(Result, Results, Index));
  else if (Results)
    B.CreateStore(insert(read(Results), Computed, Index), Results);
  Pending = B.CreateAnd(Pending, B.CreateSub(Pending, B.getInt64(1)));
  B.CreateStore(Pending, Left);

  BasicBlock* After = newBlock();
  // These loops are many and mostly cold, so unrolling them would only cost time to compile.
  LLVMContext& Context = B.getContext();
  MDNode* Hint = MDNode::get(Context, MDString::get(Context, "llvm.loop.unroll.disable"));
  MDNode* Identity = MDNode::getDistinct(Context, {nullptr, Hint});
  Identity->replaceOperandWith(0, Identity);
  B.CreateCondBr(B.CreateIsNotNull(Pending), Loop, After)
      ->setMetadata(LLVMContext::MD_loop, Identity);
  B.SetInsertPoint(After);
  return Results ? read(Results) : nullptr;
}

Value* Lanes::replicate(const Instruction& I) {
  return forEachLane(I.getType(), [&](Value* Index) {
    return copy(I, [&](Value* Operand) { return lane(Operand, Index); });
  });
}

} // namespace pisycl::jit::cpu
