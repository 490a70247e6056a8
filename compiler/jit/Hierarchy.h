// From a hierarchical kernel to one over an nd_range. All work-items follow the control flow of the
// group's scope, and keep copies of the variables that only this scope writes. The other variables
// move to local memory, and the group's first work-item alone writes to it or to global memory.
#pragma once

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/Instructions.h>

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace pisycl::jit {

/// Does nothing to other kernels. All is inlined into `Kernel` but the work-items' scopes.
void lowerHierarchy(llvm::Function& Kernel, llvm::TargetMachine& Machine);

/// The instructions from each __pisycl_begin_items to its __pisycl_end_items.
using ItemScope = llvm::SmallPtrSet<const llvm::Instruction*, 32>;

/// The work-group's variables, in the block of __pisycl_group_scratch.
class SharedMemory {
public:
  explicit SharedMemory(llvm::Function& Kernel);
  /// The address of `Bytes` further bytes, which is valid throughout the kernel.
  llvm::Value* add(uint64_t Bytes, llvm::Align Alignment);

private:
  llvm::CallInst* Block;
  uint64_t Size = 0;
};

/// Leaves the effects of the group's scope to its first work-item, and replaces the marks of the
/// scopes by the barriers that are needed. The variables that remain are private, and the kernel's
/// loops have the simplified and LCSSA forms.
void leaveEffectsToLeader(llvm::Function& Kernel, const ItemScope& Items, SharedMemory& Shared);

} // namespace pisycl::jit
