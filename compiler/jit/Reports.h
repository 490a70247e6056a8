// Failed assertions and printf, through the host memory that a pi_gpu_launch points to.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace pisycl::jit {

/// `Launch` points to a pi_gpu_launch.
llvm::LoadInst* loadFromLaunch(llvm::IRBuilder<>& B, llvm::Value* Launch, llvm::Type* T,
                               size_t Offset);

/// Has the work-item return after each call of __assert_fail.
void returnAfterFailures(llvm::Function& Entry);

// Each builds a call of an internal function, which it marks as cold and never to be inlined.
/// For a call of __assert_fail. The target then ends the work-item.
void reportFailure(llvm::IRBuilder<>& B, const llvm::CallInst& Assertion, llvm::Value* Launch);
/// For a call of printf. The binary must then hold PI_GPU_PRINTS.
llvm::Value* recordPrint(llvm::IRBuilder<>& B, const llvm::CallInst& Print, llvm::Value* Launch);

} // namespace pisycl::jit
