// The closure of a simplified kernel, `void(ptr closure)`, and the memory that it points to.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/Instructions.h>

#include <optional>

namespace pisycl::jit {

bool onlyReadsClosure(const llvm::Function& Kernel);

/// Where in the closure `V` was loaded from, if it was.
std::optional<uint32_t> memberOffset(const llvm::Value& V);

/// One use of a pointer to memory that other kernels can see.
struct GlobalAccess {
  llvm::Use* Address;
  /// In bytes, or 0 if that is not constant.
  uint64_t Size;
  bool Writes;
  /// The members that the address may derive from. Empty if it may be any pointer.
  llvm::SmallVector<uint32_t, 2> Members;

  llvm::Instruction& instruction() const {
    return *llvm::cast<llvm::Instruction>(Address->getUser());
  }
};

llvm::SmallVector<GlobalAccess> globalAccesses(llvm::Function& Kernel);

} // namespace pisycl::jit
