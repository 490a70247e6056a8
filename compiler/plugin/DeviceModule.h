// The steps from Clang's IR for the device to the binaries of an image.
#pragma once

#include "ImageWriter.h"

#include <llvm/IR/Module.h>

namespace pisycl {

/// Of the spirv64 target: where global variables live.
inline constexpr unsigned GlobalAddressSpace = 1;

inline bool isKernelEntry(const llvm::Function& F) {
  return F.getCallingConv() == llvm::CallingConv::SPIR_KERNEL;
}

/// Whether `F` is one of libstdc++'s std::__throw_* functions, which the JIT makes fatal.
inline bool isLibraryThrow(const llvm::Function& F) {
  return F.getName().starts_with("_ZSt") && F.getName().contains("__throw_");
}

/// Drops what only an exception or a virtual call could reach, and spells every way to end the
/// program as `abort`.
void removeExceptionPaths(llvm::Module& M);

/// Shrinks `M` to what `Roots` need, by cheap steps that suit every target. The JIT optimizes.
void simplify(llvm::Module& M, llvm::ArrayRef<llvm::Function*> Roots);

/// With the properties that its code implies. The bitcode is of a module that defines `Root`, and
/// holds private copies of what that uses. Its bytes do not depend on the rest of the translation
/// unit.
ImageEntry extractEntry(const llvm::Function& Root);

} // namespace pisycl
