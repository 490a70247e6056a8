// A tuned kernel must round as the general one does. But a compiler that learns where a value comes
// from may compute a math function itself, turn pow into a product, or contract two operations.
// So such values pass through an exclusive or with a 0 that only the launch supplies.
#include "Closure.h"
#include "Primitives.h"
#include "Tuning.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace pisycl::jit::tuning {
namespace {

void hide(Use& Operand, uint32_t ZeroOffset) {
  Type* T = Operand->getType();
  if (!T->isFPOrFPVectorTy() && !T->isIntOrIntVectorTy()) return;
  auto* At = cast<Instruction>(Operand.getUser());
  IRBuilder<> B(At->getContext());
  B.SetInsertPointPastAllocas(At->getFunction());
  Value* Member = B.CreateConstGEP1_64(B.getInt8Ty(), At->getFunction()->getArg(0), ZeroOffset);
  Value* Zero = B.CreateSExtOrTrunc(B.CreateLoad(B.getInt32Ty(), Member),
                                    B.getIntNTy(T->getScalarSizeInBits()));
  if (auto* Vector = dyn_cast<VectorType>(T))
    Zero = B.CreateVectorSplat(Vector->getElementCount(), Zero);
  B.SetInsertPoint(At);
  Operand = B.CreateBitCast(B.CreateXor(B.CreateBitCast(Operand, Zero->getType()), Zero), T);
}

/// Finds the values that no later step can work out: those that the kernel loads before its first
/// store, and sums and products with them.
SmallPtrSet<const Value*, 32> findUnknowns(Function& Kernel, ArrayRef<GlobalAccess> Accesses) {
  df_iterator_default_set<BasicBlock*> AfterStore;
  SmallPtrSet<const Value*, 32> Loads, Stores, Unknown;
  for (const GlobalAccess& Access : Accesses) {
    Instruction& I = Access.instruction();
    if (!Access.Writes && isa<LoadInst>(I) && !Access.Members.empty()) Loads.insert(&I);
    if (!Access.Writes) continue;
    Stores.insert(&I);
    for (BasicBlock* Next : successors(I.getParent()))
      for ([[maybe_unused]] BasicBlock* Marked : depth_first_ext(Next, AfterStore)) {
      }
  }
  const auto Propagates = [&](const Instruction& I) {
    return (isa<BinaryOperator, UnaryOperator, FPExtInst, FPTruncInst, ExtractElementInst>(I) ||
            PatternMatch::match(&I, PatternMatch::m_Intrinsic<Intrinsic::fma>())) &&
           any_of(I.operands(), [&](const Value* V) { return Unknown.contains(V); });
  };
  // A branch on equality tells the value.
  const auto Reveals = [](const User* U) {
    return isa<FCmpInst>(U) && cast<FCmpInst>(U)->isEquality();
  };
  for (BasicBlock* Block : ReversePostOrderTraversal(&Kernel)) {
    bool MayBeStored = AfterStore.contains(Block);
    for (const Instruction& I : *Block) {
      MayBeStored |= Stores.contains(&I);
      if (I.getType()->isFPOrFPVectorTy() && none_of(I.users(), Reveals) &&
          (Loads.contains(&I) ? !MayBeStored : Propagates(I)))
        Unknown.insert(&I);
    }
  }
  return Unknown;
}

} // namespace

bool isInexactMath(const Instruction& I) {
  const auto* Call = dyn_cast<CallInst>(&I);
  if (!Call || none_of(Call->args(), [](const Use& A) { return A->getType()->isFPOrFPVectorTy(); }))
    return false;
  if (const auto Kind = primitiveOf(I))
    return *Kind >= Primitive::Rsqrt && *Kind <= Primitive::NativeCos;
  static constexpr StringRef Exact[] = {
      "ceil",       "copysign",   "fabs",    "floor",      "fma",       "fmuladd", "fptosi.sat",
      "fptoui.sat", "is.fpclass", "maximum", "maximumnum", "maxnum",    "minimum", "minimumnum",
      "minnum",     "nearbyint",  "rint",    "round",      "roundeven", "sqrt",    "trunc"};
  return !isa<IntrinsicInst>(Call) ||
         !is_contained(Exact,
                       Intrinsic::getBaseName(Call->getIntrinsicID()).substr(strlen("llvm.")));
}

void keepRounding(Function& Kernel, uint32_t ZeroOffset, bool AlwaysContracts, bool IsPreceded,
                  bool IsFollowed) {
  const bool MayContract =
      !AlwaysContracts || any_of(instructions(Kernel), [](const Instruction& I) {
        return isa<FPMathOperator>(I) && I.hasAllowContract();
      });
  const auto Accesses = globalAccesses(Kernel);
  const auto Unknown = findUnknowns(Kernel, IsPreceded ? ArrayRef<GlobalAccess>() : Accesses);
  SmallVector<Use*> Hidden;
  for (Instruction& I : instructions(Kernel)) {
    // A product of constants would be rounded before it is added.
    if (!AlwaysContracts && isa<SIToFPInst, UIToFPInst>(I)) Hidden.push_back(&I.getOperandUse(0));
    // Under fast math the program has given up on the last bit.
    if (!isInexactMath(I) || (isa<FPMathOperator>(I) && I.hasApproxFunc())) continue;
    for (Use& Argument : cast<CallInst>(I).args())
      if (!isa<Constant>(Argument) && !Unknown.contains(Argument)) Hidden.push_back(&Argument);
  }
  for (const GlobalAccess& Access : Accesses) {
    auto* Store = dyn_cast<StoreInst>(&Access.instruction());
    if (IsFollowed && MayContract && Store && getLoadStoreType(Store)->isFPOrFPVectorTy())
      Hidden.push_back(&Store->getOperandUse(0));
  }
  for (Use* Each : Hidden) hide(*Each, ZeroOffset);
}

} // namespace pisycl::jit::tuning
