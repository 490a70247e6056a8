#include "Survey.h"

#include "Primitives.h"
#include "Stages.h"

#include <llvm/Analysis/ValueTracking.h>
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
  for (const Instruction& I : instructions(Kernel)) {
    HasAtomicsOrArrays |= I.isAtomic() || isa<AllocaInst>(I);
    StoresBytes |= isa<StoreInst>(I) && getLoadStoreType(&I)->isIntegerTy(8);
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
  SmallDenseMap<const Value*, uint64_t> Touched;
  for (const Instruction& I : instructions(Kernel)) {
    if (!isa<LoadInst, StoreInst>(I)) continue;
    const Value* Pointer = getLoadStorePointerOperand(&I);
    const Shape Address = Of(Pointer);
    const uint64_t Size = Kernel.getDataLayout().getTypeStoreSize(getLoadStoreType(&I));
    const unsigned Depth = Of.flow().Loops.getLoopDepth(I.getParent());
    StoresInLoop |= isa<StoreInst>(I) && Depth > 0;
    if (Address.Stride != 0) {
      // Loads from one array mostly overlap those of neighbours. A loop runs at least twice.
      uint64_t& Bytes = Touched[isa<StoreInst>(I) ? Pointer : getUnderlyingObject(Pointer)];
      Bytes = std::max(Bytes, Depth > 0 ? 2 * Size : Size);
    }
    if (!isScattered(Address, Size)) continue;
    Scattered += std::pow(TypicalTrips, Depth);
    ScattersInLoop |= Depth > 0;
  }
  for (const auto& [Array, Bytes] : Touched) TouchedBytes += Bytes;
  for (const Loop* L : Of.flow().Loops.getLoopsInPreorder()) {
    // Even a loop that carries nothing has a mask or an address.
    unsigned Bits = 32;
    for (const PHINode& Phi : L->getHeader()->phis())
      if (!Of(&Phi).hasBase()) Bits += Kernel.getDataLayout().getTypeStoreSizeInBits(Phi.getType());
    CarriedBits = std::max(CarriedBits, Bits);
  }
}

} // namespace pisycl::jit::cpu
