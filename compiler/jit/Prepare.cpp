// From device images to the one inlined function that every target starts with.
#include "Hierarchy.h"
#include "Import.h"
#include "Primitives.h"
#include "Spaces.h"
#include "Target.h"
#include "tuning/Tuning.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace pisycl::jit {
namespace {

constexpr unsigned char DeviceLibrary[] = {
#embed "DeviceLibrary.bc" // ccache:disable, since it does not see this file change.
};

/// Makes abort, std::__throw_length_error and their kin a failed assertion that names them.
void defineFatalFunctions(Module& M) {
  SmallVector<Function*> Fatal;
  for (Function& F : M)
    if (F.isDeclaration() && !primitiveNamed(F.getName()) &&
        (F.doesNotReturn() || F.getName() == "abort") && !F.use_empty())
      Fatal.push_back(&F);
  for (Function* F : Fatal) {
    const std::string Name = demangle(F->getName());
    auto* Stub = Function::Create(F->getFunctionType(), GlobalValue::InternalLinkage, "fatal", M);
    F->replaceAllUsesWith(Stub);
    IRBuilder<> B(BasicBlock::Create(M.getContext(), "", Stub));
    const FunctionCallee Fail = M.getOrInsertFunction("__assert_fail", B.getVoidTy(), B.getPtrTy(),
                                                      B.getPtrTy(), B.getInt32Ty(), B.getPtrTy());
    Value* Empty = B.CreateGlobalString("");
    Value* Message = B.CreateGlobalString("the kernel called " + Name.substr(0, Name.find('(')));
    B.CreateCall(Fail, {Message, Empty, B.getInt32(0), Empty});
    B.CreateUnreachable();
  }
}

/// The C math library's pure functions, and those that also write through a pointer. One that
/// passes a structure would reach the library with the device's calling convention.
bool isMath(const Function& F) {
  if (F.hasStructRetAttr() || F.getAttributes().hasAttrSomewhere(Attribute::ByVal)) return false;
  const auto IsFloat = [](const Type* T) { return T->isFloatingPointTy(); };
  return none_of(F.getFunctionType()->subtypes(), [](Type* T) { return T->isAggregateType(); }) &&
         any_of(F.getFunctionType()->subtypes(), IsFloat) && !F.getName().starts_with("_Z");
}

/// Clang takes every device function for convergent and, at -O0, for one that touches anything.
void describeDeclaration(Function& F) {
  if (const auto Kind = primitiveNamed(F.getName())) return describePrimitive(F, *Kind);
  F.setDoesNotThrow();
  if (!isMath(F)) return;
  F.setWillReturn();
  F.setNotConvergent();
  const bool Writes =
      any_of(F.args(), [](const Argument& A) { return A.getType()->isPointerTy(); });
  F.setMemoryEffects(Writes ? MemoryEffects::argMemOnly() : MemoryEffects::none());
}

void markForInlining(Module& M, const Function& Entry, bool FastMath) {
  for (Function& F : M) {
    if (F.isIntrinsic()) continue;
    const bool NoReturn = F.doesNotReturn();
    F.setAttributes(F.getAttributes().removeFnAttributes(M.getContext()));
    if (NoReturn) F.setDoesNotReturn();
    if (F.isDeclaration()) {
      describeDeclaration(F);
      continue;
    }
    F.setConvergent();
    F.setDoesNotThrow();
    if (&F != &Entry && !callsPrimitive(F, Primitive::BeginItems))
      F.addFnAttr(Attribute::AlwaysInline);
    for (Instruction& I : instructions(F)) {
      if (FastMath && isa<FPMathOperator>(I)) I.setFast(true);
      if (auto* Call = dyn_cast<CallInst>(&I); Call && !Call->isInlineAsm())
        Call->setAttributes(Call->getAttributes().removeFnAttributes(M.getContext()));
    }
  }
}

/// Stores the request's value over the default that the call points at.
void specialize(CallInst& Call, IRBuilder<>& B, const pi_jit_request& Request) {
  StringRef Name;
  if (!getConstantStringInfo(Call.getArgOperand(0), Name))
    throw CompileError("the name of a specialization constant is not constant");
  for (const pi_jit_constant& Given : ArrayRef(Request.constants, Request.num_constants)) {
    if (Name != Given.name || Given.value.size != constantArgument(Call, 2)) continue;
    const StringRef Bytes(static_cast<const char*>(Given.value.data), Given.value.size);
    B.CreateMemCpy(Call.getArgOperand(1), Align(1), B.CreateGlobalString(Bytes), Align(1),
                   Bytes.size());
  }
}

void settleConstants(Module& M, const pi_jit_request& Request) {
  for (Function& F : M)
    lowerPrimitives(F, [&](Primitive Kind, CallInst& Call, IRBuilder<>& B) -> Value* {
      if (Kind == Primitive::Specialize) specialize(Call, B, Request);
      return Kind == Primitive::Specialize || Kind == Primitive::TakeBufferPointer ? &Call
                                                                                   : nullptr;
    });
}

bool rulesOutBasicCollectives(const Instruction& I) {
  if (primitiveOf(I) == Primitive::AssertFail) return true;
  using enum sycl::detail::collective_op;
  return primitiveOf(I) == Primitive::Collective &&
         is_contained({mul, bit_and, bit_or, bit_xor}, static_cast<sycl::detail::collective_op>(
                                                           constantArgument(cast<CallInst>(I), 1)));
}

void settleGroupSize(Function& F, const pi_jit_request& Request, unsigned MaxWorkGroupSize) {
  lowerPrimitives(F, [&](Primitive Kind, CallInst& Call, IRBuilder<>&) -> Value* {
    if (Kind != Primitive::LocalSize && Kind != Primitive::LocalId) return nullptr;
    const uint32_t Known = Request.has_groups ? Request.local_size[axisOf(Call)] : 0;
    const uint32_t Largest = Known ? Known : MaxWorkGroupSize;
    return Kind == Primitive::LocalId ? settleWithin(Call, 0, Largest - 1)
                                      : settleWithin(Call, std::max(Known, 1U), Largest);
  });
}

/// LLVM would round the product once its factors are constants, which a tuned kernel's may be.
void settleContractions(Function& F) {
  for (Instruction& I : instructions(F)) {
    auto* Call = dyn_cast<IntrinsicInst>(&I);
    if (Call && Call->getIntrinsicID() == Intrinsic::fmuladd &&
        I.getType()->getScalarSizeInBits() >= 32)
      Call->setCalledFunction(
          Intrinsic::getOrInsertDeclaration(F.getParent(), Intrinsic::fma, {I.getType()}));
  }
}

void settleTraits(Function& F, const TargetTraits& Traits) {
  if (Traits.AlwaysContracts) settleContractions(F);
  const bool HasCollectives =
      Traits.HasCollectives &&
      !(Traits.HasOnlyBasicCollectives && any_of(instructions(F), rulesOutBasicCollectives));
  lowerPrimitives(F, [&](Primitive Kind, CallInst& Call, IRBuilder<>& B) -> Value* {
    switch (Kind) {
    case Primitive::IsCpu:
      return B.getInt1(Traits.IsCpu);
    case Primitive::HasCollectives:
      return B.getInt1(HasCollectives);
    case Primitive::HasTextures:
      return B.getInt1(Traits.HasTextures);
    case Primitive::SubGroupMaxSize:
      return B.getInt32(Traits.SubGroupSize);
    case Primitive::SubGroupLane:
      return settleWithin(Call, 0, Traits.SubGroupSize - 1);
    case Primitive::SubGroupId:
      return settleWithin(Call, 0, (Traits.MaxWorkGroupSize - 1) / Traits.SubGroupSize);
    default:
      return nullptr;
    }
  });
}

void requireSelfContained(const Function& Entry) {
  for (const Instruction& I : instructions(Entry)) {
    const auto* Call = dyn_cast<CallBase>(&I);
    if (!Call || Call->isInlineAsm()) continue;
    const Function* Callee = Call->getCalledFunction();
    if (!Callee) throw CompileError("the kernel calls through a function pointer");
    if (Callee->isIntrinsic() || primitiveNamed(Callee->getName())) continue;
    const std::string Name = demangle(Callee->getName());
    if (!Callee->isDeclaration()) throw CompileError("'" + Name + "' is recursive");
    if (!isMath(*Callee))
      throw CompileError("the kernel calls '" + Name +
                         "', which no device image defines; mark its definition SYCL_EXTERNAL");
  }
  for (const GlobalVariable& Variable : Entry.getParent()->globals())
    if (Variable.isDeclaration())
      throw CompileError("the kernel uses the variable '" + demangle(Variable.getName()) +
                         "', which no device image defines");
}

} // namespace

std::unique_ptr<Module> createModule(const Job& Work, TargetMachine& Machine) {
  auto M = std::make_unique<Module>(Work.Request.kernel, Work.Context);
  M->setTargetTriple(Machine.getTargetTriple());
  M->setDataLayout(Machine.createDataLayout());
  return M;
}

Function& prepareFunction(Module& M, const Job& Work, const pi_jit_request& Source,
                          TargetMachine& Machine, const TargetTraits* Traits) {
  SmallVector<pi_bytes> Bitcodes(ArrayRef(Source.modules, Source.num_modules));
  Bitcodes.push_back({DeviceLibrary, sizeof DeviceLibrary});
  Function& Entry = importFunction(M, Bitcodes, Source.kernel);
  Entry.setLinkage(GlobalValue::ExternalLinkage);
  defineFatalFunctions(M);
  markForInlining(M, Entry, Work.Settings.FastMath);
  checkpoint(M, "imported");

  runPasses(M, Machine,
            "cgscc(inline<only-mandatory>,function(sroa<modify-cfg>,early-cse,simplifycfg)),"
            "globaldce");
  settleConstants(M, Source);
  lowerHierarchy(Entry, Machine);
  lowerItemState(Entry);
  settleGroupSize(Entry, Source, Traits ? Traits->MaxWorkGroupSize : PI_JIT_SMALL_ROW);
  if (Traits) settleTraits(Entry, *Traits);
  do
    runPasses(M, Machine,
              "function(lower-expect,lower-constant-intrinsics,instsimplify,simplifycfg,"
              "sroa<modify-cfg>,instsimplify,adce),globaldce");
  while (settleSpaces(Entry));
  requireSelfContained(Entry);
  if (Traits) settleRunLength(Entry, Machine);
  return Entry;
}

Kernel prepareKernel(const Job& Work, TargetMachine& Machine, const TargetTraits& Traits) {
  auto M = createModule(Work, Machine);
  Function& Entry = Work.Request.tuning ? tuning::prepareTuned(*M, Work, Machine, Traits)
                                        : prepareFunction(*M, Work, Work.Request, Machine, &Traits);
  return {std::move(M), &Entry};
}

} // namespace pisycl::jit
