#include "Attributes.h"

#include "Kernels.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Sema/EnterExpressionEvaluationContext.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/Template.h>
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

/// The attributes of kernels. A macro in kernel_entry.hpp adds the attribute's name as a
/// first argument. Clang then keeps one on a function's type as an AnnotateTypeAttr, and we keep
/// one on a declaration as an AnnotateAttr.
struct KernelAttribute : ParsedAttrInfo {
  KernelAttribute() {
    // The parser asks for the bare name before it reads the arguments.
    static constexpr Spelling Names[] = {{ParsedAttr::AS_CXX11, "sycl::reqd_work_group_size"},
                                         {ParsedAttr::AS_CXX11, "reqd_work_group_size"},
                                         {ParsedAttr::AS_CXX11, "sycl::work_group_size_hint"},
                                         {ParsedAttr::AS_CXX11, "work_group_size_hint"},
                                         {ParsedAttr::AS_CXX11, "sycl::reqd_sub_group_size"},
                                         {ParsedAttr::AS_CXX11, "intel::reqd_sub_group_size"},
                                         {ParsedAttr::AS_CXX11, "reqd_sub_group_size"},
                                         {ParsedAttr::AS_CXX11, "sycl::device_has"},
                                         {ParsedAttr::AS_CXX11, "device_has"},
                                         {ParsedAttr::AS_CXX11, "sycl::pisycl_ignored"},
                                         {ParsedAttr::AS_CXX11, "pisycl_ignored"}};
    Spellings = Names;
    AttrKind = ParsedAttr::AT_AnnotateType;
    NumArgs = 1;
    OptArgs = 15;
  }

  AttrHandling handleDeclAttribute(Sema& S, Decl* D, const ParsedAttr& Parsed) const override {
    SmallVector<Expr*> Arguments;
    for (unsigned Index = 1; Index < Parsed.getNumArgs(); ++Index)
      Arguments.push_back(Parsed.getArgAsExpr(Index));
    Attr* Annotation = S.CreateAnnotationAttr(Parsed, Parsed.getAttrName()->getName(), Arguments);
    if (Annotation && S.getLangOpts().SYCLIsDevice) D->addAttr(Annotation);
    return AttributeApplied;
  }
};

const ParsedAttrInfoRegistry::Add<ExternalAttribute> External("pisycl-external", "");
const ParsedAttrInfoRegistry::Add<KernelAttribute> OfKernel("pisycl-kernel", "");

/// Tells a scope which local declarations of an instantiated function stand for those that an
/// expression in its template names. A declaration and its instantiation have one location.
class LocalNames : public DynamicRecursiveASTVisitor {
public:
  LocalNames(LocalInstantiationScope& Scope, const FunctionDecl& Function)
      : Scope(Scope), Function(Function) {}

  bool VisitDeclRefExpr(DeclRefExpr* Use) override { return add(*Use->getDecl()); }
  bool VisitTypedefType(TypedefType* Use) override { return add(*Use->getDecl()); }
  bool VisitTagType(TagType* Use) override { return add(*Use->getDecl()); }

private:
  bool add(const Decl& Pattern) {
    if (!Pattern.getDeclContext()->isFunctionOrMethod() || Pattern.isTemplateParameter() ||
        !Known.insert(&Pattern).second)
      return true;
    for (const DeclContext* Outer = &Function; Outer; Outer = Outer->getParent())
      for (Decl* Local : Outer->decls())
        if (Local->getLocation() == Pattern.getLocation() &&
            Local->getKind() == Pattern.getKind()) {
          Scope.InstantiatedLocal(&Pattern, Local);
          return true;
        }
    return false;
  }

  LocalInstantiationScope& Scope;
  const FunctionDecl& Function;
  llvm::SmallPtrSet<const Decl*, 4> Known;
};

/// Clang does not instantiate the arguments of an annotation on a type. Null on failure.
Expr* instantiate(Sema& S, Expr* Argument, const FunctionDecl& Function) {
  if (!Argument->isInstantiationDependent()) return Argument;
  auto* Instance = const_cast<FunctionDecl*>(&Function);
  const Sema::InstantiatingTemplate Instantiating(S, Argument->getExprLoc(), Instance);
  const Sema::ContextRAII InFunction(S, Instance);
  const EnterExpressionEvaluationContext CapturesNothing(
      S, Sema::ExpressionEvaluationContext::Unevaluated);
  LocalInstantiationScope Scope(S);
  if (!LocalNames(Scope, Function).TraverseStmt(Argument)) return nullptr;
  // As a constraint does, the argument still names the parameters of every enclosing template.
  const MultiLevelTemplateArgumentList Arguments = S.getTemplateInstantiationArgs(
      Instance, /*DC=*/nullptr, /*Final=*/false, std::nullopt, /*RelativeToPrimary=*/true,
      /*Pattern=*/nullptr, /*ForConstraintInstantiation=*/true);
  Expr* Result = S.SubstExpr(Argument, Arguments).get();

  // This instantiates the constants and the functions that it uses.
  const EnterExpressionEvaluationContext Constant(
      S, Sema::ExpressionEvaluationContext::ConstantEvaluated);
  if (Result) S.MarkDeclarationsReferencedInExpr(Result, /*SkipLocalVariables=*/true);
  return Result;
}

/// Nothing unless each argument is an integer or an enumerator that is not negative.
std::optional<SmallVector<uint64_t>> evaluate(Sema& S, const FunctionDecl& Function,
                                              ArrayRef<Expr*> Arguments) {
  SmallVector<uint64_t> Values;
  for (Expr* Argument : Arguments) {
    const Expr* Instance = instantiate(S, Argument, Function);
    Expr::EvalResult Value;
    if (!Instance || Instance->isValueDependent() || !Instance->EvaluateAsInt(Value, S.Context) ||
        Value.Val.getInt().isNegative())
      return std::nullopt;
    Values.push_back(Value.Val.getInt().getLimitedValue());
  }
  return Values;
}

template <class Annotation>
void addProperty(Sema& S, const FunctionDecl& Function, const Annotation& Attribute,
                 std::vector<ImageProperty>& Properties) {
  const StringRef Name = Attribute.getAnnotation();
  const auto Values = [&] {
    return evaluate(S, Function, {Attribute.args_begin(), Attribute.args_end()});
  };
  const auto Reject = [&](StringRef Wanted) {
    reportError(S.Diags, Attribute.getLocation(), "'%0' takes %1") << Name << Wanted;
  };
  const auto AddSizes = [&](size_t Most, uint32_t Type, StringRef Wanted) {
    const auto Sizes = Values();
    if (!Sizes || Sizes->empty() || Sizes->size() > Most || is_contained(*Sizes, 0U))
      return Reject(Wanted);
    Properties.push_back({Name.str(), Type, asBytes(ArrayRef(*Sizes)).str()});
  };

  if (Name == PI_PROPERTY_REQD_SUB_GROUP_SIZE) {
    AddSizes(1, PI_PROPERTY_INTEGER, "a positive integer constant");
  } else if (Name == PI_PROPERTY_REQD_WORK_GROUP_SIZE || Name == PI_PROPERTY_WORK_GROUP_SIZE_HINT) {
    AddSizes(3, PI_PROPERTY_BYTES, "one to three positive integer constants");
  } else if (Name == PI_PROPERTY_DEVICE_HAS) {
    const auto Aspects = Values();
    if (!Aspects || any_of(*Aspects, [](uint64_t Aspect) { return Aspect >= 64; }))
      return Reject("constants of the type sycl::aspect");
    uint64_t Bits = 0;
    for (const uint64_t Aspect : *Aspects) Bits |= uint64_t{1} << Aspect;
    Properties.push_back({Name.str(), PI_PROPERTY_INTEGER, asBytes(ArrayRef(Bits)).str()});
  }
}

} // namespace

std::vector<ImageProperty> attributeProperties(Sema& S, const FunctionDecl& Function) {
  std::vector<ImageProperty> Properties;
  for (const auto* Attribute : Function.specific_attrs<AnnotateAttr>())
    addProperty(S, Function, *Attribute, Properties);
  for (const FunctionDecl* Declaration : Function.redecls()) {
    const TypeSourceInfo* Written = Declaration->getTypeSourceInfo();
    if (!Written) continue;
    for (auto Type = Written->getTypeLoc().getAs<AttributedTypeLoc>(); Type;
         Type = Type.getModifiedLoc().getAs<AttributedTypeLoc>())
      if (const auto* Attribute = Type.getAttrAs<AnnotateTypeAttr>())
        addProperty(S, Function, *Attribute, Properties);
  }
  return Properties;
}

} // namespace pisycl
