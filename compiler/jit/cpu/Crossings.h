// The values that a vector must keep across a barrier, while the other vectors run.
#pragma once

#include "Stages.h"

namespace pisycl::jit::cpu {

/// Each barrier is an edge to the block that follows it, which has no other predecessor.
using Resumes = llvm::ArrayRef<llvm::BasicBlock*>;

/// Rewrites the function for one vector so that no SSA value crosses a barrier. What is cheap is
/// computed again, what all vectors agree on goes to a variable, and the rest to private memory.
struct Crossings {
  Crossings(llvm::Function& Vector, Resumes After, const Layout& Items, PrivateMemory& Memory);

  /// Whether it is proven that all vectors of a work-group meet the same barriers.
  bool InStep;
  /// If so, the variables. Each vector must find in them what the first one found.
  llvm::SmallVector<llvm::AllocaInst*> Common;
  /// The address of the vector's word in private memory, for use if not InStep.
  llvm::Value* state(llvm::IRBuilder<>& B, llvm::Value* Index) const;

private:
  const Layout& Items;
  PrivateMemory Before;
  uint64_t Size = 0;
};

} // namespace pisycl::jit::cpu
