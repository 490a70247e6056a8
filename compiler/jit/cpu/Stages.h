// The steps from a kernel to the function that runs a vector or a work-group, in their order.
#pragma once

#include "Layout.h"

namespace pisycl::jit::cpu {

/// The use of pi_cpu_kernel's private memory so far. The shared part comes first. Each step that
/// adds to `PerVector` appends one array with an element for each vector.
struct PrivateMemory {
  uint64_t Shared = 0;
  uint64_t PerVector = 0;

  /// Where the next array has the element for the vector `Index`, if elements have `Size` bytes.
  llvm::Value* nextArray(llvm::IRBuilder<>& B, const Layout& Items, llvm::Value* Index,
                         uint64_t Size) const;
};

/// Replaces `Kernel` by a function with the arguments in `Parameter`.
llvm::Function& makeWorkItemFunction(llvm::Function& Kernel);

/// Replaces the calls that the vector math library would answer too inaccurately or too slowly.
void inlineMath(llvm::Function& Item, Simd Vectors);

/// Hides each truncation of a global id to 32 bits behind a call, which LLVM leaves alone.
void markNarrowIds(llvm::Function& Item);
/// The id that `V` truncates, if it is such a call.
llvm::Value* idBehind(const llvm::Value& V);
/// Computes affine indices in 64 bits where that is the same, and removes those calls.
void widenIndices(llvm::Function& Item, const Layout& Items);

/// Drops the repetitions of a copy from one place to another, in a loop or in a row.
void collapseRepeats(llvm::Function& Item);

/// Computes ids, sizes and local memory from those arguments.
void lowerIds(llvm::Function& Item, const Layout& Items, PrivateMemory& Memory);

/// Moves the arrays that could not become registers to private memory, with a copy for each lane.
void spreadPrivateArrays(llvm::Function& Item, const Layout& Items, PrivateMemory& Memory);

/// Moves loads out of loops that write nothing, with the conditions under which they run. Gives
/// whether there were any. `Item` must be in the form that ControlFlow asks for.
bool hoistConditionalLoads(llvm::Function& Item);

/// As pi_cpu_kernel::cost, for a function whose loops are all natural.
uint64_t costOf(llvm::Function& Item);

enum class Occupancy {
  Full,
  /// Lanes from Layout::firstIdleLane on are idle.
  Partial,
  /// The same, for code that runs seldom and should be small.
  Remainder,
};

/// Makes a function that runs `Item` in every lane. `Item` must be in the form that ControlFlow
/// asks for. Barriers stay as calls.
llvm::Function& vectorize(llvm::Function& Item, const Layout& Items, Simd Vectors, Occupancy Lanes);

/// Turns the function for one vector into one for the work-group: a loop over its vectors for each
/// stretch between barriers.
void splitAtBarriers(llvm::Function& Vector, const Layout& Items, PrivateMemory& Memory);

/// The name of the function for `double`, from `llvm.sin.f32`, `sinf` or `sin`.
llvm::StringRef stemOf(const llvm::CallInst& Call);

/// Whether the vector form of `I` may round differently from the scalar one.
bool roundsByWidth(const llvm::Instruction& I);

/// Divides before a loop by both values between which the loop picks its divisor. No pass that
/// simplifies may follow.
void hoistDivisions(llvm::Function& F);

/// For a processor without mask registers. No pass that simplifies may follow.
void widenMasks(llvm::Function& F, Simd Vectors);

} // namespace pisycl::jit::cpu
