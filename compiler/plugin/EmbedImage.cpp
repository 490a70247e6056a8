#include "EmbedImage.h"

#include "ImageWriter.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>
#include <pi/image.h>

using namespace llvm;

namespace pisycl {
namespace {

/// Users' constructors and destructors have priorities from 101.
constexpr int RegistrationPriority = 100;

GlobalVariable* addConstant(Module& M, Constant* Value, StringRef Name) {
  auto* Variable = new GlobalVariable(M, Value->getType(), /*isConstant=*/true,
                                      GlobalValue::InternalLinkage, Value, Name);
  Variable->setAlignment(Align(8));
  return Variable;
}

/// An array of pi_image_import.
Constant* addImports(Module& M, ArrayRef<std::string> Names) {
  LLVMContext& Context = M.getContext();
  PointerType* Pointer = PointerType::getUnqual(Context);
  if (Names.empty()) return ConstantPointerNull::get(Pointer);

  std::vector<Constant*> Fields;
  for (const std::string& Name : Names) {
    Fields.push_back(addConstant(M, ConstantDataArray::getString(Context, Name), "pisycl.import"));
    Fields.push_back(M.getOrInsertGlobal(Name + PI_IMAGE_EXPORT_SUFFIX, Type::getInt8Ty(Context)));
  }
  return addConstant(M, ConstantArray::get(ArrayType::get(Pointer, Fields.size()), Fields),
                     "pisycl.imports");
}

Function* addCaller(Module& M, StringRef Callee, Constant* Image) {
  IRBuilder<> Builder(M.getContext());
  Function* Caller =
      Function::createWithDefaultAttr(FunctionType::get(Builder.getVoidTy(), false),
                                      GlobalValue::InternalLinkage, 0, "call." + Callee, &M);
  Builder.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Caller));
  Builder.CreateCall(M.getOrInsertFunction(Callee, Builder.getVoidTy(), Image->getType()), Image);
  Builder.CreateRetVoid();
  return Caller;
}

} // namespace

void embedImage(Module& M, const DeviceOutput& Device) {
  // A file without kernels may still ask for one by name.
  if (Device.Image.empty() && !M.getNamedGlobal("__pisycl_image")) return;
  const std::string Bytes = Device.Image.empty() ? writeImage({}) : Device.Image;
  IRBuilder<> Builder(M.getContext());

  GlobalVariable* Data =
      addConstant(M, ConstantDataArray::getString(M.getContext(), Bytes, /*AddNull=*/false),
                  "pisycl.image.data");
  Data->setSection(".pisycl.images");
  GlobalVariable* Image = addConstant(
      M,
      ConstantStruct::getAnon({Data, Builder.getInt64(Bytes.size()), addImports(M, Device.Imports),
                               Builder.getInt64(Device.Imports.size())}),
      "pisycl.image");
  if (GlobalVariable* Declaration = M.getNamedGlobal("__pisycl_image")) {
    Declaration->replaceAllUsesWith(Image);
    Declaration->eraseFromParent();
  }

  // Each export is a pi_image of its own, as an executable may copy a library's variable.
  for (const Export& E : Device.Exports) {
    GlobalVariable* Symbol =
        addConstant(M, Image->getInitializer(), E.Name + PI_IMAGE_EXPORT_SUFFIX);
    Symbol->setLinkage(E.IsWeak ? GlobalValue::WeakAnyLinkage : GlobalValue::ExternalLinkage);
    Symbol->setDSOLocal(false);
    if (E.IsHidden) Symbol->setVisibility(GlobalValue::HiddenVisibility);
  }

  appendToGlobalCtors(M, addCaller(M, "pisyclRegisterImage", Image), RegistrationPriority);
  appendToGlobalDtors(M, addCaller(M, "pisyclUnregisterImage", Image), RegistrationPriority);
}

} // namespace pisycl
