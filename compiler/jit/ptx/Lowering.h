// The steps from a prepared kernel to IR that LLVM's NVPTX back end compiles correctly.
#pragma once

#include "simt/Simt.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace pisycl::jit::ptx {

inline constexpr unsigned WarpSize = 32;
/// Lanes that a short warp lacks count as having exited, so they may be named too.
inline constexpr uint32_t WholeWarp = 0xffffffff;

/// The oldest PTX that has all we use, for sm_<Capability>.
std::unique_ptr<llvm::TargetMachine> createMachineFor(unsigned Capability);

/// Replaces the C math library, and the intrinsics that the back end lacks, with libdevice.
/// `Capability` is as in sm_<Capability>.
void lowerMath(llvm::Function& Kernel, unsigned Capability);

/// Replaces printf by the driver's vprintf.
void lowerPrint(llvm::Function& Kernel);

/// Replaces the primitives for images by texture and surface instructions.
void lowerTextures(llvm::Function& Kernel);

/// Replaces the shuffles of integer reductions with one instruction, which needs sm_80.
void fuseButterflies(llvm::Function& Kernel);

/// Replaces `Kernel` with an entry point that follows pi/gpu_kernel.h, and lowers all primitives.
llvm::Function& lowerLaunch(llvm::Function& Kernel, const pi_jit_request& Request, simt::Form Kind);

/// Gives every atomic operation and fence its scope and order in PTX.
void lowerAtomics(llvm::Module& M);

} // namespace pisycl::jit::ptx
