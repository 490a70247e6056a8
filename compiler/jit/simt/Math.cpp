// From math in the IR to calls of a vendor's library.
#include "Job.h"
#include "Primitives.h"
#include "Simt.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace pisycl::jit::simt {
namespace {

/// The C name for `double` of an operation that a back end lacks or only approximates, or empty.
StringRef missingOperation(const Instruction& I) {
  if (I.getOpcode() == Instruction::FRem) return "fmod";
  const auto* Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call) return "";
  static constexpr StringRef Missing[] = {
      "acos",  "asin",  "atan",   "atan2",   "cos",    "cosh",     "exp",  "exp10", "exp2",
      "frexp", "ldexp", "llrint", "llround", "log",    "log10",    "log2", "lrint", "lround",
      "modf",  "pow",   "powi",   "sin",     "sincos", "sincospi", "sinh", "tan",   "tanh"};
  const StringRef Name = Intrinsic::getBaseName(Call->getIntrinsicID()).substr(strlen("llvm."));
  return is_contained(Missing, Name) ? Name : "";
}

class MathLowering {
public:
  MathLowering(Module& M, MathLibrary Library) : M(M), Library(Library) {}

  /// Null if `I` stays.
  Value* lower(Instruction& I) {
    IRBuilder<> B(&I);
    const bool MayApproximate = isa<FPMathOperator>(I) && I.hasApproxFunc();
    const auto* Call = dyn_cast<CallInst>(&I);
    const SmallVector<Value*> Arguments(Call ? Call->args() : std::as_const(I).operands());
    if (const StringRef Name = missingOperation(I); !Name.empty())
      return expand(B, Name, MayApproximate, I.getType(), Arguments);
    if (!Call || Call->isInlineAsm() || isa<IntrinsicInst>(Call) || primitiveOf(I)) return nullptr;

    const StringRef Name = Call->getCalledOperand()->getName();
    Function& Callee = import(Name, MayApproximate);
    if (Callee.getFunctionType() != Call->getFunctionType())
      throw CompileError("the kernel calls '" + Name + "' with other types than C's");
    return B.CreateCall(&Callee, Arguments);
  }

private:
  /// Calls the library for each element. A second result comes back through a pointer.
  Value* expand(IRBuilder<>& B, StringRef Name, bool MayApproximate, Type* Result,
                ArrayRef<Value*> Arguments) {
    if (auto* Vector = dyn_cast<FixedVectorType>(Result)) {
      Value* All = PoisonValue::get(Vector);
      for (uint64_t Lane = 0; Lane < Vector->getNumElements(); ++Lane) {
        SmallVector<Value*> Elements;
        for (Value* A : Arguments)
          Elements.push_back(A->getType()->isVectorTy() ? B.CreateExtractElement(A, Lane) : A);
        Value* One = expand(B, Name, MayApproximate, Vector->getElementType(), Elements);
        All = B.CreateInsertElement(All, One, Lane);
      }
      return All;
    }
    if (Arguments[0]->getType()->isVectorTy())
      throw CompileError("a GPU has no '" + Name + "' on vectors");

    Function& Callee =
        import(Name.str() + (Arguments[0]->getType()->isDoubleTy() ? "" : "f"), MayApproximate);
    SmallVector<Value*> Passed;
    for (const auto [Given, Wanted] : zip(Arguments, Callee.args()))
      Passed.push_back(convert(B, Given, Wanted.getType()));
    IRBuilder<> Top(&B.GetInsertBlock()->getParent()->getEntryBlock().front());
    while (Passed.size() < Callee.arg_size()) Passed.push_back(Top.CreateAlloca(B.getInt64Ty()));
    Value* Returned = B.CreateCall(&Callee, Passed);
    if (!Result->isStructTy()) return convert(B, Returned, Result);

    Value* Pair = PoisonValue::get(Result);
    for (const unsigned Member : {1, 0}) {
      Type* Wanted = Result->getStructElementType(Member);
      Type* Stored = Wanted->isIntegerTy() ? B.getInt32Ty() : Passed[0]->getType();
      Value* Part = Passed.size() > 1 ? B.CreateLoad(Stored, Passed.pop_back_val()) : Returned;
      Pair = B.CreateInsertValue(Pair, convert(B, Part, Wanted), Member);
    }
    return Pair;
  }

  static Value* convert(IRBuilder<>& B, Value* V, Type* To) {
    return To->isIntegerTy() ? B.CreateSExtOrTrunc(V, To) : B.CreateFPCast(V, To);
  }

  Function& import(StringRef Name, bool MayApproximate) {
    Function*& Known = Imported[MayApproximate][Name];
    if (!Known) Known = &Library(M, Name, MayApproximate);
    return *Known;
  }

  Module& M;
  MathLibrary Library;
  std::array<StringMap<Function*>, 2> Imported;
};

} // namespace

void lowerMath(Function& Kernel, MathLibrary Library) {
  MathLowering Math(*Kernel.getParent(), Library);
  for (Instruction& I : make_early_inc_range(instructions(Kernel))) {
    Value* Replacement = Math.lower(I);
    if (!Replacement) continue;
    I.replaceAllUsesWith(Replacement);
    I.eraseFromParent();
  }
}

} // namespace pisycl::jit::simt
