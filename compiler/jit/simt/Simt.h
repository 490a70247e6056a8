// The steps that the targets of pi/gpu_kernel.h share, whose work-items are a grid's threads.
#pragma once

#include <pi/jit.h>

#include <llvm/IR/IRBuilder.h>

namespace pisycl::jit::simt {

/// Imports the function of the C math library with this name, or throws CompileError.
using MathLibrary = llvm::Function& (*)(llvm::Module & Into, llvm::StringRef Name,
                                        bool MayApproximate);

/// Replaces the C math library, and the intrinsics that a GPU's back end lacks, with `Library`.
void lowerMath(llvm::Function& Kernel, MathLibrary Library);

/// Adds a faster path for local arrays whose rows are as long as the work-group's.
void specializeTiles(llvm::Function& Kernel, const pi_jit_request& Request);

/// Whether all launches have the request's local size.
bool hasFixedBlock(const pi_jit_request& Request);
/// The most threads that a block of a launch has.
unsigned largestBlock(const pi_jit_request& Request);

/// As in pi/gpu_kernel.h.
enum class Form { Narrow, Wide };

enum class Register { ThreadId, BlockSize, BlockId };
/// Gives 32 bits.
using RegisterReader = llvm::Value* (*)(llvm::IRBuilder<> & B, Register Which, unsigned Axis);

/// Replaces `Kernel` with `void(ptr byval closure, ptr byval launch)` under the kernel's symbol,
/// and lowers the primitives for ids, sizes and local memory.
llvm::Function& lowerGrid(llvm::Function& Kernel, const pi_jit_request& Request, Form Kind,
                          unsigned WarpSize, RegisterReader Read);

} // namespace pisycl::jit::simt
