// The primitives about private memory and address spaces, as far as they are alike on all targets.
#pragma once

#include <sycl/detail/primitives.hpp>

#include <llvm/IR/IRBuilder.h>

namespace pisycl::jit {

/// A new private variable of `Size` bytes.
llvm::AllocaInst& addVariable(llvm::Function& F, uint64_t Size, llvm::Align Alignment);
llvm::AllocaInst& addVariable(llvm::Function& F, llvm::Type* T, llvm::Align Alignment);

/// Moves the fixed allocas to the top, and gives the place after them, where a branch may go. An
/// alloca below a branch would count as dynamic.
llvm::BasicBlock::iterator gatherAllocas(llvm::Function& Kernel);

/// Gives the calls of __pisycl_item_state that `F` has by now a variable of their own.
void lowerItemState(llvm::Function& F);

/// Answers each __pisycl_space_of whose pointer has a plain origin. Returns whether there was one.
bool settleSpaces(llvm::Function& Kernel);

/// The answer to __pisycl_space_of, from a target's own tests.
llvm::Value* spaceFrom(llvm::IRBuilder<>& B, llvm::Value* IsLocal, llvm::Value* IsPrivate);

} // namespace pisycl::jit
