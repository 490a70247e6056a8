// Loops in which each work-item reads along a row of its own, as in a matrix times a vector.
#pragma once

#include "Shapes.h"

namespace pisycl::jit::cpu {

/// A load that runs once in each iteration of a loop that lanes run in step, and moves on by one
/// element each time. Its values for later iterations can be fetched early.
struct Walk {
  /// i64 values: the iteration that is running, from 0, and how many there are.
  llvm::Value* Iteration;
  llvm::Value* Iterations;
  /// An i1 from before the loop: whether the work-item's stores in the loop miss its row.
  llvm::Value* Undisturbed;
};

using Walks = llvm::DenseMap<const llvm::Instruction*, Walk>;

/// Finds those whose lanes are far apart, and adds the values above to `Item`. `Of` is stale
/// afterwards, unless there are none.
Walks prepareWalks(llvm::Function& Item, const Shapes& Of);

} // namespace pisycl::jit::cpu
