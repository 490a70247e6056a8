// Loops in which each work-item reads along a row of its own, or sums into a place of its own.
#pragma once

#include "Shapes.h"

namespace pisycl::jit::cpu {

/// An access that runs once in each iteration of a loop that lanes run in step. A load moves on by
/// one element each time, so its later values can be fetched early. A store stays in one place, so
/// all but the last can be left out.
struct Walk {
  /// i64 values: the iteration that is running, from 0, and how many there are.
  llvm::Value* Iteration;
  llvm::Value* Iterations;
  /// An i1 from before the loop: whether the work-item's stores in the loop miss this load, or its
  /// loads this store.
  llvm::Value* Apart;
};

using Walks = llvm::DenseMap<const llvm::Instruction*, Walk>;

/// Finds those whose lanes are far apart, and adds the values above to `Item`. `Of` is stale
/// afterwards, unless there are none.
Walks prepareWalks(llvm::Function& Item, const Shapes& Of);

} // namespace pisycl::jit::cpu
