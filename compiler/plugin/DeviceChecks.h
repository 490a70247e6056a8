// What SYCL forbids in device code. The checks read the unoptimized IR, which holds exactly the
// code that a kernel can run, implicit calls included.
#pragma once

#include "Kernels.h"

namespace clang {
class CodeGenerator;
}
namespace llvm {
class Function;
}

namespace pisycl {

/// Reports each forbidden thing that `Roots` can reach, at the last line of the user's code on the
/// way to it. The module has line tables, and has been through removeExceptionPaths.
void checkDeviceCode(llvm::ArrayRef<llvm::Function*> Roots, clang::CodeGenerator& Generator,
                     clang::ASTContext& Context);

/// Whether the JIT defines this function for every target.
bool isSuppliedByJit(const llvm::Function& F);

} // namespace pisycl
