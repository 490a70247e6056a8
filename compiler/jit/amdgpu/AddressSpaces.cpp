// Arguments, variables and atomics as the back end wants them. Each object moves to its address
// space and is cast back to a generic pointer, from which the optimizer infers the rest.
#include "Lowering.h"
#include "Spaces.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/AMDGPUAddrSpace.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace pisycl::jit::amdgpu {
namespace {

/// With a bound, the back end uses no more registers than let such a block start.
void boundBlocks(Function& Kernel, const pi_jit_request& Request) {
  const bool IsFixed = simt::hasFixedBlock(Request);
  const unsigned Most = simt::largestBlock(Request);
  Kernel.addFnAttr("amdgpu-flat-work-group-size",
                   formatv("{0},{1}", IsFixed ? Most : 1, Most).str());
  Kernel.addFnAttr("uniform-work-group-size", "true");
  if (!IsFixed) return;
  SmallVector<Metadata*> Sides;
  for (const uint32_t Side : Request.local_size)
    Sides.push_back(
        ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(Kernel.getContext()), Side)));
  Kernel.setMetadata("reqd_work_group_size", MDNode::get(Kernel.getContext(), Sides));
}

void moveToPrivate(AllocaInst& Generic) {
  IRBuilder<> B(&Generic);
  AllocaInst* Private =
      B.CreateAlloca(Generic.getAllocatedType(), AMDGPUAS::PRIVATE_ADDRESS, Generic.getArraySize());
  Private->setAlignment(Generic.getAlign());
  for (User* Use : make_early_inc_range(Generic.users())) {
    auto* Marker = cast<Instruction>(Use);
    if (!Marker->isLifetimeStartOrEnd()) continue;
    IRBuilder<>(Marker).CreateIntrinsic(cast<CallInst>(Marker)->getIntrinsicID(),
                                        {Private->getType()}, {Private});
    Marker->eraseFromParent();
  }
  Generic.replaceAllUsesWith(B.CreateAddrSpaceCast(Private, Generic.getType()));
  Generic.eraseFromParent();
}

void moveToGlobal(GlobalVariable& Generic) {
  auto* Moved = new GlobalVariable(
      *Generic.getParent(), Generic.getValueType(), Generic.isConstant(), Generic.getLinkage(),
      Generic.hasInitializer() ? Generic.getInitializer() : nullptr, "", &Generic,
      GlobalValue::NotThreadLocal,
      Generic.isConstant() ? AMDGPUAS::CONSTANT_ADDRESS : AMDGPUAS::GLOBAL_ADDRESS);
  Moved->copyAttributesFrom(&Generic);
  Moved->takeName(&Generic);
  Generic.replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(Moved, Generic.getType()));
  Generic.eraseFromParent();
}

/// The instruction gets no promise about its memory, which may be the host's. The back end then
/// uses compare-and-swap wherever the hardware's own operation would be lost there.
void renameScope(Instruction& Atomic) {
  LLVMContext& Context = Atomic.getContext();
  const SyncScope::ID Scope = getAtomicSyncScopeID(&Atomic).value_or(SyncScope::System);
  const StringRef Name = StringSwitch<StringRef>(Context.getSyncScopeName(Scope).value_or(""))
                             .Cases({"singlethread", "subgroup"}, "wavefront")
                             .Case("workgroup", "workgroup")
                             .Case("device", "agent")
                             .Default("");
  setAtomicSyncScopeID(&Atomic, Context.getOrInsertSyncScopeID(Name));
}

} // namespace

Function& makeKernel(Function& Entry, const pi_jit_request& Request) {
  LLVMContext& Context = Entry.getContext();
  Type* Constant = PointerType::get(Context, AMDGPUAS::CONSTANT_ADDRESS);
  auto* Kernel =
      Function::Create(FunctionType::get(Type::getVoidTy(Context), {Constant, Constant}, false),
                       GlobalValue::ExternalLinkage, "", Entry.getParent());
  Kernel->takeName(&Entry);
  Kernel->setCallingConv(CallingConv::AMDGPU_KERNEL);
  Kernel->setVisibility(GlobalValue::ProtectedVisibility);
  Kernel->setConvergent();
  Kernel->setDoesNotThrow();
  boundBlocks(*Kernel, Request);
  Kernel->splice(Kernel->end(), &Entry);

  const DataLayout& Layout = Entry.getDataLayout();
  IRBuilder<> B(&*gatherAllocas(*Kernel));
  for (auto [Old, New] : zip(Entry.args(), Kernel->args())) {
    const uint64_t Size = Layout.getTypeAllocSize(Old.getParamByValType());
    const Align Alignment = Old.getParamAlign().valueOrOne();
    Kernel->addParamAttrs(New.getArgNo(), AttrBuilder(Context)
                                              .addByRefAttr(ArrayType::get(B.getInt8Ty(), Size))
                                              .addAlignmentAttr(Alignment));
    // The optimizer drops the copy unless the kernel writes to it.
    AllocaInst& Copy = addVariable(*Kernel, Size, Alignment);
    B.CreateMemCpy(&Copy, Alignment, &New, Alignment, Size);
    Old.replaceAllUsesWith(&Copy);
  }
  Entry.eraseFromParent();
  return *Kernel;
}

void retarget(Module& M, const TargetMachine& Machine) {
  M.setTargetTriple(Machine.getTargetTriple());
  M.setDataLayout(Machine.createDataLayout());
  M.addModuleFlag(Module::Error, "amdhsa_code_object_version", CodeObjectVersion * 100);
  for (GlobalVariable& Variable : make_early_inc_range(M.globals()))
    if (Variable.getAddressSpace() == AMDGPUAS::FLAT_ADDRESS) moveToGlobal(Variable);

  for (Function& F : M) {
    if (F.isDeclaration()) continue;
    // A library's own settings would keep it from being inlined.
    F.removeFnAttr("no-builtins");
    F.addFnAttr("target-cpu", Machine.getTargetCPU());
    F.addFnAttr("target-features", Machine.getTargetFeatureString());
    SmallVector<AllocaInst*> Variables;
    for (Instruction& I : instructions(F)) {
      if (I.isAtomic()) renameScope(I);
      if (auto* Variable = dyn_cast<AllocaInst>(&I)) Variables.push_back(Variable);
    }
    for (AllocaInst* Variable : Variables) moveToPrivate(*Variable);
    gatherAllocas(F);
  }
}

} // namespace pisycl::jit::amdgpu
