// `half` for a device without it: 16 bits that are only moved, and arithmetic in float.
#include "Lowering.h"

#include <cmath>

using namespace llvm;

namespace pisycl::jit::spirv {
namespace {

constexpr unsigned FractionBits = 10;
constexpr uint64_t Sign = 0x8000;
constexpr uint64_t Infinite = 0x7c00;
constexpr uint64_t SmallestNormal = 0x400;

Value* toFloat(Value* Half, IRBuilder<>& B) {
  Value* Bits = B.CreateZExt(B.CreateBitCast(Half, B.getInt16Ty()), B.getInt32Ty());
  Value* Magnitude = B.CreateAnd(Bits, Sign - 1);
  Value* Rebias = B.CreateSelect(B.CreateICmpUGE(Magnitude, B.getInt32(Infinite)),
                                 B.getInt32(224 << 23), B.getInt32(112 << 23));
  Value* Subnormal = B.CreateFMul(B.CreateSIToFP(Magnitude, B.getFloatTy()),
                                  ConstantFP::get(B.getFloatTy(), 0x1p-24));
  Value* Result = B.CreateSelect(B.CreateICmpULT(Magnitude, B.getInt32(SmallestNormal)),
                                 B.CreateBitCast(Subnormal, B.getInt32Ty()),
                                 B.CreateAdd(B.CreateShl(Magnitude, 23 - FractionBits), Rebias));
  return B.CreateBitCast(B.CreateOr(Result, B.CreateShl(B.CreateAnd(Bits, Sign), 16)),
                         B.getFloatTy());
}

/// From a float or a double, to the nearest and then to even.
Value* toHalf(Value* Real, IRBuilder<>& B) {
  Type* T = Real->getType();
  const unsigned Width = T->getScalarSizeInBits();
  const int Fraction = T->getFPMantissaWidth() - 1;
  const unsigned Dropped = Fraction - FractionBits;
  const auto BitsOf = [&](Value* V) { return B.CreateBitCast(V, B.getIntNTy(Width)); };
  const auto Number = [&](double X) { return BitsOf(ConstantFP::get(T, X)); };
  Value* Magnitude = B.CreateAnd(BitsOf(Real), APInt::getSignedMaxValue(Width));
  Value* Tie = B.CreateAdd(B.CreateAnd(B.CreateLShr(Magnitude, Dropped), 1),
                           B.getIntN(Width, (uint64_t{1} << (Dropped - 1)) - 1));
  Value* Result = B.CreateLShr(B.CreateAdd(B.CreateSub(Magnitude, Number(0x1p-15)), Tie), Dropped);
  // Adding this number rounds to a multiple of the smallest half.
  Constant* Rounder = ConstantFP::get(T, std::ldexp(1.0, Fraction - 24));
  Value* Subnormal =
      B.CreateSub(BitsOf(B.CreateFAdd(B.CreateBitCast(Magnitude, T), Rounder)), BitsOf(Rounder));
  Result = B.CreateSelect(B.CreateICmpULT(Magnitude, Number(0x1p-14)), Subnormal, Result);
  Result = B.CreateSelect(B.CreateICmpUGE(Magnitude, Number(0x1p16)), B.getIntN(Width, Infinite),
                          Result);
  Result = B.CreateSelect(B.CreateICmpUGT(Magnitude, Number(INFINITY)),
                          B.getIntN(Width, Infinite | 0x200), Result);
  Result = B.CreateOr(Result, B.CreateAnd(B.CreateLShr(BitsOf(Real), Width - 16), Sign));
  return B.CreateBitCast(B.CreateTrunc(Result, B.getInt16Ty()), B.getHalfTy());
}

} // namespace

void emulateHalves(Function& Entry) {
  replaceEach(Entry, [](Instruction& I, IRBuilder<>& B) -> Value* {
    const auto IsHalf = [](const Value* V) { return V->getType()->isHalfTy(); };
    if (!isa<BinaryOperator, UnaryOperator, FCmpInst, CastInst>(I) || isa<BitCastInst>(I) ||
        (!IsHalf(&I) && !IsHalf(I.getOperand(0))))
      return nullptr;
    B.clearFastMathFlags();
    if (isa<FPTruncInst>(I)) return toHalf(I.getOperand(0), B);
    if (isa<FPExtInst>(I)) return B.CreateFPExt(toFloat(I.getOperand(0), B), I.getType());
    Instruction* InFloat = I.clone();
    for (Use& Operand : InFloat->operands())
      if (IsHalf(Operand)) Operand = toFloat(Operand, B);
    if (IsHalf(&I)) InFloat->mutateType(B.getFloatTy());
    B.Insert(InFloat);
    return IsHalf(&I) ? toHalf(InFloat, B) : InFloat;
  });
}

} // namespace pisycl::jit::spirv
