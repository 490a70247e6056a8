// The steps from a prepared kernel to SPIR-V. They leave scalars of ordinary sizes, and built-ins.
#pragma once

#include "Builtins.h"

#include <pi/jit.h>

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace pisycl::jit::spirv {

/// LLVM's numbers for the storage classes.
enum AddressSpace : unsigned { Private = 0, Global = 1, Local = 3, Generic = 4 };

/// What pi/spirv_kernel.h has the architecture say.
struct Architecture {
  static Architecture parse(const pi_jit_request& Request);

  unsigned MaxWorkGroupSize = 0;
  unsigned SubGroupSize = 0;
  bool IsCpu = false;
  bool HasHalves = false;
  bool HasFloatAtomics = false;
  bool IsExact = false;
  bool HasSystemScope = true;
};

/// Calls `Lower(Instruction, Builder)` on each `Kind` that `F` has now. A result that is not null
/// replaces the instruction.
template <class Kind = llvm::Instruction, class Lowering>
void replaceEach(llvm::Function& F, const Lowering& Lower) {
  llvm::SmallVector<Kind*> All;
  for (llvm::Instruction& I : instructions(F))
    if (auto* Found = llvm::dyn_cast<Kind>(&I)) All.push_back(Found);
  for (Kind* I : All) {
    llvm::IRBuilder<> B(I);
    if (auto* Operation = llvm::dyn_cast<llvm::FPMathOperator>(static_cast<llvm::Value*>(I)))
      B.setFastMathFlags(Operation->getFastMathFlags());
    llvm::Value* Replacement = Lower(*I, B);
    if (!Replacement) continue;
    if (!I->getType()->isVoidTy()) I->replaceAllUsesWith(Replacement);
    I->eraseFromParent();
  }
}

// In the order in which they run.

/// Replaces `Kernel` with an entry point that follows pi/spirv_kernel.h, and lowers all primitives.
/// Adds to `Marks` the texts that the module must hold.
llvm::Function& lowerLaunch(llvm::Function& Kernel, const pi_jit_request& Request,
                            const Architecture& Target, std::string& Marks);
/// Splits the multiply-adds that have their product in common, so that it is computed once.
void shareProducts(llvm::Function& Kernel);
/// Gives each read-modify-write the strongest order and scope, which cost the same on x86. True if
/// there are several.
bool strengthenUpdates(llvm::Function& Kernel);
/// Leaves no barrier that only some rounds of a loop meet. With `EndsUnevenly`, work-items
/// that end early go on meeting the work-group's barriers.
void funnelBarriers(llvm::Function& Entry, bool EndsUnevenly);
/// Makes each constant an array of words in global memory, or if it holds addresses a variable.
void lowerGlobals(llvm::Function& Entry);
/// Replaces memcpy, memmove and memset, and the casts of vectors, which the scalarizer would keep.
void expandBlockOperations(llvm::Function& Entry);
/// Replaces the intrinsics that have no built-in by plain instructions.
void expandIntrinsics(llvm::Function& Entry);
/// Leaves no structure or array as a value, but for the results of calls.
void splitAggregates(llvm::Function& Entry);
/// Leaves integers of 1, 8, 16, 32 and 64 bits.
void legalizeIntegers(llvm::Function& Entry);
/// Makes all pointers generic, and keeps them in memory as integers.
void assignAddressSpaces(llvm::Function& Entry);
void lowerAtomics(llvm::Function& Entry, const Architecture& Target);
/// Replaces the C math library and the remaining intrinsics with OpenCL's functions.
void lowerMath(llvm::Function& Entry);
/// Leaves no operation on `half` but moves, so that the module can hold it as an integer.
void emulateHalves(llvm::Function& Entry);
/// Leaves to `i1` only logic, comparisons of other types, and choices.
void lowerBooleans(llvm::Function& Entry);
/// Leaves no constant expression.
void expandConstants(llvm::Function& Entry);
std::string writeModule(llvm::Function& Entry, const Architecture& Target, llvm::StringRef Marks);

} // namespace pisycl::jit::spirv
