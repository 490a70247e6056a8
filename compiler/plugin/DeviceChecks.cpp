#include "DeviceChecks.h"

#include "DeviceModule.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/FileManager.h>
#include <clang/Basic/SourceManager.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/Path.h>

#include <set>

using namespace llvm;
using clang::SourceLocation;

namespace pisycl {
namespace {

bool isMathFunction(StringRef Name) {
  static const StringSet<> Names = {
      "acos",      "acosh",     "asin",      "asinh", "atan",      "atan2",  "atanh",  "cbrt",
      "ceil",      "copysign",  "cos",       "cosh",  "erf",       "erfc",   "exp",    "exp10",
      "exp2",      "expm1",     "fabs",      "fdim",  "floor",     "fma",    "fmax",   "fmin",
      "fmod",      "frexp",     "hypot",     "ilogb", "ldexp",     "lgamma", "llrint", "llround",
      "log",       "log10",     "log1p",     "log2",  "logb",      "lrint",  "lround", "modf",
      "nan",       "nearbyint", "nextafter", "pow",   "remainder", "remquo", "rint",   "round",
      "roundeven", "scalbln",   "scalbn",    "sin",   "sincos",    "sinh",   "sqrt",   "tan",
      "tanh",      "tgamma",    "trunc",     "cabs",  "cacos",     "cacosh", "carg",   "casin",
      "casinh",    "catan",     "catanh",    "ccos",  "ccosh",     "cexp",   "clog",   "cpow",
      "cproj",     "csin",      "csinh",     "csqrt", "ctan",      "ctanh"};
  Name.consume_back("_r");
  return Names.contains(Name) || (Name.consume_back("f") && Names.contains(Name));
}

/// What a call of this undefined function amounts to, or "" if it is just a call.
StringRef meaningOfCall(StringRef Name) {
  if (Name == "__cxa_allocate_exception" || Name == "__cxa_throw" || Name == "__cxa_rethrow")
    return "throw an exception";
  for (const StringRef Operator : {"_Znw", "_Zna", "_Zdl", "_Zda"})
    if (Name.starts_with(Operator)) return "allocate or free memory";
  if (is_contained({"malloc", "calloc", "realloc", "aligned_alloc", "free"}, Name))
    return "allocate or free memory";
  if (Name == "__dynamic_cast" || Name.starts_with("__cxa_bad_"))
    return "use run-time type information";
  if (Name.starts_with("__cxa_guard_") || Name == "__cxa_atexit")
    return "initialize a static variable at run time";
  return "";
}

/// Clang loads the table from the object, and then the function from the table. Device data is
/// otherwise reached through generic pointers, so the table stands out by its address space.
bool isVirtualCall(const CallBase& Call) {
  const auto* Slot = dyn_cast<LoadInst>(Call.getCalledOperand());
  return Slot && Slot->getPointerAddressSpace() == GlobalAddressSpace;
}

bool isLongDouble(const Value* V) {
  return V->getType()->isX86_FP80Ty() || V->getType()->isFP128Ty();
}

/// The IR has only a null pointer for one. A nested lambda is a function of its own.
const clang::Stmt* findTypeid(const clang::Stmt* S) {
  if (!S || isa<clang::LambdaExpr>(S)) return nullptr;
  if (isa<clang::CXXTypeidExpr>(S)) return S;
  for (const clang::Stmt* Child : S->children())
    if (const clang::Stmt* Found = findTypeid(Child)) return Found;
  return nullptr;
}

class Checker {
public:
  Checker(clang::CodeGenerator& Generator, clang::ASTContext& Context)
      : Generator(Generator), Sources(Context.getSourceManager()), Diags(Context.getDiagnostics()) {
  }

  void visit(const Function& F) {
    if (!Visited.insert(&F).second) return;
    const clang::Decl* D = declOf(F);
    if (const clang::Stmt* Typeid = D ? findTypeid(D->getBody()) : nullptr)
      reportError(Diags, Typeid->getBeginLoc(),
                  "SYCL device code cannot use run-time type information");
    Active.insert(&F);
    for (const Instruction& I : instructions(F)) {
      Path.push_back(&I);
      check(I);
      Path.pop_back();
    }
    Active.erase(&F);
  }

private:
  void check(const Instruction& I) {
    if (isLongDouble(&I) || any_of(I.operand_values(), isLongDouble))
      forbid("use 'long double' or another type wider than 'double'");
    if (const auto* Call = dyn_cast<CallBase>(&I)) {
      if (Call->isInlineAsm())
        forbid("use inline assembly");
      else if (Call->isIndirectCall())
        forbid(isVirtualCall(*Call) ? "call a virtual function"
                                    : "call through a function pointer");
    }
    if (const auto* Alloca = dyn_cast<AllocaInst>(&I); Alloca && !Alloca->isStaticAlloca())
      forbid("use an array of variable length");
    for (const Value* Operand : I.operand_values()) checkOperand(*Operand);
  }

  void checkOperand(const Value& V) {
    if (const auto* F = dyn_cast<Function>(&V))
      checkFunction(*F);
    else if (const auto* Variable = dyn_cast<GlobalVariable>(&V))
      checkVariable(*Variable);
    else if (const auto* C = dyn_cast<Constant>(&V))
      for (const Value* Part : C->operand_values()) checkOperand(*Part);
  }

  void checkFunction(const Function& F) {
    if (Active.contains(&F)) return forbid("call '" + nameOf(F) + "' recursively");
    if (isSuppliedByJit(F)) return;
    if (const StringRef Meaning = meaningOfCall(F.getName()); !Meaning.empty())
      return forbid(Meaning.str());
    if (F.isVarArg()) return forbid("call the variadic function '" + nameOf(F) + "'");
    if (!F.isDeclaration()) return visit(F);
    const clang::Decl* D = declOf(F);
    if (!D || !D->getMostRecentDecl()->hasAttr<clang::SYCLExternalAttr>())
      forbid("call '" + nameOf(F) + "', which is neither defined in this file nor SYCL_EXTERNAL",
             D);
  }

  void checkVariable(const GlobalVariable& Variable) {
    const StringRef Name = Variable.getName();
    if (Name.starts_with("_ZGV")) return; // A guard: its variable is reported.
    if (!Variable.isConstant())
      return forbid("use the global variable '" + nameOf(Variable) +
                        "', which is not a compile-time constant; capture a copy of it",
                    declOf(Variable));
    if (Variable.isDeclaration())
      return forbid("use '" + nameOf(Variable) + "', which is not defined in this file",
                    declOf(Variable));
    if (Visited.insert(&Variable).second) checkOperand(*Variable.getInitializer());
  }

  /// Reports the instruction at the end of the path.
  void forbid(const std::string& What, const clang::Decl* Subject = nullptr) {
    const auto IsUsers = [&](const Instruction* I) {
      const clang::Decl* D = declOf(*I->getFunction());
      return D && !D->isImplicit() && !isLibraryCode(*D) && !isKernelEntry(*I->getFunction());
    };
    const auto LastOfUser = find_if(reverse(Path), IsUsers);
    const size_t Blamed =
        LastOfUser == Path.rend() ? Path.size() - 1 : Path.rend() - LastOfUser - 1;
    const SourceLocation Where = locationOf(*Path[Blamed]);
    const auto Line = Sources.getSpellingLineNumber(Where);
    if (!Reported.emplace(Sources.getFileID(Where), Line, What).second) return;

    reportError(Diags, Where, "SYCL device code cannot %0") << What;
    for (size_t Step = Blamed + 1; Step < Path.size(); ++Step)
      reportNote(Diags, locationOf(*Path[Step]), "by way of '%0'")
          << nameOf(*Path[Step]->getFunction());
    if (Subject) reportNote(Diags, Subject->getLocation(), "declared here");
    for (size_t Step = Blamed; Step-- > 0;)
      if (IsUsers(Path[Step]))
        reportNote(Diags, locationOf(*Path[Step]), "'%0' is called here")
            << nameOf(*Path[Step + 1]->getFunction());
  }

  SourceLocation locationOf(const Instruction& I) const {
    const Instruction* Located = &I;
    while (Located && !Located->getDebugLoc()) Located = Located->getNextNode();
    if (const DILocation* Line = Located ? Located->getDebugLoc().get() : nullptr) {
      SmallString<256> Name(Line->getFilename());
      sys::path::make_absolute(Line->getDirectory(), Name);
      const auto File = Sources.getFileManager().getOptionalFileRef(Name);
      if (File && Line->getLine() && Sources.translateFile(*File).isValid())
        return Sources.translateFileLineCol(*File, Line->getLine(),
                                            std::max(Line->getColumn(), 1U));
    }
    const clang::Decl* D = declOf(*I.getFunction());
    return D ? D->getLocation() : SourceLocation();
  }

  const clang::Decl* declOf(const GlobalValue& V) const {
    return Generator.GetDeclForMangledName(V.getName());
  }

  std::string nameOf(const GlobalValue& V) const {
    const auto* D = dyn_cast_or_null<clang::NamedDecl>(declOf(V));
    if (!D) return demangle(V.getName());
    const auto* Method = dyn_cast<clang::CXXMethodDecl>(D);
    return Method && Method->getParent()->isLambda() ? "(lambda)" : D->getQualifiedNameAsString();
  }

  clang::CodeGenerator& Generator;
  clang::SourceManager& Sources;
  clang::DiagnosticsEngine& Diags;
  SmallPtrSet<const GlobalValue*, 32> Visited;
  SmallPtrSet<const Function*, 32> Active;
  std::vector<const Instruction*> Path; ///< The calls from the root, then the current instruction.
  std::set<std::tuple<clang::FileID, unsigned, std::string>> Reported;
};

} // namespace

bool isSuppliedByJit(const Function& F) {
  if (!F.isDeclaration()) return false;
  const StringRef Name = F.getName();
  return F.isIntrinsic() || Name.starts_with("__pisycl_") || isMathFunction(Name) ||
         isLibraryThrow(F) ||
         is_contained({"__assert_fail", "abort", "printf", "memcmp", "memchr", "strlen", "strcmp",
                       "div", "ldiv", "lldiv", "__mulsc3", "__muldc3", "__divsc3", "__divdc3"},
                      Name);
}

void checkDeviceCode(ArrayRef<Function*> Roots, clang::CodeGenerator& Generator,
                     clang::ASTContext& Context) {
  Checker Check(Generator, Context);
  for (const Function* Root : Roots) Check.visit(*Root);
}

} // namespace pisycl
