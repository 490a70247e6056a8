// The steps from a prepared kernel to IR that LLVM's NVPTX back end compiles correctly.
#pragma once

#include <pi/jit.h>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace pisycl::jit::ptx {

/// Replaces the C math library, and the intrinsics that the back end lacks, with libdevice.
/// `Capability` is as in sm_<Capability>.
void lowerMath(llvm::Function& Kernel, unsigned Capability);

/// As in pi/gpu_kernel.h.
enum class Form { Narrow, Wide };

/// Replaces `Kernel` with an entry point that follows pi/gpu_kernel.h, and lowers all primitives.
llvm::Function& lowerLaunch(llvm::Function& Kernel, const pi_jit_request& Request, Form Kind);

/// Gives every atomic operation and fence its scope and order in PTX.
void lowerAtomics(llvm::Module& M);

} // namespace pisycl::jit::ptx
