// Loads and stores, by the shape of their address.
#include "Lanes.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>

#include <map>
#include <utility>

using namespace llvm;

namespace pisycl::jit::cpu {
namespace {

constexpr int64_t CacheLine = 64;

/// The stores around `Store` if they fill a structure of `Members` of its type, by member. Nothing
/// between them touches memory, so all can wait for the last.
SmallVector<StoreInst*> storesOfStructure(StoreInst& Store, int64_t Members) {
  const DataLayout& Data = Store.getDataLayout();
  int64_t Offset = 0;
  const auto BaseOf = [&](StoreInst& Of) {
    return GetPointerBaseWithConstantOffset(Of.getPointerOperand(), Offset, Data);
  };
  const Value* Base = BaseOf(Store);
  std::map<int64_t, StoreInst*> ByOffset = {{Offset, &Store}};
  int64_t Count = 1;
  for (const bool Forwards : {false, true}) {
    for (Instruction* I = &Store; (I = Forwards ? I->getNextNode() : I->getPrevNode());) {
      if (!I->mayReadOrWriteMemory()) continue;
      auto* Other = dyn_cast<StoreInst>(I);
      if (!Other || !Other->isSimple() || getLoadStoreType(Other) != getLoadStoreType(&Store) ||
          BaseOf(*Other) != Base)
        break;
      if (++Count > Members) return {};
      ByOffset[Offset] = Other;
    }
  }
  SmallVector<StoreInst*> Stores;
  const uint64_t Size = Data.getTypeAllocSize(getLoadStoreType(&Store));
  for (const auto& [At, Member] : ByOffset)
    if (At - ByOffset.begin()->first == static_cast<int64_t>(Stores.size() * Size))
      Stores.push_back(Member);
  if (std::cmp_less(Stores.size(), Members)) Stores.clear();
  return Stores;
}

/// A plain load or store of a type that vectors hold as memory does.
class Access {
public:
  Access(Lanes& L, Instruction& I)
      : L(L), B(L.B), I(I), Pointer(getLoadStorePointerOperand(&I)), Element(getLoadStoreType(&I)),
        Size(static_cast<int64_t>(I.getDataLayout().getTypeAllocSize(Element))),
        Alignment(commonAlignment(getLoadStoreAlignment(&I), Size)),
        Stored(isa<StoreInst>(I) ? I.getOperand(0) : nullptr) {}

  Value* emit() {
    if (!isScattered(L.Of(Pointer), Size)) return byShape();
    const Walk* Along = walk();
    if (Stored) return Along ? storeLast(*Along) : byShape();
    if (Value* Known = L.Early.lookup(&I)) return Known;
    auto& Load = cast<LoadInst>(I);
    if (Along && !L.Mask) return loadAlongWalk(L, Load, *Along, [&] { return byShape(); });
    Value* Together = loadWithNeighbours(L, Load);
    return Together ? Together : byShape();
  }

private:
  const Walk* walk() const {
    const auto Found = L.Walking.find(&I);
    if (Found == L.Walking.end()) return nullptr;
    const Walk& Along = Found->second;
    return L.Of(Along.Iteration).isUniform() && L.Of(Along.Iterations).isUniform() ? &Along
                                                                                   : nullptr;
  }

  Value* storeLast(const Walk& Along) {
    Value* Next = B.CreateAdd(L.base(Along.Iteration), B.getInt64(1));
    Value* IsLast = B.CreateICmpEQ(Next, L.base(Along.Iterations));
    return L.ifGuard(
        B.CreateNot(B.CreateOr(IsLast, L.anyFails(Along.Apart))), [] { return nullptr; },
        [&] { return byShape(); });
  }

  Value* byShape() {
    const Shape Address = L.Of(Pointer);
    const auto Guarded = [&](function_ref<Value*()> Fast) {
      return L.ifGuard(L.guard(Pointer), Fast, [&] { return L.replicate(I); });
    };
    if (!Address.hasBase() || Address.Stride % Size != 0) return scattered();
    const int64_t Step = Address.Stride / Size;
    if (Step == 0) return Guarded([&] { return single(); });
    if (Step == 1 || Step == -1) return Guarded([&] { return contiguous(Step < 0); });
    if (L.Mask) return scattered();
    if (!Stored && Step > 1 && Step <= 4) return Guarded([&] { return everyNth(Step); });
    if (Stored && Step > 1 && Step <= 8)
      if (const auto Members = storesOfStructure(cast<StoreInst>(I), Step); !Members.empty())
        return structures(Members);
    return Guarded([&] {
      return unrolled(
          [&](Value* Lane) { return L.advance(L.base(Pointer), Lane, Address.Stride); });
    });
  }

  /// Gives the loaded value, or null for a store.
  Value* finish(Instruction* Made) const {
    Made->copyMetadata(I, {LLVMContext::MD_tbaa});
    return Stored ? nullptr : Made;
  }

  Value* plain(Type* T, Value* At, Value* Contents) const {
    if (Contents) return finish(B.CreateAlignedStore(Contents, At, Alignment));
    return finish(B.CreateAlignedLoad(T, At, Alignment));
  }

  /// All lanes use one address. Of their stores, the last would win.
  Value* single() const {
    if (!Stored) return L.splat(plain(Element, L.base(Pointer), nullptr));
    Value* Above = B.CreateBinaryIntrinsic(Intrinsic::ctlz, L.bits(L.activeMask()), B.getTrue());
    return plain(Element, L.base(Pointer), L.lane(Stored, B.CreateSub(B.getInt64(63), Above)));
  }

  Value* contiguous(bool Backwards) const {
    const auto Ordered = [&](Value* V) { return V && Backwards ? B.CreateVectorReverse(V) : V; };
    Value* Start = L.advance(L.base(Pointer), B.getInt64(L.Width - 1), Backwards ? -Size : 0);
    Value* Contents = Stored ? Ordered(L.vector(Stored)) : nullptr;
    Type* Wide = L.widen(Element);
    if (!L.Mask && !Stored && L.Items.streams()) prefetch(Start, Backwards);
    if (!L.Mask) return Stored ? storeWhole(Contents, Start) : Ordered(plain(Wide, Start, nullptr));
    if (Stored) return finish(B.CreateMaskedStore(Contents, Start, Alignment, Ordered(L.Mask)));
    return Ordered(finish(B.CreateMaskedLoad(Wide, Start, Alignment, Ordered(L.Mask))));
  }

  /// One member of an array of small structures: loads all from the first lane's to the last
  /// lane's, and picks.
  Value* everyNth(int64_t Step) const {
    if (L.Width < Step) return unrolled([&](Value* Lane) { return L.lane(Pointer, Lane); });
    const int64_t LastStart = (Step - 1) * L.Width;
    SmallVector<Value*> Pieces;
    for (int64_t Start = 0; Start <= LastStart; Start += L.Width) {
      Value* At = L.advance(L.base(Pointer),
                            B.getInt64(Start == LastStart ? Start - (Step - 1) : Start), Size);
      Pieces.push_back(B.CreateAlignedLoad(L.widen(Element), At, Alignment));
    }
    SmallVector<int, 16> Picks = createStrideMask(0, Step, L.Width);
    for (int& Pick : Picks)
      if (Pick >= LastStart) Pick += static_cast<int>(Step - 1);
    return B.CreateShuffleVector(concatenateVectors(B, Pieces), Picks);
  }

  /// All members of an array of small structures, once the last of their stores is reached.
  Value* structures(ArrayRef<StoreInst*> Members) const {
    if (any_of(Members, [&](const StoreInst* Other) { return I.comesBefore(Other); }))
      return nullptr;
    Value* First = Members.front()->getPointerOperand();
    const auto Together = [&] {
      SmallVector<Value*> Columns;
      for (StoreInst* Member : Members) Columns.push_back(L.vector(Member->getValueOperand()));
      Value* Rows = B.CreateShuffleVector(concatenateVectors(B, Columns),
                                          createInterleaveMask(L.Width, Members.size()));
      B.CreateAlignedStore(Rows, L.base(First), commonAlignment(Members.front()->getAlign(), Size));
      return nullptr;
    };
    return L.ifGuard(L.guard(First), Together, [&] {
      for (const StoreInst* Member : Members) L.replicate(*Member);
      return nullptr;
    });
  }

  /// The processor's own prefetcher stops at the end of each page.
  void prefetch(Value* Start, bool Backwards) const {
    constexpr int64_t Page = 4096;
    const auto Fetch = [&] {
      for (int64_t At = 0; At < Size * L.Width; At += CacheLine)
        B.CreateIntrinsic(Intrinsic::prefetch, {Start->getType()},
                          {B.CreatePtrAdd(Start, B.getInt64(At + (Backwards ? -Page : Page))),
                           /*write*/ B.getInt32(0), /*locality*/ B.getInt32(3),
                           /*data*/ B.getInt32(1)});
      return nullptr;
    };
    L.ifGuard(B.CreateNot(L.Items.overflowsCache(B)), [] { return nullptr; }, Fetch);
  }

  /// An output that would not stay in the cache goes around it, which saves reading it first.
  Value* storeWhole(Value* Contents, Value* Start) const {
    const int64_t Bytes = std::min(Size * L.Width, CacheLine);
    const auto Cached = [&] { return plain(nullptr, Start, Contents); };
    if (Bytes < 16 || !L.Items.mayStream(cast<StoreInst>(I))) return Cached();
    Value* Misaligned = B.CreateAnd(B.CreatePtrToInt(Start, B.getInt64Ty()), Bytes - 1);
    return L.ifGuard(
        B.CreateOr(B.CreateNot(L.Items.overflowsCache(B)), B.CreateIsNotNull(Misaligned)), Cached,
        [&] {
          B.CreateAlignedStore(Contents, Start, Align(Bytes))
              ->setMetadata(LLVMContext::MD_nontemporal,
                            MDNode::get(B.getContext(), ConstantAsMetadata::get(B.getInt32(1))));
          return nullptr;
        });
  }

  Value* unrolled(function_ref<Value*(Value* Lane)> AddressOf) const {
    Value* Contents = Stored ? L.vector(Stored) : nullptr;
    Value* Result = PoisonValue::get(L.widen(Element));
    for (unsigned Lane = 0; Lane < L.Width; ++Lane) {
      Value* At = AddressOf(B.getInt64(Lane));
      if (Value* Loaded =
              plain(Element, At, Stored ? B.CreateExtractElement(Contents, Lane) : nullptr))
        Result = B.CreateInsertElement(Result, Loaded, Lane);
    }
    return Stored ? nullptr : Result;
  }

  /// Separate accesses beat AVX2's gather, but only it has a mask.
  Value* scattered() const {
    const bool InHardware =
        (Size == 4 || Size == 8) &&
        (L.Vectors.hasMaskRegisters() || (L.Mask && !Stored && L.Vectors.hasGather()));
    if (!InHardware)
      return L.Mask ? L.replicate(I) : unrolled([&](Value* Lane) { return L.lane(Pointer, Lane); });
    Value* Addresses = L.vector(Pointer);
    if (Stored)
      return finish(B.CreateMaskedScatter(L.vector(Stored), Addresses, Alignment, L.Mask));
    return finish(B.CreateMaskedGather(L.widen(Element), Addresses, Alignment, L.Mask));
  }

  Lanes& L;
  IRBuilder<>& B;
  Instruction& I;
  Value* Pointer;
  Type* Element;
  int64_t Size;
  Align Alignment;
  Value* Stored;
};

} // namespace

Value* widenAccess(Lanes& L, Instruction& I) {
  Type* Element = getLoadStoreType(&I);
  if (I.isAtomic() || I.isVolatile() || !isLaneType(Element) ||
      !isPackedInVectors(Element, I.getDataLayout()))
    return L.replicate(I);
  return Access(L, I).emit();
}

} // namespace pisycl::jit::cpu
