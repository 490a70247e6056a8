// Masks as SSE and AVX2 hold them: a vector whose lanes are all ones or all zeros. LLVM would keep
// a vector of i1 in the narrowest lanes that fill a register, and pack and unpack it at each use.
#include "Stages.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace pisycl::jit::cpu {
namespace {

bool isMask(const Value* V) {
  return isa<Instruction>(V) && V->getType()->isVectorTy() && V->getType()->isIntOrIntVectorTy(1);
}

/// Whether `V` is a mask made of masks, lane by lane.
bool isLogic(const Value* V) {
  return isMask(V) &&
         (isa<PHINode, SelectInst, FreezeInst>(V) || cast<Instruction>(V)->isBitwiseLogicOp());
}

/// The masks that cross blocks, and all that logic connects them to. LLVM does well on the rest.
SmallSetVector<Value*, 16> masksToWiden(Function& F) {
  SmallSetVector<Value*, 16> Masks;
  for (Instruction& I : instructions(F))
    if (isMask(&I) && (isa<PHINode>(I) || I.isUsedOutsideOfBlock(I.getParent()))) Masks.insert(&I);
  for (size_t Next = 0; Next < Masks.size(); ++Next) {
    auto* Mask = cast<Instruction>(Masks[Next]);
    for (User* By : Mask->users())
      if (isLogic(By)) Masks.insert(By);
    for (Value* Operand : Mask->operand_values())
      if (isLogic(Mask) && isMask(Operand)) Masks.insert(Operand);
  }
  return Masks;
}

class Widener {
public:
  Widener(Function& F, Simd Vectors)
      : F(F), Vectors(Vectors), B(F.getContext()), Masks(masksToWiden(F)) {
    const auto Comparing = [&](unsigned Bits) {
      return count_if(Masks, [&](const Value* V) {
        return isa<CmpInst>(V) &&
               cast<User>(V)->getOperand(0)->getType()->getScalarSizeInBits() == Bits;
      });
    };
    LaneBits = Comparing(64) > Comparing(32) ? 64 : 32;
  }

  void run() {
    for (BasicBlock* Block : ReversePostOrderTraversal<Function*>(&F))
      for (Instruction& I : make_early_inc_range(*Block))
        if (Masks.contains(&I)) define(I);
    for (Value* Mask : Masks) {
      if (auto* Phi = dyn_cast<PHINode>(Mask))
        for (const Use& U : Phi->incoming_values())
          cast<PHINode>(Wide[Phi])->addIncoming(wide(U), Phi->getIncomingBlock(U));
      for (Use* U : to_vector(make_pointer_range(Mask->uses()))) redirect(*U);
    }
    for (Value* Mask : Masks) {
      if (!isLogic(Mask)) continue;
      Mask->replaceAllUsesWith(PoisonValue::get(Mask->getType()));
      cast<Instruction>(Mask)->eraseFromParent();
    }
  }

private:
  Type* wideType(const Value* Mask) const { return Mask->getType()->getWithNewBitWidth(LaneBits); }
  Value* wide(Value* Mask) {
    return isa<Constant>(Mask) ? B.CreateSExt(Mask, wideType(Mask)) : Wide.at(Mask);
  }

  SmallVector<Value*> registersOf(Value* Vector) {
    const unsigned Lanes = cast<FixedVectorType>(Vector->getType())->getNumElements();
    const unsigned Count = std::min(Lanes, Vectors.RegisterBits / LaneBits);
    SmallVector<Value*> Pieces;
    for (unsigned First = 0; First < Lanes; First += Count)
      Pieces.push_back(B.CreateShuffleVector(Vector, createSequentialMask(First, Count, 0)));
    return Pieces;
  }

  /// Hides where `Vector` comes from, or code generation would narrow it again.
  Value* opaque(Value* Vector) {
    if (Vector->getType()->getPrimitiveSizeInBits() < 128) return Vector;
    SmallVector<Value*> Pieces = registersOf(Vector);
    for (Value*& Piece : Pieces) {
      auto* Signature = FunctionType::get(Piece->getType(), {Piece->getType()}, false);
      CallInst* Call = B.CreateCall(InlineAsm::get(Signature, "", "=x,0", false), {Piece});
      Call->setDoesNotAccessMemory();
      Piece = Call;
    }
    return Pieces.size() == 1 ? Pieces[0] : concatenateVectors(B, Pieces);
  }

  Value* widenLogic(Instruction& I) {
    Value* Left = nullptr;
    Value* Right = nullptr;
    if (isa<PHINode>(I)) return B.CreatePHI(wideType(&I), I.getNumOperands());
    if (isa<FreezeInst>(I)) return wide(I.getOperand(0));
    if (match(&I, m_LogicalAnd(m_Value(Left), m_Value(Right))))
      return B.CreateAnd(wide(Left), wide(Right));
    if (match(&I, m_LogicalOr(m_Value(Left), m_Value(Right))))
      return B.CreateOr(wide(Left), wide(Right));
    if (!isa<SelectInst>(I)) return B.CreateXor(wide(I.getOperand(0)), wide(I.getOperand(1)));
    Value* Condition = I.getOperand(0);
    if (Condition->getType()->isVectorTy()) Condition = B.CreateIsNeg(wide(Condition));
    return B.CreateSelect(Condition, wide(I.getOperand(1)), wide(I.getOperand(2)));
  }

  void define(Instruction& I) {
    B.SetInsertPoint(isLogic(&I) ? &I : I.getNextNode());
    if (isLogic(&I)) {
      Value* Result = widenLogic(I);
      Wide[&I] = Result;
    } else if (Value* Scalar = getSplatValue(&I)) {
      Wide[&I] = B.CreateVectorSplat(cast<VectorType>(I.getType())->getElementCount(),
                                     B.CreateSExt(Scalar, B.getIntNTy(LaneBits)));
    } else {
      Wide[&I] = opaque(B.CreateSExt(&I, wideType(&I)));
    }
  }

  /// Makes a use that is no logic read the wide mask.
  void redirect(Use& U) {
    auto* Mask = cast<Instruction>(U.get());
    auto* By = cast<Instruction>(U.getUser());
    if (isLogic(By) || (!isLogic(Mask) && By->getParent() == Mask->getParent())) return;
    B.SetInsertPoint(By);
    const auto TestsForNone = [&](User* Test) {
      CmpPredicate Predicate;
      return match(Test, m_ICmp(Predicate, m_Specific(By), m_Zero())) &&
             ICmpInst::isEquality(Predicate);
    };
    if (!isa<BitCastInst>(By) || !By->getType()->isIntegerTy() ||
        !all_of(By->users(), TestsForNone))
      return U.set(B.CreateIsNeg(wide(Mask)));
    // Whether any lane is set needs no packing of the registers into one.
    Value* Any = B.CreateIsNeg(B.CreateOr(registersOf(wide(Mask))));
    Type* Bits = B.getIntNTy(Any->getType()->getPrimitiveSizeInBits());
    By->replaceAllUsesWith(B.CreateZExt(B.CreateBitCast(Any, Bits), By->getType()));
    By->eraseFromParent();
  }

  Function& F;
  Simd Vectors;
  IRBuilder<> B;
  SmallSetVector<Value*, 16> Masks;
  DenseMap<const Value*, Value*> Wide;
  unsigned LaneBits;
};

} // namespace

void widenMasks(Function& F, Simd Vectors) {
  removeUnreachableBlocks(F);
  Widener(F, Vectors).run();
}

} // namespace pisycl::jit::cpu
