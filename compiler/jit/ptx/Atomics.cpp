// The back end knows other names for scopes than Clang's device pass, and it drops both the order
// and the scope of every read-modify-write that PTX has an instruction for.
#include "Lowering.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace pisycl::jit::ptx {
namespace {

SyncScope::ID ptxScope(LLVMContext& Context, SyncScope::ID Scope) {
  return Context.getOrInsertSyncScopeID(
      StringSwitch<StringRef>(Context.getSyncScopeName(Scope).value_or(""))
          .Cases({"singlethread", "subgroup", "workgroup"}, "block")
          .Case("device", "device")
          .Default(""));
}

/// As in "add.u32", or empty if the back end uses a compare-and-swap loop, which keeps its scope.
std::string nativeOperation(const AtomicRMWInst& Update) {
  const unsigned Bits = Update.getDataLayout().getTypeSizeInBits(Update.getType());
  const char* Name = [&]() -> const char* {
    switch (Update.getOperation()) {
      // clang-format off
    case AtomicRMWInst::Xchg: return "exch.b";
    case AtomicRMWInst::Add: return "add.u";
    case AtomicRMWInst::FAdd: return "add.f";
    case AtomicRMWInst::And: return "and.b";
    case AtomicRMWInst::Or: return "or.b";
    case AtomicRMWInst::Xor: return "xor.b";
    case AtomicRMWInst::Min: return "min.s";
    case AtomicRMWInst::Max: return "max.s";
    case AtomicRMWInst::UMin: return "min.u";
    case AtomicRMWInst::UMax: return "max.u";
    default: return nullptr;
      // clang-format on
    }
  }();
  return Name && (Bits == 32 || Bits == 64) ? Name + std::to_string(Bits) : "";
}

void widenToSystem(AtomicRMWInst& Update, IRBuilder<>& B) {
  const std::string Operation = nativeOperation(Update);
  if (Operation.empty()) return;
  Type* T = Update.getType();
  const char Register = StringRef(Operation).ends_with("32") ? 'r' : 'l';
  auto* Instruction = InlineAsm::get(FunctionType::get(T, {B.getPtrTy(), T}, false),
                                     "atom.relaxed.sys." + Operation + " $0, [$1], $2;",
                                     formatv("={0},l,{0},~{{memory}", Register).str(), true);
  Update.replaceAllUsesWith(
      B.CreateCall(Instruction, {Update.getPointerOperand(), Update.getValOperand()}));
  Update.eraseFromParent();
}

void lowerUpdate(AtomicRMWInst& Update) {
  IRBuilder<> B(&Update);
  if (Update.getOperation() == AtomicRMWInst::Sub) {
    Update.setOperation(AtomicRMWInst::Add);
    Update.setOperand(1, B.CreateNeg(Update.getValOperand()));
  } else if (Update.getOperation() == AtomicRMWInst::FSub) {
    Update.setOperation(AtomicRMWInst::FAdd);
    Update.setOperand(1, B.CreateFNeg(Update.getValOperand()));
  }

  const AtomicOrdering Order = Update.getOrdering();
  const SyncScope::ID Scope = Update.getSyncScopeID();
  Update.setOrdering(AtomicOrdering::Monotonic);
  if (isReleaseOrStronger(Order))
    B.CreateFence(Order == AtomicOrdering::SequentiallyConsistent ? Order : AtomicOrdering::Release,
                  Scope);
  if (isAcquireOrStronger(Order))
    IRBuilder<>(Update.getNextNode()).CreateFence(AtomicOrdering::Acquire, Scope);
  // A bare `atom` has device scope. Programs, the SYCL-CTS among them, also share USM with the host
  // through the strongest order at that scope.
  if (Order == AtomicOrdering::SequentiallyConsistent &&
      Update.getContext().getSyncScopeName(Scope) == "device")
    Update.setSyncScopeID(SyncScope::System);
  if (Update.getSyncScopeID() == SyncScope::System) widenToSystem(Update, B);
}

} // namespace

void lowerAtomics(Module& M) {
  SmallVector<Instruction*> Atomics;
  for (Function& F : M)
    for (Instruction& I : instructions(F))
      if (I.isAtomic()) Atomics.push_back(&I);
  for (Instruction* I : Atomics) {
    const SyncScope::ID Scope = getAtomicSyncScopeID(I).value_or(SyncScope::System);
    setAtomicSyncScopeID(I, ptxScope(M.getContext(), Scope));
    if (auto* Update = dyn_cast<AtomicRMWInst>(I)) lowerUpdate(*Update);
  }
}

} // namespace pisycl::jit::ptx
