// Intrinsics as plain instructions, which work at any width.
#include "Lowering.h"

#include <llvm/IR/IntrinsicInst.h>

#include <cmath>

using namespace llvm;

namespace pisycl::jit::spirv {
namespace {

Value* choose(IRBuilder<>& B, CmpInst::Predicate FirstIf, Value* X, Value* Y) {
  return B.CreateSelect(B.CreateCmp(FirstIf, X, Y), X, Y);
}

/// The saturating and the overflow-checking operations, through their exact result.
Value* expandChecked(BinaryOpIntrinsic& Call, IRBuilder<>& B) {
  Type* T = Call.getLHS()->getType();
  const unsigned Bits = T->getIntegerBitWidth();
  Type* Wide = B.getIntNTy(2 * Bits);
  const auto Widen = [&](Value* V) { return B.CreateIntCast(V, Wide, Call.isSigned()); };
  Value* Exact = B.CreateBinOp(Call.getBinaryOp(), Widen(Call.getLHS()), Widen(Call.getRHS()));
  Value* Wrapped = B.CreateTrunc(Exact, T);
  Value* Overflows = B.CreateICmpNE(Exact, Widen(Wrapped));
  if (isa<WithOverflowInst>(Call))
    return B.CreateInsertValue(B.CreateInsertValue(PoisonValue::get(Call.getType()), Wrapped, 0),
                               Overflows, 1);
  const APInt Most = Call.isSigned() ? APInt::getSignedMaxValue(Bits) : APInt::getMaxValue(Bits);
  return B.CreateSelect(
      Overflows, B.CreateSelect(B.CreateIsNeg(Exact), B.getInt(~Most), B.getInt(Most)), Wrapped);
}

/// Reverses the order of the pieces of `Piece` bits.
Value* reversePieces(IRBuilder<>& B, Value* X, unsigned Piece) {
  const unsigned Bits = X->getType()->getIntegerBitWidth();
  Value* Result = Constant::getNullValue(X->getType());
  for (unsigned From = 0; From < Bits; From += Piece)
    Result = B.CreateOr(
        Result, B.CreateShl(B.CreateAnd(B.CreateLShr(X, From), APInt::getLowBitsSet(Bits, Piece)),
                            Bits - Piece - From));
  return Result;
}

Value* funnelShift(IntrinsicInst& Call, IRBuilder<>& B) {
  Value *High = Call.getArgOperand(0), *Low = Call.getArgOperand(1);
  const unsigned Bits = Call.getType()->getIntegerBitWidth();
  Value* Amount = B.CreateURem(Call.getArgOperand(2), B.getIntN(Bits, Bits));
  Value* Other = B.CreateSub(B.getIntN(Bits, Bits - 1), Amount);
  return Call.getIntrinsicID() == Intrinsic::fshl
             ? B.CreateOr(B.CreateShl(High, Amount), B.CreateLShr(B.CreateLShr(Low, 1), Other))
             : B.CreateOr(B.CreateShl(B.CreateShl(High, 1), Other), B.CreateLShr(Low, Amount));
}

Value* bitsOf(IRBuilder<>& B, Value* X) {
  return B.CreateBitCast(X, B.getIntNTy(X->getType()->getPrimitiveSizeInBits()));
}

/// Each class is a range of magnitudes.
Value* isInClasses(IRBuilder<>& B, Value* X, FPClassTest Wanted) {
  const fltSemantics& Format = X->getType()->getFltSemantics();
  const APInt Normal = APFloat::getSmallestNormalized(Format).bitcastToAPInt();
  const APInt Infinite = APFloat::getInf(Format).bitcastToAPInt();
  const APInt Quiet = APFloat::getQNaN(Format).bitcastToAPInt();
  const unsigned Bits = Normal.getBitWidth();
  const std::pair<FPClassTest, APInt> Starts[] = {{fcZero, APInt(Bits, 0)},
                                                  {fcSubnormal, APInt(Bits, 1)},
                                                  {fcNormal, Normal},
                                                  {fcInf, Infinite},
                                                  {fcSNan, Infinite + 1},
                                                  {fcQNan, Quiet},
                                                  {fcNone, APInt::getSignMask(Bits)}};
  Value* Magnitude = B.CreateAnd(bitsOf(B, X), APInt::getSignedMaxValue(Bits));
  Value* IsNegative = B.CreateIsNeg(bitsOf(B, X));
  Value* Result = B.getFalse();
  for (const auto& [Class, Next] : zip(Starts, drop_begin(Starts))) {
    const FPClassTest Part = Wanted & Class.first;
    if (Part == fcNone) continue;
    Value* Is = B.CreateICmpULT(B.CreateSub(Magnitude, B.getInt(Class.second)),
                                B.getInt(Next.second - Class.second));
    if (Part != Class.first)
      Is = B.CreateAnd(Is, Part & fcNegative ? IsNegative : B.CreateNot(IsNegative));
    Result = B.CreateOr(Result, Is);
  }
  return Result;
}

/// IEEE 754's minimum and maximum, which order the zeros and pass a NaN on.
Value* extreme(IRBuilder<>& B, Value* X, Value* Y, bool IsMinimum) {
  Value* OfEquals =
      B.CreateBinOp(IsMinimum ? Instruction::Or : Instruction::And, bitsOf(B, X), bitsOf(B, Y));
  Value* Ordered =
      B.CreateSelect(B.CreateFCmpOEQ(X, Y), B.CreateBitCast(OfEquals, X->getType()),
                     choose(B, IsMinimum ? CmpInst::FCMP_OLT : CmpInst::FCMP_OGT, X, Y));
  return B.CreateSelect(B.CreateFCmpUNO(X, Y), B.CreateFAdd(X, Y), Ordered);
}

Value* saturatingConversion(IntrinsicInst& Call, IRBuilder<>& B, bool IsSigned) {
  Value* X = Call.getArgOperand(0);
  if (X->getType()->isHalfTy()) X = B.CreateFPExt(X, B.getFloatTy());
  const unsigned Bits = Call.getType()->getIntegerBitWidth();
  const APInt Most = IsSigned ? APInt::getSignedMaxValue(Bits) : APInt::getMaxValue(Bits);
  const double Above = std::ldexp(1.0, static_cast<int>(Most.popcount()));
  Value* Result = IsSigned ? B.CreateFPToSI(X, Call.getType()) : B.CreateFPToUI(X, Call.getType());
  Result = B.CreateSelect(B.CreateFCmpOGE(X, ConstantFP::get(X->getType(), Above)), B.getInt(Most),
                          Result);
  Result = B.CreateSelect(B.CreateFCmpOLE(X, ConstantFP::get(X->getType(), IsSigned ? -Above : 0)),
                          B.getInt(~Most), Result);
  return B.CreateSelect(B.CreateFCmpUNO(X, X), B.getIntN(Bits, 0), Result);
}

Value* expand(IntrinsicInst& Call, IRBuilder<>& B) {
  // All others that give nothing are hints.
  if (Call.getType()->isVoidTy()) return &Call;
  if (Call.arg_empty()) return nullptr;
  Value* X = Call.getArgOperand(0);
  if (auto* Checked = dyn_cast<BinaryOpIntrinsic>(&Call)) return expandChecked(*Checked, B);
  if (auto* Extreme = dyn_cast<MinMaxIntrinsic>(&Call))
    return choose(B, Extreme->getPredicate(), X, Extreme->getRHS());
  if (auto* Order = dyn_cast<CmpIntrinsic>(&Call)) {
    const auto Is = [&](CmpInst::Predicate Test) {
      return B.CreateZExt(B.CreateICmp(Test, X, Order->getRHS()), Call.getType());
    };
    return B.CreateSub(Is(Order->getGTPredicate()), Is(Order->getLTPredicate()));
  }
  switch (const Intrinsic::ID Id = Call.getIntrinsicID()) {
  case Intrinsic::abs:
    return B.CreateSelect(B.CreateIsNeg(X), B.CreateNeg(X), X);
  case Intrinsic::bswap:
  case Intrinsic::bitreverse:
    return reversePieces(B, X, Id == Intrinsic::bswap ? 8 : 1);
  case Intrinsic::fshl:
  case Intrinsic::fshr:
    return funnelShift(Call, B);
  case Intrinsic::is_fpclass:
    return isInClasses(B, X, FPClassTest(cast<ConstantInt>(Call.getArgOperand(1))->getZExtValue()));
  case Intrinsic::minimum:
  case Intrinsic::maximum:
    return extreme(B, X, Call.getArgOperand(1), Id == Intrinsic::minimum);
  case Intrinsic::fptosi_sat:
  case Intrinsic::fptoui_sat:
    return saturatingConversion(Call, B, Id == Intrinsic::fptosi_sat);
  case Intrinsic::ptrmask:
    return B.CreateIntToPtr(B.CreateAnd(B.CreatePtrToInt(X, B.getInt64Ty()), Call.getArgOperand(1)),
                            X->getType());
  case Intrinsic::invariant_start:
    return PoisonValue::get(Call.getType());
  case Intrinsic::arithmetic_fence:
  case Intrinsic::canonicalize:
  case Intrinsic::launder_invariant_group:
  case Intrinsic::strip_invariant_group:
    return X;
  default:
    return nullptr;
  }
}

} // namespace

void expandIntrinsics(Function& Entry) { replaceEach<IntrinsicInst>(Entry, expand); }

} // namespace pisycl::jit::spirv
