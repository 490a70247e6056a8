// From device images to the one inlined function that every target starts with.
#include "Hierarchy.h"
#include "Import.h"
#include "Primitives.h"
#include "Spaces.h"
#include "Target.h"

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

void settlePrimitives(Function& F, const pi_jit_request& Request, const TargetTraits& Traits) {
  const bool HasCollectives =
      Traits.HasCollectives &&
      !(Traits.HasOnlyBasicCollectives && any_of(instructions(F), rulesOutBasicCollectives));
  lowerPrimitives(F, [&](Primitive Kind, CallInst& Call, IRBuilder<>& B) -> Value* {
    const auto Within = [&](uint64_t Lowest, uint64_t Highest) -> Value* {
      if (Lowest == Highest) return ConstantInt::get(Call.getType(), Lowest);
      const unsigned Bits = Call.getType()->getIntegerBitWidth();
      Call.addRangeRetAttr(ConstantRange(APInt(Bits, Lowest), APInt(Bits, Highest + 1)));
      return nullptr;
    };
    const auto KnownSize = [&] {
      return Request.has_groups ? Request.local_size[axisOf(Call)] : 0;
    };
    const auto Largest = [&] { return KnownSize() ? KnownSize() : Traits.MaxWorkGroupSize; };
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
      return Within(0, Traits.SubGroupSize - 1);
    case Primitive::SubGroupId:
      return Within(0, (Traits.MaxWorkGroupSize - 1) / Traits.SubGroupSize);
    case Primitive::LocalSize:
      return Within(std::max(KnownSize(), 1U), Largest());
    case Primitive::LocalId:
      return Within(0, Largest() - 1);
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

Kernel prepareKernel(const Job& Work, TargetMachine& Machine, const TargetTraits& Traits) {
  const pi_jit_request& Request = Work.Request;
  auto M = std::make_unique<Module>(Request.kernel, Work.Context);
  M->setTargetTriple(Machine.getTargetTriple());
  M->setDataLayout(Machine.createDataLayout());

  SmallVector<pi_bytes> Sources(ArrayRef(Request.modules, Request.num_modules));
  Sources.push_back({DeviceLibrary, sizeof DeviceLibrary});
  Function& Entry = importFunction(*M, Sources, Request.kernel);
  Entry.setLinkage(GlobalValue::ExternalLinkage);
  defineFatalFunctions(*M);
  markForInlining(*M, Entry, Work.Settings.FastMath);
  checkpoint(*M, "imported");

  runPasses(*M, Machine,
            "cgscc(inline<only-mandatory>,function(sroa<modify-cfg>,early-cse,simplifycfg)),"
            "globaldce");
  settleConstants(*M, Request);
  lowerHierarchy(Entry, Machine);
  lowerItemState(Entry);
  settlePrimitives(Entry, Request, Traits);
  do
    runPasses(*M, Machine,
              "function(lower-expect,lower-constant-intrinsics,instsimplify,simplifycfg,"
              "sroa<modify-cfg>,instsimplify,adce),globaldce");
  while (settleSpaces(Entry));
  requireSelfContained(Entry);
  return {std::move(M), &Entry};
}

} // namespace pisycl::jit
