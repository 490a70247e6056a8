// Which work-items share a vector.
#pragma once

#include "Host.h"

#include <llvm/IR/IRBuilder.h>

namespace pisycl::jit::cpu {

/// The arguments of the function for one work-item, and of those for a vector and for a work-group.
/// Drivers.cpp passes them.
enum class Parameter : unsigned {
  Closure,
  Launch,
  LocalMemory,
  PrivateMemory,
  /// By axis: the work-group's id or, without groups, the global id of the first lane.
  X,
  Y,
  Z,
  /// Which vector of its work-group this is.
  VectorIndex,
  /// Without groups: the work-items that are left in the row.
  Remaining,
  Lane,
};

inline llvm::Argument* argument(const llvm::Function& F, Parameter Which) {
  return F.getArg(static_cast<unsigned>(Which));
}
inline llvm::Argument* argument(const llvm::IRBuilder<>& B, Parameter Which) {
  return argument(*B.GetInsertBlock()->getParent(), Which);
}

/// The functions below build i64 values from the arguments of the function that `B` is in.
struct Layout {
  /// Chooses for a kernel in the state that Survey.h asks for.
  Layout(llvm::Function& Kernel, const pi_jit_request& Request, Simd Vectors);

  /// Lanes run along axis 0, which may stand for another axis of the launch. Maps an axis of the
  /// launch to the one that all else here uses, and back.
  unsigned swapped(unsigned Axis) const {
    return Axis == 0 ? LaneAxis : Axis == LaneAxis ? 0 : Axis;
  }

  llvm::Value* globalSize(llvm::IRBuilder<>& B, unsigned Axis) const;
  llvm::Value* localSize(llvm::IRBuilder<>& B, unsigned Axis) const;
  llvm::Value* localId(llvm::IRBuilder<>& B, unsigned Axis) const;
  /// The vectors of a work-group.
  llvm::Value* vectorCount(llvm::IRBuilder<>& B) const;
  /// Lanes from this one on hold no work-item.
  llvm::Value* firstIdleLane(llvm::IRBuilder<>& B) const;
  /// Whether every vector of every work-group is known to be full.
  bool fillsVectors() const;
  /// Whether the global ids of a vector count up along axis 0 and never cross a multiple of 2^31.
  bool keepsNarrowIdsInOrder() const { return !RunsGroups || (ByRows && fillsVectors()); }

  /// Whether the kernel passes once through its arrays.
  bool streams() const { return StreamedBytes != 0; }
  /// Whether `Store` is of an output that the kernel only streams through.
  bool mayStream(const llvm::StoreInst& Store) const;
  /// An i1: whether those arrays together are larger than the cache.
  llvm::Value* overflowsCache(llvm::IRBuilder<>& B) const;

  /// False if the kernel cannot tell one work-group from another.
  bool RunsGroups = false;
  unsigned Width = 1;

private:
  void fitToGroup(bool HasSubGroups, Simd Vectors);
  llvm::Value* rowLength(llvm::IRBuilder<>& B) const;
  llvm::Value* vectorsInRow(llvm::IRBuilder<>& B) const;
  llvm::Value* startInRow(llvm::IRBuilder<>& B) const;
  uint64_t knownSize() const { return uint64_t{LocalSize[0]} * LocalSize[1] * LocalSize[2]; }
  bool hasOneRow() const { return !ByRows || (LocalSize[1] == 1 && LocalSize[2] == 1); }

  unsigned LaneAxis = 0;
  uint64_t StreamedBytes = 0;
  /// 0 where it is known only at launch.
  uint32_t LocalSize[3] = {1, 1, 1};
  /// Whether a vector stays within a row along axis 0, which keeps its ids affine. If not, the
  /// whole work-group counts as one row.
  bool ByRows = true;
};

unsigned subGroupSize(const pi_jit_request& Request);

} // namespace pisycl::jit::cpu
