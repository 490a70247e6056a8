#include "DeviceModule.h"

#include "DeviceChecks.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/IPO/Internalize.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <pi/image.h>
#include <sycl/aspect.hpp>

using namespace llvm;

namespace pisycl {
namespace {

/// A table of virtual functions without the functions and the type: its offsets remain.
Constant* withoutAddresses(Constant* Table) {
  if (Table->getType()->isPointerTy())
    return isa<GlobalValue>(Table->stripPointerCasts()) ? Constant::getNullValue(Table->getType())
                                                        : Table;
  if (!isa<ConstantAggregate>(Table)) return Table;
  SmallVector<Constant*> Parts;
  for (Value* Part : Table->operand_values())
    Parts.push_back(withoutAddresses(cast<Constant>(Part)));
  if (auto* Type = dyn_cast<ArrayType>(Table->getType())) return ConstantArray::get(Type, Parts);
  return ConstantStruct::get(cast<StructType>(Table->getType()), Parts);
}

bool endsProgram(const Function* F) {
  return F && (F->getName() == "_ZSt9terminatev" ||
               F->getName().starts_with("_ZSt21__glibcxx_assert_fail"));
}

void replaceWithAbort(CallBase& Call) {
  Module& M = *Call.getModule();
  FunctionCallee Abort = M.getOrInsertFunction("abort", Type::getVoidTy(M.getContext()));
  cast<Function>(Abort.getCallee())->setCallingConv(Call.getCallingConv());
  CallInst* Replacement = CallInst::Create(Abort, "", Call.getIterator());
  Replacement->setCallingConv(Call.getCallingConv());
  Replacement->setDebugLoc(Call.getDebugLoc());
  Call.eraseFromParent();
}

/// Copies a function into a module of its own, and each global when the copy first names it. So
/// the cost follows what the function reaches, not the size of its module.
class Extractor final : ValueMaterializer {
public:
  explicit Extractor(const Function& Root) : Root(Root), Result("", Root.getContext()) {
    Result.setTargetTriple(Root.getParent()->getTargetTriple());
    Result.setDataLayout(Root.getDataLayout());
    MapValue(&Root, Map, RF_None, nullptr, this);
    while (!Undefined.empty()) define(*Undefined.pop_back_val());

    NamedMDNode* Units = Result.getOrInsertNamedMetadata("llvm.dbg.cu");
    if (Units->getNumOperands() == 0)
      Units->eraseFromParent();
    else
      Result.addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
  }

  const Module& module() const { return Result; }

private:
  Value* materialize(Value* V) override {
    if (const auto* F = dyn_cast<Function>(V)) {
      Function* Copy = Function::Create(F->getFunctionType(), GlobalValue::ExternalLinkage,
                                        F->getAddressSpace(), F->getName(), &Result);
      Copy->setCallingConv(F->getCallingConv());
      Copy->setAttributes(F->getAttributes());
      if (!F->isDeclaration()) Undefined.push_back(F);
      return Copy;
    }
    if (const auto* Variable = dyn_cast<GlobalVariable>(V)) {
      auto* Copy = new GlobalVariable(Result, Variable->getValueType(), /*isConstant=*/true,
                                      GlobalValue::PrivateLinkage, nullptr, "constant", nullptr,
                                      GlobalValue::NotThreadLocal, Variable->getAddressSpace());
      Copy->setAlignment(Variable->getAlign());
      Copy->setUnnamedAddr(Variable->getUnnamedAddr());
      Undefined.push_back(Variable);
      return Copy;
    }
    return nullptr;
  }

  void define(const GlobalObject& Original) {
    if (const auto* Variable = dyn_cast<GlobalVariable>(&Original)) {
      Constant* Value = MapValue(Variable->getInitializer(), Map, RF_None, nullptr, this);
      return cast<GlobalVariable>(Map[Variable])->setInitializer(Value);
    }
    const auto& F = cast<Function>(Original);
    auto* Copy = cast<Function>(Map[&F]);
    for (auto [From, To] : zip(F.args(), Copy->args())) Map[&From] = &To;
    SmallVector<ReturnInst*> Returns;
    CloneFunctionInto(Copy, &F, Map, CloneFunctionChangeType::DifferentModule, Returns, "", nullptr,
                      nullptr, this);
    Copy->setVisibility(GlobalValue::DefaultVisibility);
    if (&F != &Root) Copy->setLinkage(GlobalValue::InternalLinkage);
  }

  const Function& Root;
  Module Result;
  ValueToValueMapTy Map;
  SmallVector<const GlobalObject*> Undefined;
};

/// A bit for each sycl::aspect that `I` needs.
uint64_t aspectsOf(const Instruction& I) {
  const auto Bit = [](sycl::aspect Aspect) { return uint64_t{1} << static_cast<int>(Aspect); };
  uint64_t Aspects = 0;
  const auto Add = [&](const Value* V) {
    const Type* T = V->getType()->getScalarType();
    if (T->isHalfTy()) Aspects |= Bit(sycl::aspect::fp16);
    if (T->isDoubleTy()) Aspects |= Bit(sycl::aspect::fp64);
    if (I.isAtomic() && T->getPrimitiveSizeInBits() == 64) Aspects |= Bit(sycl::aspect::atomic64);
  };
  Add(&I);
  for_each(I.operand_values(), Add);
  return Aspects;
}

std::vector<ImageProperty> impliedProperties(const Module& M) {
  uint64_t Aspects = 0;
  uint64_t IsIndependent = 1;
  for (const Function& F : M) {
    for (const Instruction& I : instructions(F)) {
      Aspects |= aspectsOf(I);
      const auto* Call = dyn_cast<CallBase>(&I);
      if (I.isAtomic() || I.isVolatile() || (Call && Call->isInlineAsm())) IsIndependent = 0;
    }
  }

  std::string Constants;
  if (const Function* Specialize = M.getFunction("__pisycl_specialize"))
    for (const User* Call : Specialize->users())
      if (StringRef Name; getConstantStringInfo(Call->getOperand(0), Name))
        Constants += Name.str() + '\0';
  const uint64_t TakesPointers = M.getFunction("__pisycl_take_buffer_pointer") ? 1 : 0;
  return {
      {PI_PROPERTY_BUFFER_POINTERS, PI_PROPERTY_INTEGER, asBytes(ArrayRef(TakesPointers)).str()},
      {PI_PROPERTY_INDEPENDENT, PI_PROPERTY_INTEGER, asBytes(ArrayRef(IsIndependent)).str()},
      {PI_PROPERTY_USED_ASPECTS, PI_PROPERTY_INTEGER, asBytes(ArrayRef(Aspects)).str()},
      {PI_PROPERTY_CONSTANTS, PI_PROPERTY_BYTES, Constants}};
}

} // namespace

void removeExceptionPaths(Module& M) {
  for (Function& F : M) {
    if (isLibraryThrow(F)) { // The headers define some, such as that of std::optional::value.
      F.deleteBody();
      F.setComdat(nullptr);
    }
    if (F.isDeclaration()) continue;
    for (BasicBlock& Block : F) {
      if (auto* Invoke = dyn_cast<InvokeInst>(Block.getTerminator())) changeToCall(Invoke);
      for (Instruction& I : make_early_inc_range(Block))
        if (auto* Call = dyn_cast<CallInst>(&I); Call && endsProgram(Call->getCalledFunction()))
          replaceWithAbort(*Call);
    }
    removeUnreachableBlocks(F);
    F.setPersonalityFn(nullptr);
  }
  for (GlobalVariable& Variable : M.globals())
    if (Variable.hasInitializer() &&
        (Variable.getName().starts_with("_ZTV") || Variable.getName().starts_with("_ZTC")))
      Variable.setInitializer(withoutAddresses(Variable.getInitializer()));
}

void simplify(Module& M, ArrayRef<Function*> Roots) {
  const SmallPtrSet<const GlobalValue*, 32> Kept(from_range, Roots);
  for (Function* Root : Roots) Root->setLinkage(GlobalValue::ExternalLinkage);
  for (GlobalObject& Object : M.global_objects()) Object.setComdat(nullptr);
  internalizeModule(M, [&](const GlobalValue& V) { return Kept.contains(&V); });
  for (Function& F : M) {
    F.removeFnAttr(Attribute::OptimizeNone);
    F.removeFnAttr(Attribute::NoInline);
  }
  // The JIT tells the scopes of a hierarchical kernel's variables by their functions.
  if (Function* Marker = M.getFunction("__pisycl_begin_items"))
    for (User* Call : Marker->users())
      cast<Instruction>(Call)->getFunction()->addFnAttr(Attribute::NoInline);

  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Components;
  ModuleAnalysisManager Modules;
  PassBuilder Builder;
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(Components);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, Components, Modules);
  ModulePassManager Passes;
  cantFail(Builder.parsePassPipeline(
      Passes, "globaldce,cgscc(inline,function(sroa,early-cse,simplifycfg))"));
  Passes.run(M, Modules);

  // Clang numbers the names of types across the translation unit.
  for (StructType* Type : M.getIdentifiedStructTypes()) Type->setName("");
}

ImageEntry extractEntry(const Function& Root) {
  const Extractor Extracted(Root);
  SmallVector<char, 0> Bitcode;
  BitcodeWriter Writer(Bitcode);
  Writer.writeModule(Extracted.module());
  Writer.writeStrtab();

  ImageEntry Entry{Root.getName().str(), {Bitcode.begin(), Bitcode.end()}};
  for (const Function& F : Extracted.module())
    if (F.isDeclaration() && !isSuppliedByJit(F)) Entry.Imports.push_back(F.getName().str());
  Entry.Properties = impliedProperties(Extracted.module());
  return Entry;
}

} // namespace pisycl
