#include "Captures.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>

using namespace clang;

namespace pisycl {
namespace {

/// The value of sycl::is_device_copyable<Type>.
bool isDeclaredCopyable(Sema& S, QualType Type, SourceLocation Where) {
  const auto* Sycl =
      findMember<NamespaceDecl>(S.Context, S.Context.getTranslationUnitDecl(), "sycl");
  auto* Trait = findMember<ClassTemplateDecl>(S.Context, Sycl, "is_device_copyable");
  if (!Trait) return false;
  TemplateArgumentListInfo Arguments(Where, Where);
  Arguments.addArgument(S.getTrivialTemplateArgumentLoc(Type.getUnqualifiedType(), {}, Where));
  const QualType Answer =
      S.CheckTemplateIdType(ElaboratedTypeKeyword::None, TemplateName(Trait), Where, Arguments,
                            /*Scope=*/nullptr, /*ForNestedNameSpecifier=*/false);
  if (Answer.isNull() || !S.isCompleteType(Where, Answer)) return false;

  LookupResult Found(S, &S.Context.Idents.get("value"), Where, Sema::LookupOrdinaryName);
  S.LookupQualifiedName(Found, Answer->getAsCXXRecordDecl());
  auto* Value = Found.getAsSingle<VarDecl>();
  if (!Value) return false;
  S.MarkVariableReferenced(Where, Value);
  const APValue* Result = Value->hasInit() ? Value->evaluateValue() : nullptr;
  return Result && Result->isInt() && Result->getInt().getBoolValue();
}

bool hasOwnCopyOrDestructor(const CXXRecordDecl& Class) {
  return any_of(Class.methods(), [](const CXXMethodDecl* Method) {
    const auto* Constructor = dyn_cast<CXXConstructorDecl>(Method);
    return Method->isUserProvided() &&
           (isa<CXXDestructorDecl>(Method) || (Constructor && Constructor->isCopyConstructor()));
  });
}

class CaptureChecker {
public:
  explicit CaptureChecker(Sema& S) : S(S) {}

  /// `Blamed` is the innermost member or capture of the user's that holds `Type`, if any.
  void check(QualType Type, const FieldDecl* Blamed) {
    Type = S.Context.getBaseElementType(Type);
    const CXXRecordDecl* Class = Type->getAsCXXRecordDecl();
    if (!Class || !Class->hasDefinition()) return;
    const bool IsUsers = !isLibraryCode(*Class);
    if (IsUsers && Class->isLambda()) checkKinds(*Class);

    const SourceLocation Where = Blamed ? Blamed->getLocation() : Class->getLocation();
    if (!Class->isLambda() && !Class->isTriviallyCopyable() && isDeclaredCopyable(S, Type, Where))
      return;
    const bool IsHostAccessor = !IsUsers && Class->getName() == "host_accessor";
    if ((IsHostAccessor || hasOwnCopyOrDestructor(*Class)) && (Blamed || IsUsers)) {
      if (Reported.insert(Blamed).second)
        reportError(S.Diags, Where, "a SYCL kernel cannot hold %0, which is not device copyable")
            << (Blamed ? Blamed->getType().getUnqualifiedType() : Type);
      return;
    }
    for (const CXXBaseSpecifier& Base : Class->bases()) check(Base.getType(), Blamed);
    for (const FieldDecl* Field : Class->fields())
      check(Field->getType(), IsUsers ? Field : Blamed);
  }

private:
  void checkKinds(const CXXRecordDecl& Lambda) {
    for (const LambdaCapture& Capture : Lambda.captures()) {
      if (Capture.getCaptureKind() == LCK_ByRef)
        reportError(S.Diags, Capture.getLocation(), "a SYCL kernel cannot capture %0 by reference")
            << Capture.getCapturedVar();
      else if (Capture.getCaptureKind() == LCK_This && Capture.isImplicit())
        reportError(S.Diags, Capture.getLocation(),
                    "a SYCL kernel cannot capture 'this' implicitly; capture '*this' or a copy of "
                    "the member");
    }
  }

  Sema& S;
  llvm::SmallPtrSet<const FieldDecl*, 4> Reported;
};

} // namespace

void checkCaptures(Sema& S, const Kernel& K) { CaptureChecker(S).check(K.Body, nullptr); }

} // namespace pisycl
