#include "Attributes.h"

#include "Kernels.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Sema/ParsedAttr.h>
#include <pi/image.h>

using namespace clang;

namespace pisycl {
namespace {

/// SYCL_EXTERNAL. Unlike [[clang::sycl_external]], it may stand anywhere among the specifiers.
struct ExternalAttribute : ParsedAttrInfo {
  ExternalAttribute() {
    static constexpr Spelling Names[] = {{ParsedAttr::AS_GNU, "pisycl_external"}};
    Spellings = Names;
  }

  AttrHandling handleDeclAttribute(Sema&, Decl* D, const ParsedAttr& Parsed) const override {
    if (isa<FunctionDecl>(D) && D->getLangOpts().SYCLIsDevice)
      D->addAttr(SYCLExternalAttr::CreateImplicit(D->getASTContext(), Parsed.getRange()));
    return AttributeApplied;
  }
};

const ParsedAttrInfoRegistry::Add<ExternalAttribute> External("pisycl-external", "");

} // namespace

std::vector<ImageProperty> attributeProperties(const FunctionDecl&) { return {}; }

} // namespace pisycl
