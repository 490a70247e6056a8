// From sm_80 on, one instruction reduces 32-bit integers over a warp. Portable code writes that as
// five steps of `x = op(x, shuffle(x, lane ^ distance))`.
#include "Lowering.h"
#include "Primitives.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace pisycl::jit::ptx {
namespace {

Intrinsic::ID reductionFor(const Instruction& Step) {
  if (const auto* Extreme = dyn_cast<MinMaxIntrinsic>(&Step)) {
    if (Extreme->isSigned())
      return Extreme->isMin() ? Intrinsic::nvvm_redux_sync_min : Intrinsic::nvvm_redux_sync_max;
    return Extreme->isMin() ? Intrinsic::nvvm_redux_sync_umin : Intrinsic::nvvm_redux_sync_umax;
  }
  switch (Step.getOpcode()) {
  case Instruction::Add:
    return Intrinsic::nvvm_redux_sync_add;
  case Instruction::And:
    return Intrinsic::nvvm_redux_sync_and;
  case Instruction::Or:
    return Intrinsic::nvvm_redux_sync_or;
  case Instruction::Xor:
    return Intrinsic::nvvm_redux_sync_xor;
  default:
    return Intrinsic::not_intrinsic;
  }
}

struct Exchange {
  Instruction* Shuffle;
  uint64_t Distance;
};

/// The shuffle through which `Step`, a binary operation, meets its partner's value.
std::optional<Exchange> exchangeOf(const Instruction& Step) {
  for (const unsigned Side : {0, 1}) {
    auto* Shuffle = dyn_cast<Instruction>(Step.getOperand(Side));
    Value* Lane = nullptr;
    uint64_t Distance = 0;
    if (Shuffle && primitiveOf(*Shuffle) == Primitive::Shuffle &&
        Shuffle->getOperand(0) == Step.getOperand(1 - Side) &&
        match(Shuffle->getOperand(1), m_Xor(m_Value(Lane), m_ConstantInt(Distance))) &&
        primitiveOf(*Lane) == Primitive::SubGroupLane && isPowerOf2_64(Distance))
      return Exchange{Shuffle, Distance};
  }
  return std::nullopt;
}

void fuseEndingAt(Instruction& Last) {
  const Intrinsic::ID Reduction = reductionFor(Last);
  if (Reduction == Intrinsic::not_intrinsic) return;
  SmallVector<Instruction*> Parts; // The last first.
  Value* Input = &Last;
  uint64_t Distances = 0;
  for (unsigned Count = 0; Count < Log2_32(WarpSize); ++Count) {
    auto* Step = dyn_cast<Instruction>(Input);
    if (!Step || reductionFor(*Step) != Reduction) return;
    const auto Found = exchangeOf(*Step);
    if (!Found) return;
    Parts.append({Step, Found->Shuffle});
    if (Found->Shuffle->getParent() != Parts[1]->getParent()) return;
    Input = Found->Shuffle->getOperand(0);
    Distances |= Found->Distance;
  }
  if (Distances != WarpSize - 1) return;

  // The whole warp reaches the last shuffle, but perhaps only some lanes the last step.
  IRBuilder<> B(Parts[1]);
  Last.replaceAllUsesWith(B.CreateIntrinsic(Reduction, {Input, B.getInt32(WholeWarp)}));
  for (Instruction* Part : Parts)
    if (Part->use_empty()) Part->eraseFromParent();
}

} // namespace

void fuseButterflies(Function& Kernel) {
  for (Instruction& I : make_early_inc_range(instructions(Kernel))) fuseEndingAt(I);
}

} // namespace pisycl::jit::ptx
