// printf, through the CUDA driver.
#include "Lowering.h"
#include "Primitives.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace pisycl::jit::ptx {
namespace {

/// The driver knows only the lengths h, l and ll, and prints a conversion with another as text.
std::string withKnownLengths(StringRef Format) {
  std::string Result;
  while (!Format.empty()) {
    const size_t Percent = std::min(Format.find('%'), Format.size());
    const size_t End =
        std::min(Format.find_first_not_of("-+ #0123456789.*", Percent + 1), Format.size());
    Result += Format.take_front(End);
    Format = Format.drop_front(End);
    if (Format.consume_front("%"))
      Result += '%';
    else if (Format.consume_front("z") || Format.consume_front("t") || Format.consume_front("j"))
      Result += "ll";
    else if (Format.consume_front("hh"))
      Result += 'h';
  }
  return Result;
}

Value* formatFor(Value* Given, IRBuilder<>& B) {
  if (auto* Choice = dyn_cast<SelectInst>(Given))
    return B.CreateSelect(Choice->getCondition(), formatFor(Choice->getTrueValue(), B),
                          formatFor(Choice->getFalseValue(), B));
  StringRef Text;
  return getConstantStringInfo(Given, Text) ? B.CreateGlobalString(withKnownLengths(Text)) : Given;
}

/// CUDA's vprintf takes the arguments as the members of a structure.
Value* printThroughDriver(CallInst& Call, IRBuilder<>& B) {
  const SmallVector<Value*> Arguments(drop_begin(Call.args()));
  auto* Layout = StructType::get(
      B.getContext(), map_to_vector(Arguments, [](const Value* V) { return V->getType(); }));
  Value* Packed = ConstantPointerNull::get(B.getPtrTy());
  if (!Arguments.empty())
    Packed = IRBuilder<>(&Call.getFunction()->getEntryBlock().front()).CreateAlloca(Layout);
  for (const auto [Index, Argument] : enumerate(Arguments))
    B.CreateStore(Argument, B.CreateStructGEP(Layout, Packed, Index));
  FunctionCallee Print =
      Call.getModule()->getOrInsertFunction("vprintf", B.getInt32Ty(), B.getPtrTy(), B.getPtrTy());
  cast<Function>(Print.getCallee())->setDoesNotThrow();
  return B.CreateCall(Print, {formatFor(Call.getArgOperand(0), B), Packed});
}

} // namespace

void lowerPrint(Function& Kernel) {
  lowerPrimitives(Kernel, [](Primitive Kind, CallInst& Call, IRBuilder<>& B) {
    return Kind == Primitive::Print ? printThroughDriver(Call, B) : nullptr;
  });
}

} // namespace pisycl::jit::ptx
