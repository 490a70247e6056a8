// The kernels of a translation unit, as both compilations see them in the AST.
#pragma once

#include <clang/AST/ASTContext.h>

#include <string>
#include <vector>

namespace pisycl {

struct Kernel {
  std::string Entry;    ///< The same in both compilations.
  clang::QualType Name; ///< Null if the user gave none.
  /// Equal in both compilations only if they mean the same lambdas with the same captures.
  std::string Layout;
  clang::QualType Body; ///< The type of its argument.
  clang::SourceLocation Location;
};

std::vector<Kernel> findKernels(clang::ASTContext& Context);

/// Null if `Scope` is null or has no such member.
template <class T>
T* findMember(clang::ASTContext& Context, const clang::DeclContext* Scope, llvm::StringRef Name) {
  return Scope ? Scope->lookup(&Context.Idents.get(Name)).find_first<T>() : nullptr;
}

/// Whether `D` belongs to SYCL or a system header, where an error would not help the user.
bool isLibraryCode(const clang::Decl& D);

/// Reports an error. Stream the arguments of `Format` into the result.
clang::DiagnosticBuilder reportError(clang::DiagnosticsEngine& Diags, clang::SourceLocation Where,
                                     llvm::StringRef Format);
clang::DiagnosticBuilder reportNote(clang::DiagnosticsEngine& Diags, clang::SourceLocation Where,
                                    llvm::StringRef Format);

} // namespace pisycl
