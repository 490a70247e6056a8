// A local accessor's row length is a run-time value, where CUDA's is a constant that gives
// immediate offsets and 16-byte loads. Most tiles are as wide as their work-group, so the kernel
// tests for that and runs a copy of itself that knows it.
#include "Closure.h"
#include "Primitives.h"
#include "Simt.h"
#include "Spaces.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace pisycl::jit::simt {
namespace {

/// The members of the closure that multiply an index into local memory.
SmallSetVector<LoadInst*, 4> findRowLengths(Function& Kernel) {
  SetVector<Value*> Terms;
  for (Instruction& I : instructions(Kernel))
    if (auto* Address = dyn_cast<GetElementPtrInst>(&I);
        Address && primitiveOf(*getUnderlyingObject(Address)) == Primitive::LocalMemory)
      Terms.insert(Address->idx_begin(), Address->idx_end());

  SmallSetVector<LoadInst*, 4> Lengths;
  for (size_t Next = 0; Next < Terms.size(); ++Next) {
    auto* Term = dyn_cast<Instruction>(Terms[Next]);
    if (!Term || !isa<BinaryOperator, CastInst>(Term)) continue;
    Terms.insert(Term->op_begin(), Term->op_end());
    if (Term->getOpcode() != Instruction::Mul || isa<Constant>(Term->getOperand(1))) continue;
    for (Value* Factor : Term->operands()) {
      if (auto* Cast = dyn_cast<CastInst>(Factor)) Factor = Cast->getOperand(0);
      if (auto* Load = dyn_cast<LoadInst>(Factor); Load && Load->getType()->isIntegerTy() &&
                                                   Load->getType()->getIntegerBitWidth() >= 16 &&
                                                   memberOffset(*Load))
        Lengths.insert(Load);
    }
  }
  return Lengths;
}

} // namespace

void specializeTiles(Function& Kernel, const pi_jit_request& Request) {
  Argument* Closure = Kernel.getArg(0);
  if (!Request.has_groups || Request.local_size[0] == 0 || Request.local_size[1] < 2 ||
      !onlyReadsClosure(Kernel))
    return;
  const auto Lengths = findRowLengths(Kernel);
  if (Lengths.empty()) return;

  ValueToValueMapTy Twins;
  Function* Copy = CloneFunction(&Kernel, Twins);
  Copy->removeParamAttr(0, Attribute::ByVal);
  const BasicBlock::iterator Body = gatherAllocas(Kernel);
  IRBuilder<> B(&*Body);
  Value* AllMatch = B.getTrue();
  for (LoadInst* Length : Lengths) {
    Constant* Guess = ConstantInt::get(Length->getType(), Request.local_size[0]);
    Twins[Length]->replaceAllUsesWith(Guess);
    Value* Member = B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Closure, *memberOffset(*Length));
    Value* Actual = B.CreateAlignedLoad(Length->getType(), Member, Length->getAlign());
    AllMatch = B.CreateAnd(AllMatch, B.CreateICmpEQ(Actual, Guess));
  }

  Instruction* End = SplitBlockAndInsertIfThen(AllMatch, Body, /*Unreachable=*/true);
  CallInst* Call = IRBuilder<>(End).CreateCall(Copy, {Closure});
  ReplaceInstWithInst(End, ReturnInst::Create(Kernel.getContext()));
  InlineFunctionInfo Unused;
  InlineFunction(*Call, Unused);
  Copy->eraseFromParent();
}

} // namespace pisycl::jit::simt
