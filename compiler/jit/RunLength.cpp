// Settles __pisycl_run_length. The answer orders a reduction's operands, so it follows from the
// kernel's own code and from nothing that a launch could change.
#include "Closure.h"
#include "Evolution.h"
#include "Primitives.h"
#include "Target.h"

#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace pisycl::jit {
namespace {

constexpr uint64_t WidestLoad = 16;
constexpr uint64_t MostInstructions = 512;

/// Scattered stores would cost more than merged loads gain, and so would a long body.
uint64_t lengthFor(const Loop& Run, ArrayRef<GlobalAccess> Accesses, ScalarEvolution& Scalars) {
  uint64_t Longest = 0;
  for (const GlobalAccess& Access : Accesses) {
    if (!Run.contains(&Access.instruction())) continue;
    const SCEV* Address = Scalars.getSCEV(Access.Address->get());
    if (Access.Writes) return 1;
    if (Scalars.isLoopInvariant(Address, &Run)) continue;
    const auto* Walk = dyn_cast<SCEVAddRecExpr>(Address);
    const auto* Step = Walk ? dyn_cast<SCEVConstant>(Walk->getStepRecurrence(Scalars)) : nullptr;
    if (!Step || !Step->getAPInt().isPowerOf2() || Step->getAPInt().ugt(WidestLoad)) return 1;
    Longest = std::max(Longest, Step->getAPInt().getZExtValue());
  }
  uint64_t Size = 0;
  for (const BasicBlock* Block : Run.blocks()) Size += Block->size();
  return Longest == 0 || !Run.isInnermost() || WidestLoad / Longest * Size > MostInstructions
             ? 1
             : WidestLoad / Longest;
}

uint64_t chooseLength(Function& Kernel) {
  Evolution Of(Kernel);

  const auto Accesses = globalAccesses(Kernel);
  const auto IsLength = [](const Value* V) { return primitiveOf(*V) == Primitive::RunLength; };
  uint64_t Length = 0;
  for (Loop* Run : Of.Loops.getLoopsInPreorder()) {
    const ICmpInst* Test = Run->getLatchCmpInst();
    if (!Test || none_of(Test->operand_values(), IsLength)) continue;
    Length = std::min(Length ? Length : WidestLoad, lengthFor(*Run, Accesses, Of.Scalars));
    addStringMetadataToLoop(Run, "llvm.loop.unroll.count", WidestLoad);
  }
  return std::max<uint64_t>(Length, 1);
}

} // namespace

void settleRunLength(Function& Kernel, TargetMachine& Machine) {
  if (!callsPrimitive(Kernel, Primitive::RunLength)) return;
  simplify(Kernel, Machine);
  const uint64_t Length = chooseLength(Kernel);
  lowerPrimitives(Kernel, [&](Primitive Kind, CallInst&, IRBuilder<>& B) -> Value* {
    return Kind == Primitive::RunLength ? B.getInt64(Length) : nullptr;
  });
}

} // namespace pisycl::jit
