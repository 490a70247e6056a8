// Several work-items to a thread. Their elements of each array go through a private stage, which
// is loaded before the first of them and stored after the last, and ends up in registers. A
// work-item cannot tell, since to see a neighbour's store would be a data race.
#include "Affine.h"
#include "Primitives.h"
#include "Spaces.h"
#include "Tuning.h"

#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <cstddef>
#include <numeric>

using namespace llvm;

namespace pisycl::jit::tuning {
namespace {

/// The bytes of the stage for each stream, which are those of the widest access.
constexpr int64_t Slot = 16;

/// An array of which each work-item has one element, which starts at `Start`.
struct Stream {
  Place Start;
  uint32_t AliasClass;
  /// Each with its first byte in the element.
  SmallVector<std::pair<GlobalAccess, int64_t>> Accesses{};
  int64_t PieceSize = Slot;
  bool Reads = false;
  bool Writes = false;
  // A bit for each byte of the element.
  uint64_t AlwaysTouched = 0;
  uint64_t AlwaysWritten = 0;
  /// The elements of the whole pack.
  Value* Loaded = nullptr;

  int64_t size() const { return Start.Stride[0]; }
};

/// A test that the kernel starts with, such as `if (i < n)`, and whose failure ends the work-item.
struct Guard {
  BranchInst* Branch = nullptr;
  unsigned Passing = 0;
};

Guard findGuard(Function& Kernel) {
  BasicBlock& Top = Kernel.getEntryBlock();
  auto* Branch = dyn_cast<BranchInst>(Top.getTerminator());
  const auto IsPure = [](const Instruction& I) {
    return memberOffset(I) || !I.mayReadOrWriteMemory();
  };
  if (Branch && Branch->isConditional() && all_of(Top, IsPure))
    for (const unsigned Failing : {0, 1})
      if (isa<ReturnInst>(Branch->getSuccessor(Failing)->front())) return {Branch, 1 - Failing};
  return {};
}

class Packer {
public:
  Packer(Function& Kernel, const pi_jit_tuning& Tuning)
      : Kernel(Kernel), Tuning(Tuning), Pointers(Tuning.pointers, Tuning.num_pointers),
        GroupSize(Tuning.parts[0].source->local_size), Count(Tuning.packing),
        Entry(findGuard(Kernel)), B(Kernel.getContext()) {}

  void run() {
    findStreams();
    ValueToValueMapTy Twins;
    Function& Plain = copyItem(Twins);
    Function& Staged = copyItem(Twins);
    redirectToStage(Staged, Twins);
    Function* Test = Entry.Branch ? &copyGuard() : nullptr;
    Kernel.deleteBody();
    buildBody(Plain, Staged, Test);
  }

private:
  void findStreams() {
    const PostDominatorTree After(Kernel);
    const BasicBlock* First =
        Entry.Branch ? Entry.Branch->getSuccessor(Entry.Passing) : &Kernel.getEntryBlock();
    for (const GlobalAccess& Access : globalAccesses(Kernel)) {
      const auto At = placeOf(Access, GroupSize);
      if (!At || !findPointer(Pointers, At->Member) || At->Stride[0] < 0) throw Declined();
      add(Access, *At, After.dominates(Access.instruction().getParent(), First));
    }
    for (const Stream& Each : Streams)
      for (const Stream& Other : Streams)
        if (&Each != &Other && Each.Writes && Each.AliasClass == Other.AliasClass) throw Declined();
    // What a whole row shares stays where it is.
    erase_if(Streams, [](const Stream& Each) { return Each.size() == 0; });
    if (!all_of(Streams, [&](const Stream& Each) { return canStage(Each); })) throw Declined();
  }

  void add(const GlobalAccess& Access, Place At, bool Always) {
    const int64_t Byte = At.Stride[0] == 0 ? 0 : mod(At.Offset, At.Stride[0]);
    At.Offset -= Byte;
    auto* Own = find_if(Streams, [&](const Stream& Each) { return Each.Start == At; });
    if (Own == Streams.end())
      Own = &Streams.emplace_back(Stream{At, findPointer(Pointers, At.Member)->alias_class});
    (Access.Writes ? Own->Writes : Own->Reads) = true;
    if (Own->size() == 0) return;
    const auto Size = static_cast<int64_t>(Access.Size);
    if (Byte + Size > Own->size() || Own->size() * Count > Slot) throw Declined();
    Own->Accesses.emplace_back(Access, Byte);
    Own->PieceSize = std::gcd(std::gcd(Own->PieceSize, Size), Byte);
    const uint64_t Bytes = Always ? maskTrailingOnes<uint64_t>(Size) << Byte : 0;
    Own->AlwaysTouched |= Bytes;
    if (Access.Writes) Own->AlwaysWritten |= Bytes;
  }

  /// No byte may be touched, let alone written, that the work-items themselves might not.
  bool canStage(const Stream& Of) const {
    const int64_t Width = Of.size() * Count;
    const uint64_t Whole = maskTrailingOnes<uint64_t>(Of.size());
    const int64_t Alignment = findPointer(Pointers, Of.Start.Member)->alignment;
    return Of.AlwaysTouched == Whole && (!Of.Writes || Of.AlwaysWritten == Whole) &&
           all_of(std::array{Alignment, Of.Start.Offset, Of.Start.Stride[1], Of.Start.Stride[2]},
                  [&](int64_t Bytes) { return Bytes % Width == 0; });
  }

  /// Gives `void(ptr closure, i64 id, i64 number in the pack, ptr stage)`.
  Function& copyItem(ValueToValueMapTy& Twins) {
    auto* Signature = FunctionType::get(
        B.getVoidTy(), {B.getPtrTy(), B.getInt64Ty(), B.getInt64Ty(), B.getPtrTy()}, false);
    Function& Item =
        *Function::Create(Signature, GlobalValue::InternalLinkage, "item", Kernel.getParent());
    Twins.clear();
    Twins[Kernel.getArg(0)] = Item.getArg(0);
    SmallVector<ReturnInst*> Returns;
    CloneFunctionInto(&Item, &Kernel, Twins, CloneFunctionChangeType::LocalChangesOnly, Returns);
    Item.setLinkage(GlobalValue::InternalLinkage);
    Item.removeParamAttr(0, Attribute::ByVal);
    Item.addFnAttr(Attribute::AlwaysInline);
    lowerPrimitives(Item, [&](Primitive Kind, CallInst& Call, IRBuilder<>& At) -> Value* {
      using enum Primitive;
      if (!is_contained({GlobalId, GlobalSize, LocalId, GroupId, GroupCount}, Kind)) return nullptr;
      const unsigned Axis = axisOf(Call);
      const bool IsSize = Kind == GlobalSize || Kind == GroupCount;
      Value* Global = Axis != 0 ? callPrimitive(At, IsSize ? "global_size" : "global_id",
                                                At.getInt64Ty(), At.getInt32(Axis))
                      : IsSize  ? rowSize(At, Item.getArg(0))
                                : Item.getArg(1);
      if (Kind == GlobalId || Kind == GlobalSize) return Global;
      if (GroupSize[Axis] == 0) throw Declined();
      return At.CreateBinOp(Kind == LocalId ? Instruction::URem : Instruction::UDiv, Global,
                            At.getInt64(GroupSize[Axis]));
    });
    return Item;
  }

  void redirectToStage(Function& Item, ValueToValueMapTy& Twins) {
    if (Entry.Branch)
      cast<BranchInst>(Twins[Entry.Branch])->setCondition(B.getInt1(Entry.Passing == 0));
    for (const auto [Number, Each] : enumerate(Streams))
      for (const auto& [Access, Byte] : Each.Accesses) {
        auto* Twin = cast<Instruction>(Twins[&Access.instruction()]);
        B.SetInsertPoint(Twin);
        Value* Offset = B.CreateAdd(B.CreateMul(Item.getArg(2), B.getInt64(Each.size())),
                                    B.getInt64(Number * Slot + Byte));
        Twin->setOperand(Access.Address->getOperandNo(),
                         B.CreateInBoundsPtrAdd(Item.getArg(3), Offset));
        Twin->setAAMetadata(AAMDNodes());
      }
  }

  /// The copy stores the guard's condition at its last argument, and does nothing else.
  Function& copyGuard() {
    ValueToValueMapTy Twins;
    Function& Test = copyItem(Twins);
    auto* Branch = cast<BranchInst>(Twins[Entry.Branch]);
    B.SetInsertPoint(Branch);
    B.CreateStore(B.CreateXor(Branch->getCondition(), Entry.Passing), Test.getArg(3));
    Branch->setCondition(B.getInt1(Entry.Passing != 0));
    return Test;
  }

  Value* fromTrailer(IRBuilder<>& At, Value* Closure, size_t Offset) const {
    Value* Member =
        At.CreateConstInBoundsGEP1_64(At.getInt8Ty(), Closure, Tuning.trailer_offset + Offset);
    return At.CreateZExt(At.CreateLoad(At.getInt32Ty(), Member), At.getInt64Ty());
  }

  Value* rowSize(IRBuilder<>& At, Value* Closure) const {
    return fromTrailer(At, Closure, offsetof(pi_jit_trailer, row_size));
  }

  void buildBody(Function& Plain, Function& Staged, Function* Test) {
    B.SetInsertPoint(
        ReturnInst::Create(B.getContext(), BasicBlock::Create(B.getContext(), "", &Kernel)));
    Value* Stage = &addVariable(Kernel, Slot * Streams.size(), Align(Slot));
    Value* Passes = &addVariable(Kernel, B.getInt1Ty(), Align(1));
    CallInst* Thread = callPrimitive(B, "global_id", B.getInt64Ty(), B.getInt32(0));
    settleWithin(*Thread, 0, PI_JIT_SMALL_ROW / Count);
    Value* First = B.CreateNUWMul(Thread, B.getInt64(Count));
    const auto Call = [&](Function& Item, Value* Number, Value* Memory) {
      B.CreateCall(&Item, {Kernel.getArg(0), B.CreateNUWAdd(First, Number), Number, Memory});
    };
    Value* Left = B.CreateSub(rowSize(B, Kernel.getArg(0)), First);
    Instruction *Whole = nullptr, *OneByOne = nullptr;
    SplitBlockAndInsertIfThenElse(B.CreateICmpUGE(Left, B.getInt64(Count)), B.GetInsertPoint(),
                                  &Whole, &OneByOne);
    // The guard was simplified for ids within the range, so it is tried only now.
    if (Test) {
      B.SetInsertPoint(Whole);
      Value* All = B.getTrue();
      for (int64_t Number = 0; Number < Count; ++Number) {
        Call(*Test, B.getInt64(Number), Passes);
        All = B.CreateAnd(B.CreateLoad(B.getInt1Ty(), Passes), All);
      }
      BasicBlock* Tests = Whole->getParent();
      BasicBlock* Rest = Tests->splitBasicBlock(Whole);
      ReplaceInstWithInst(Tests->getTerminator(),
                          BranchInst::Create(Rest, OneByOne->getParent(), All));
    }

    B.SetInsertPoint(Whole);
    move(First, Stage, false);
    for (int64_t Number = 0; Number < Count; ++Number) Call(Staged, B.getInt64(Number), Stage);
    move(First, Stage, true);

    B.SetInsertPoint(OneByOne);
    const auto [Within, Number] = SplitBlockAndInsertSimpleForLoop(
        B.CreateBinaryIntrinsic(Intrinsic::umin, Left, B.getInt64(Count)), OneByOne->getIterator());
    keepRolled(*Within->getParent()->getTerminator());
    B.SetInsertPoint(Within);
    Call(Plain, Number, Stage);
  }

  /// Between the arrays and the stage.
  void move(Value* First, Value* Stage, bool Outwards) {
    for (auto [Number, Each] : enumerate(Streams)) {
      if (!(Outwards ? Each.Writes : Each.Reads)) continue;
      Value* Offset =
          B.CreateAdd(B.CreateMul(First, B.getInt64(Each.size())), B.getInt64(Each.Start.Offset));
      for (const unsigned Axis : {1, 2})
        Offset = B.CreateAdd(
            Offset, B.CreateMul(callPrimitive(B, "global_id", B.getInt64Ty(), B.getInt32(Axis)),
                                B.getInt64(Each.Start.Stride[Axis])));
      Value* Member =
          B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Kernel.getArg(0), Each.Start.Member);
      Value* From = B.CreatePtrAdd(
          B.CreateAlignedLoad(B.getPtrTy(), Member, commonAlignment(Align(8), Each.Start.Member)),
          Offset);
      Value* To = B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Stage, Number * Slot);
      if (Outwards) std::swap(From, To);
      const int64_t Width = Each.size() * Count;
      Type* Pieces = FixedVectorType::get(B.getIntNTy(8 * Each.PieceSize), Width / Each.PieceSize);
      Value* Content = B.CreateAlignedLoad(Pieces, From, Align(Width));
      if (!Outwards) Each.Loaded = Content;
      B.CreateAlignedStore(Outwards && Each.Loaded ? after(Each.Loaded, Content) : Content, To,
                           Align(Width));
    }
  }

  /// `Content`, once `Loaded` has arrived. On an H100 a store that catches up with the load of its
  /// own place halves the kernel's speed.
  Value* after(Value* Loaded, Value* Content) {
    Value* Zero =
        B.CreateZExtOrTrunc(fromTrailer(B, Kernel.getArg(0), offsetof(pi_jit_trailer, zero)),
                            Content->getType()->getScalarType());
    Value* Late = B.CreateAnd(B.CreateExtractElement(Loaded, uint64_t{0}), Zero);
    return B.CreateInsertElement(
        Content, B.CreateXor(B.CreateExtractElement(Content, uint64_t{0}), Late), uint64_t{0});
  }

  static void keepRolled(Instruction& Latch) {
    LLVMContext& Context = Latch.getContext();
    MDNode* Loop = MDNode::getDistinct(
        Context,
        {nullptr, MDNode::get(Context, MDString::get(Context, "llvm.loop.unroll.disable"))});
    Loop->replaceOperandWith(0, Loop);
    Latch.setMetadata(LLVMContext::MD_loop, Loop);
  }

  Function& Kernel;
  const pi_jit_tuning& Tuning;
  ArrayRef<pi_jit_pointer> Pointers;
  ArrayRef<uint32_t> GroupSize;
  int64_t Count;
  Guard Entry;
  IRBuilder<> B;
  SmallVector<Stream> Streams;
};

} // namespace

void pack(Function& Kernel, const pi_jit_tuning& Tuning) { Packer(Kernel, Tuning).run(); }

} // namespace pisycl::jit::tuning
