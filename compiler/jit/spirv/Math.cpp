// The C math library and LLVM's intrinsics for it, from OpenCL's extended instructions.
#include "Job.h"
#include "Lowering.h"
#include "Spaces.h"

#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace pisycl::jit::spirv {
namespace {

using enum OpenCLLIB::Entrypoints;

/// By the name of C's function for `double`, or of the intrinsic.
constexpr std::pair<StringRef, OpenCLLIB::Entrypoints> Functions[] = {{"acos", Acos},
                                                                      {"acosh", Acosh},
                                                                      {"asin", Asin},
                                                                      {"asinh", Asinh},
                                                                      {"atan", Atan},
                                                                      {"atan2", Atan2},
                                                                      {"atanh", Atanh},
                                                                      {"cbrt", Cbrt},
                                                                      {"ceil", Ceil},
                                                                      {"copysign", Copysign},
                                                                      {"cos", Cos},
                                                                      {"cosh", Cosh},
                                                                      {"erf", Erf},
                                                                      {"erfc", Erfc},
                                                                      {"exp", Exp},
                                                                      {"exp10", Exp10},
                                                                      {"exp2", Exp2},
                                                                      {"expm1", Expm1},
                                                                      {"fabs", Fabs},
                                                                      {"floor", Floor},
                                                                      {"fma", Fma},
                                                                      {"fmax", Fmax},
                                                                      {"fmin", Fmin},
                                                                      {"fmod", Fmod},
                                                                      {"frexp", Frexp},
                                                                      {"hypot", Hypot},
                                                                      {"ilogb", Ilogb},
                                                                      {"ldexp", Ldexp},
                                                                      {"lgamma", Lgamma},
                                                                      {"lgamma_r", Lgamma_r},
                                                                      {"log", Log},
                                                                      {"log10", Log10},
                                                                      {"log1p", Log1p},
                                                                      {"log2", Log2},
                                                                      {"logb", Logb},
                                                                      {"modf", Modf},
                                                                      {"nextafter", Nextafter},
                                                                      {"pow", Pow},
                                                                      {"remainder", Remainder},
                                                                      {"remquo", Remquo},
                                                                      {"rint", Rint},
                                                                      {"round", Round},
                                                                      {"sin", Sin},
                                                                      {"sincos", Sincos},
                                                                      {"sinh", Sinh},
                                                                      {"sqrt", Sqrt},
                                                                      {"tan", Tan},
                                                                      {"tanh", Tanh},
                                                                      {"tgamma", Tgamma},
                                                                      {"trunc", Trunc},
                                                                      {"nearbyint", Rint},
                                                                      {"roundeven", Rint},
                                                                      {"lrint", Rint},
                                                                      {"llrint", Rint},
                                                                      {"lround", Round},
                                                                      {"llround", Round},
                                                                      {"scalbn", Ldexp},
                                                                      {"scalbln", Ldexp},
                                                                      {"minnum", Fmin},
                                                                      {"minimumnum", Fmin},
                                                                      {"maxnum", Fmax},
                                                                      {"maximumnum", Fmax},
                                                                      {"fmuladd", Mad},
                                                                      {"powi", Pown},
                                                                      {"lgammaf_r", Lgamma_r}};

std::optional<OpenCLLIB::Entrypoints> functionNamed(StringRef Name) {
  for (const auto& [Known, Which] : Functions)
    if (Name.starts_with(Known) && is_contained({"", "f"}, Name.substr(Known.size()))) return Which;
  return std::nullopt;
}

/// OpenCL's functions take `int`, and not every driver has them for `half`.
Value* promoted(Value* V, IRBuilder<>& B) {
  if (V->getType()->isHalfTy()) return B.CreateFPExt(V, B.getFloatTy());
  if (!V->getType()->isIntegerTy(64)) return V;
  Value* Narrow = B.CreateTrunc(V, B.getInt32Ty());
  return B.CreateSelect(
      B.CreateICmpEQ(B.CreateSExt(Narrow, V->getType()), V), Narrow,
      B.CreateSelect(B.CreateIsNeg(V), B.getInt32(1U << 31), B.getInt32(~0U >> 1)));
}

Value* converted(Value* V, Type* To, IRBuilder<>& B) {
  return B.CreateCast(CastInst::getCastOpcode(V, true, To, true), V, To);
}

Value* lowerCall(Instruction& I, OpenCLLIB::Entrypoints Which, ArrayRef<Value*> Given,
                 IRBuilder<>& B) {
  SmallVector<Value*> Arguments;
  SmallVector<Value*> Destinations;
  for (Value* Each : Given)
    Each->getType()->isPointerTy() ? Destinations.push_back(Each)
                                   : Arguments.push_back(promoted(Each, B));
  Type* Real = Arguments[0]->getType();
  const bool HasSecondInteger = Which == Frexp || Which == Remquo || Which == Lgamma_r;
  if (!HasSecondInteger && Which != Modf && Which != Sincos)
    return converted(callBuiltin(B, Which, Which == Ilogb ? B.getInt32Ty() : Real, Arguments),
                     I.getType(), B);

  // The second result comes through a private variable.
  Type* Second = HasSecondInteger ? B.getInt32Ty() : Real;
  Arguments.push_back(&addVariable(*I.getFunction(), Second, Align(8)));
  Value* First = callBuiltin(B, Which, Real, Arguments);
  Value* Results[] = {First, B.CreateLoad(Second, Arguments.back())};
  for (const auto [Result, Destination] : zip(reverse(Results), reverse(Destinations)))
    B.CreateStore(Result, Destination);
  if (!I.getType()->isStructTy()) return First;
  Value* Pair = PoisonValue::get(I.getType());
  for (const auto [Index, Result] : enumerate(Results))
    Pair = B.CreateInsertValue(Pair, converted(Result, I.getType()->getStructElementType(Index), B),
                               Index);
  return Pair;
}

} // namespace

void shareProducts(Function& Kernel) {
  DenseMap<std::pair<Value*, Value*>, SmallVector<IntrinsicInst*>> ByProduct;
  for (Instruction& I : instructions(Kernel))
    if (auto* Call = dyn_cast<IntrinsicInst>(&I);
        Call && Call->getIntrinsicID() == Intrinsic::fmuladd)
      ByProduct[{Call->getArgOperand(0), Call->getArgOperand(1)}].push_back(Call);
  for (const auto& [Factors, Calls] : ByProduct) {
    if (Calls.size() == 1) continue;
    for (IntrinsicInst* Call : Calls) {
      IRBuilder<> B(Call);
      Call->replaceAllUsesWith(
          B.CreateFAddFMF(B.CreateFMulFMF(Call->getArgOperand(0), Call->getArgOperand(1), Call),
                          Call->getArgOperand(2), Call));
      Call->eraseFromParent();
    }
  }
}

void lowerMath(Function& Entry) {
  replaceEach(Entry, [](Instruction& I, IRBuilder<>& B) -> Value* {
    if (I.getOpcode() == Instruction::FRem)
      return lowerCall(I, Fmod, {I.getOperand(0), I.getOperand(1)}, B);
    auto* Call = dyn_cast<CallInst>(&I);
    if (!Call || builtinOf(*Call)) return nullptr;
    if (Call->isInlineAsm()) throw CompileError("the SPIR-V target has no inline assembly");
    const Intrinsic::ID Id = Call->getIntrinsicID();
    if (is_contained({Intrinsic::ctpop, Intrinsic::ctlz, Intrinsic::cttz}, Id)) {
      return callBuiltin(B,
                         Id == Intrinsic::ctpop  ? Popcount
                         : Id == Intrinsic::ctlz ? Clz
                                                 : Ctz,
                         I.getType(), Call->getArgOperand(0));
    }
    const StringRef Given = Id == Intrinsic::not_intrinsic
                                ? Call->getCalledOperand()->getName()
                                : Intrinsic::getBaseName(Id).substr(strlen("llvm."));
    const auto Which = functionNamed(Given);
    if (!Which || Call->arg_empty() || !Call->getArgOperand(0)->getType()->isFloatingPointTy())
      throw CompileError("the kernel calls '" + Call->getCalledOperand()->getName() +
                         "', which neither a device image nor OpenCL's math library defines");
    return lowerCall(I, *Which, SmallVector<Value*>(Call->args()), B);
  });
}

} // namespace pisycl::jit::spirv
