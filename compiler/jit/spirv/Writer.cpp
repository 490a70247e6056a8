// Writes a legalized kernel as SPIR-V, an instruction at a time.
//
// LLVM 22's own back end keeps ids from one module to the next, in a static object that nothing
// resets, so that from the second kernel of a process on some of its modules are invalid.
#include "Binary.h"
#include "Job.h"
#include "Lowering.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace pisycl::jit::spirv {
namespace {

/// OpNop if no one instruction does it.
spv::Op operationOf(const Instruction& I) {
  using namespace spv;
  if (const auto* Test = dyn_cast<CmpInst>(&I)) {
    constexpr Op OfFloats[] = {OpNop,
                               OpFOrdEqual,
                               OpFOrdGreaterThan,
                               OpFOrdGreaterThanEqual,
                               OpFOrdLessThan,
                               OpFOrdLessThanEqual,
                               OpFOrdNotEqual,
                               OpOrdered,
                               OpUnordered,
                               OpFUnordEqual,
                               OpFUnordGreaterThan,
                               OpFUnordGreaterThanEqual,
                               OpFUnordLessThan,
                               OpFUnordLessThanEqual,
                               OpFUnordNotEqual,
                               OpNop};
    constexpr Op OfIntegers[] = {OpIEqual,    OpINotEqual,      OpUGreaterThan, OpUGreaterThanEqual,
                                 OpULessThan, OpULessThanEqual, OpSGreaterThan, OpSGreaterThanEqual,
                                 OpSLessThan, OpSLessThanEqual};
    return isa<FCmpInst>(I) ? OfFloats[Test->getPredicate()]
                            : OfIntegers[Test->getPredicate() - CmpInst::ICMP_EQ];
  }
  const bool IsLogical = I.getType()->isIntegerTy(1);
  switch (I.getOpcode()) {
    // clang-format off
  case Instruction::Add: return OpIAdd;
  case Instruction::Sub: return OpISub;
  case Instruction::Mul: return OpIMul;
  case Instruction::UDiv: return OpUDiv;
  case Instruction::SDiv: return OpSDiv;
  case Instruction::URem: return OpUMod;
  case Instruction::SRem: return OpSRem;
  case Instruction::Shl: return OpShiftLeftLogical;
  case Instruction::LShr: return OpShiftRightLogical;
  case Instruction::AShr: return OpShiftRightArithmetic;
  case Instruction::And: return IsLogical ? OpLogicalAnd : OpBitwiseAnd;
  case Instruction::Or: return IsLogical ? OpLogicalOr : OpBitwiseOr;
  case Instruction::Xor: return IsLogical ? OpLogicalNotEqual : OpBitwiseXor;
  case Instruction::FNeg: return OpFNegate;
  case Instruction::FAdd: return OpFAdd;
  case Instruction::FSub: return OpFSub;
  case Instruction::FMul: return OpFMul;
  case Instruction::FDiv: return OpFDiv;
  case Instruction::Select: return OpSelect;
  case Instruction::Trunc: case Instruction::ZExt: return OpUConvert;
  case Instruction::SExt: return OpSConvert;
  case Instruction::FPTrunc: case Instruction::FPExt: return OpFConvert;
  case Instruction::FPToUI: return OpConvertFToU;
  case Instruction::FPToSI: return OpConvertFToS;
  case Instruction::UIToFP: return OpConvertUToF;
  case Instruction::SIToFP: return OpConvertSToF;
  case Instruction::PtrToInt: case Instruction::PtrToAddr: return OpConvertPtrToU;
  case Instruction::IntToPtr: return OpConvertUToPtr;
  case Instruction::BitCast: return OpBitcast;
  case Instruction::Freeze: return OpCopyObject;
    // clang-format on
  case Instruction::AddrSpaceCast:
    return I.getType()->getPointerAddressSpace() == Generic ? OpPtrCastToGeneric
                                                            : OpGenericCastToPtr;
  default:
    return OpNop;
  }
}

class Writer {
public:
  Writer(Function& Entry, const Architecture& Target)
      : Entry(Entry), Target(Target), Out(Target.HasHalves) {}

  std::string run(StringRef Marks) {
    for (const auto Basic : {spv::CapabilityAddresses, spv::CapabilityKernel, spv::CapabilityInt64})
      Out.require(Basic);
    Out.add(Binary::Imports, spv::OpExtInstImport, Library, wordsOf("OpenCL.std"));
    Out.add(Binary::Entry, spv::OpMemoryModel,
            {spv::AddressingModelPhysical64, spv::MemoryModelOpenCL});
    Out.add(Binary::Debug, spv::OpSourceExtension, wordsOf(Marks));
    Out.add(Binary::Debug, spv::OpSource, {spv::SourceLanguageOpenCL_CPP, 100000});
    writePrologue();
    for (BasicBlock* Block : ReversePostOrderTraversal(&Entry)) {
      if (!Block->isEntryBlock()) Out.add(Binary::Code, spv::OpLabel, idOf(Block));
      for (Instruction& I : *Block) write(I);
    }
    Out.add(Binary::Code, spv::OpFunctionEnd, {});
    writeEntryPoint();
    return Out.bytes();
  }

private:
  Id idOf(const Value* V) {
    if (isa<ConstantData>(V)) return Out.constant(cast<Constant>(V));
    Id& Known = Ids[V];
    return Known != 0 ? Known : Known = Out.newId();
  }

  Id emit(spv::Op Operation, Id Type, ArrayRef<uint32_t> Operands, const Value* As = nullptr) {
    const Id Result = As ? idOf(As) : Out.newId();
    Out.add(Binary::Code, Operation, {Type, Result}, Operands);
    return Result;
  }

  /// The pointer with the element type that one use needs.
  Id typed(const Value* Pointer, Type* Element) {
    if (Element->isIntegerTy(8)) return idOf(Pointer);
    return emit(spv::OpBitcast, pointerLike(Pointer, Element), idOf(Pointer));
  }
  Id pointerLike(const Value* Pointer, Type* Element) {
    return Out.pointerType(Pointer->getType()->getPointerAddressSpace(), Out.type(Element));
  }
  /// Defines `Pointer` by one of another element type.
  void untype(const Value* Pointer, Id Typed, bool IsOfBytes = false) {
    emit(IsOfBytes ? spv::OpCopyObject : spv::OpBitcast, Out.type(Pointer->getType()), Typed,
         Pointer);
  }

  Id parameterType(const Argument& Parameter) {
    if (Parameter.hasByValAttr()) return pointerLike(&Parameter, Parameter.getParamByValType());
    // OpenCL aligns local memory by its type.
    Out.require(spv::CapabilityVector16);
    const Id Word = Out.type(Type::getInt64Ty(Entry.getContext()));
    const unsigned Space = Parameter.getType()->getPointerAddressSpace();
    return Out.pointerType(Space, Space == Local ? Out.type(spv::OpTypeVector, {Word, 16}) : Word);
  }

  void writePrologue() {
    SmallVector<std::pair<const Value*, Id>> Objects;
    const auto Declare = [&](Binary::Section In, const Value& Object, Type* T, Align Alignment,
                             ArrayRef<uint32_t> Initializer) {
      const Id Made = Objects.emplace_back(&Object, Out.newId()).second;
      Out.add(In, spv::OpVariable,
              {pointerLike(&Object, T), Made,
               storageClassOf(Object.getType()->getPointerAddressSpace())},
              Initializer);
      Out.decorate(Made, {spv::DecorationAlignment, static_cast<uint32_t>(Alignment.value())});
      return Made;
    };
    for (GlobalVariable& Variable : Entry.getParent()->globals()) {
      Words Initializer;
      if (Variable.isConstant()) Initializer = {Out.constant(Variable.getInitializer())};
      const Id Made = Declare(Binary::Globals, Variable, Variable.getValueType(),
                              Variable.getAlign().valueOrOne(), Initializer);
      Out.add(Binary::Debug, spv::OpName, Made, wordsOf(Variable.getName()));
      if (Variable.isConstant()) Out.decorate(Made, spv::DecorationConstant);
    }
    Words Signature = {Out.type(Entry.getReturnType())};
    for (const Argument& Parameter : Entry.args()) Signature.push_back(parameterType(Parameter));
    emit(spv::OpFunction, Signature[0],
         {spv::FunctionControlMaskNone, Out.type(spv::OpTypeFunction, Signature)}, &Entry);
    for (const auto [Parameter, T] : zip(Entry.args(), drop_begin(Signature))) {
      const Id Made =
          Objects.emplace_back(&Parameter, emit(spv::OpFunctionParameter, T, {})).second;
      if (Parameter.hasByValAttr())
        Out.decorate(Made, {spv::DecorationFuncParamAttr, spv::FunctionParameterAttributeByVal});
      Out.decorate(Made,
                   {spv::DecorationAlignment,
                    static_cast<uint32_t>(Parameter.getParamAlign().value_or(Align(8)).value())});
    }
    Out.add(Binary::Code, spv::OpLabel, idOf(&Entry.getEntryBlock()));
    for (Instruction& I : instructions(Entry))
      if (auto* Variable = dyn_cast<AllocaInst>(&I))
        Declare(Binary::Code, I, Variable->getAllocatedType(), Variable->getAlign(), {});
    for (const auto [Object, Typed] : Objects) untype(Object, Typed);
  }

  void writeEntryPoint() {
    Words Rest = wordsOf(Entry.getName());
    append_range(Rest, make_second_range(Inputs));
    Out.add(Binary::Entry, spv::OpEntryPoint, {spv::ExecutionModelKernel, idOf(&Entry)}, Rest);
    const auto AddMode = [&](spv::ExecutionMode Mode, StringRef Kind) {
      const MDNode* Sizes = Entry.getMetadata(Kind);
      if (!Sizes) return false;
      Words Operands = {idOf(&Entry), Mode};
      for (const MDOperand& Size : Sizes->operands())
        Operands.push_back(mdconst::extract<ConstantInt>(Size)->getZExtValue());
      Out.add(Binary::Modes, spv::OpExecutionMode, Operands);
      return true;
    };
    AddMode(spv::ExecutionModeLocalSize, "reqd_work_group_size");
    if (AddMode(spv::ExecutionModeSubgroupSize, "intel_reqd_sub_group_size"))
      Out.require(spv::CapabilitySubgroupDispatch);
    if (!MayContract)
      Out.add(Binary::Modes, spv::OpExecutionMode,
              {idOf(&Entry), spv::ExecutionModeContractionOff});
  }

  void writeFlags(const BinaryOperator& I) {
    if (isa<FPMathOperator>(I)) {
      MayContract |= I.hasAllowContract();
      const uint32_t Mode = (I.hasNoNaNs() ? spv::FPFastMathModeNotNaNMask : 0) |
                            (I.hasNoInfs() ? spv::FPFastMathModeNotInfMask : 0) |
                            (I.hasNoSignedZeros() ? spv::FPFastMathModeNSZMask : 0) |
                            (I.hasAllowReciprocal() ? spv::FPFastMathModeAllowRecipMask : 0) |
                            (I.isFast() ? spv::FPFastMathModeFastMask : 0);
      if (Mode != 0) Out.decorate(idOf(&I), {spv::DecorationFPFastMathMode, Mode});
    } else if (isa<OverflowingBinaryOperator>(I) && Target.SubGroupSize > 1) {
      // A driver that vectorizes needs these to find the strides.
      if (I.hasNoSignedWrap()) Out.decorate(idOf(&I), spv::DecorationNoSignedWrap);
      if (I.hasNoUnsignedWrap()) Out.decorate(idOf(&I), spv::DecorationNoUnsignedWrap);
      if (I.hasNoSignedWrap() || I.hasNoUnsignedWrap())
        Out.require("SPV_KHR_no_integer_wrap_decoration");
    }
  }

  void readInput(const CallInst& Call, spv::BuiltIn Which) {
    const Id Scalar = Out.type(Call.getType());
    const Id T = Call.arg_empty() ? Scalar : Out.type(spv::OpTypeVector, {Scalar, 3});
    Id& Variable = Inputs[Which];
    if (Variable == 0) {
      Out.add(Binary::Globals, spv::OpVariable,
              {Out.type(spv::OpTypePointer, {spv::StorageClassInput, T}), Variable = Out.newId(),
               spv::StorageClassInput});
      Out.decorate(Variable, {spv::DecorationBuiltIn, Which});
      Out.decorate(Variable, spv::DecorationConstant);
    }
    const Id Whole = emit(spv::OpLoad, T, Variable, Call.arg_empty() ? &Call : nullptr);
    if (!Call.arg_empty())
      emit(spv::OpCompositeExtract, Scalar, {Whole, literal(Call.getArgOperand(0))}, &Call);
  }

  static uint32_t literal(const Value* V) { return cast<ConstantInt>(V)->getZExtValue(); }

  void writeCall(const CallInst& Call, Builtin Which) {
    if (const auto* Input = std::get_if<spv::BuiltIn>(&Which)) return readInput(Call, *Input);
    Type* Subject = Call.getType()->isVoidTy() ? Call.getArgOperand(Call.arg_size() - 1)->getType()
                                               : Call.getType();
    Words Operands;
    const auto* Function = std::get_if<OpenCLLIB::Entrypoints>(&Which);
    if (Function) Operands = {Library, *Function};
    for (const Value* Argument : Call.args())
      Operands.push_back(!Argument->getType()->isPointerTy()
                             ? idOf(Argument)
                             : typed(Argument, Function
                                                   ? cast<AllocaInst>(Argument)->getAllocatedType()
                                                   : Subject));
    const spv::Op Operation = Function ? spv::OpExtInst : std::get<spv::Op>(Which);
    if (Operation >= spv::OpAtomicLoad && Operation <= spv::OpAtomicXor &&
        Subject->isIntegerTy(64)) {
      Out.require(spv::CapabilityInt64Atomics);
    } else if (Operation >= spv::OpGroupIAdd && Operation <= spv::OpGroupSMax) {
      Out.require(spv::CapabilityGroups);
      Operands[1] = literal(Call.getArgOperand(1));
    } else if (Operation == spv::OpSubgroupShuffleINTEL) {
      Out.require(spv::CapabilitySubgroupShuffleINTEL);
      Out.require("SPV_INTEL_subgroups");
    } else if (Operation == spv::OpAtomicFAddEXT) {
      Out.require(spv::CapabilityAtomicFloat32AddEXT);
      Out.require("SPV_EXT_shader_atomic_float_add");
    }
    if (Call.getType()->isVoidTy()) return Out.add(Binary::Code, Operation, Operands);
    emit(Operation, Out.type(Call.getType()), Operands, &Call);
  }

  void writeAccess(Instruction& I) {
    Type* T = getLoadStoreType(&I);
    const Id Address = typed(getLoadStorePointerOperand(&I), T);
    const uint32_t How =
        spv::MemoryAccessAlignedMask | (I.isVolatile() ? spv::MemoryAccessVolatileMask : 0);
    const auto Alignment = static_cast<uint32_t>(getLoadStoreAlignment(&I).value());
    if (isa<LoadInst>(I))
      emit(spv::OpLoad, Out.type(T), {Address, How, Alignment}, &I);
    else
      Out.add(Binary::Code, spv::OpStore, {Address, idOf(I.getOperand(0)), How, Alignment});
  }

  void write(Instruction& I) {
    if (isa<AllocaInst>(I)) return;
    if (isa<LoadInst, StoreInst>(I)) return writeAccess(I);
    if (isa<ReturnInst, UnreachableInst>(I)) return Out.add(Binary::Code, spv::OpReturn, {});
    if (const auto* Branch = dyn_cast<BranchInst>(&I)) {
      if (Branch->isUnconditional() || all_equal(Branch->successors()))
        return Out.add(Binary::Code, spv::OpBranch, idOf(Branch->getSuccessor(0)));
      return Out.add(Binary::Code, spv::OpBranchConditional,
                     {idOf(Branch->getCondition()), idOf(Branch->getSuccessor(0)),
                      idOf(Branch->getSuccessor(1))});
    }
    if (const auto* Call = dyn_cast<CallInst>(&I))
      if (const auto Which = builtinOf(*Call)) return writeCall(*Call, *Which);
    if (auto* Address = dyn_cast<GetElementPtrInst>(&I)) {
      Type* Element = Address->getSourceElementType();
      return untype(
          &I,
          emit(Address->isInBounds() ? spv::OpInBoundsPtrAccessChain : spv::OpPtrAccessChain,
               pointerLike(&I, Element),
               {typed(Address->getPointerOperand(), Element), idOf(Address->getOperand(1))}),
          Element->isIntegerTy(8));
    }
    Words Operands;
    spv::Op Operation = spv::OpPhi;
    if (auto* Phi = dyn_cast<PHINode>(&I)) {
      for (BasicBlock* From : SmallSetVector<BasicBlock*, 4>(from_range, Phi->blocks()))
        Operands.append({idOf(Phi->getIncomingValueForBlock(From)), idOf(From)});
    } else {
      const bool IsMove =
          isa<BitCastInst>(I) && Out.type(I.getType()) == Out.type(I.getOperand(0)->getType());
      Operation = IsMove ? spv::OpCopyObject : operationOf(I);
      if (Operation == spv::OpNop)
        throw CompileError(Twine("the SPIR-V target has no '") + I.getOpcodeName() + "'");
      for (const Value* Operand : I.operand_values()) Operands.push_back(idOf(Operand));
    }
    emit(Operation, Out.type(I.getType()), Operands, &I);
    if (const auto* Arithmetic = dyn_cast<BinaryOperator>(&I)) writeFlags(*Arithmetic);
  }

  Function& Entry;
  const Architecture& Target;
  Binary Out;
  const Id Library = Out.newId();
  DenseMap<const Value*, Id> Ids;
  std::map<spv::BuiltIn, Id> Inputs;
  bool MayContract = false;
};

} // namespace

std::string writeModule(Function& Entry, const Architecture& Target, StringRef Marks) {
  return Writer(Entry, Target).run(Marks);
}

} // namespace pisycl::jit::spirv
