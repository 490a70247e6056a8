// Replaces calls of the functions that FloatMath.cpp has by their bodies.
#include "Import.h"
#include "Stages.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace pisycl::jit::cpu {
namespace {

constexpr unsigned char FloatMath[] = {
#embed "FloatMath.bc" // ccache:disable, since it does not see this file change.
};

constexpr StringLiteral Functions[] = {"cbrt", "log"};

} // namespace

void inlineFloatMath(Function& Item) {
  // A body may itself call the library, and that call stays.
  SmallVector<CallInst*> Calls;
  for (Instruction& I : instructions(Item))
    if (auto* Call = dyn_cast<CallInst>(&I);
        Call && Call->getType()->isFloatTy() && is_contained(Functions, stemOf(*Call)))
      Calls.push_back(Call);

  StringMap<Function*> Bodies;
  for (CallInst* Call : Calls) {
    const std::string Name = ("inline_" + stemOf(*Call)).str();
    Function*& Body = Bodies[Name];
    if (!Body) Body = &importFunction(*Item.getParent(), {{FloatMath, sizeof FloatMath}}, Name);
    Call->setCalledFunction(Body);
    InlineFunctionInfo Info;
    InlineFunction(*Call, Info);
  }
  for (const auto& Body : Bodies) Body.second->eraseFromParent();
}

} // namespace pisycl::jit::cpu
