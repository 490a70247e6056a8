// The C math library, from NVIDIA's libdevice.
#include "Import.h"
#include "Job.h"
#include "Lowering.h"
#include "Primitives.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace pisycl::jit::ptx {
namespace {

#ifdef PISYCL_LIBDEVICE
alignas(4) constexpr unsigned char LibdeviceBitcode[] = {
#embed PISYCL_LIBDEVICE // ccache:disable, since it does not see this file change.
};
constexpr pi_bytes Libdevice{LibdeviceBitcode, sizeof LibdeviceBitcode};
#else
constexpr pi_bytes Libdevice{};
#endif

/// The C name for `double` of an operation that the back end lacks or only approximates, or empty.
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
  explicit MathLowering(Module& M) : M(M) {}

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
  /// Calls libdevice for each element. A second result comes back through a pointer.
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
      throw CompileError("the PTX target has no '" + Name + "' on vectors");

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
    // Not powf, whose fast form fails on a negative base.
    static constexpr StringRef HaveFastForm[] = {"cosf", "exp10f",  "expf", "log10f", "log2f",
                                                 "logf", "sincosf", "sinf", "tanf"};
    std::string Symbol = "__nv_";
    if (MayApproximate && is_contained(HaveFastForm, Name)) Symbol += "fast_";
    if (Name.starts_with("lround") || Name.starts_with("lrint")) Symbol += 'l';
    Symbol += Name;

    Function*& Known = Imported[Symbol];
    if (Known) return *Known;
    if (Libdevice.size == 0)
      throw CompileError("'" + Name + "' needs libdevice, but PiSYCL was built without CUDA");
    try {
      Known = &importFunction(M, Libdevice, Symbol);
    } catch (const CompileError&) {
      throw CompileError("the kernel calls '" + Name +
                         "', which neither a device image nor CUDA's math library defines");
    }
    return *Known;
  }

  Module& M;
  StringMap<Function*> Imported;
};

/// Gives libdevice the settings that nvcc has by default.
void answerReflection(Module& M, unsigned Capability) {
  Function* Reflect = M.getFunction("__nvvm_reflect");
  if (!Reflect) return;
  for (User* Use : make_early_inc_range(Reflect->users())) {
    auto* Call = cast<CallInst>(Use);
    StringRef Question;
    getConstantStringInfo(Call->getArgOperand(0), Question);
    const unsigned Answer = StringSwitch<unsigned>(Question)
                                .Case("__CUDA_ARCH", Capability * 10)
                                .Case("__CUDA_PREC_SQRT", 1)
                                .Default(0);
    Call->replaceAllUsesWith(ConstantInt::get(Call->getType(), Answer));
    Call->eraseFromParent();
  }
}

} // namespace

void lowerMath(Function& Kernel, unsigned Capability) {
  MathLowering Math(*Kernel.getParent());
  for (Instruction& I : make_early_inc_range(instructions(Kernel))) {
    Value* Replacement = Math.lower(I);
    if (!Replacement) continue;
    I.replaceAllUsesWith(Replacement);
    I.eraseFromParent();
  }
  answerReflection(*Kernel.getParent(), Capability);
}

} // namespace pisycl::jit::ptx
