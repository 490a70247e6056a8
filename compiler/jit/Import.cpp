#include "Import.h"

#include "Job.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace pisycl::jit {
namespace {

void require(Error Problem) {
  if (Problem) throw CompileError("unreadable device image: " + toString(std::move(Problem)));
}

class FlatTypes final : public ValueMapTypeRemapper {
public:
  Type* remapType(Type* T) override {
    if (Type* Done = Known.lookup(T)) return Done;
    Type* Flat = flatten(T);
    return Known[T] = Flat;
  }

private:
  Type* flatten(Type* T) {
    if (T->isPointerTy()) return PointerType::getUnqual(T->getContext());
    const auto Parts = map_to_vector(T->subtypes(), [&](Type* Part) { return remapType(Part); });
    if (equal(Parts, T->subtypes())) return T;
    if (auto* Struct = dyn_cast<StructType>(T))
      return StructType::get(T->getContext(), Parts, Struct->isPacked());
    if (auto* Signature = dyn_cast<FunctionType>(T))
      return FunctionType::get(Parts[0], ArrayRef(Parts).drop_front(), Signature->isVarArg());
    if (auto* Vector = dyn_cast<VectorType>(T)) return VectorType::get(Parts[0], Vector);
    return ArrayType::get(Parts[0], T->getArrayNumElements());
  }

  DenseMap<Type*, Type*> Known;
};

/// Maps each global to its twin in the destination when it is first met, and queues its contents.
class Importer final : ValueMaterializer {
public:
  Importer(Module& Into, ArrayRef<pi_bytes> Bitcodes) : Into(Into) {
    for (const pi_bytes& Bytes : Bitcodes) {
      const StringRef Text(static_cast<const char*>(Bytes.data), Bytes.size);
      auto Source = getLazyBitcodeModule(MemoryBufferRef(Text, "image"), Into.getContext(),
                                         /*ShouldLazyLoadMetadata=*/true);
      require(Source.takeError());
      Sources.push_back(std::move(*Source));
    }
  }

  Function& run(StringRef Name) {
    auto* Root = dyn_cast_or_null<Function>(definitionOf(Name));
    if (!Root) throw CompileError("the device image does not define '" + Name + "'");
    auto* Result = cast<Function>(map(Root));
    while (!Pending.empty()) {
      const auto [From, To] = Pending.pop_back_val();
      if (auto* Variable = dyn_cast<GlobalVariable>(From))
        cast<GlobalVariable>(To)->setInitializer(cast<Constant>(map(Variable->getInitializer())));
      else
        moveBody(cast<Function>(*From), cast<Function>(*To));
    }
    return *Result;
  }

private:
  Value* map(const Value* V) { return MapValue(V, Twins, Flags, &Types, this); }

  GlobalValue* definitionOf(StringRef Name) const {
    for (const auto& Source : Sources) {
      GlobalValue* Found = Source->getNamedValue(Name);
      // A function that has been moved looks like a declaration.
      if (Found && !Found->hasLocalLinkage() && (!Found->isDeclaration() || Moved.contains(Found)))
        return Found;
    }
    return nullptr;
  }

  Value* materialize(Value* V) override {
    if (auto* Cast = dyn_cast<AddrSpaceCastOperator>(V); Cast && isa<Constant>(V))
      return map(Cast->getPointerOperand());
    if (auto* Alias = dyn_cast<GlobalAlias>(V)) return map(Alias->getAliasee());
    auto* Global = dyn_cast<GlobalObject>(V);
    if (!Global) return nullptr;
    if (!Global->hasLocalLinkage()) {
      GlobalValue* Definition = definitionOf(Global->getName());
      if (Definition && Definition != Global) return map(Definition);
    }
    if (Global->isDeclaration())
      if (GlobalValue* Present = Into.getNamedValue(Global->getName())) return Present;
    GlobalObject* Twin = isa<Function>(Global) ? declare(cast<Function>(*Global))
                                               : declare(cast<GlobalVariable>(*Global));
    if (!Global->isDeclaration()) {
      Twin->setLinkage(GlobalValue::InternalLinkage);
      Pending.emplace_back(Global, Twin);
    }
    return Twin;
  }

  GlobalObject* declare(const GlobalVariable& From) {
    auto* To = new GlobalVariable(Into, Types.remapType(From.getValueType()), From.isConstant(),
                                  GlobalValue::ExternalLinkage, nullptr, From.getName(), nullptr,
                                  GlobalValue::NotThreadLocal, 0);
    To->setAlignment(From.getAlign());
    To->setUnnamedAddr(From.getUnnamedAddr());
    return To;
  }

  GlobalObject* declare(const Function& From) {
    auto* Signature = cast<FunctionType>(Types.remapType(From.getFunctionType()));
    // An intrinsic's name spells its address spaces.
    if (SmallVector<Type*> Overloads;
        From.isIntrinsic() &&
        Intrinsic::getIntrinsicSignature(From.getIntrinsicID(), Signature, Overloads))
      return Intrinsic::getOrInsertDeclaration(&Into, From.getIntrinsicID(), Overloads);

    auto* To = Function::Create(Signature, GlobalValue::ExternalLinkage, From.getName(), Into);
    AttributeList Attributes = From.getAttributes();
    for (const unsigned Index : Attributes.indexes())
      for (const auto Kind : {Attribute::ByVal, Attribute::StructRet})
        if (const Attribute Typed = Attributes.getAttributeAtIndex(Index, Kind); Typed.isValid())
          Attributes = Attributes.replaceAttributeTypeAtIndex(
              Into.getContext(), Index, Kind, Types.remapType(Typed.getValueAsType()));
    To->setAttributes(Attributes);
    return To;
  }

  void moveBody(Function& From, Function& To) {
    require(From.materialize());
    stripDebugInfo(From);
    Moved.insert(&From);
    for (auto [Old, New] : zip(From.args(), To.args())) Twins[&Old] = &New;
    To.splice(To.end(), &From);
    RemapFunction(To, Twins, Flags, &Types, this);
    for (Instruction& I : make_early_inc_range(instructions(To))) {
      if (auto* Call = dyn_cast<CallBase>(&I)) Call->setCallingConv(CallingConv::C);
      if (!isa<AddrSpaceCastInst>(I)) continue;
      I.replaceAllUsesWith(I.getOperand(0));
      I.eraseFromParent();
    }
  }

  static constexpr auto Flags = RemapFlags(RF_IgnoreMissingLocals + RF_ReuseAndMutateDistinctMDs);
  Module& Into;
  SmallVector<std::unique_ptr<Module>> Sources;
  FlatTypes Types;
  ValueToValueMapTy Twins;
  SmallVector<std::pair<GlobalObject*, GlobalObject*>> Pending;
  SmallPtrSet<const GlobalValue*, 32> Moved;
};

} // namespace

Function& importFunction(Module& Into, ArrayRef<pi_bytes> Sources, StringRef Name) {
  return Importer(Into, Sources).run(Name);
}

} // namespace pisycl::jit
