// The callee's name is "spirv.<kind>.<number>.<type>".
#include "Builtins.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace pisycl::jit::spirv {

CallInst* callBuiltin(IRBuilder<>& B, Builtin Which, Type* Result, ArrayRef<Value*> Arguments) {
  const auto Types = to_vector(map_range(Arguments, [](const Value* V) { return V->getType(); }));
  auto* Signature = FunctionType::get(Result, Types, false);
  std::string Name;
  raw_string_ostream(Name) << "spirv." << Which.index() << '.'
                           << std::visit([](unsigned Number) { return Number; }, Which) << '.'
                           << *Signature;
  FunctionCallee Callee = B.GetInsertBlock()->getModule()->getOrInsertFunction(Name, Signature);
  auto& Declaration = *cast<Function>(Callee.getCallee());
  Declaration.setDoesNotThrow();
  Declaration.setWillReturn();
  // Merging two calls would turn their constant arguments into a phi.
  Declaration.addFnAttr(Attribute::NoMerge);
  if (std::holds_alternative<spv::Op>(Which))
    Declaration.setConvergent();
  else if (none_of(Types, [](const Type* T) { return T->isPointerTy(); }))
    Declaration.setDoesNotAccessMemory();
  return B.CreateCall(Callee, Arguments);
}

std::optional<Builtin> builtinOf(const CallInst& Call) {
  StringRef Name = Call.getCalledOperand()->getName();
  unsigned Kind = 0;
  unsigned Number = 0;
  if (!Name.consume_front("spirv.") || Name.consumeInteger(10, Kind) || !Name.consume_front(".") ||
      Name.consumeInteger(10, Number))
    return std::nullopt;
  if (Kind == 0) return spv::Op(Number);
  return Kind == 1 ? Builtin(OpenCLLIB::Entrypoints(Number)) : spv::BuiltIn(Number);
}

} // namespace pisycl::jit::spirv
