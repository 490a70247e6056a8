// The entry point, and the primitives that follow from the thread's place in the grid.
#include "Job.h"
#include "Primitives.h"
#include "Reports.h"
#include "Simt.h"
#include "Spaces.h"

#include <pi/gpu_kernel.h>

#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <cstddef>

using namespace llvm;

namespace pisycl::jit::simt {
namespace {

/// In both back ends.
constexpr unsigned SharedAddressSpace = 3;

/// The work-item's place, as 64-bit values that are computed at the top of the kernel.
struct Position {
  struct Axis {
    Value *GlobalId, *GlobalSize, *LocalId, *LocalSize, *GroupId, *GroupCount;
  };
  std::array<Axis, 3> Axes;
  Value* LinearLocalId; ///< 32 bits.
  Value* IsInRange;
};

Position computePosition(IRBuilder<>& B, const pi_jit_request& Request, Form Kind,
                         RegisterReader Read) {
  // The narrow form reads the low halves of the launch's sizes.
  IntegerType* Index = Kind == Form::Narrow ? B.getInt32Ty() : B.getInt64Ty();
  const auto MultiplyAdd = [&](Value* X, Value* Y, Value* Z) {
    return B.CreateAdd(B.CreateMul(X, Y, "", true, Kind == Form::Narrow), Z, "", true,
                       Kind == Form::Narrow);
  };
  const auto Widen = [&](Value* V) { return B.CreateZExt(V, B.getInt64Ty(), "", true); };

  Position Result{.LinearLocalId = B.getInt32(0), .IsInRange = B.getTrue()};
  for (const unsigned Axis : {2, 1, 0}) {
    const auto Field = [&](size_t Offset) {
      return loadFromLaunch(B, B.GetInsertBlock()->getParent()->getArg(1), Index,
                            Offset + 8UL * Axis);
    };
    const uint32_t KnownSize = Request.has_groups ? Request.local_size[Axis] : 0;
    Value* LocalSize = KnownSize ? B.getInt32(KnownSize) : Read(B, Register::BlockSize, Axis);
    Value* LocalId = KnownSize == 1 ? B.getInt32(0) : Read(B, Register::ThreadId, Axis);
    Value* GroupId = B.CreateZExt(Read(B, Register::BlockId, Axis), Index);
    if (Kind == Form::Wide)
      GroupId = B.CreateNUWAdd(GroupId, Field(offsetof(pi_gpu_launch, first_group)));
    Value* GlobalId =
        MultiplyAdd(GroupId, B.CreateZExt(LocalSize, Index), B.CreateZExt(LocalId, Index));
    Value* GlobalSize = Field(offsetof(pi_gpu_launch, global_size));

    Result.Axes[Axis] = {Widen(GlobalId), Widen(GlobalSize),
                         Widen(LocalId),  Widen(LocalSize),
                         Widen(GroupId),  Widen(Field(offsetof(pi_gpu_launch, group_count)))};
    Result.LinearLocalId = MultiplyAdd(Result.LinearLocalId, LocalSize, LocalId);
    Result.IsInRange = B.CreateAnd(Result.IsInRange, B.CreateICmpULT(GlobalId, GlobalSize));
  }
  return Result;
}

Function& replaceWithEntry(Function& Kernel, const pi_jit_request& Request) {
  LLVMContext& Context = Kernel.getContext();
  Type* Pointer = PointerType::getUnqual(Context);
  auto* Entry =
      Function::Create(FunctionType::get(Type::getVoidTy(Context), {Pointer, Pointer}, false),
                       GlobalValue::ExternalLinkage, "", Kernel.getParent());
  Entry->setAttributes(Kernel.getAttributes());
  Entry->addParamAttrs(
      1, AttrBuilder(Context)
             .addByValAttr(ArrayType::get(Type::getInt8Ty(Context), sizeof(pi_gpu_launch)))
             .addAlignmentAttr(alignof(pi_gpu_launch)));
  Entry->splice(Entry->end(), &Kernel);
  Kernel.getArg(0)->replaceAllUsesWith(Entry->getArg(0));
  Kernel.eraseFromParent();

  std::string Symbol = Request.kernel;
  transform(Symbol, Symbol.begin(), pi_gpu_symbol_character);
  Entry->setName(Symbol);
  return *Entry;
}

/// A size of 0 gives the memory whose size the launch sets.
Constant* sharedMemory(Module& M, StringRef Name, uint64_t Size) {
  auto* Bytes = ArrayType::get(Type::getInt8Ty(M.getContext()), Size);
  auto* Variable = new GlobalVariable(
      M, Bytes, false, Size ? GlobalValue::InternalLinkage : GlobalValue::ExternalLinkage,
      Size ? UndefValue::get(Bytes) : nullptr, Name, nullptr, GlobalValue::NotThreadLocal,
      SharedAddressSpace);
  Variable->setAlignment(Align(128));
  return ConstantExpr::getAddrSpaceCast(Variable, PointerType::getUnqual(M.getContext()));
}

void lowerPrimitivesAt(const Position& Here, Function& Entry, unsigned WarpSize) {
  Constant* Local = sharedMemory(*Entry.getParent(), "__pisycl_local", 0);
  Constant* Scratch =
      sharedMemory(*Entry.getParent(), "__pisycl_scratch",
                   std::max<uint64_t>(largestRequest(Entry, Primitive::GroupScratch), 1));
  lowerPrimitives(Entry, [&](Primitive Kind, CallInst& Call, IRBuilder<>& B) -> Value* {
    const auto OnAxis = [&]() -> const Position::Axis& { return Here.Axes[axisOf(Call)]; };
    switch (Kind) {
      using enum Primitive;
    case GlobalId:
      return OnAxis().GlobalId;
    case GlobalSize:
      return OnAxis().GlobalSize;
    case LocalId:
      return OnAxis().LocalId;
    case LocalSize:
      return OnAxis().LocalSize;
    case GroupId:
      return OnAxis().GroupId;
    case GroupCount:
      return OnAxis().GroupCount;
    case SubGroupId:
      return B.CreateUDiv(Here.LinearLocalId, B.getInt32(WarpSize));
    case SubGroupLane:
      return B.CreateURem(Here.LinearLocalId, B.getInt32(WarpSize));
    case LocalMemory:
      return Local;
    case GroupScratch:
      return Scratch;
    case Collective:
      throw CompileError("a GPU has no " + Call.getCalledOperand()->getName());
    default:
      return nullptr;
    }
  });
}

} // namespace

bool hasFixedBlock(const pi_jit_request& Request) {
  return Request.has_groups && !is_contained(Request.local_size, 0U);
}

unsigned largestBlock(const pi_jit_request& Request) {
  const auto& Size = Request.local_size;
  if (hasFixedBlock(Request)) return Size[0] * Size[1] * Size[2];
  return Request.has_groups ? PI_GPU_MAX_WORK_GROUP_SIZE : PI_GPU_MAX_FREE_BLOCK_SIZE;
}

Function& lowerGrid(Function& Kernel, const pi_jit_request& Request, Form Kind, unsigned WarpSize,
                    RegisterReader Read) {
  Function& Entry = replaceWithEntry(Kernel, Request);
  const BasicBlock::iterator Body = gatherAllocas(Entry);
  IRBuilder<> B(&*Body);
  const Position Here = computePosition(B, Request, Kind, Read);
  if (!Request.has_groups) {
    Instruction* Outside = SplitBlockAndInsertIfElse(Here.IsInRange, Body, /*Unreachable=*/true);
    ReplaceInstWithInst(Outside, ReturnInst::Create(Entry.getContext()));
  }
  lowerPrimitivesAt(Here, Entry, WarpSize);
  return Entry;
}

} // namespace pisycl::jit::simt
