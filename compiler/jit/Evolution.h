#pragma once

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>

namespace pisycl::jit {

/// A function's loops, and how its values change in them.
struct Evolution {
  explicit Evolution(llvm::Function& F)
      : Dominators(F), Loops(Dominators), Assumptions(F), Known(F.getParent()->getTargetTriple()),
        Library(Known), Scalars(F, Library, Assumptions, Dominators, Loops) {}

  llvm::DominatorTree Dominators;
  llvm::LoopInfo Loops;
  llvm::AssumptionCache Assumptions;
  llvm::TargetLibraryInfoImpl Known;
  llvm::TargetLibraryInfo Library;
  llvm::ScalarEvolution Scalars;
};

} // namespace pisycl::jit
