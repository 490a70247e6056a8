// Math on vectors: glibc's libmvec, and the reciprocal square root.
#include "Lanes.h"
#include "Stages.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace pisycl::jit::cpu {
namespace {

/// libmvec's functions. Their error is within what SYCL allows, but for those in InlineBodies.cpp.
constexpr StringLiteral Functions[] = {"acos", "acosh", "asin",  "asinh", "atan",  "atan2", "atanh",
                                       "cbrt", "cos",   "cosh",  "erf",   "erfc",  "exp",   "exp10",
                                       "exp2", "expm1", "hypot", "log",   "log10", "log1p", "log2",
                                       "pow",  "sin",   "sinh",  "tan",   "tanh"};

const CallInst* libraryCall(const Instruction& I) {
  const auto* Call = dyn_cast<CallInst>(&I);
  const bool IsReal = I.getType()->isFloatTy() || I.getType()->isDoubleTy();
  return Call && IsReal && is_contained(Functions, stemOf(*Call)) ? Call : nullptr;
}

/// The `x` of a `1 / sqrt(x)` that may be 2 ulp off.
Value* rsqrtOperand(const Instruction& I) {
  using namespace PatternMatch;
  Value* Operand = nullptr;
  const bool Matches =
      I.getType()->isFloatTy() && match(&I, m_FDiv(m_FPOne(), m_Sqrt(m_Value(Operand))));
  return Matches && cast<FPMathOperator>(I).getFPAccuracy() >= 2 ? Operand : nullptr;
}

/// An odd value in an inactive lane would take a slow path.
Value* operand(Lanes& L, Value* Scalar) {
  return L.B.CreateFreeze(L.fillIdle(L.vector(Scalar), ConstantFP::get(Scalar->getType(), 1)));
}

/// Applies `Function` to pieces of `Count` lanes.
Value* inPieces(Lanes& L, ArrayRef<Value*> Operands, unsigned Count,
                function_ref<Value*(ArrayRef<Value*>)> Function) {
  SmallVector<Value*> Results;
  for (unsigned First = 0; First < L.Width; First += Count) {
    SmallVector<Value*> Pieces;
    for (Value* Operand : Operands)
      Pieces.push_back(L.B.CreateShuffleVector(Operand, createSequentialMask(First, Count, 0)));
    Results.push_back(Function(Pieces));
  }
  return Results.size() == 1 ? Results[0] : concatenateVectors(L.B, Results);
}

Value* callLibrary(Lanes& L, const CallInst& Call) {
  Type* T = Call.getType();
  const unsigned Bits = std::min(L.Width * T->getScalarSizeInBits(), L.Vectors.RegisterBits);
  // The narrowest log1pf is just over its 2 ulp.
  if (Bits < (T->isFloatTy() && stemOf(Call) == "log1p" ? 256 : 128)) return nullptr;

  // The name follows the x86-64 vector function ABI.
  const unsigned Count = Bits / T->getScalarSizeInBits();
  const char InstructionSet = Bits == 512 ? 'e' : Bits == 256 ? 'd' : 'b';
  const std::string Name =
      ("_ZGV" + Twine(InstructionSet) + "N" + Twine(Count) + std::string(Call.arg_size(), 'v') +
       "_" + stemOf(Call) + (T->isFloatTy() ? "f" : ""))
          .str();
  Type* Piece = FixedVectorType::get(T, Count);
  FunctionCallee Callee = L.B.GetInsertBlock()->getModule()->getOrInsertFunction(
      Name, FunctionType::get(Piece, SmallVector<Type*>(Call.arg_size(), Piece), false));
  auto& Declaration = *cast<Function>(Callee.getCallee());
  Declaration.setDoesNotAccessMemory();
  Declaration.setDoesNotThrow();
  Declaration.setWillReturn();
  Declaration.addFnAttr(Attribute::NonLazyBind);

  SmallVector<Value*> Operands;
  for (Value* Argument : Call.args()) Operands.push_back(operand(L, Argument));
  return inPieces(L, Operands, Count,
                  [&](ArrayRef<Value*> Pieces) { return L.B.CreateCall(Callee, Pieces); });
}

/// AVX-512's estimate and one Newton step. On AVX2 the estimate is coarser, and a root and a
/// division are as quick.
Value* estimateRsqrt(Lanes& L, Value* Scalar) {
  IRBuilder<>& B = L.B;
  constexpr unsigned Count = 16;
  if (L.Vectors.floatLanes() != Count || L.Width < Count) return nullptr;
  Value* X = operand(L, Scalar);
  Value* Y = inPieces(L, {X}, Count, [&](ArrayRef<Value*> Piece) {
    return B.CreateIntrinsic(Intrinsic::x86_avx512_rsqrt14_ps_512,
                             {Piece[0], Piece[0], B.getInt16(-1)});
  });
  const auto Real = [&](double Value) { return ConstantFP::get(X->getType(), Value); };
  Value* Error = B.CreateFMA(B.CreateFNeg(B.CreateFMul(X, Y)), Y, Real(1));
  Value* Refined = B.CreateFMA(B.CreateFMul(Y, Real(0.5)), Error, Y);
  // For zero and infinity the estimate is exact, and the step gives NaN.
  return B.CreateSelect(B.CreateFCmpORD(Error, Error), Refined, Y);
}

} // namespace

StringRef stemOf(const CallInst& Call) {
  StringRef Name = Call.getCalledOperand()->getName();
  if (Name.consume_front("llvm.")) return Name.split('.').first;
  if (Call.getType()->isFloatTy()) Name.consume_back("f");
  return Name;
}

bool roundsByWidth(const Instruction& I) { return libraryCall(I) || rsqrtOperand(I); }

Value* widenMath(Lanes& L, Instruction& I) {
  if (Value* Operand = rsqrtOperand(I)) return estimateRsqrt(L, Operand);
  const CallInst* Call = libraryCall(I);
  return Call ? callLibrary(L, *Call) : nullptr;
}

} // namespace pisycl::jit::cpu
