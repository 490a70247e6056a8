// How each value of a work-item differs between the lanes of a vector.
#pragma once

#include "Regions.h"

namespace pisycl::jit::cpu {

struct Shape {
  enum Kind : uint8_t {
    /// Lane i holds `base + i * Stride`, wrapping as its type does.
    Exact,
    /// The same while a scalar condition, its guard, holds at run time. This covers what is
    /// affine unless the vector straddles an edge: a widened index, `i % n`, `i < n`, a clamp.
    Guarded,
    Varying,
  };
  Kind Form = Varying;
  int64_t Stride = 0;

  static Shape uniform() { return {Exact, 0}; }
  bool isUniform() const { return *this == uniform(); }
  bool hasBase() const { return Form != Varying; }
  bool operator==(const Shape&) const = default;
};

/// Whether the lanes of an access to `Size` bytes are too far apart for loads of whole vectors.
inline bool isScattered(Shape Address, uint64_t Size) {
  return !Address.hasBase() || llvm::AbsoluteValue(Address.Stride) > 4 * Size;
}

/// An instruction's shape, and what its guard must test beyond the guards of its operands.
struct Derivation {
  enum Test : uint8_t {
    None,
    /// The instruction is monotone in `Operand`, read as signed or unsigned, and changes by at
    /// most as much as it. So it is affine if it is so between the first lane and the last.
    SignedEnds,
    UnsignedEnds,
    /// No lane of `Operand` equals the other operand.
    NoLaneEqual,
    /// The select picks an arm with its own stride.
    ChosenArm,
  };
  Shape Result;
  Test Check = None;
  unsigned Operand = 0;
};

using ShapeOf = llvm::function_ref<Shape(const llvm::Value*)>;

/// The rule for any instruction that is no phi.
Derivation derive(const llvm::Instruction& I, ShapeOf Of, unsigned Width);

/// The shapes of a function's values and the regions that follow from them, found together.
class Shapes {
public:
  using Rule = llvm::function_ref<Shape(const llvm::Instruction&, ShapeOf)>;

  /// `Source` is the one argument that is not uniform, and `Transfer` the rule for all but phis.
  Shapes(llvm::Function& F, const llvm::Argument& Source, Shape OfSource, Rule Transfer);
  Shapes(const Shapes&) = delete;

  Shape operator()(const llvm::Value* V) const { return Known.lookup_or(V, Shape::uniform()); }
  bool diverges(const llvm::BasicBlock* Block) const { return Divergent.contains(Block); }
  const ControlFlow& flow() const { return Flow; }
  const Regions& regions() const { return Masked; }

private:
  bool propagate(Rule Transfer);
  Shape shapeOfPhi(const llvm::PHINode& Phi) const;

  ControlFlow Flow;
  BlockSet Divergent;
  Regions Masked;
  llvm::DenseMap<const llvm::Value*, Shape> Known;
};

} // namespace pisycl::jit::cpu
