#include "Layout.h"

#include "Primitives.h"

#include <pi/cpu_kernel.h>

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace pisycl::jit::cpu {
namespace {

struct Needs {
  bool Ids = false;
  bool Groups = false;
  bool SubGroups = false;
};

Needs needsOf(const Function& Kernel) {
  using enum Primitive;
  Needs Result;
  for (const Instruction& I : instructions(Kernel)) {
    const auto Kind = primitiveOf(I);
    if (!Kind) continue;
    Result.Ids |= Kind == GlobalId;
    Result.SubGroups |=
        is_contained({SubGroupId, SubGroupLane, SubGroupBarrier, Shuffle, Ballot}, *Kind) ||
        (Kind == Collective &&
         constantArgument(cast<CallInst>(I), 3) ==
             static_cast<uint64_t>(sycl::detail::collective_scope::sub_group));
    Result.Groups |= Result.SubGroups || is_contained({LocalId, GroupId, LocalMemory, GroupScratch,
                                                       WorkGroupBarrier, Collective},
                                                      *Kind);
  }
  return Result;
}

/// A loop's iterations mostly wait for each other, so it wants several registers of work-items in
/// flight: as many as leave the values that it carries in registers. Without loops, a vector of
/// results should fill a register.
unsigned preferredWidth(Function& Kernel, Simd Vectors) {
  const DominatorTree Dominators(Kernel);
  const LoopInfo Loops(Dominators);
  unsigned CarriedBits = 0;
  for (const Loop* L : Loops.getLoopsInPreorder()) {
    unsigned Bits = 0;
    for (const PHINode& Phi : L->getHeader()->phis()) Bits += Phi.getType()->isDoubleTy() ? 64 : 32;
    CarriedBits = std::max(CarriedBits, Bits);
  }
  const unsigned Lanes = Vectors.floatLanes();
  const auto Bytes = [](const Instruction& I) {
    return isa<StoreInst>(I) && getLoadStoreType(&I)->isIntegerTy(8);
  };
  if (CarriedBits == 0) return (any_of(instructions(Kernel), Bytes) ? 4 : 2) * Lanes;
  const unsigned Fitting = Vectors.registers() * Vectors.RegisterBits / CarriedBits;
  return std::clamp(bit_floor(Fitting), Lanes, 4 * Lanes);
}

uint64_t streamedBytes(const Function& Kernel) {
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> BackEdges;
  FindFunctionBackedges(Kernel, BackEdges);
  if (!BackEdges.empty()) return 0;
  uint64_t Bytes = 0;
  for (const Instruction& I : instructions(Kernel)) {
    // Streaming stores are not ordered by the atomics that follow them.
    if (I.isAtomic() || isa<AllocaInst>(I)) return 0;
    if (isa<StoreInst>(I)) Bytes += Kernel.getDataLayout().getTypeStoreSize(getLoadStoreType(&I));
  }
  return Bytes;
}

Value* launchField(IRBuilder<>& B, size_t Offset, unsigned Axis) {
  Value* Field = B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), argument(B, Parameter::Launch),
                                              Offset + Axis * sizeof(uint64_t));
  return B.CreateLoad(B.getInt64Ty(), Field);
}

} // namespace

Layout::Layout(Function& Kernel, const pi_jit_request& Request, Simd Vectors) {
  const Needs Uses = needsOf(Kernel);
  if (Request.has_groups) copy(Request.local_size, LocalSize);
  RunsGroups = Uses.Groups;
  if (Uses.SubGroups)
    Width = PI_CPU_SUB_GROUP_SIZE;
  else if (Uses.Ids || Uses.Groups)
    Width = preferredWidth(Kernel, Vectors);
  if (RunsGroups)
    fitToGroup(Uses.SubGroups, Vectors);
  else
    StreamedBytes = streamedBytes(Kernel);
}

bool Layout::mayStream(const StoreInst& Store) const {
  const Value* Output = getUnderlyingObject(Store.getPointerOperand());
  return StreamedBytes != 0 &&
         none_of(instructions(*Store.getFunction()), [&](const Instruction& I) {
           return isa<LoadInst>(I) && getUnderlyingObject(I.getOperand(0)) == Output;
         });
}

Value* Layout::overflowsCache(IRBuilder<>& B) const {
  Value* Bytes = B.getInt64(StreamedBytes);
  for (const unsigned Axis : {0, 1, 2}) Bytes = B.CreateMul(Bytes, globalSize(B, Axis));
  return B.CreateICmpUGT(Bytes, launchField(B, offsetof(pi_cpu_launch, cache_size), 0));
}

void Layout::fitToGroup(bool HasSubGroups, Simd Vectors) {
  constexpr unsigned ShortestRow = 4;
  const unsigned Row = LocalSize[0];
  ByRows = hasOneRow() || (HasSubGroups ? Row != 0 && Row % Width == 0 : Row >= ShortestRow);
  const uint64_t Length = ByRows ? Row : knownSize();
  if (HasSubGroups || Length == 0) return;
  Width = std::min<uint64_t>(Width, bit_ceil(Length));
  if (Length % Vectors.floatLanes() == 0) Width = std::gcd(Width, Length);
}

Value* Layout::globalSize(IRBuilder<>& B, unsigned Axis) const {
  return launchField(B, offsetof(pi_cpu_launch, global_size), Axis);
}

Value* Layout::localSize(IRBuilder<>& B, unsigned Axis) const {
  if (LocalSize[Axis] != 0) return B.getInt64(LocalSize[Axis]);
  return launchField(B, offsetof(pi_cpu_launch, local_size), Axis);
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
