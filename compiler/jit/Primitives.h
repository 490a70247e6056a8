// The calls of <sycl/detail/primitives.hpp>, as they stand in IR.
#pragma once

#include <sycl/detail/primitives.hpp>

#include <llvm/IR/IRBuilder.h>

#include <optional>

namespace pisycl::jit {

enum class Primitive {
  GlobalId,
  GlobalSize,
  LocalId,
  LocalSize,
  GroupId,
  GroupCount,
  SubGroupMaxSize,
  SubGroupId,
  SubGroupLane,
  LocalMemory,
  GroupScratch,
  SpaceOf,
  WorkGroupBarrier,
  SubGroupBarrier,
  Shuffle,
  Ballot,
  IsCpu,
  HasCollectives,
  Collective,
  HasTextures,
  Sample,
  LoadTexel,
  StoreTexel,
  Rsqrt,
  NativeRsqrt,
  NativeSqrt,
  NativeDivide,
  NativeExp2,
  NativeLog2,
  NativeSin,
  NativeCos,
  /// `void __assert_fail(message, file, i32 line, function)`. Every fatal path ends in it.
  AssertFail,
  /// C's `printf` on the CPU, and the CUDA driver's `vprintf` in PTX. Targets leave it a call.
  Print,

  // No target sees the rest.
  /// `void __pisycl_specialize(name, value, size)` of <sycl/kernel_handler.hpp>.
  Specialize,
  RunLength,
  TakeBufferPointer,
  ItemState,
  HierarchySize,
  BeginItems,
  EndItems,
  ReserveInArena,
  Arena,
};

std::optional<Primitive> primitiveNamed(llvm::StringRef Name);
/// The primitive that `V` calls, if any.
std::optional<Primitive> primitiveOf(const llvm::Value& V);

bool callsPrimitive(const llvm::Function& F, Primitive Kind);
/// Builds a call of `__pisycl_<Name>`.
llvm::CallInst* callPrimitive(llvm::IRBuilder<>& B, llvm::StringRef Name, llvm::Type* Result,
                              llvm::ArrayRef<llvm::Value*> Arguments = {});
/// Tells LLVM what a declared primitive may do.
void describePrimitive(llvm::Function& F, Primitive Kind);

/// Throws CompileError if the argument is no constant.
uint64_t constantArgument(const llvm::CallInst& Call, unsigned Index);
/// The largest first argument among the calls of `Kind`, or 0.
uint64_t largestRequest(const llvm::Function& F, Primitive Kind);
/// The `axis` argument, checked to be 0, 1 or 2.
unsigned axisOf(const llvm::CallInst& Call);

/// Gives the constant if there is but one from `Lowest` to `Highest`. Else gives null, and the call
/// carries that range.
llvm::Value* settleWithin(llvm::CallInst& Call, uint64_t Lowest, uint64_t Highest);

/// Gives the value that replaces a call, built before it, or null to keep the call. For a void
/// call any value that is not null removes it.
using Lowering = llvm::function_ref<llvm::Value*(Primitive, llvm::CallInst&, llvm::IRBuilder<>&)>;
void lowerPrimitives(llvm::Function& F, Lowering Lower);

} // namespace pisycl::jit
