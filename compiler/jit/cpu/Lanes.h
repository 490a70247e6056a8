// The vector function under construction, and the forms that each scalar value takes in it.
#pragma once

#include "Layout.h"
#include "Walks.h"

namespace pisycl::jit::cpu {

/// Every value lives in stack variables, which LLVM later turns into registers. So a block can be
/// emitted twice and the blocks joined in any way, with no care for SSA form.
class Lanes {
public:
  Lanes(llvm::Function& Into, const Shapes& Of, const Layout& Items, Simd Vectors);

  /// Lane 0 of a value that has a base, whether or not that lane is active.
  llvm::Value* base(llvm::Value* V);
  /// Whether the base and the stride describe the value.
  llvm::Value* guard(llvm::Value* V);
  llvm::Value* vector(llvm::Value* V);
  /// An active lane. `Index` is an i64.
  llvm::Value* lane(llvm::Value* V, llvm::Value* Index);
  /// `Base` moved on by `Steps`, an i64 or a vector of them, times `Stride`.
  llvm::Value* advance(llvm::Value* Base, llvm::Value* Steps, int64_t Stride);

  void setBase(const llvm::Value* V, llvm::Value* Base) { assign(Bases[V], Base); }
  void setGuard(const llvm::Value* V, llvm::Value* Guard) { assign(Guards[V], Guard); }
  void setVector(const llvm::Value* V, llvm::Value* Vector) { assign(Wide[V], Vector); }
  /// Says that `V` is dead here, so that no loop carries an old value of it.
  void forget(const llvm::Value* V);

  /// A scalar type becomes a vector, and an aggregate an aggregate of vectors.
  llvm::Type* widen(llvm::Type* T) const;
  llvm::Value* splat(llvm::Value* Scalar);
  llvm::Value* blend(llvm::Value* Where, llvm::Value* New, llvm::Value* Old);
  /// `Vector` with `Idle` in the inactive lanes.
  llvm::Value* fillIdle(llvm::Value* Vector, llvm::Constant* Idle);
  /// A copy of `I` whose operands went through `Map`.
  llvm::Instruction* copy(const llvm::Instruction& I,
                          llvm::function_ref<llvm::Value*(llvm::Value*)> Map);

  llvm::Value* activeMask();
  /// The active lanes in which `Condition`, a vector, holds.
  llvm::Value* where(llvm::Value* Condition);
  /// An i64 with a bit for each lane.
  llvm::Value* bits(llvm::Value* Of);
  llvm::Value* any(llvm::Value* Of) { return B.CreateIsNotNull(bits(Of)); }
  /// Whether the kernel's i1 `Condition` is false in an active lane.
  llvm::Value* anyFails(llvm::Value* Condition) {
    return any(where(B.CreateNot(vector(Condition))));
  }

  llvm::BasicBlock* newBlock();
  llvm::AllocaInst* newVariable(llvm::Type* T);
  /// A variable that the vectors of a work-group share, one for each type and purpose.
  enum Purpose : uint8_t { Running, Finished };
  llvm::AllocaInst* groupVariable(llvm::Type* T, Purpose For);
  llvm::Value* read(llvm::AllocaInst* Variable);
  /// Branches on a guard, which is expected to hold.
  void branchOnGuard(llvm::Value* Guard, llvm::BasicBlock* Holds, llvm::BasicBlock* Fails);
  /// The bodies give a value each, or both null.
  llvm::Value* ifGuard(llvm::Value* Guard, llvm::function_ref<llvm::Value*()> Holds,
                       llvm::function_ref<llvm::Value*()> Fails);
  /// Loops over the active lanes in order, and gathers the results unless `Result` is void.
  llvm::Value* forEachLane(llvm::Type* Result,
                           llvm::function_ref<llvm::Value*(llvm::Value* Index)> Body);
  /// Runs the scalar instruction for each active lane. This is right for any instruction.
  llvm::Value* replicate(const llvm::Instruction& I);

  llvm::IRBuilder<> B;
  const Shapes& Of;
  const Layout& Items;
  const Simd Vectors;
  const unsigned Width;
  /// The active lanes, of which there is at least one. Null if all are.
  llvm::Value* Mask = nullptr;
  Walks Walking;
  /// The vectors of loads further on in the block, which came with an earlier one.
  llvm::DenseMap<const llvm::Instruction*, llvm::Value*> Early;

private:
  using Variables = llvm::DenseMap<const llvm::Value*, llvm::AllocaInst*>;
  void assign(llvm::AllocaInst*& Variable, llvm::Value* Contents);
  llvm::Value* fetch(Variables& From, const llvm::Value* V, llvm::Type* T);
  llvm::Value* extract(llvm::Value* Vector, llvm::Type* Scalar, llvm::Value* Index);
  llvm::Value* insert(llvm::Value* Vector, llvm::Value* Scalar, llvm::Value* Index);
  llvm::Value* memoized(llvm::Value* V, llvm::function_ref<llvm::Value*()> Build);

  llvm::Function& Into;
  Variables Bases, Guards, Wide;
  llvm::DenseMap<llvm::Type*, llvm::AllocaInst*> GroupVariables[2];
  /// What the outermost call of `vector` or `lane` has rebuilt so far.
  llvm::DenseMap<const llvm::Value*, llvm::Value*> Rebuilt;
  unsigned Depth = 0;
};

/// Whether `T` widens to one plain vector.
inline bool isLaneType(const llvm::Type* T) { return T->isIntOrPtrTy() || T->isFloatingPointTy(); }

/// Whether a vector of the lane type `T` lies in memory as an array of it does.
inline bool isPackedInVectors(llvm::Type* T, const llvm::DataLayout& Data) {
  return Data.getTypeSizeInBits(T) == Data.getTypeAllocSizeInBits(T);
}

/// Emits an instruction that is no phi and no terminator, and records its value.
void emitInstruction(Lanes& L, llvm::Instruction& I);
/// The vector of an instruction that has no effect.
llvm::Value* widenPure(Lanes& L, llvm::Instruction& I);
/// The vector that results, if any, from a load or a store.
llvm::Value* widenAccess(Lanes& L, llvm::Instruction& I);
/// The vector of a load, from a tile that serves several iterations. `Plain` serves the others.
llvm::Value* loadAlongWalk(Lanes& L, llvm::LoadInst& Load, const Walk& Along,
                           llvm::function_ref<llvm::Value*()> Plain);
/// The vector of a load if later ones read the members beside it, which it makes `Early`. Else
/// null.
llvm::Value* loadWithNeighbours(Lanes& L, llvm::LoadInst& Load);
llvm::Value* widenUpdate(Lanes& L, llvm::AtomicRMWInst& Update);
/// The vector of a math function that has a form of its own for vectors. Else null.
llvm::Value* widenMath(Lanes& L, llvm::Instruction& I);
/// Emits `Call` if it is a primitive by which work-items talk to each other.
bool emitCollective(Lanes& L, llvm::CallInst& Call);

} // namespace pisycl::jit::cpu
