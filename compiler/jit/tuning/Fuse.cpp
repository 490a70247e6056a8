// One kernel from the parts of a tuning.
#include "Closure.h"
#include "Primitives.h"
#include "Tuning.h"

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

/// A 0 that no compiler can see, nor find to be the same for all work-items.
Value* hiddenZero(Function& Part, uint32_t TrailerOffset) {
  IRBuilder<> B(Part.getContext());
  B.SetInsertPointPastAllocas(&Part);
  Value* Ids = B.getInt64(0);
  for (const unsigned Axis : {0, 1, 2}) {
    const auto IsId = [&](const Instruction& I) {
      return (primitiveOf(I) == Primitive::GlobalId || primitiveOf(I) == Primitive::LocalId) &&
             axisOf(cast<CallInst>(I)) == Axis;
    };
    if (const auto Id = find_if(instructions(Part), IsId); Id != inst_end(Part))
      Ids = B.CreateOr(B.Insert(Id->clone()), Ids);
  }
  Value* Zero = B.CreateConstGEP1_64(B.getInt8Ty(), Part.getArg(0),
                                     TrailerOffset + offsetof(pi_jit_trailer, zero));
  return B.CreateMul(B.CreateLoad(B.getInt32Ty(), Zero),
                     B.CreateTrunc(B.CreateOr(Ids, 1), B.getInt32Ty()));
}

/// A later part must round as if it had loaded what this one stores. If a compiler saw how the
/// value came about, it could contract two operations, or compute a math function by other means.
void hideStoredValues(Function& Part, uint32_t TrailerOffset, bool IntegersToo) {
  Value* Zero = nullptr;
  for (const GlobalAccess& Access : globalAccesses(Part)) {
    auto* Store = dyn_cast<StoreInst>(&Access.instruction());
    Type* T = Store ? getLoadStoreType(Store) : nullptr;
    if (!T || !(T->isFPOrFPVectorTy() || (IntegersToo && T->isIntOrIntVectorTy()))) continue;
    if (!Zero) Zero = hiddenZero(Part, TrailerOffset);
    IRBuilder<> B(Store);
    Type* Element = B.getIntNTy(T->getScalarSizeInBits());
    Value* Mask = B.CreateSExtOrTrunc(Zero, Element);
    if (auto* Vector = dyn_cast<VectorType>(T))
      Mask = B.CreateVectorSplat(Vector->getElementCount(), Mask);
    Value* Bits = B.CreateBitCast(Store->getValueOperand(), Mask->getType());
    Store->setOperand(0, B.CreateBitCast(B.CreateXor(Bits, Mask), T));
  }
}

Function& callInTurn(Module& M, ArrayRef<Function*> Bodies, const pi_jit_tuning& Tuning) {
  IRBuilder<> B(M.getContext());
  Function& Entry =
      *Function::Create(Bodies[0]->getFunctionType(), GlobalValue::ExternalLinkage, "", M);
  Entry.setConvergent();
  Entry.setDoesNotThrow();
  Entry.addParamAttrs(0, AttrBuilder(M.getContext())
                             .addByValAttr(ArrayType::get(
                                 B.getInt8Ty(), Tuning.trailer_offset + sizeof(pi_jit_trailer)))
                             .addAlignmentAttr(PI_JIT_PART_ALIGNMENT));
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
    if (!assumeValues(Body, Part, Machine)) throw Declined();
    Bodies.push_back(&Body);
  }
  bool MathFollows = false;
  for (size_t Later = Parts.size() - 1; Later > 0; --Later) {
    MathFollows = MathFollows || any_of(instructions(*Bodies[Later]), isInexactMath);
    hideStoredValues(*Bodies[Later - 1], Tuning.trailer_offset - Parts[Later - 1].offset,
                     MathFollows);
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
