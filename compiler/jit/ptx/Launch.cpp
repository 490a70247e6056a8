// The entry point, and the primitives in terms of the thread's place in the grid.
#include "Job.h"
#include "Lowering.h"
#include "Primitives.h"
#include "Reports.h"
#include "Spaces.h"

#include <pi/gpu_kernel.h>

#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/NVPTXAddrSpace.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <cstddef>

using namespace llvm;

namespace pisycl::jit::ptx {
namespace {

using AxisRegisters = std::array<Intrinsic::ID, 3>;
constexpr AxisRegisters ThreadId = {Intrinsic::nvvm_read_ptx_sreg_tid_x,
                                    Intrinsic::nvvm_read_ptx_sreg_tid_y,
                                    Intrinsic::nvvm_read_ptx_sreg_tid_z};
constexpr AxisRegisters BlockSize = {Intrinsic::nvvm_read_ptx_sreg_ntid_x,
                                     Intrinsic::nvvm_read_ptx_sreg_ntid_y,
                                     Intrinsic::nvvm_read_ptx_sreg_ntid_z};
constexpr AxisRegisters BlockId = {Intrinsic::nvvm_read_ptx_sreg_ctaid_x,
                                   Intrinsic::nvvm_read_ptx_sreg_ctaid_y,
                                   Intrinsic::nvvm_read_ptx_sreg_ctaid_z};

/// The work-item's place, as 64-bit values that are computed at the top of the kernel.
struct Position {
  struct Axis {
    Value *GlobalId, *GlobalSize, *LocalId, *LocalSize, *GroupId, *GroupCount;
  };
  std::array<Axis, 3> Axes;
  Value* LinearLocalId; ///< 32 bits.
  Value* IsInRange;
};

Position computePosition(IRBuilder<>& B, const pi_jit_request& Request, Form Kind) {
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
    const auto Read = [&](const AxisRegisters& Of) -> Value* {
      return B.CreateIntrinsic(Of[Axis], {});
    };
    const uint32_t KnownSize = Request.has_groups ? Request.local_size[Axis] : 0;
    Value* LocalSize = KnownSize ? B.getInt32(KnownSize) : Read(BlockSize);
    Value* LocalId = KnownSize == 1 ? B.getInt32(0) : Read(ThreadId);
    Value* GroupId = B.CreateZExt(Read(BlockId), Index);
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
  Entry->setCallingConv(CallingConv::PTX_Kernel);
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

  // With a bound, the assembler uses no more registers than let such a block start.
  const auto& Size = Request.local_size;
  if (!Request.has_groups)
    Entry->addFnAttr("nvvm.maxntid", std::to_string(PI_GPU_MAX_FREE_BLOCK_SIZE));
  else if (is_contained(Size, 0U))
    Entry->addFnAttr("nvvm.maxntid", std::to_string(PI_GPU_MAX_WORK_GROUP_SIZE));
  else
    Entry->addFnAttr("nvvm.reqntid", formatv("{0},{1},{2}", Size[0], Size[1], Size[2]).str());
  return *Entry;
}

/// A size of 0 gives the memory whose size the launch sets.
Constant* sharedMemory(Module& M, StringRef Name, uint64_t Size) {
  auto* Bytes = ArrayType::get(Type::getInt8Ty(M.getContext()), Size);
  auto* Variable = new GlobalVariable(
      M, Bytes, false, Size ? GlobalValue::InternalLinkage : GlobalValue::ExternalLinkage,
      Size ? UndefValue::get(Bytes) : nullptr, Name, nullptr, GlobalValue::NotThreadLocal,
      NVPTXAS::ADDRESS_SPACE_SHARED);
  Variable->setAlignment(Align(128));
  return ConstantExpr::getAddrSpaceCast(Variable, PointerType::getUnqual(M.getContext()));
}

void lowerPrimitivesAt(const Position& Here, Function& Entry) {
  Constant* Local = sharedMemory(*Entry.getParent(), "__pisycl_local", 0);
  Constant* Scratch =
      sharedMemory(*Entry.getParent(), "__pisycl_scratch",
                   std::max<uint64_t>(largestRequest(Entry, Primitive::GroupScratch), 1));
  lowerPrimitives(Entry, [&](Primitive Kind, CallInst& Call, IRBuilder<>& B) -> Value* {
    const auto OnAxis = [&]() -> const Position::Axis& { return Here.Axes[axisOf(Call)]; };
    const auto WithSameArguments = [&](Intrinsic::ID Instruction) {
      return B.CreateIntrinsic(Call.getType(), Instruction, SmallVector<Value*>(Call.args()));
    };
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
    case SpaceOf:
      return spaceFrom(B,
                       B.CreateIntrinsic(Intrinsic::nvvm_isspacep_shared, {Call.getArgOperand(0)}),
                       B.CreateIntrinsic(Intrinsic::nvvm_isspacep_local, {Call.getArgOperand(0)}));
    case WorkGroupBarrier:
      return B.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_sync_aligned_all, {B.getInt32(0)});
    case SubGroupBarrier:
      return B.CreateIntrinsic(Intrinsic::nvvm_bar_warp_sync, {B.getInt32(WholeWarp)});
    case Shuffle:
      return B.CreateIntrinsic(Intrinsic::nvvm_shfl_sync_idx_i32,
                               {B.getInt32(WholeWarp), Call.getArgOperand(0), Call.getArgOperand(1),
                                B.getInt32(WarpSize - 1)});
    case Ballot:
      return B.CreateZExt(B.CreateIntrinsic(Intrinsic::nvvm_vote_ballot_sync,
                                            {B.getInt32(WholeWarp), Call.getArgOperand(0)}),
                          B.getInt64Ty());
    case Rsqrt:
      return WithSameArguments(Intrinsic::nvvm_rsqrt_approx_f);
    case NativeRsqrt:
      return WithSameArguments(Intrinsic::nvvm_rsqrt_approx_ftz_f);
    case NativeSqrt:
      return WithSameArguments(Intrinsic::nvvm_sqrt_approx_ftz_f);
    case NativeDivide:
      return WithSameArguments(Intrinsic::nvvm_div_approx_ftz_f);
    case NativeExp2:
      return WithSameArguments(Intrinsic::nvvm_ex2_approx_ftz);
    case NativeLog2:
      return WithSameArguments(Intrinsic::nvvm_lg2_approx_ftz_f);
    case NativeSin:
      return WithSameArguments(Intrinsic::nvvm_sin_approx_ftz_f);
    case NativeCos:
      return WithSameArguments(Intrinsic::nvvm_cos_approx_ftz_f);
    case AssertFail:
      reportFailure(B, Call, Entry.getArg(1));
      return B.CreateIntrinsic(Intrinsic::nvvm_exit, {});
    case Collective:
      throw CompileError("the PTX target has no " + Call.getCalledOperand()->getName());
    default:
      return nullptr; // The driver supplies it, as it does vprintf.
    }
  });
}

} // namespace

BasicBlock::iterator gatherAllocas(Function& Kernel) {
  BasicBlock& Top = Kernel.getEntryBlock();
  const BasicBlock::iterator Body = Top.getFirstNonPHIOrDbgOrAlloca();
  for (Instruction& I : make_early_inc_range(make_range(Body, Top.end())))
    if (auto* Slot = dyn_cast<AllocaInst>(&I); Slot && Slot->isStaticAlloca()) I.moveBefore(Body);
  return Body;
}

Function& lowerLaunch(Function& Kernel, const pi_jit_request& Request, Form Kind) {
  Function& Entry = replaceWithEntry(Kernel, Request);
  const BasicBlock::iterator Body = gatherAllocas(Entry);
  IRBuilder<> B(&*Body);
  const Position Here = computePosition(B, Request, Kind);
  if (!Request.has_groups) {
    Instruction* Outside = SplitBlockAndInsertIfElse(Here.IsInRange, Body, /*Unreachable=*/true);
    ReplaceInstWithInst(Outside, ReturnInst::Create(Entry.getContext()));
  }
  lowerPrimitivesAt(Here, Entry);
  return Entry;
}

} // namespace pisycl::jit::ptx
