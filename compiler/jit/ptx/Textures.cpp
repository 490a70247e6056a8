// Images in the texture units, named by the handles of texture and surface objects.
#include "Lowering.h"
#include "Primitives.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;

namespace pisycl::jit::ptx {
namespace {

/// The operands of one instruction, of which the results come first.
class Operands {
public:
  Operands(IRBuilder<>& B, unsigned Results) : B(B), Constraints(Results, "=r"), Results(Results) {}

  std::string results() const { return list(0, Results); }

  std::string add(ArrayRef<Value*> Values) {
    const size_t First = Constraints.size();
    for (Value* V : Values) {
      Constraints.push_back(V->getType()->isFloatTy()       ? "f"
                            : V->getType()->isIntegerTy(64) ? "l"
                                                            : "r");
      Inputs.push_back(V);
    }
    return list(First, Values.size());
  }

  /// The image and the coordinates of a primitive's call. PTX wants four of them for a volume.
  std::string place(const CallInst& Call, Value* X) {
    SmallVector<Value*> Coordinates = {X, Call.getArgOperand(4), Call.getArgOperand(5), X};
    const uint64_t Dimensions = constantArgument(Call, 1);
    Coordinates.resize(Dimensions == 3 ? 4 : Dimensions);
    const std::string Image = add(Call.getArgOperand(0));
    return "[" + Image + ", {" + add(Coordinates) + "}]";
  }

  /// Gives the results as four words.
  Value* emit(const std::string& Text, bool OrdersMemory) {
    if (OrdersMemory) Constraints.push_back("~{memory}");
    Type* Word = B.getInt32Ty();
    Type* Result = Results == 0 ? B.getVoidTy()
                   : Results == 1
                       ? Word
                       : StructType::get(B.getContext(), SmallVector<Type*>(Results, Word));
    const auto Types = to_vector(map_range(Inputs, [](const Value* V) { return V->getType(); }));
    CallInst* Call = B.CreateCall(InlineAsm::get(FunctionType::get(Result, Types, false), Text,
                                                 join(Constraints, ","), /*hasSideEffects=*/true),
                                  Inputs);
    Value* Words = Constant::getNullValue(FixedVectorType::get(Word, 4));
    for (unsigned K = 0; K < Results; ++K)
      Words = B.CreateInsertElement(Words, Results == 1 ? Call : B.CreateExtractValue(Call, K), K);
    return Words;
  }

private:
  static std::string list(size_t First, size_t Count) {
    std::string Text;
    for (size_t K = 0; K < Count; ++K) Text += (K > 0 ? ", $" : "$") + std::to_string(First + K);
    return Text;
  }

  IRBuilder<>& B;
  SmallVector<std::string> Constraints;
  SmallVector<Value*> Inputs;
  unsigned Results;
};

Value* sample(CallInst& Call, IRBuilder<>& B) {
  Operands Of(B, 4);
  const std::string Name = formatv("tex.{0}d.v4.{1}.f32", constantArgument(Call, 1),
                                   constantArgument(Call, 2) != 0 ? "f32" : "u32");
  return Of.emit(Name + " {" + Of.results() + "}, " + Of.place(Call, Call.getArgOperand(3)) + ";",
                 false);
}

Value* moveTexel(CallInst& Call, IRBuilder<>& B, bool Stores) {
  const unsigned Words = constantArgument(Call, 2);
  const std::string Form = formatv(".b.{0}d{1}.b32.zero ", constantArgument(Call, 1),
                                   Words == 1 ? "" : ".v" + std::to_string(Words));
  Operands Of(B, Stores ? 0 : Words);
  // The first coordinate counts bytes.
  const std::string Place =
      Of.place(Call, B.CreateMul(Call.getArgOperand(3), B.getInt32(4 * Words)));
  if (!Stores) return Of.emit("suld" + Form + "{" + Of.results() + "}, " + Place + ";", true);
  SmallVector<Value*> Values;
  for (unsigned K = 0; K < Words; ++K)
    Values.push_back(B.CreateExtractElement(Call.getArgOperand(6), K));
  return Of.emit("sust" + Form + Place + ", {" + Of.add(Values) + "};", true);
}

} // namespace

void lowerTextures(Function& Kernel) {
  lowerPrimitives(Kernel, [](Primitive Kind, CallInst& Call, IRBuilder<>& B) -> Value* {
    if (Kind == Primitive::Sample) return sample(Call, B);
    if (Kind != Primitive::LoadTexel && Kind != Primitive::StoreTexel) return nullptr;
    return moveTexel(Call, B, Kind == Primitive::StoreTexel);
  });
}

} // namespace pisycl::jit::ptx
