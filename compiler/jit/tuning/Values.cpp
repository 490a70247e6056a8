// Sizes and integer members as constants.
#include "Closure.h"
#include "Primitives.h"
#include "Tuning.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace pisycl::jit::tuning {
namespace {

Value* settleSize(Primitive Kind, CallInst& Call, const pi_jit_part& Part) {
  using enum Primitive;
  if (!is_contained({GlobalId, GlobalSize, GroupId, GroupCount}, Kind)) return nullptr;
  const unsigned Axis = axisOf(Call);
  const uint64_t Known = Part.global_size[Axis];
  const uint64_t Unit = Kind == GlobalId || Kind == GlobalSize ? 1 : Part.source->local_size[Axis];
  const uint64_t Items = Known ? Known : Axis == 0 ? PI_JIT_SMALL_ROW : PI_JIT_SMALL_SIDE;
  const uint64_t Most = Items / std::max<uint64_t>(Unit, 1);
  // An id stays one even if it is always 0, since a target may choose its math by that.
  if (Kind == GlobalId || Kind == GroupId)
    return settleWithin(Call, 0, std::max<uint64_t>(Most - 1, 1));
  return settleWithin(Call, Known && Unit ? Most : 1, Most);
}

} // namespace

void assumeValues(Function& Kernel, const pi_jit_part& Part) {
  lowerPrimitives(Kernel, [&](Primitive Kind, CallInst& Call, IRBuilder<>&) {
    return settleSize(Kind, Call, Part);
  });
  for (Instruction& I : instructions(Kernel)) {
    const auto Offset = memberOffset(I);
    for (const pi_jit_integer& Known : ArrayRef(Part.integers, Offset ? Part.num_integers : 0))
      if (Known.offset == Offset && I.getType()->isIntegerTy(8 * Known.size))
        I.replaceAllUsesWith(ConstantInt::get(I.getType(), Known.value));
  }
}

} // namespace pisycl::jit::tuning
