// What the runtime has checked of a launch's pointers, in terms that LLVM uses.
#include "Closure.h"
#include "Evolution.h"
#include "Tuning.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>

#include <map>

using namespace llvm;

namespace pisycl::jit::tuning {
namespace {

/// Each value is loaded once, at the top.
void mergeEqual(Function& Kernel, ArrayRef<pi_jit_pointer> Pointers) {
  IRBuilder<> B(Kernel.getContext());
  std::map<uint32_t, LoadInst*> Loaded;
  for (Instruction& I : make_early_inc_range(instructions(Kernel))) {
    const auto Offset = I.getType()->isPointerTy() ? memberOffset(I) : std::nullopt;
    const pi_jit_pointer* Known = Offset ? findPointer(Pointers, *Offset) : nullptr;
    if (!Known) continue;
    LoadInst*& First = Loaded[Known->same_as];
    if (!First) {
      B.SetInsertPointPastAllocas(&Kernel);
      Value* Member = B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Kernel.getArg(0), Known->same_as);
      First = B.CreateAlignedLoad(B.getPtrTy(), Member, commonAlignment(Align(8), Known->same_as));
      First->setMetadata(
          LLVMContext::MD_align,
          MDNode::get(B.getContext(), ConstantAsMetadata::get(B.getInt64(Known->alignment))));
    }
    I.replaceAllUsesWith(First);
    I.eraseFromParent();
  }
}

} // namespace

const pi_jit_pointer* findPointer(ArrayRef<pi_jit_pointer> Pointers, uint32_t Offset) {
  const auto* Found = find_if(Pointers, [&](const auto& Each) { return Each.offset == Offset; });
  return Found == Pointers.end() ? nullptr : Found;
}

// LLVM's own inference loses track in loops.
void raiseAlignments(Function& Kernel) {
  Evolution Of(Kernel);
  for (const GlobalAccess& Access : globalAccesses(Kernel)) {
    Instruction& I = Access.instruction();
    if (!isa<LoadInst, StoreInst>(I)) continue;
    const unsigned Zeros =
        Of.Scalars.getMinTrailingZeros(Of.Scalars.getSCEV(Access.Address->get()));
    setLoadStoreAlignment(&I,
                          std::max(getLoadStoreAlignment(&I), Align(1U << std::min(Zeros, 4U))));
  }
}

void assumePointers(Function& Kernel, ArrayRef<pi_jit_pointer> Pointers) {
  mergeEqual(Kernel, Pointers);

  MDBuilder Builder(Kernel.getContext());
  MDNode* Domain = Builder.createAnonymousAliasScopeDomain();
  std::map<uint32_t, Metadata*> Scopes;
  for (const pi_jit_pointer& Each : Pointers)
    if (!Scopes.contains(Each.alias_class))
      Scopes[Each.alias_class] = Builder.createAnonymousAliasScope(Domain);

  for (const GlobalAccess& Access : globalAccesses(Kernel)) {
    const auto IsKnown = [&](uint32_t Member) { return findPointer(Pointers, Member) != nullptr; };
    Instruction& I = Access.instruction();
    if (isa<CallInst>(I) || Access.Members.empty() || !all_of(Access.Members, IsKnown)) continue;
    SmallVector<Metadata*> Own, Others;
    for (const auto& [Class, Scope] : Scopes) {
      const bool IsOwn = any_of(Access.Members, [&](uint32_t Member) {
        return findPointer(Pointers, Member)->alias_class == Class;
      });
      (IsOwn ? Own : Others).push_back(Scope);
    }
    const auto Add = [&](unsigned Kind, ArrayRef<Metadata*> List) {
      I.setMetadata(Kind,
                    MDNode::concatenate(I.getMetadata(Kind), MDNode::get(I.getContext(), List)));
    };
    Add(LLVMContext::MD_alias_scope, Own);
    Add(LLVMContext::MD_noalias, Others);
  }
}

} // namespace pisycl::jit::tuning
