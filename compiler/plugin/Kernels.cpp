#include "Kernels.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/Diagnostic.h>
#include <clang/Basic/SourceManager.h>

using namespace clang;

namespace pisycl {
namespace {

/// Classes other than lambdas count by their size alone, as libraries may give them different
/// members on the device.
void addLayout(ASTContext& Context, QualType Type, Kernel& K) {
  const CXXRecordDecl* Class = Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Class->isInvalidDecl()) return;

  if (Class->isLambda()) {
    if (K.Location.isInvalid() && !isLibraryCode(*Class)) K.Location = Class->getLocation();
    const SourceManager& Sources = Context.getSourceManager();
    llvm::raw_string_ostream Out(K.Layout);
    Out << " line " << Sources.getExpansionLineNumber(Class->getLocation()) << " [";
    for (const auto& [Capture, Field] : zip(Class->captures(), Class->fields()))
      Out << (Capture.capturesVariable() ? Capture.getCapturedVar()->getName() : "this") << '@'
          << Context.toCharUnitsFromBits(Context.getFieldOffset(Field)).getQuantity() << ',';
    Out << ']';
  }
  for (const CXXBaseSpecifier& Base : Class->bases()) addLayout(Context, Base.getType(), K);
  for (const FieldDecl* Field : Class->fields()) addLayout(Context, Field->getType(), K);
}

DiagnosticBuilder report(DiagnosticsEngine& Diags, DiagnosticIDs::Level Level, SourceLocation Where,
                         StringRef Format) {
  return Diags.Report(Where, Diags.getDiagnosticIDs()->getCustomDiagID(Level, Format));
}

} // namespace

std::vector<Kernel> findKernels(ASTContext& Context) {
  const auto* Sycl = findMember<NamespaceDecl>(Context, Context.getTranslationUnitDecl(), "sycl");
  const auto* Detail = findMember<NamespaceDecl>(Context, Sycl, "detail");
  const auto* RecordOf = findMember<FunctionTemplateDecl>(Context, Detail, "record_of");
  if (!RecordOf) return {};
  const auto* Unnamed = findMember<CXXRecordDecl>(Context, Detail, "unnamed_kernel");

  std::vector<Kernel> Kernels;
  for (const FunctionDecl* Instance : RecordOf->specializations()) {
    if (!Instance->hasBody()) continue;
    const QualType Key = Instance->getTemplateSpecializationArgs()->get(0).getAsType();
    const QualType Body = Instance->getTemplateSpecializationArgs()->get(1).getAsType();
    const QualType Name = cast<ClassTemplateSpecializationDecl>(Key->getAsCXXRecordDecl())
                              ->getTemplateArgs()[0]
                              .getAsType();

    Kernel& K = Kernels.emplace_back();
    K.Entry = SYCLUniqueStableNameExpr::ComputeName(Context, Key);
    if (!declaresSameEntity(Name->getAsCXXRecordDecl(), Unnamed)) K.Name = Name;
    K.Layout = std::to_string(Context.getTypeSizeInChars(Body).getQuantity()) + " bytes";
    addLayout(Context, Body, K);
    K.Body = Body;
    if (K.Location.isInvalid()) K.Location = Instance->getPointOfInstantiation();
  }
  return Kernels;
}

bool isLibraryCode(const Decl& D) {
  const NamespaceDecl* Outermost = nullptr;
  for (const DeclContext* Scope = D.getDeclContext(); Scope; Scope = Scope->getParent())
    if (const auto* Namespace = dyn_cast<NamespaceDecl>(Scope)) Outermost = Namespace;
  return (Outermost && Outermost->getName() == "sycl") ||
         D.getASTContext().getSourceManager().isInSystemHeader(D.getLocation());
}

DiagnosticBuilder reportError(DiagnosticsEngine& Diags, SourceLocation Where, StringRef Format) {
  return report(Diags, DiagnosticIDs::Error, Where, Format);
}

DiagnosticBuilder reportNote(DiagnosticsEngine& Diags, SourceLocation Where, StringRef Format) {
  return report(Diags, DiagnosticIDs::Note, Where, Format);
}

} // namespace pisycl
