// One kernel from the parts of a tuning.
#include "Closure.h"
#include "Tuning.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <cstddef>

using namespace llvm;

namespace pisycl::jit::tuning {
namespace {

constexpr StringLiteral Inline = "always-inline,globaldce,function(instsimplify,early-cse)";
/// Takes a stored value straight to its loads, and keeps only the last store to a place.
constexpr StringLiteral Forward =
    "function(early-cse<memssa>,simplifycfg,gvn<no-pre;no-load-pre>,dse,loop-mssa(licm))";

/// What the kernel's type says of its closure. A part may read the trailer, past its own.
void describeClosure(Function& Kernel, uint32_t TrailerOffset) {
  Type* Bytes =
      ArrayType::get(Type::getInt8Ty(Kernel.getContext()), TrailerOffset + sizeof(pi_jit_trailer));
  Kernel.addParamAttrs(
      0,
      AttrBuilder(Kernel.getContext()).addByValAttr(Bytes).addAlignmentAttr(PI_JIT_PART_ALIGNMENT));
}

Function& callInTurn(Module& M, ArrayRef<Function*> Bodies, const pi_jit_tuning& Tuning) {
  IRBuilder<> B(M.getContext());
  Function& Entry =
      *Function::Create(Bodies[0]->getFunctionType(), GlobalValue::ExternalLinkage, "", M);
  Entry.setConvergent();
  Entry.setDoesNotThrow();
  describeClosure(Entry, Tuning.trailer_offset);
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", &Entry));
  for (const auto [Body, Part] : zip(Bodies, ArrayRef(Tuning.parts, Tuning.num_parts))) {
    Body->removeParamAttr(0, Attribute::ByVal);
    Body->setLinkage(GlobalValue::InternalLinkage);
    Body->addFnAttr(Attribute::AlwaysInline);
    B.CreateCall(Body, B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Entry.getArg(0), Part.offset));
  }
  B.CreateRetVoid();
  return Entry;
}

} // namespace

Function& prepareTuned(Module& M, const Job& Work, TargetMachine& Machine,
                       const TargetTraits& Traits) {
  const pi_jit_tuning& Tuning = *Work.Request.tuning;
  const ArrayRef Parts(Tuning.parts, Tuning.num_parts);
  SmallVector<Function*> Bodies;
  for (const pi_jit_part& Part : Parts) {
    Function& Body = prepareFunction(M, Work, *Part.source, Machine, &Traits);
    Body.setName("part");
    simplify(Body, Machine);
    if (!onlyReadsClosure(Body)) throw Declined();
    const uint32_t Trailer = Tuning.trailer_offset - Part.offset;
    describeClosure(Body, Trailer);
    keepRounding(Body, Trailer + offsetof(pi_jit_trailer, zero), Traits.AlwaysContracts,
                 &Part != &Parts.front(), &Part != &Parts.back());
    assumeValues(Body, Part);
    simplify(Body, Machine);
    Bodies.push_back(&Body);
  }
  // One kernel's types and restrict pointers say nothing of another's.
  if (Parts.size() > 1)
    for (Function* Body : Bodies)
      for (Instruction& I : instructions(*Body)) I.setAAMetadata(AAMDNodes());

  Function& Entry = callInTurn(M, Bodies, Tuning);
  Entry.setName(Work.Request.kernel);
  runPasses(M, Machine, Inline);
  assumePointers(Entry, ArrayRef(Tuning.pointers, Tuning.num_pointers));
  runPasses(M, Machine, Forward);
  simplify(Entry, Machine);
  if (Tuning.packing > 1) {
    pack(Entry, Tuning);
    runPasses(M, Machine, Inline);
    simplify(Entry, Machine);
  }
  raiseAlignments(Entry);
  checkpoint(M, "tuned");
  return Entry;
}

} // namespace pisycl::jit::tuning
