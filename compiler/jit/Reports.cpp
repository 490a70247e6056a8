#include "Reports.h"

#include "Import.h"
#include "Primitives.h"
#include "Spaces.h"

#include <pi/gpu_kernel.h>

#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include <cstddef>

using namespace llvm;

namespace pisycl::jit {
namespace {

constexpr unsigned char ReportingCode[] = {
#embed "ReportingCode.bc" // ccache:disable, since it does not see this file change.
};

Value* callReporter(IRBuilder<>& B, StringRef Name, ArrayRef<Value*> Arguments) {
  Module& M = *B.GetInsertBlock()->getModule();
  const std::string Own = ("__pisycl_" + Name).str();
  Function* Reporter = M.getFunction(Own);
  if (!Reporter) {
    Reporter = &importFunction(M, pi_bytes{ReportingCode, sizeof ReportingCode}, Name);
    Reporter->setName(Own);
    Reporter->addFnAttr(Attribute::NoInline);
    Reporter->addFnAttr(Attribute::Cold);
  }
  return B.CreateCall(Reporter, Arguments);
}

} // namespace

LoadInst* loadFromLaunch(IRBuilder<>& B, Value* Launch, Type* T, size_t Offset) {
  return B.CreateLoad(T, B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Launch, Offset));
}

void reportFailure(IRBuilder<>& B, const CallInst& Assertion, Value* Launch) {
  callReporter(B, "reportFailure",
               {loadFromLaunch(B, Launch, B.getPtrTy(), offsetof(pi_gpu_launch, failure)),
                loadFromLaunch(B, Launch, B.getInt64Ty(), offsetof(pi_gpu_launch, number)),
                Assertion.getArgOperand(0), Assertion.getArgOperand(1),
                Assertion.getArgOperand(2)});
}

void returnAfterFailures(Function& Entry) {
  for (BasicBlock& Block : Entry) {
    const auto Failure = find_if(
        Block, [](const Instruction& I) { return primitiveOf(I) == Primitive::AssertFail; });
    if (Failure == Block.end()) continue;
    changeToUnreachable(Failure->getNextNode());
    ReplaceInstWithInst(Block.getTerminator(), ReturnInst::Create(Entry.getContext()));
  }
}

Value* recordPrint(IRBuilder<>& B, const CallInst& Print, Value* Launch) {
  const unsigned Count = Print.arg_size() - 1;
  Value* Packed =
      &addVariable(*B.GetInsertBlock()->getParent(), 8UL * std::max(Count, 1U), Align(8));
  for (unsigned I = 0; I < Count; ++I) {
    Value* Argument = Print.getArgOperand(I + 1);
    Type* T = Argument->getType();
    Value* Bits = T->isIntegerTy()         ? B.CreateSExtOrTrunc(Argument, B.getInt64Ty())
                  : T->isPointerTy()       ? B.CreatePtrToInt(Argument, B.getInt64Ty())
                  : T->isFloatingPointTy() ? B.CreateFPExt(Argument, B.getDoubleTy())
                                           : B.getInt64(0);
    B.CreateStore(Bits, B.CreateConstInBoundsGEP1_64(B.getInt64Ty(), Packed, I));
  }
  return callReporter(B, "recordPrint",
                      {loadFromLaunch(B, Launch, B.getPtrTy(), offsetof(pi_gpu_launch, print_log)),
                       Print.getArgOperand(0), Packed, B.getInt32(Count)});
}

} // namespace pisycl::jit
