// The targets, and the steps that they share. A target makes its machine, calls prepareKernel,
// lowers the primitives, optimizes and emits. Any step may throw CompileError.
#pragma once

#include "Job.h"

#include <llvm/Support/CodeGen.h>

#include <memory>

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace pisycl::jit {

/// Each gives the binary.
std::string compileForCpu(const Job& Work);
std::string compileForPtx(const Job& Work);
std::string compileForSpirv(const Job& Work);
std::string compileForAmdgpu(const Job& Work);

/// The LLVM target must have been initialized.
std::unique_ptr<llvm::TargetMachine>
createMachine(llvm::StringRef Triple, llvm::StringRef Processor, llvm::StringRef Features);

struct Kernel {
  std::unique_ptr<llvm::Module> Module;
  /// `void(ptr byval closure)`, with the request's name and the C calling convention.
  llvm::Function* Entry;
};

struct TargetTraits {
  unsigned SubGroupSize;
  unsigned MaxWorkGroupSize;
  bool HasCollectives;
  bool HasTextures = false;
  bool IsCpu = false;
  /// Its collectives only add and find extremes, and wait for work-items that have ended. A kernel
  /// with another collective, or with an assertion, uses none of them.
  bool HasOnlyBasicCollectives = false;
  /// It rounds once wherever a multiplication and an addition may be contracted.
  bool AlwaysContracts = false;
};

/// Gives a module for `Machine` with one function, all in address space 0, lightly simplified. It
/// calls only primitives, intrinsics, the C math library and __assert_fail. Primitives whose value
/// the request or `Traits` settle are gone, and the rest carry their range.
Kernel prepareKernel(const Job& Work, llvm::TargetMachine& Machine, const TargetTraits& Traits);

/// An empty module for `Machine`.
std::unique_ptr<llvm::Module> createModule(const Job& Work, llvm::TargetMachine& Machine);
/// Adds the kernel of `Source` to `M`, as prepareKernel describes it. With no `Traits`, the
/// primitives that they would settle stay.
llvm::Function& prepareFunction(llvm::Module& M, const Job& Work, const pi_jit_request& Source,
                                llvm::TargetMachine& Machine, const TargetTraits* Traits);
void settleRunLength(llvm::Function& Kernel, llvm::TargetMachine& Machine);

/// Optimizes within one work-item until no more private variables become registers.
void simplify(llvm::Function& F, llvm::TargetMachine& Machine);

/// Runs a pipeline in the syntax of `opt -passes`, with LLVM's own vectorizers off.
void runPasses(llvm::Module& M, llvm::TargetMachine& Machine, llvm::StringRef Pipeline);

/// Verifies the module, and prints it to standard error if PISYCL_JIT_DUMP is set.
void checkpoint(const llvm::Module& M, llvm::StringRef Stage);

std::string emit(llvm::Module& M, llvm::TargetMachine& Machine, llvm::CodeGenFileType Type);

} // namespace pisycl::jit
