#pragma once

#include <pi/pi.h>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace pisycl::jit {

/// Brings the function `Name` and all that it reaches from the bitcode `Sources` into `Into`, with
/// every pointer in address space 0. Nothing else is read, so the cost is that of the function and
/// not of its source file. The first source that defines a symbol supplies it. A symbol that none
/// defines is the one of that name in `Into`, or becomes a declaration there.
llvm::Function& importFunction(llvm::Module& Into, llvm::ArrayRef<pi_bytes> Sources,
                               llvm::StringRef Name);

} // namespace pisycl::jit
