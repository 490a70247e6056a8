// Math calls on vectors, through glibc's libmvec.
#include "Lanes.h"
#include "Stages.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace pisycl::jit::cpu {
namespace {

/// libmvec's functions. Their error is within what SYCL allows, but for two in FloatMath.cpp.
constexpr StringLiteral Functions[] = {"acos", "acosh", "asin",  "asinh", "atan",  "atan2", "atanh",
                                       "cbrt", "cos",   "cosh",  "erf",   "erfc",  "exp",   "exp10",
                                       "exp2", "expm1", "hypot", "log",   "log10", "log1p", "log2",
                                       "pow",  "sin",   "sinh",  "tan",   "tanh"};

} // namespace

StringRef stemOf(const CallInst& Call) {
  StringRef Name = Call.getCalledOperand()->getName();
  if (Name.consume_front("llvm.")) return Name.split('.').first;
  if (Call.getType()->isFloatTy()) Name.consume_back("f");
  return Name;
}

bool isInMathLibrary(const CallInst& Call) {
  return (Call.getType()->isFloatTy() || Call.getType()->isDoubleTy()) &&
         is_contained(Functions, stemOf(Call));
}

Value* widenMath(Lanes& L, CallInst& Call) {
  IRBuilder<>& B = L.B;
  Type* T = Call.getType();
  if (!isInMathLibrary(Call)) return nullptr;
  const unsigned Bits = std::min(L.Width * T->getScalarSizeInBits(), L.Vectors.RegisterBits);
  if (Bits < 128) return nullptr;

  // The name follows the x86-64 vector function ABI.
  const unsigned Count = Bits / T->getScalarSizeInBits();
  const char InstructionSet = Bits == 512 ? 'e' : Bits == 256 ? 'd' : 'b';
  const std::string Name =
      ("_ZGV" + Twine(InstructionSet) + "N" + Twine(Count) + std::string(Call.arg_size(), 'v') +
       "_" + stemOf(Call) + (T->isFloatTy() ? "f" : ""))
          .str();
  Type* Piece = FixedVectorType::get(T, Count);
  FunctionCallee Callee = Call.getModule()->getOrInsertFunction(
      Name, FunctionType::get(Piece, SmallVector<Type*>(Call.arg_size(), Piece), false));
  auto& Declaration = *cast<Function>(Callee.getCallee());
  Declaration.setDoesNotAccessMemory();
  Declaration.setDoesNotThrow();
  Declaration.setWillReturn();
  Declaration.addFnAttr(Attribute::NonLazyBind);

  // An odd value in an inactive lane would take the library's slow path.
  SmallVector<Value*> Operands;
  for (Value* Operand : Call.args())
    Operands.push_back(B.CreateFreeze(L.fillIdle(L.vector(Operand), ConstantFP::get(T, 1))));
  SmallVector<Value*> Results;
  for (unsigned First = 0; First < L.Width; First += Count) {
    SmallVector<Value*> Arguments;
    for (Value* Operand : Operands)
      Arguments.push_back(B.CreateShuffleVector(Operand, createSequentialMask(First, Count, 0)));
    Results.push_back(B.CreateCall(Callee, Arguments));
  }
  return Results.size() == 1 ? Results[0] : concatenateVectors(B, Results);
}

} // namespace pisycl::jit::cpu
