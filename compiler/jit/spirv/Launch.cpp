// The entry point, and the primitives in terms of OpenCL's work-items.
#include "Job.h"
#include "Lowering.h"
#include "Primitives.h"
#include "Reports.h"
#include "Spaces.h"

#include <pi/spirv_kernel.h>

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <cstddef>

using namespace llvm;
using sycl::detail::collective_scope;

namespace pisycl::jit::spirv {
namespace {

constexpr Align WordAlignment = Align::Constant<8>();

/// Adds the loads and copies that read through `Pointer`. False if anything else uses it.
bool findReads(Value& Pointer, SmallVectorImpl<Instruction*>& Reads) {
  return all_of(Pointer.uses(), [&](Use& U) {
    auto* I = cast<Instruction>(U.getUser());
    if (isa<GetElementPtrInst>(I)) return findReads(*I, Reads);
    Reads.push_back(I);
    return isa<LoadInst>(I) || (isa<MemTransferInst>(I) && U.getOperandNo() == 1);
  });
}

bool isAmongLanes(const Instruction& I) {
  using enum Primitive;
  const auto Kind = primitiveOf(I);
  if (Kind != Collective) return Kind == Shuffle || Kind == Ballot || Kind == SubGroupBarrier;
  return collective_scope(constantArgument(cast<CallInst>(I), 3)) == collective_scope::sub_group;
}

Value* lowerCollective(CallInst& Call, IRBuilder<>& B) {
  using namespace spv;
  // By collective_op, for integers and for floats.
  constexpr Op Operations[][2] = {{OpGroupIAdd, OpGroupFAdd},
                                  {},
                                  {OpGroupSMin, OpGroupFMin},
                                  {OpGroupSMax, OpGroupFMax},
                                  {OpGroupUMin},
                                  {OpGroupUMax}};
  static_assert(GroupOperationExclusiveScan ==
                static_cast<int>(sycl::detail::collective_form::exclusive_scan));
  return callBuiltin(B, Operations[constantArgument(Call, 1)][Call.getType()->isFloatingPointTy()],
                     Call.getType(),
                     {B.getInt32(isAmongLanes(Call) ? ScopeSubgroup : ScopeWorkgroup),
                      Call.getArgOperand(2), Call.getArgOperand(0)});
}

class LaunchLowering {
public:
  LaunchLowering(Function& Kernel, const pi_jit_request& Request, const Architecture& Target,
                 std::string& Marks)
      : Request(Request), Target(Target), Marks(Marks), M(*Kernel.getParent()), B(M.getContext()),
        UsesLanes(Target.SubGroupSize > 1 && any_of(instructions(Kernel), isAmongLanes)),
        IsFlat(UsesLanes && (Request.local_size[1] != 1 || Request.local_size[2] != 1)) {
    mark(PI_SPIRV_FROM_JIT);
    if (IsFlat) mark(PI_SPIRV_FLAT_GROUPS);
    if (callsPrimitive(Kernel, Primitive::AssertFail)) mark(PI_SPIRV_MAY_FAIL);
    if (callsPrimitive(Kernel, Primitive::Print)) mark(PI_GPU_PRINTS);
    makeEntry(Kernel);
    requireSizes();
    computePosition();
  }

  Function& run() {
    if (const uint64_t Size = largestRequest(*Entry, Primitive::GroupScratch)) {
      auto* Words = ArrayType::get(B.getInt64Ty(), divideCeil(Size, 8));
      // PoCL gives each work-group its own only of a variable that is named after the kernel.
      auto* Variable = new GlobalVariable(M, Words, false, GlobalValue::InternalLinkage,
                                          UndefValue::get(Words), Entry->getName() + ".scratch",
                                          nullptr, GlobalValue::NotThreadLocal, Local);
      Variable->setAlignment(Align(128));
      Scratch = B.Insert(new AddrSpaceCastInst(Variable, B.getPtrTy()));
      ScratchSize = Size;
    }
    returnAfterFailures(*Entry);
    lowerPrimitives(*Entry, [&](Primitive Kind, CallInst& Call, IRBuilder<>& At) {
      return lower(Kind, Call, At);
    });
    for (Function& F : M) {
      if (&F == Entry || F.isDeclaration()) continue;
      F.removeFnAttr(Attribute::NoInline);
      F.addFnAttr(Attribute::AlwaysInline);
    }
    return *Entry;
  }

private:
  struct Axis {
    Value *GlobalId, *GlobalSize, *LocalId, *LocalSize, *GroupId, *GroupCount;
  };

  void mark(StringRef Text) { Marks.append(Text).push_back(' '); }

  void makeEntry(Function& Kernel) {
    Argument* Closure = Kernel.getArg(0);
    const uint64_t Size = M.getDataLayout().getTypeAllocSize(Closure->getParamByValType());
    const uint64_t Words = divideCeil(sizeof(pi_spirv_launch) + Size, 8);
    const bool IsByValue = 8 * Words <= PI_SPIRV_MAX_VALUE_SIZE;
    SmallVector<Type*> Parameters = {B.getPtrTy(IsByValue ? Private : Global)};
    if (callsPrimitive(Kernel, Primitive::LocalMemory)) {
      mark(PI_SPIRV_USES_LOCAL);
      Parameters.push_back(B.getPtrTy(Local));
    }
    Entry = Function::Create(FunctionType::get(B.getVoidTy(), Parameters, false),
                             GlobalValue::ExternalLinkage, "", M);
    Entry->setCallingConv(CallingConv::SPIR_KERNEL);
    Entry->setConvergent();
    Entry->setDoesNotThrow();
    if (IsByValue)
      Entry->addParamAttrs(0, AttrBuilder(M.getContext())
                                  .addByValAttr(StructType::create(
                                      {ArrayType::get(B.getInt64Ty(), Words)}, "arguments"))
                                  .addAlignmentAttr(WordAlignment));
    Entry->splice(Entry->end(), &Kernel);
    B.SetInsertPoint(gatherAllocas(*Entry));
    Launch = B.CreateAddrSpaceCast(Entry->getArg(0), B.getPtrTy());
    if (Parameters.size() > 1) {
      Entry->addParamAttr(1, Attribute::getWithAlignment(M.getContext(), Align(128)));
      LocalBase = B.CreateAddrSpaceCast(Entry->getArg(1), B.getPtrTy());
    }
    Closure->replaceAllUsesWith(placeClosure(*Closure, Size));
    Kernel.eraseFromParent();
    std::string Symbol = Request.kernel;
    transform(Symbol, Symbol.begin(), pi_gpu_symbol_character);
    Entry->setName(Symbol);
  }

  /// The argument is only aligned to a word, and may be shared, so other uses than reads get a
  /// copy.
  Value* placeClosure(Argument& Closure, uint64_t Size) {
    Value* Given = B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Launch, sizeof(pi_spirv_launch));
    if (SmallVector<Instruction*> Reads; findReads(Closure, Reads)) {
      for (Instruction* Read : Reads) {
        if (auto* Copy = dyn_cast<MemTransferInst>(Read))
          Copy->setSourceAlignment(std::min(Copy->getSourceAlign().valueOrOne(), WordAlignment));
        else
          setLoadStoreAlignment(Read, std::min(getLoadStoreAlignment(Read), WordAlignment));
      }
      return Given;
    }
    AllocaInst& Own = addVariable(*Entry, Size, Closure.getParamAlign().valueOrOne());
    B.CreateMemCpy(&Own, Own.getAlign(), Given, WordAlignment, Size);
    return &Own;
  }

  void requireSizes() {
    const auto Require = [&](StringRef Kind, ArrayRef<uint32_t> Values) {
      SmallVector<Metadata*> Operands;
      for (const uint32_t Each : Values)
        Operands.push_back(ConstantAsMetadata::get(B.getInt32(Each)));
      Entry->setMetadata(Kind, MDNode::get(M.getContext(), Operands));
    };
    if (UsesLanes || (Request.sub_group_size != 0 && Target.SubGroupSize > 1))
      Require("intel_reqd_sub_group_size", Target.SubGroupSize);
    const auto [X, Y, Z] = Request.local_size;
    if (!Request.has_groups || X * Y * Z == 0) return;
    if (IsFlat) return Require("reqd_work_group_size", {X * Y * Z, 1, 1});
    Require("reqd_work_group_size", {X, Y, Z});
  }

  void computePosition() {
    Type* Index = B.getInt64Ty();
    const auto Read = [&](spv::BuiltIn Which, unsigned On) -> Value* {
      return callBuiltin(B, Which, Index, B.getInt32(On));
    };
    const auto MultiplyAdd = [&](Value* X, Value* Y, Value* Z) {
      return B.CreateAdd(B.CreateMul(X, Y, "", true, true), Z, "", true, true);
    };
    const spv::BuiltIn SizeQuery =
        Target.IsExact ? spv::BuiltInEnqueuedWorkgroupSize : spv::BuiltInWorkgroupSize;
    Value* IsInRange = B.getTrue();
    Value* Rest = Read(spv::BuiltInLocalInvocationId, 0); // Of a flat group.
    for (const unsigned On : {0, 1, 2}) {
      const auto Field = [&](size_t Offset) -> Value* {
        return loadFromLaunch(B, Launch, Index, Offset + 8UL * On);
      };
      Axis& Here = Axes[On];
      Here.GlobalSize = Field(offsetof(pi_gpu_launch, global_size));
      Here.GroupCount = Field(offsetof(pi_gpu_launch, group_count));
      const uint32_t Known = Request.has_groups ? Request.local_size[On] : 0;
      Here.LocalSize = Known    ? B.getInt64(Known)
                       : IsFlat ? B.CreateUDiv(Here.GlobalSize, Here.GroupCount)
                                : Read(SizeQuery, On);
      Value* First = Request.is_small ? B.getInt64(0) : Field(offsetof(pi_gpu_launch, first_group));
      Here.GroupId = B.CreateAdd(Read(spv::BuiltInWorkgroupId, On), First, "", true, true);
      if (IsFlat) {
        Here.LocalId = B.CreateURem(Rest, Here.LocalSize);
        Rest = B.CreateUDiv(Rest, Here.LocalSize);
        Here.GlobalId = MultiplyAdd(Here.GroupId, Here.LocalSize, Here.LocalId);
      } else {
        Here.LocalId = Known == 1 ? B.getInt64(0) : Read(spv::BuiltInLocalInvocationId, On);
        Here.GlobalId =
            MultiplyAdd(First, Here.LocalSize, Read(spv::BuiltInGlobalInvocationId, On));
      }
      IsInRange = B.CreateAnd(IsInRange, B.CreateICmpULT(Here.GlobalId, Here.GlobalSize));
    }
    Value* Linear = B.getInt64(0);
    for (const Axis& Here : reverse(Axes))
      Linear = MultiplyAdd(Linear, Here.LocalSize, Here.LocalId);
    LinearId = B.CreateTrunc(Linear, B.getInt32Ty());
    if (Request.has_groups || Target.IsExact) return;
    const BasicBlock::iterator Body = B.GetInsertPoint();
    ReplaceInstWithInst(SplitBlockAndInsertIfElse(IsInRange, Body, /*Unreachable=*/true),
                        ReturnInst::Create(M.getContext()));
    B.SetInsertPoint(Body);
  }

  /// Some drivers cannot tell the storage class of a generic pointer, but all memory is in sight.
  Value* spaceOf(Value* Pointer, IRBuilder<>& At) {
    const auto IsWithin = [&](Value* Base, Value* Size) {
      if (!Base) return static_cast<Value*>(At.getFalse());
      return At.CreateICmpULT(At.CreateSub(At.CreatePtrToInt(Pointer, At.getInt64Ty()),
                                           At.CreatePtrToInt(Base, At.getInt64Ty())),
                              Size);
    };
    Value* IsPrivate = At.getFalse();
    for (Instruction& I : Entry->getEntryBlock())
      if (auto* Variable = dyn_cast<AllocaInst>(&I))
        IsPrivate = At.CreateOr(
            IsPrivate,
            IsWithin(Variable, At.getInt64(*Variable->getAllocationSize(M.getDataLayout()))));
    Value* LocalSize =
        loadFromLaunch(At, Launch, At.getInt64Ty(), offsetof(pi_spirv_launch, local_memory_size));
    return spaceFrom(
        At,
        At.CreateOr(IsWithin(LocalBase, LocalSize), IsWithin(Scratch, At.getInt64(ScratchSize))),
        IsPrivate);
  }

  Value* ballot(Value* Predicate, IRBuilder<>& At) const {
    Type* Mask = At.getIntNTy(std::max(Target.SubGroupSize, 32U));
    Value* Own = At.CreateZExt(Predicate, Mask);
    if (UsesLanes) {
      Own = At.CreateShl(Own, At.CreateZExt(lane(At), Mask));
      Own = callBuiltin(
          At, spv::OpGroupIAdd, Mask,
          {At.getInt32(spv::ScopeSubgroup), At.getInt32(spv::GroupOperationReduce), Own});
    }
    return At.CreateZExt(Own, At.getInt64Ty());
  }

  Value* lane(IRBuilder<>& At) const {
    return UsesLanes ? callBuiltin(At, spv::BuiltInSubgroupLocalInvocationId, At.getInt32Ty())
                     : At.CreateURem(LinearId, At.getInt32(Target.SubGroupSize));
  }

  Value* lower(Primitive Kind, CallInst& Call, IRBuilder<>& At) {
    const auto OnAxis = [&]() -> const Axis& { return Axes[axisOf(Call)]; };
    const auto Barrier = [&](spv::Scope Among) {
      return callBuiltin(At, spv::OpControlBarrier, At.getVoidTy(),
                         {At.getInt32(Among), At.getInt32(Among),
                          At.getInt32(spv::MemorySemanticsAcquireReleaseMask | AllMemory)});
    };
    const auto Math = [&](OpenCLLIB::Entrypoints Which) {
      return callBuiltin(At, Which, Call.getType(), SmallVector<Value*>(Call.args()));
    };
    switch (Kind) {
      using enum Primitive;
      // clang-format off
    case GlobalId: return OnAxis().GlobalId;
    case GlobalSize: return OnAxis().GlobalSize;
    case LocalId: return OnAxis().LocalId;
    case LocalSize: return OnAxis().LocalSize;
    case GroupId: return OnAxis().GroupId;
    case GroupCount: return OnAxis().GroupCount;
    case SubGroupLane: return lane(At);
    case LocalMemory: return LocalBase;
    case GroupScratch: return Scratch;
    case SpaceOf: return spaceOf(Call.getArgOperand(0), At);
    case WorkGroupBarrier: return Barrier(spv::ScopeWorkgroup);
    case SubGroupBarrier: return UsesLanes ? Barrier(spv::ScopeSubgroup) : &Call;
    case Ballot: return ballot(Call.getArgOperand(0), At);
    case Rsqrt: return Math(OpenCLLIB::Rsqrt);
    case NativeRsqrt: return Math(OpenCLLIB::Native_rsqrt);
    case NativeSqrt: return Math(OpenCLLIB::Native_sqrt);
    case NativeDivide: return Math(OpenCLLIB::Native_divide);
    case NativeExp2: return Math(OpenCLLIB::Native_exp2);
    case NativeLog2: return Math(OpenCLLIB::Native_log2);
    case NativeSin: return Math(OpenCLLIB::Native_sin);
    case NativeCos: return Math(OpenCLLIB::Native_cos);
    case Collective: return lowerCollective(Call, At);
    case Print: return recordPrint(At, Call, Launch);
      // clang-format on
    case SubGroupId:
      return UsesLanes ? callBuiltin(At, spv::BuiltInSubgroupId, At.getInt32Ty())
                       : At.CreateUDiv(LinearId, At.getInt32(Target.SubGroupSize));
    case Shuffle:
      if (!UsesLanes) return Call.getArgOperand(0);
      return callBuiltin(
          At, spv::OpSubgroupShuffleINTEL, Call.getType(),
          {Call.getArgOperand(0), At.CreateAnd(Call.getArgOperand(1), Target.SubGroupSize - 1)});
    case AssertFail:
      reportFailure(At, Call, Launch);
      return &Call;
    default:
      throw CompileError("the SPIR-V target has no " + Call.getCalledOperand()->getName());
    }
  }

  const pi_jit_request& Request;
  const Architecture& Target;
  std::string& Marks;
  Module& M;
  IRBuilder<> B; ///< At the top of the entry point.
  /// Whether the driver's sub-groups must be ours.
  const bool UsesLanes;
  const bool IsFlat;
  Function* Entry = nullptr;
  Value *Launch = nullptr, *LocalBase = nullptr, *Scratch = nullptr, *LinearId = nullptr;
  uint64_t ScratchSize = 0;
  std::array<Axis, 3> Axes{};
};

} // namespace

Function& lowerLaunch(Function& Kernel, const pi_jit_request& Request, const Architecture& Target,
                      std::string& Marks) {
  return LaunchLowering(Kernel, Request, Target, Marks).run();
}

} // namespace pisycl::jit::spirv
