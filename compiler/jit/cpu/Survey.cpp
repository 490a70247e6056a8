#include "Survey.h"

#include "Primitives.h"
#include "Stages.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>

#include <cmath>

using namespace llvm;

namespace pisycl::jit::cpu {
namespace {

std::optional<unsigned> axisOfId(const Instruction& I) {
  const auto Kind = primitiveOf(I);
  if (Kind != Primitive::GlobalId && Kind != Primitive::LocalId) return std::nullopt;
  return axisOf(cast<CallInst>(I));
}

} // namespace

Needs::Needs(const Function& Kernel) : Instructions(Kernel.getInstructionCount()) {
  using enum Primitive;
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> BackEdges;
  FindFunctionBackedges(Kernel, BackEdges);
  bool Streams = BackEdges.empty();
  for (const Instruction& I : instructions(Kernel)) {
    // Streaming stores are not ordered by the atomics that follow them.
    Streams &= !I.isAtomic() && !isa<AllocaInst>(I);
    if (isa<StoreInst>(I)) {
      StreamedBytes += Kernel.getDataLayout().getTypeStoreSize(getLoadStoreType(&I));
      StoresBytes |= getLoadStoreType(&I)->isIntegerTy(8);
    }
    const auto Kind = primitiveOf(I);
    if (!Kind) continue;
    if (const auto Axis = axisOfId(I)) Ids[*Axis] = true;
    Collectives |= Kind == Collective;
    SubGroups |=
        is_contained({SubGroupId, SubGroupLane, SubGroupBarrier, Shuffle, Ballot}, *Kind) ||
        (Kind == Collective &&
         constantArgument(cast<CallInst>(I), 3) ==
             static_cast<uint64_t>(sycl::detail::collective_scope::sub_group));
    Groups |= is_contained({LocalId, GroupId, LocalMemory, GroupScratch, WorkGroupBarrier}, *Kind);
  }
  Groups |= SubGroups || Collectives;
  if (Groups || !Streams) StreamedBytes = 0;
}

std::unique_ptr<Shapes> shapesAlong(Function& Kernel, unsigned Axis) {
  constexpr unsigned TypicalWidth = 16;
  const auto Transfer = [&](const Instruction& I, ShapeOf Known) {
    if (axisOfId(I) == Axis || primitiveOf(I) == Primitive::SubGroupLane)
      return Shape{Shape::Exact, 1};
    if (const Value* Id = idBehind(I)) return Known(Id);
    return derive(I, Known, TypicalWidth).Result;
  };
  return std::make_unique<Shapes>(Kernel, *argument(Kernel, Parameter::Lane), Shape{}, Transfer);
}

Forecast::Forecast(Function& Kernel, unsigned Axis) {
  constexpr double TypicalTrips = 8;
  const auto Analysis = shapesAlong(Kernel, Axis);
  const Shapes& Of = *Analysis;
  for (const Instruction& I : instructions(Kernel)) {
    if (!isa<LoadInst, StoreInst>(I)) continue;
    const Shape Address = Of(getLoadStorePointerOperand(&I));
    const uint64_t Size = Kernel.getDataLayout().getTypeStoreSize(getLoadStoreType(&I));
    if (Address.hasBase() && AbsoluteValue(Address.Stride) <= 4 * Size) continue;
    const unsigned Depth = Of.flow().Loops.getLoopDepth(I.getParent());
    Scattered += std::pow(TypicalTrips, Depth);
    ScattersInLoop |= Depth > 0;
  }
  for (const Loop* L : Of.flow().Loops.getLoopsInPreorder()) {
    // Even a loop that carries nothing has a mask or an address.
    unsigned Bits = 32;
    for (const PHINode& Phi : L->getHeader()->phis())
      if (!Of(&Phi).hasBase()) Bits += Kernel.getDataLayout().getTypeStoreSizeInBits(Phi.getType());
    CarriedBits = std::max(CarriedBits, Bits);
  }
}

} // namespace pisycl::jit::cpu
