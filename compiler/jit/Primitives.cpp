#include "Primitives.h"

#include "Job.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace pisycl::jit {

std::optional<Primitive> primitiveNamed(StringRef Name) {
  using enum Primitive;
  if (Name == "__assert_fail") return AssertFail;
  if (Name == "printf" || Name == "vprintf") return Print;
  if (!Name.consume_front("__pisycl_")) return std::nullopt;
  return StringSwitch<std::optional<Primitive>>(Name)
      .Case("global_id", GlobalId)
      .Case("global_size", GlobalSize)
      .Case("local_id", LocalId)
      .Case("local_size", LocalSize)
      .Case("group_id", GroupId)
      .Case("group_count", GroupCount)
      .Case("sub_group_max_size", SubGroupMaxSize)
      .Case("sub_group_id", SubGroupId)
      .Case("sub_group_lane", SubGroupLane)
      .Case("local_memory", LocalMemory)
      .Case("group_scratch", GroupScratch)
      .Case("take_buffer_pointer", TakeBufferPointer)
      .Case("item_state", ItemState)
      .Case("space_of", SpaceOf)
      .Case("hierarchy_size", HierarchySize)
      .Case("begin_items", BeginItems)
      .Case("end_items", EndItems)
      .Case("reserve_in_arena", ReserveInArena)
      .Case("arena", Arena)
      .Case("work_group_barrier", WorkGroupBarrier)
      .Case("sub_group_barrier", SubGroupBarrier)
      .Case("shuffle", Shuffle)
      .Case("ballot", Ballot)
      .Case("run_length", RunLength)
      .Case("is_cpu", IsCpu)
      .Case("has_collectives", HasCollectives)
      .StartsWith("collective_", Collective)
      .Case("specialize", Specialize)
      .Case("has_textures", HasTextures)
      .Case("sample", Sample)
      .Case("load_texel", LoadTexel)
      .Case("store_texel", StoreTexel)
      .Case("rsqrt", Rsqrt)
      .Case("native_rsqrt", NativeRsqrt)
      .Case("native_sqrt", NativeSqrt)
      .Case("native_divide", NativeDivide)
      .Case("native_exp2", NativeExp2)
      .Case("native_log2", NativeLog2)
      .Case("native_sin", NativeSin)
      .Case("native_cos", NativeCos)
      .Default(std::nullopt);
}

std::optional<Primitive> primitiveOf(const Value& V) {
  const auto* Call = dyn_cast<CallInst>(&V);
  if (!Call || !Call->getCalledFunction()) return std::nullopt;
  return primitiveNamed(Call->getCalledFunction()->getName());
}

bool callsPrimitive(const Function& F, Primitive Kind) {
  return any_of(instructions(F), [&](const Instruction& I) { return primitiveOf(I) == Kind; });
}

CallInst* callPrimitive(IRBuilder<>& B, StringRef Name, Type* Result, ArrayRef<Value*> Arguments) {
  const auto Types = map_to_vector(Arguments, [](const Value* V) { return V->getType(); });
  FunctionCallee Callee = B.GetInsertBlock()->getModule()->getOrInsertFunction(
      ("__pisycl_" + Name).str(), FunctionType::get(Result, Types, false));
  auto& Declaration = *cast<Function>(Callee.getCallee());
  describePrimitive(Declaration, *primitiveNamed(Declaration.getName()));
  return B.CreateCall(Callee, Arguments);
}

void describePrimitive(Function& F, Primitive Kind) {
  using enum Primitive;
  F.setDoesNotThrow();
  // LLVM would turn some calls of printf into others, which are no primitives.
  if (Kind == Print) return F.addFnAttr(Attribute::NoBuiltin);
  if (Kind == AssertFail) return;
  F.setWillReturn();
  // Merging two calls would turn their constant arguments into a phi.
  F.addFnAttr(Attribute::NoMerge);
  if (is_contained({WorkGroupBarrier, SubGroupBarrier, BeginItems, EndItems}, Kind))
    return F.setConvergent();
  if (is_contained({Shuffle, Ballot, Collective, HierarchySize, ReserveInArena}, Kind)) {
    F.setMemoryEffects(MemoryEffects::inaccessibleMemOnly());
    return F.setConvergent();
  }
  F.setNotConvergent();
  if (Kind == Specialize) return F.setMemoryEffects(MemoryEffects::argMemOnly());
  if (Kind == LoadTexel)
    return F.setMemoryEffects(MemoryEffects::inaccessibleMemOnly(ModRefInfo::Ref));
  if (Kind == StoreTexel) return F.setMemoryEffects(MemoryEffects::inaccessibleMemOnly());
  F.setMemoryEffects(MemoryEffects::none());
  if (Kind != Sample) F.addFnAttr(Attribute::Speculatable);
}

uint64_t constantArgument(const CallInst& Call, unsigned Index) {
  if (const auto* Constant = dyn_cast<ConstantInt>(Call.getArgOperand(Index)))
    return Constant->getZExtValue();
  throw CompileError("argument " + Twine(Index + 1) + " of " + Call.getCalledOperand()->getName() +
                     " is not constant");
}

uint64_t largestRequest(const Function& F, Primitive Kind) {
  uint64_t Size = 0;
  for (const Instruction& I : instructions(F))
    if (primitiveOf(I) == Kind) Size = std::max(Size, constantArgument(cast<CallInst>(I), 0));
  return Size;
}

unsigned axisOf(const CallInst& Call) {
  const uint64_t Axis = constantArgument(Call, 0);
  if (Axis > 2) throw CompileError(Call.getCalledOperand()->getName() + " has an axis above 2");
  return Axis;
}

Value* settleWithin(CallInst& Call, uint64_t Lowest, uint64_t Highest) {
  if (Lowest == Highest) return ConstantInt::get(Call.getType(), Lowest);
  const unsigned Bits = Call.getType()->getIntegerBitWidth();
  Call.addRangeRetAttr(ConstantRange(APInt(Bits, Lowest), APInt(Bits, Highest + 1)));
  return nullptr;
}

void lowerPrimitives(Function& F, Lowering Lower) {
  SmallVector<std::pair<Primitive, CallInst*>> Calls;
  for (Instruction& I : instructions(F))
    if (const auto Kind = primitiveOf(I)) Calls.emplace_back(*Kind, cast<CallInst>(&I));
  for (const auto& [Kind, Call] : Calls) {
    IRBuilder<> Builder(Call);
    Value* Replacement = Lower(Kind, *Call, Builder);
    if (!Replacement) continue;
    if (!Call->getType()->isVoidTy()) Call->replaceAllUsesWith(Replacement);
    Call->eraseFromParent();
  }
}

} // namespace pisycl::jit
