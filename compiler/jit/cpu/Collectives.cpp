// Shuffles, votes, reductions and scans. A sub-group is one vector, and a work-group's vectors run
// one after another from each barrier to the next.
#include "Lanes.h"
#include "Primitives.h"

#include <llvm/IR/Module.h>

using namespace llvm;
using sycl::detail::collective_form;
using sycl::detail::collective_op;
using sycl::detail::collective_scope;

namespace pisycl::jit::cpu {
namespace {

class Collective {
public:
  Collective(Lanes& L, CallInst& Call)
      : L(L), B(L.B), T(Call.getType()), Op(static_cast<collective_op>(constantArgument(Call, 1))),
        Form(static_cast<collective_form>(constantArgument(Call, 2))),
        WholeGroup(static_cast<collective_scope>(constantArgument(Call, 3)) ==
                   collective_scope::work_group),
        Input(L.fillIdle(L.vector(Call.getArgOperand(0)), identity())) {}

  /// A scalar for a reduction, and a vector for a scan.
  Value* emit() {
    if (Form == collective_form::reduce) return WholeGroup ? reduceGroup() : reduce(Input);
    Value* Result = Input;
    for (unsigned Distance = 1; Distance < L.Width; Distance *= 2)
      Result = combine(shifted(Result, Distance), Result);
    Value* Total = B.CreateExtractElement(Result, L.Width - 1);
    if (Form == collective_form::exclusive_scan) Result = shifted(Result, 1);
    if (!WholeGroup) return Result;
    Result = combine(L.splat(accumulate(Total).first), Result);
    barrier();
    return Result;
  }

private:
  Constant* identity() const {
    using enum collective_op;
    if (T->isFloatingPointTy())
      return Op == add || Op == mul ? ConstantFP::get(T, Op == mul ? 1 : 0)
                                    : ConstantFP::getInfinity(T, Op == max);
    const unsigned Bits = T->getIntegerBitWidth();
    if (Op == min) return B.getInt(APInt::getSignedMaxValue(Bits));
    if (Op == max) return B.getInt(APInt::getSignedMinValue(Bits));
    if (Op == umin || Op == bit_and) return Constant::getAllOnesValue(T);
    return ConstantInt::get(T, Op == mul ? 1 : 0);
  }

  Value* combine(Value* Left, Value* Right) const {
    const bool Float = T->isFloatingPointTy();
    switch (Op) {
    case collective_op::add:
      return Float ? B.CreateFAdd(Left, Right) : B.CreateAdd(Left, Right);
    case collective_op::mul:
      return Float ? B.CreateFMul(Left, Right) : B.CreateMul(Left, Right);
    case collective_op::min:
      return B.CreateBinaryIntrinsic(Float ? Intrinsic::minnum : Intrinsic::smin, Left, Right);
    case collective_op::max:
      return B.CreateBinaryIntrinsic(Float ? Intrinsic::maxnum : Intrinsic::smax, Left, Right);
    case collective_op::umin:
      return B.CreateBinaryIntrinsic(Intrinsic::umin, Left, Right);
    case collective_op::umax:
      return B.CreateBinaryIntrinsic(Intrinsic::umax, Left, Right);
    case collective_op::bit_and:
      return B.CreateAnd(Left, Right);
    case collective_op::bit_or:
      return B.CreateOr(Left, Right);
    case collective_op::bit_xor:
      return B.CreateXor(Left, Right);
    }
    throw CompileError("a collective has an unknown operation");
  }

  /// Each lane gets the one `Distance` below it, or the identity.
  Value* shifted(Value* Vector, unsigned Distance) const {
    SmallVector<int> Picks(L.Width);
    std::iota(Picks.begin(), Picks.end(), L.Width - Distance);
    return B.CreateShuffleVector(L.splat(identity()), Vector, Picks);
  }

  Value* reduce(Value* Vector) const {
    for (unsigned Half = L.Width / 2; Half > 0; Half /= 2) {
      SmallVector<int> Picks(Half);
      std::iota(Picks.begin(), Picks.end(), 0);
      Value* Low = B.CreateShuffleVector(Vector, Picks);
      std::iota(Picks.begin(), Picks.end(), Half);
      Vector = combine(Low, B.CreateShuffleVector(Vector, Picks));
    }
    return B.CreateExtractElement(Vector, uint64_t{0});
  }

  /// Folds `Part` into a total over the work-group's vectors. Gives the total before and after.
  std::pair<Value*, Value*> accumulate(Value* Part) const {
    Value* Total = L.groupVariable(Part->getType(), Lanes::Running);
    Value* Empty = Part->getType()->isVectorTy() ? L.splat(identity()) : identity();
    Value* Before = B.CreateSelect(B.CreateIsNull(argument(B, Parameter::VectorIndex)), Empty,
                                   B.CreateLoad(Part->getType(), Total));
    Value* After = combine(Before, Part);
    B.CreateStore(After, Total);
    return {Before, After};
  }

  /// Adds up whole vectors, and only the last one pays for crossing its lanes.
  Value* reduceGroup() const {
    Value* Total = accumulate(Input).second;
    Value* Result = L.groupVariable(T, Lanes::Finished);
    Value* Next = B.CreateAdd(argument(B, Parameter::VectorIndex), B.getInt64(1));
    L.ifGuard(
        B.CreateICmpNE(Next, L.Items.vectorCount(B)), []() -> Value* { return nullptr; },
        [&]() -> Value* {
          B.CreateStore(reduce(Total), Result);
          return nullptr;
        });
    barrier();
    return B.CreateLoad(T, Result);
  }

  void barrier() const { callPrimitive(B, "work_group_barrier", B.getVoidTy())->setConvergent(); }

  Lanes& L;
  IRBuilder<>& B;
  Type* T;
  collective_op Op;
  collective_form Form;
  bool WholeGroup;
  Value* Input;
};

Value* shuffle(Lanes& L, Value* Source, Value* From) {
  IRBuilder<>& B = L.B;
  if (L.Of(Source).isUniform()) return L.base(Source);
  Value* Vector = B.CreateFreeze(L.vector(Source));
  if (L.Of(From).isUniform())
    return B.CreateExtractElement(Vector, B.CreateAnd(L.base(From), L.Width - 1));
  // LLVM finds the constant or variable permutation in this.
  Value* Picks = B.CreateAnd(B.CreateFreeze(L.vector(From)), L.Width - 1);
  Value* Result = Vector;
  for (unsigned Lane = 0; Lane < L.Width; ++Lane)
    Result = B.CreateInsertElement(
        Result, B.CreateExtractElement(Vector, B.CreateExtractElement(Picks, Lane)), Lane);
  return Result;
}

} // namespace

bool emitCollective(Lanes& L, CallInst& Call) {
  const auto Kind = primitiveOf(Call);
  if (Kind == Primitive::SubGroupBarrier) {
    L.B.CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
    return true;
  }
  Value* Result = nullptr;
  if (Kind == Primitive::Ballot)
    Result = L.bits(L.where(L.vector(Call.getArgOperand(0))));
  else if (Kind == Primitive::Shuffle)
    Result = shuffle(L, Call.getArgOperand(0), Call.getArgOperand(1));
  else if (Kind == Primitive::Collective)
    Result = Collective(L, Call).emit();
  else
    return false;
  if (L.Of(&Call).isUniform())
    L.setBase(&Call, Result);
  else
    L.setVector(&Call, Result);
  return true;
}

} // namespace pisycl::jit::cpu
