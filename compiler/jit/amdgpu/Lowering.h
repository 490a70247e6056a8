// The steps from a prepared kernel to IR that LLVM's AMDGPU back end compiles correctly.
#pragma once

#include "simt/Simt.h"

#include <string>

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace pisycl::jit::amdgpu {

struct Chip {
  /// Takes a target id, as "gfx90a:sramecc+:xnack-". Throws CompileError.
  static Chip parse(llvm::StringRef TargetId);

  std::string Processor;
  std::string Features; ///< In LLVM's form.
  unsigned WaveSize;
  unsigned IsaVersion; ///< As ocml numbers it: 9010 for gfx90a.
};

/// Every runtime from ROCm 4.1 on loads it, and later ones add nothing that a kernel here uses.
inline constexpr unsigned CodeObjectVersion = 4;

/// Replaces the C math library, and the intrinsics that the back end lacks, with AMD's ocml.
void lowerMath(llvm::Function& Kernel, const Chip& Target);

/// Lowers all primitives. Gives what `simt::lowerGrid` does.
llvm::Function& lowerLaunch(llvm::Function& Kernel, const pi_jit_request& Request, simt::Form Kind,
                            const Chip& Target);

/// Replaces the result of `lowerLaunch` with a kernel whose arguments lie in constant memory.
llvm::Function& makeKernel(llvm::Function& Entry, const pi_jit_request& Request);

/// Hands a module whose objects are all in address space 0 over to `Machine`: moves variables to
/// their address spaces, and gives atomics its names for scopes.
void retarget(llvm::Module& M, const llvm::TargetMachine& Machine);

} // namespace pisycl::jit::amdgpu
