#include "Affine.h"

#include "Primitives.h"

#include <llvm/IR/Operator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace pisycl::jit::tuning {
namespace {

/// Holds any product of two factors, and any sum of such products.
using Number = __int128;
constexpr Number LargestFactor = Number(1) << 62;
/// No allocation is this large, and the runtime can sum such strides without overflow.
constexpr int64_t LargestStep = int64_t(1) << 44;
constexpr unsigned Deepest = 64;

/// A sum with a term for each axis of the global id, the local id and the group id, and then 1.
constexpr unsigned FirstLocal = 3, FirstGroup = 6, One = 9;
using Sum = std::array<Number, One + 1>;

std::optional<Sum> scaledPlus(const Sum& Scaled, Number Factor, Sum Other = {}) {
  for (auto [Total, Term] : zip(Other, Scaled)) {
    Total += Term * Factor;
    if (Total > LargestFactor || Total < -LargestFactor) return std::nullopt;
  }
  return Other;
}

/// Finds the sum that equals an integer, read as signed, for every work-item that uses it.
class Evaluator {
public:
  std::optional<Sum> of(const Value* V, unsigned Depth = 0) {
    if (const auto Found = Known.find(V); Found != Known.end()) return Found->second;
    if (Depth > Deepest || !V->getType()->isIntegerTy() || V->getType()->getIntegerBitWidth() > 64)
      return std::nullopt;
    const auto Result = evaluate(V, Depth + 1);
    return Known[V] = Result;
  }

private:
  std::optional<Sum> evaluate(const Value* V, unsigned Depth) {
    if (const auto* Constant = dyn_cast<ConstantInt>(V)) {
      Sum Unit{};
      Unit[One] = 1;
      return scaledPlus(Unit, Constant->getSExtValue());
    }
    if (const auto Kind = primitiveOf(*V)) return id(*Kind, cast<CallInst>(*V));
    if (!isa<BinaryOperator, CastInst, FreezeInst>(V)) return std::nullopt;
    const auto& I = cast<Instruction>(*V);
    const auto Left = of(I.getOperand(0), Depth);
    if (!Left) return std::nullopt;
    if (I.getNumOperands() == 1) return convert(I, *Left);
    const auto Right = of(I.getOperand(1), Depth);
    const auto Result = Right ? combine(I, *Left, *Right) : std::nullopt;
    // A result that wraps in spite of its flag is no valid address.
    const bool CannotWrap = isa<OverflowingBinaryOperator>(I) && I.hasNoSignedWrap();
    return Result && (CannotWrap || fits(*Result, I.getType())) ? Result : std::nullopt;
  }

  std::optional<Sum> id(Primitive Kind, const CallInst& Call) {
    const auto Range = Call.getRange();
    if (!Range ||
        !is_contained({Primitive::GlobalId, Primitive::LocalId, Primitive::GroupId}, Kind))
      return std::nullopt;
    const unsigned Term = axisOf(Call) + (Kind == Primitive::GlobalId  ? 0
                                          : Kind == Primitive::LocalId ? FirstLocal
                                                                       : FirstGroup);
    Highest[Term] = std::max<Number>(Highest[Term], Range->getUnsignedMax().getZExtValue());
    Sum Result{};
    Result[Term] = 1;
    return Result;
  }

  std::optional<Sum> convert(const Instruction& I, const Sum& From) const {
    const bool Keeps = isa<SExtInst>(I) ||
                       (isa<TruncInst, FreezeInst>(I) && fits(From, I.getType())) ||
                       (isa<ZExtInst>(I) && (I.hasNonNeg() || bounds(From).first >= 0));
    return Keeps ? std::optional(From) : std::nullopt;
  }

  std::optional<Sum> combine(const Instruction& I, const Sum& Left, const Sum& Right) const {
    if (match(&I, m_AddLike(m_Value(), m_Value()))) return scaledPlus(Right, 1, Left);
    if (I.getOpcode() == Instruction::Sub) return scaledPlus(Right, -1, Left);
    if (!isa<ConstantInt>(I.getOperand(1))) return std::nullopt;
    const Number By = Right[One];
    const auto [Least, Most] = bounds(Left);
    if (I.getOpcode() == Instruction::Mul) return scaledPlus(Left, By);
    if (I.getOpcode() == Instruction::Xor && By == -1) return scaledPlus(Left, -1, Right);
    if (I.getOpcode() == Instruction::And && By > 0 && isMask_64(By) && Least >= 0 && Most <= By)
      return Left;
    if (!I.isShift() || By < 0 || By > 62) return std::nullopt;
    const Number Power = Number(1) << By;
    if (I.getOpcode() == Instruction::Shl) return scaledPlus(Left, Power);
    if (I.getOpcode() == Instruction::LShr && Least < 0) return std::nullopt;
    Sum Quotient = Left;
    for (Number& Term : Quotient) {
      if (Term % Power != 0) return std::nullopt;
      Term /= Power;
    }
    return Quotient;
  }

  std::pair<Number, Number> bounds(const Sum& Of) const {
    std::pair Result(Of[One], Of[One]);
    for (unsigned Term = 0; Term < One; ++Term)
      (Of[Term] < 0 ? Result.first : Result.second) += Of[Term] * Highest[Term];
    return Result;
  }

  bool fits(const Sum& Of, const Type* T) const {
    const Number Limit = Number(1) << (T->getIntegerBitWidth() - 1);
    const auto [Least, Most] = bounds(Of);
    return Least >= -Limit && Most < Limit;
  }

  Sum Highest{};
  DenseMap<const Value*, std::optional<Sum>> Known;
};

} // namespace

std::optional<Place> placeOf(const GlobalAccess& Access, ArrayRef<uint32_t> LocalSize) {
  SmallMapVector<Value*, APInt, 4> Indices;
  APInt Constant(64, 0);
  const Value* Pointer = Access.Address->get();
  for (; const auto* Step = dyn_cast<GEPOperator>(Pointer); Pointer = Step->getPointerOperand())
    if (!Step->collectOffset(Access.instruction().getDataLayout(), 64, Indices, Constant))
      return std::nullopt;
  const auto Member = memberOffset(*Pointer);
  if (!Member || Access.Size == 0) return std::nullopt;

  Evaluator Values;
  std::optional<Sum> Total = Sum{};
  (*Total)[One] = Constant.getSExtValue();
  for (const auto& [Index, Scale] : Indices) {
    const auto Term = Values.of(Index);
    if (!Term) return std::nullopt;
    Total = scaledPlus(*Term, Scale.getSExtValue(), *Total);
    if (!Total) return std::nullopt;
  }
  if (any_of(*Total, [](Number Term) { return Term > LargestStep || Term < -LargestStep; }))
    return std::nullopt;

  Place Result{*Member, {}, static_cast<int64_t>((*Total)[One])};
  for (const unsigned Axis : {0, 1, 2}) {
    // The global id is the group id times the local size, plus the local id.
    const Number Group = (*Total)[FirstGroup + Axis];
    const Number Local = LocalSize[Axis] == 1 ? Group : (*Total)[FirstLocal + Axis];
    if (Group != Local * LocalSize[Axis] || (LocalSize[Axis] == 0 && Local != 0))
      return std::nullopt;
    Result.Stride[Axis] = static_cast<int64_t>((*Total)[Axis] + Local);
  }
  return Result;
}

} // namespace pisycl::jit::tuning
