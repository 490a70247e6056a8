#include "Layout.h"

#include "Survey.h"

#include <pi/cpu_kernel.h>

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

#include <cmath>

using namespace llvm;

namespace pisycl::jit::cpu {
namespace {

/// A shorter row leaves too much of a vector idle.
constexpr unsigned ShortestRow = 4;

/// Axis 0, unless another makes far more accesses contiguous. Code that came from CUDA often has
/// its indices the other way round.
unsigned chooseLaneAxis(Function& Kernel, const Needs& Uses, const uint32_t (&LocalSize)[3]) {
  if (Uses.SubGroups || Uses.Collectives || (!Uses.Ids[1] && !Uses.Ids[2])) return 0;
  const auto IsShort = [&](unsigned Axis) { return Uses.Groups && LocalSize[Axis] < ShortestRow; };
  unsigned Best = 0;
  double Bar = IsShort(0) ? INFINITY : Forecast(Kernel, 0).Scattered / 2;
  for (const unsigned Axis : {1, 2}) {
    if (!Uses.Ids[Axis] || IsShort(Axis)) continue;
    const double Scattered = Forecast(Kernel, Axis).Scattered;
    if (Scattered >= Bar) continue;
    Best = Axis;
    Bar = Scattered;
  }
  return Best;
}

unsigned chooseWidth(const Forecast& Expected, const Needs& Uses, Simd Vectors) {
  const unsigned Lanes = Vectors.floatLanes();
  // A long kernel has work enough in flight, and its time to compile grows with its width.
  if (Uses.Instructions > 1000) return Lanes;
  // Each lane follows a stream of its own, and many streams evict each other from the cache.
  if (Expected.ScattersInLoop) return Lanes;
  if (Expected.CarriedBits == 0) return (Uses.StoresBytes ? 4 : 2) * Lanes;
  // A loop's iterations mostly wait for each other, so it wants several registers of work-items in
  // flight: as many as leave the values that it carries in registers.
  const unsigned Fitting = Vectors.registers() * Vectors.RegisterBits / Expected.CarriedBits;
  return std::clamp(bit_floor(Fitting), Lanes, 4 * Lanes);
}

Value* launchField(IRBuilder<>& B, size_t Offset, unsigned Axis) {
  Value* Field = B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), argument(B, Parameter::Launch),
                                              Offset + Axis * sizeof(uint64_t));
  return B.CreateLoad(B.getInt64Ty(), Field);
}

} // namespace

unsigned subGroupSize(const pi_jit_request& Request) {
  return Request.sub_group_size != 0 ? Request.sub_group_size : PI_CPU_SUB_GROUP_SIZE;
}

Layout::Layout(Function& Kernel, const pi_jit_request& Request, Simd Vectors) {
  const Needs Uses(Kernel);
  if (Request.has_groups) copy(Request.local_size, LocalSize);
  RunsGroups = Uses.Groups;
  LaneAxis = chooseLaneAxis(Kernel, Uses, LocalSize);
  std::swap(LocalSize[0], LocalSize[LaneAxis]);
  if (Uses.SubGroups) {
    Width = subGroupSize(Request);
  } else if (Uses.Groups || is_contained(Uses.Ids, true)) {
    const Forecast Expected(Kernel, LaneAxis);
    Width = chooseWidth(Expected, Uses, Vectors);
    // Loops over several dimensions, as in a product of matrices, come back to their data.
    const bool Reuses = Expected.CarriedBits != 0 && (Uses.Ids[1] || Uses.Ids[2]);
    // Streaming stores are not ordered by the atomics that follow them.
    if (!Uses.Groups && !Uses.HasAtomicsOrArrays && !Expected.StoresInLoop && !Reuses)
      StreamedBytes = Expected.TouchedBytes;
  }
  if (RunsGroups) fitToGroup(Uses.SubGroups, Vectors);
}

bool Layout::mayStream(const StoreInst& Store) const {
  const Value* Output = getUnderlyingObject(Store.getPointerOperand());
  return streams() && none_of(instructions(*Store.getFunction()), [&](const Instruction& I) {
           // Each streaming store goes all the way to memory, even if another replaces it.
           if (isa<StoreInst>(I))
             return I.getOperand(1) == Store.getPointerOperand() && &I != &Store &&
                    (isPotentiallyReachable(&Store, &I) || isPotentiallyReachable(&I, &Store));
           return isa<LoadInst>(I) && getUnderlyingObject(I.getOperand(0)) == Output;
         });
}

Value* Layout::overflowsCache(IRBuilder<>& B) const {
  Value* Bytes = B.getInt64(StreamedBytes);
  for (const unsigned Axis : {0, 1, 2}) Bytes = B.CreateMul(Bytes, globalSize(B, Axis));
  return B.CreateICmpUGT(Bytes, launchField(B, offsetof(pi_cpu_launch, cache_size), 0));
}

void Layout::fitToGroup(bool HasSubGroups, Simd Vectors) {
  const unsigned Row = LocalSize[0];
  ByRows = hasOneRow() || (HasSubGroups ? Row != 0 && Row % Width == 0 : Row >= ShortestRow);
  const uint64_t Length = ByRows ? Row : knownSize();
  if (HasSubGroups || Length == 0) return;
  Width = std::min<uint64_t>(Width, bit_ceil(Length));
  if (Length % Vectors.floatLanes() == 0) Width = std::gcd(Width, Length);
}

Value* Layout::globalSize(IRBuilder<>& B, unsigned Axis) const {
  return launchField(B, offsetof(pi_cpu_launch, global_size), swapped(Axis));
}

Value* Layout::localSize(IRBuilder<>& B, unsigned Axis) const {
  if (LocalSize[Axis] != 0) return B.getInt64(LocalSize[Axis]);
  return launchField(B, offsetof(pi_cpu_launch, local_size), swapped(Axis));
}

Value* Layout::rowLength(IRBuilder<>& B) const {
  if (ByRows) return localSize(B, 0);
  return B.CreateMul(localSize(B, 0), B.CreateMul(localSize(B, 1), localSize(B, 2)));
}

Value* Layout::vectorsInRow(IRBuilder<>& B) const {
  return B.CreateUDiv(B.CreateAdd(rowLength(B), B.getInt64(Width - 1)), B.getInt64(Width));
}

Value* Layout::startInRow(IRBuilder<>& B) const {
  Value* Index = argument(B, Parameter::VectorIndex);
  return B.CreateNUWMul(hasOneRow() ? Index : B.CreateURem(Index, vectorsInRow(B)),
                        B.getInt64(Width));
}

Value* Layout::localId(IRBuilder<>& B, unsigned Axis) const {
  Value* Position = B.CreateNUWAdd(startInRow(B), argument(B, Parameter::Lane));
  if (ByRows && Axis == 0) return Position;
  if (ByRows) Position = B.CreateUDiv(argument(B, Parameter::VectorIndex), vectorsInRow(B));
  // Narrow division is much cheaper, above all in vectors.
  const auto Narrow = [&](Value* V) { return B.CreateTrunc(V, B.getInt32Ty()); };
  Position = Narrow(Position);
  for (unsigned Inner = ByRows ? 1 : 0; Inner < Axis; ++Inner)
    Position = B.CreateUDiv(Position, Narrow(localSize(B, Inner)));
  if (Axis < 2) Position = B.CreateURem(Position, Narrow(localSize(B, Axis)));
  return B.CreateZExt(Position, B.getInt64Ty());
}

Value* Layout::vectorCount(IRBuilder<>& B) const {
  if (hasOneRow()) return vectorsInRow(B);
  return B.CreateMul(vectorsInRow(B), B.CreateMul(localSize(B, 1), localSize(B, 2)));
}

Value* Layout::firstIdleLane(IRBuilder<>& B) const {
  if (!RunsGroups) return argument(B, Parameter::Remaining);
  return B.CreateSub(rowLength(B), startInRow(B));
}

bool Layout::fillsVectors() const {
  const uint64_t Length = ByRows ? LocalSize[0] : knownSize();
  return Length != 0 && Length % Width == 0;
}

} // namespace pisycl::jit::cpu
