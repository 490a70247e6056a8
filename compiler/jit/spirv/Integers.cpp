// An integer of an odd width becomes 64-bit limbs, the lowest first. Bits above its width are zero.
#include "Job.h"
#include "Lowering.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/IntegerDivision.h>

using namespace llvm;

namespace pisycl::jit::spirv {
namespace {

using Limbs = SmallVector<Value*, 2>;

unsigned widthOf(const Value* V) { return V->getType()->getIntegerBitWidth(); }
unsigned limbCount(unsigned Bits) { return divideCeil(Bits, 64); }

bool isOdd(const Value* V) {
  return V->getType()->isIntegerTy() && !is_contained({1U, 8U, 16U, 32U, 64U}, widthOf(V));
}

class IntegerLegalizer {
public:
  explicit IntegerLegalizer(Function& Entry) : B(Entry.getContext()) {
    SmallVector<Instruction*> Replaced;
    for (BasicBlock* Block : ReversePostOrderTraversal(&Entry))
      for (Instruction& I : *Block)
        if (isOdd(&I) || any_of(I.operand_values(), isOdd)) Replaced.push_back(&I);
    for (Instruction* I : Replaced) {
      B.SetInsertPoint(I);
      const Limbs Result = lower(*I);
      if (isOdd(I))
        Known[I] = resized(Result, widthOf(I));
      else if (!Result.empty())
        I->replaceAllUsesWith(I->getType()->isIntegerTy() ? B.CreateTrunc(Result[0], I->getType())
                                                          : Result[0]);
    }
    for (const auto& [Old, New] : Phis)
      for (const auto [From, Given] : zip(Old->blocks(), Old->incoming_values()))
        for (const auto [Phi, Limb] : zip(New, limbsOf(Given)))
          cast<PHINode>(Phi)->addIncoming(Limb, From);
    for (Instruction* I : Replaced) I->dropAllReferences();
    for (Instruction* I : Replaced) I->eraseFromParent();
  }

private:
  Limbs limbsOf(Value* V) {
    if (!isOdd(V)) return {B.CreateZExt(V, B.getInt64Ty())};
    if (!isa<Constant>(V)) return Known.at(V);
    const auto* Number = dyn_cast<ConstantInt>(V);
    Limbs Result;
    for (unsigned K = 0; K < limbCount(widthOf(V)); ++K)
      Result.push_back(B.getInt64(Number ? Number->getValue().getRawData()[K] : 0));
    return Result;
  }

  Limbs resized(Limbs X, unsigned Bits) {
    X.resize(limbCount(Bits), B.getInt64(0));
    if (Bits % 64 != 0) X.back() = B.CreateAnd(X.back(), maskTrailingOnes<uint64_t>(Bits % 64));
    return X;
  }

  /// With its sign in all higher bits of `Count` limbs.
  Limbs signedLimbsOf(Value* V, unsigned Count = 0) {
    Limbs X = limbsOf(V);
    const unsigned Spare = -widthOf(V) % 64;
    X.back() = B.CreateAShr(B.CreateShl(X.back(), Spare), Spare);
    X.resize(std::max<size_t>(Count, X.size()), B.CreateAShr(X.back(), 63));
    return X;
  }

  Value* asLimb(Value* Bit) { return B.CreateZExt(Bit, B.getInt64Ty()); }

  Limbs add(Limbs X, const Limbs& Y, Value* Carry) {
    for (auto [Sum, Other] : zip(X, Y)) {
      Value* Partial = B.CreateAdd(Sum, Other);
      Sum = B.CreateAdd(Partial, asLimb(Carry));
      Carry = B.CreateOr(B.CreateICmpULT(Partial, Other), B.CreateICmpULT(Sum, Partial));
    }
    return X;
  }

  Limbs multiply(const Limbs& X, const Limbs& Y) {
    Limbs Sum(X.size(), B.getInt64(0));
    for (size_t I = 0; I < X.size(); ++I)
      for (size_t J = 0; I + J < X.size(); ++J) {
        Limbs Term(I + J, B.getInt64(0));
        Term.append({B.CreateMul(X[I], Y[J]),
                     callBuiltin(B, OpenCLLIB::UMul_hi, B.getInt64Ty(), {X[I], Y[J]})});
        Sum = add(Sum, resized(Term, 64 * X.size()), B.getFalse());
      }
    return Sum;
  }

  /// To the right by `Amount`, which may be negative. `Fill` stands above the highest limb.
  Limbs shifted(const Limbs& X, int64_t Amount, Value* Fill) {
    const auto At = [&](int64_t K) {
      return K < 0 ? B.getInt64(0) : K < std::ssize(X) ? X[K] : Fill;
    };
    const unsigned Within = Amount & 63;
    Limbs Result;
    for (int64_t K = Amount >> 6; Result.size() < X.size(); ++K)
      Result.push_back(Within == 0 ? At(K)
                                   : B.CreateOr(B.CreateLShr(At(K), Within),
                                                B.CreateShl(At(K + 1), 64 - Within)));
    return Result;
  }

  Limbs shift(Instruction& I) {
    const bool IsSigned = I.getOpcode() == Instruction::AShr;
    Limbs X = IsSigned ? signedLimbsOf(I.getOperand(0)) : limbsOf(I.getOperand(0));
    Value* Fill = IsSigned ? B.CreateAShr(X.back(), 63) : B.getInt64(0);
    Value* Amount = limbsOf(I.getOperand(1))[0];
    const int64_t Direction = I.getOpcode() == Instruction::Shl ? -1 : 1;
    if (auto* Fixed = dyn_cast<ConstantInt>(Amount))
      return shifted(X, Direction * Fixed->getSExtValue(), Fill);
    for (int64_t Step = 1; Step < widthOf(&I); Step *= 2)
      X = select(B.CreateIsNotNull(B.CreateAnd(Amount, Step)), shifted(X, Direction * Step, Fill),
                 X);
    return X;
  }

  Limbs select(Value* Condition, Limbs X, const Limbs& Y) {
    for (auto [Chosen, Other] : zip(X, Y)) Chosen = B.CreateSelect(Condition, Chosen, Other);
    return X;
  }

  Value* compare(ICmpInst& Test) {
    const auto Side = [&](unsigned K) {
      return Test.isSigned() ? signedLimbsOf(Test.getOperand(K)) : limbsOf(Test.getOperand(K));
    };
    const Limbs X = Side(0), Y = Side(1);
    Value* Result = B.getInt1(Test.isTrueWhenEqual());
    for (size_t K = 0; K < X.size(); ++K)
      Result = B.CreateSelect(
          B.CreateICmpEQ(X[K], Y[K]), Result,
          B.CreateICmp(K + 1 == X.size() ? Test.getPredicate() : Test.getUnsignedPredicate(), X[K],
                       Y[K]));
    return Result;
  }

  /// In pieces that are as large as the alignment allows.
  Limbs access(Instruction& I) {
    const unsigned Size = I.getDataLayout().getTypeStoreSize(getLoadStoreType(&I));
    const bool IsLoad = isa<LoadInst>(I);
    Limbs X = IsLoad ? resized({}, 8 * Size) : limbsOf(I.getOperand(0));
    for (unsigned Offset = 0; Offset < Size;) {
      const Align Piece = std::min({commonAlignment(getLoadStoreAlignment(&I), Offset), Align(8),
                                    Align(bit_floor(Size - Offset))});
      Type* T = B.getIntNTy(8 * Piece.value());
      Value* Address =
          B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), getLoadStorePointerOperand(&I), Offset);
      Value*& Limb = X[Offset / 8];
      const uint64_t Shift = Offset % 8 * 8UL;
      if (IsLoad)
        Limb = B.CreateOr(
            Limb,
            B.CreateShl(asLimb(B.CreateAlignedLoad(T, Address, Piece, I.isVolatile())), Shift));
      else
        B.CreateAlignedStore(B.CreateTrunc(B.CreateLShr(Limb, Shift), T), Address, Piece,
                             I.isVolatile());
      Offset += Piece.value();
    }
    return IsLoad ? X : Limbs();
  }

  Limbs countBits(IntrinsicInst& Call) {
    const Intrinsic::ID Id = Call.getIntrinsicID();
    Limbs X = limbsOf(Call.getArgOperand(0));
    Value* Count = B.getInt64(0);
    if (Id == Intrinsic::ctpop) {
      for (Value* Limb : X) Count = B.CreateAdd(Count, B.CreateUnaryIntrinsic(Id, Limb));
      return {Count};
    }
    const unsigned Spare = -widthOf(&Call) % 64;
    if (Id == Intrinsic::cttz) {
      if (Spare != 0) X.back() = B.CreateOr(X.back(), uint64_t{1} << (64 - Spare));
      std::ranges::reverse(X);
    }
    for (Value* Limb : X)
      Count = B.CreateAdd(B.CreateBinaryIntrinsic(Id, Limb, B.getFalse()),
                          B.CreateSelect(B.CreateIsNull(Limb), Count, B.getInt64(0)));
    return {B.CreateSub(Count, B.getInt64(Id == Intrinsic::ctlz ? Spare : 0))};
  }

  /// An instruction that fits one limb is done at that width.
  Limbs widened(Instruction& I) {
    const bool IsSigned = is_contained<unsigned>(
        {Instruction::SDiv, Instruction::SRem, Instruction::SIToFP}, I.getOpcode());
    if (!isa<BinaryOperator, CastInst>(I) || widthOf(isOdd(&I) ? &I : I.getOperand(0)) > 64)
      throw CompileError(Twine("the SPIR-V target has no '") + I.getOpcodeName() +
                         "' on an integer of this width");
    Instruction* Copy = I.clone();
    Copy->dropPoisonGeneratingFlags();
    for (Use& Operand : Copy->operands())
      if (isOdd(Operand)) Operand = (IsSigned ? signedLimbsOf(Operand) : limbsOf(Operand))[0];
    if (isOdd(Copy)) Copy->mutateType(B.getInt64Ty());
    return {B.Insert(Copy)};
  }

  Limbs lower(Instruction& I) {
    const auto Of = [&](unsigned K) { return limbsOf(I.getOperand(K)); };
    if (I.isShift()) return shift(I);
    if (I.isBitwiseLogicOp()) {
      Limbs X = Of(0);
      for (auto [Left, Right] : zip(X, Of(1)))
        Left = B.CreateBinOp(cast<BinaryOperator>(I).getOpcode(), Left, Right);
      return X;
    }
    if (auto* Call = dyn_cast<IntrinsicInst>(&I);
        Call &&
        is_contained({Intrinsic::ctpop, Intrinsic::ctlz, Intrinsic::cttz}, Call->getIntrinsicID()))
      return countBits(*Call);
    switch (I.getOpcode()) {
    case Instruction::Add:
      return add(Of(0), Of(1), B.getFalse());
    case Instruction::Sub: {
      Limbs Complement = Of(1);
      for (Value*& Limb : Complement) Limb = B.CreateNot(Limb);
      return add(Of(0), Complement, B.getTrue());
    }
    case Instruction::Mul:
      return multiply(Of(0), Of(1));
    case Instruction::ICmp:
      return {compare(cast<ICmpInst>(I))};
    case Instruction::Select:
      return select(I.getOperand(0), Of(1), Of(2));
    case Instruction::Trunc:
    case Instruction::ZExt:
    case Instruction::Freeze:
      return Of(0);
    case Instruction::SExt:
      return signedLimbsOf(I.getOperand(0), limbCount(widthOf(&I)));
    case Instruction::Load:
    case Instruction::Store:
      return access(I);
    case Instruction::PHI: {
      Limbs New(limbCount(widthOf(&I)));
      for (Value*& Phi : New) Phi = B.CreatePHI(B.getInt64Ty(), I.getNumOperands());
      Phis.emplace_back(cast<PHINode>(&I), New);
      B.SetInsertPoint(I.getParent()->getFirstInsertionPt());
      return New;
    }
    default:
      return widened(I);
    }
  }

  IRBuilder<> B;
  DenseMap<Value*, Limbs> Known;
  SmallVector<std::pair<PHINode*, Limbs>> Phis;
};

} // namespace

void legalizeIntegers(Function& Entry) {
  replaceEach<BinaryOperator>(Entry, [](BinaryOperator& I, IRBuilder<>&) -> Value* {
    if (!I.isIntDivRem() || widthOf(&I) <= 64) return nullptr;
    const bool IsDivision =
        I.getOpcode() == Instruction::UDiv || I.getOpcode() == Instruction::SDiv;
    IsDivision ? expandDivision(&I) : expandRemainder(&I);
    return nullptr;
  });
  const IntegerLegalizer Done(Entry);
}

void lowerBooleans(Function& Entry) {
  replaceEach(Entry, [](Instruction& I, IRBuilder<>& B) -> Value* {
    const auto IsBoolean = [](const Value* V) { return V->getType()->isIntegerTy(1); };
    if (!isa<CastInst, ICmpInst, BinaryOperator, LoadInst, StoreInst>(I) || I.isBitwiseLogicOp())
      return nullptr;
    const bool GivesOne = IsBoolean(&I) && !isa<ICmpInst>(I);
    if (!GivesOne && !IsBoolean(I.getOperand(0))) return nullptr;
    const bool IsSigned =
        isa<SExtInst, SIToFPInst>(I) || (isa<ICmpInst>(I) && cast<ICmpInst>(I).isSigned());
    const auto AsNumber = [&](Value* Bit, Type* T) {
      return B.CreateSelect(Bit, ConstantInt::get(T, IsSigned ? -1 : 1, true),
                            ConstantInt::get(T, 0));
    };
    if (isa<ZExtInst, SExtInst>(I)) return AsNumber(I.getOperand(0), I.getType());
    const auto LowBit = [&](Value* Number) { return B.CreateIsNotNull(B.CreateAnd(Number, 1)); };
    if (isa<TruncInst>(I)) return LowBit(I.getOperand(0));
    Instruction* OnBytes = I.clone();
    OnBytes->dropPoisonGeneratingFlags();
    for (Use& Operand : OnBytes->operands())
      if (IsBoolean(Operand)) Operand = AsNumber(Operand, B.getInt8Ty());
    if (GivesOne) OnBytes->mutateType(B.getInt8Ty());
    B.Insert(OnBytes);
    return GivesOne ? LowBit(OnBytes) : OnBytes;
  });
}

} // namespace pisycl::jit::spirv
