// Replaces calls of the functions that InlineBodies.cpp has by their bodies.
#include "Import.h"
#include "Stages.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace pisycl::jit::cpu {
namespace {

constexpr unsigned char InlineBodies[] = {
#embed "InlineBodies.bc" // ccache:disable, since it does not see this file change.
};

constexpr StringLiteral Functions[] = {"cbrt", "cbrtf", "exp10f", "expf", "log10f", "logf"};
constexpr StringLiteral NeedingFusion[] = {"cosf", "sinf"};

/// The name in C of what `Call` computes, or nothing.
std::string nameOf(const CallInst& Call) {
  if (Call.getType()->isDoubleTy()) return stemOf(Call).str();
  return Call.getType()->isFloatTy() ? (stemOf(Call) + "f").str() : "";
}

} // namespace

void inlineMath(Function& Item, Simd Vectors) {
  const auto HasBody = [&](StringRef Name) {
    return is_contained(Functions, Name) ||
           (Vectors.hasFusedMultiplyAdd() && is_contained(NeedingFusion, Name));
  };
  // A body may itself call the library, and that call stays.
  SmallVector<CallInst*> Calls;
  for (Instruction& I : instructions(Item))
    if (auto* Call = dyn_cast<CallInst>(&I); Call && HasBody(nameOf(*Call))) Calls.push_back(Call);

  StringMap<Function*> Bodies;
  for (CallInst* Call : Calls) {
    const std::string Name = "inline_" + nameOf(*Call);
    Function*& Body = Bodies[Name];
    if (!Body)
      Body = &importFunction(*Item.getParent(), {{InlineBodies, sizeof InlineBodies}}, Name);
    Call->setCalledFunction(Body);
    InlineFunctionInfo Info;
    InlineFunction(*Call, Info);
  }
  for (const auto& Body : Bodies) Body.second->eraseFromParent();
}

} // namespace pisycl::jit::cpu
