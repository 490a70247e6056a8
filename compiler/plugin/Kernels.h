// The kernels of a translation unit, as both compilations see them in the AST.
#pragma once

#include <clang/AST/Type.h>

#include <string>
#include <vector>

namespace pisycl {

struct Kernel {
  std::string Entry;    ///< The same in both compilations.
  clang::QualType Name; ///< Null if the user gave none.
  /// Equal in both compilations only if they mean the same lambdas with the same captures.
  std::string Layout;
  /// The user's lambdas among the bytes of the kernel's argument.
  std::vector<const clang::CXXRecordDecl*> Lambdas;
  clang::SourceLocation Location;
};

std::vector<Kernel> findKernels(clang::ASTContext& Context);

/// Whether `D` belongs to SYCL or a system header, where an error would not help the user.
bool isLibraryCode(const clang::Decl& D);

/// Reports an error. Stream the arguments of `Format` into the result.
clang::DiagnosticBuilder reportError(clang::DiagnosticsEngine& Diags, clang::SourceLocation Where,
                                     llvm::StringRef Format);
clang::DiagnosticBuilder reportNote(clang::DiagnosticsEngine& Diags, clang::SourceLocation Where,
                                    llvm::StringRef Format);

} // namespace pisycl
