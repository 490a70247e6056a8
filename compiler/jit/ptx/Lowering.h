// The steps from a prepared kernel to IR that LLVM's NVPTX back end compiles correctly.
#pragma once

#include <pi/jit.h>

#include <llvm/IR/Function.h>

namespace pisycl::jit::ptx {

inline constexpr unsigned WarpSize = 32;
/// Lanes that a short warp lacks count as having exited, so they may be named too.
inline constexpr uint32_t WholeWarp = 0xffffffff;

/// Replaces the C math library, and the intrinsics that the back end lacks, with libdevice.
/// `Capability` is as in sm_<Capability>.
void lowerMath(llvm::Function& Kernel, unsigned Capability);

/// Replaces printf by the driver's vprintf.
void lowerPrint(llvm::Function& Kernel);

/// Replaces the primitives for images by texture and surface instructions.
void lowerTextures(llvm::Function& Kernel);

/// Replaces the shuffles of integer reductions with one instruction, which needs sm_80.
void fuseButterflies(llvm::Function& Kernel);

/// Adds a faster path for local arrays whose rows are as long as the work-group's.
void specializeTiles(llvm::Function& Kernel, const pi_jit_request& Request);

/// Moves the fixed allocas to the top, and gives the place after them, where a branch may go. An
/// alloca below a branch would count as dynamic.
llvm::BasicBlock::iterator gatherAllocas(llvm::Function& Kernel);

/// As in pi/gpu_kernel.h.
enum class Form { Narrow, Wide };

/// Replaces `Kernel` with an entry point that follows pi/gpu_kernel.h, and lowers all primitives.
llvm::Function& lowerLaunch(llvm::Function& Kernel, const pi_jit_request& Request, Form Kind);

/// Gives every atomic operation and fence its scope and order in PTX.
void lowerAtomics(llvm::Module& M);

} // namespace pisycl::jit::ptx
