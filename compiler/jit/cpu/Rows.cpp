// Loads for which each lane reads several neighbouring elements at once, and a transposition then
// puts them in vectors. That beats a gather for each element.
#include "Lanes.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>

#include <map>

using namespace llvm;

namespace pisycl::jit::cpu {
namespace {

/// Transposes each square of `Rows.size()` elements, a power of two, by swapping ever smaller
/// quarters.
void transpose(IRBuilder<>& B, MutableArrayRef<Value*> Rows, unsigned Width) {
  for (unsigned Bit = Rows.size() / 2; Bit != 0; Bit /= 2) {
    SmallVector<int, 16> Low, High;
    for (unsigned At = 0; At < Width; ++At) {
      Low.push_back(static_cast<int>(At & Bit ? Width + At - Bit : At));
      High.push_back(static_cast<int>(Low.back() + Bit));
    }
    for (unsigned Row = 0; Row < Rows.size(); ++Row) {
      if (Row & Bit) continue;
      Value* First = B.CreateShuffleVector(Rows[Row], Rows[Row + Bit], Low);
      Rows[Row + Bit] = B.CreateShuffleVector(Rows[Row], Rows[Row + Bit], High);
      Rows[Row] = First;
    }
  }
}

/// The address of each lane. An idle lane gets that of an active one.
SmallVector<Value*> addressesOf(Lanes& L, Value* Pointer) {
  IRBuilder<>& B = L.B;
  SmallVector<Value*> Addresses;
  if (!L.Mask && L.Of(Pointer).hasBase()) {
    for (unsigned Lane = 0; Lane < L.Width; ++Lane)
      Addresses.push_back(L.lane(Pointer, B.getInt64(Lane)));
    return Addresses;
  }
  Value* All = L.vector(Pointer);
  if (L.Mask) {
    Value* Active = B.CreateBinaryIntrinsic(Intrinsic::cttz, L.bits(L.Mask), B.getTrue());
    All = B.CreateSelect(L.Mask, All, L.splat(L.lane(Pointer, Active)));
  }
  // Lanes leave a vector sooner through memory, which LLVM uses only if it must.
  AllocaInst* Spilled = L.newVariable(All->getType());
  B.CreateStore(All, Spilled, /*isVolatile=*/true);
  for (unsigned Lane = 0; Lane < L.Width; ++Lane)
    Addresses.push_back(B.CreateLoad(
        B.getPtrTy(), B.CreateConstInBoundsGEP1_64(B.getPtrTy(), Spilled, Lane), true));
  return Addresses;
}

/// The vectors of the `Count` elements from `Offset` bytes after the address of `Load`.
SmallVector<Value*> loadColumns(Lanes& L, LoadInst& Load, int64_t Offset, unsigned Count) {
  IRBuilder<>& B = L.B;
  const auto Addresses = addressesOf(L, Load.getPointerOperand());
  const unsigned Side = bit_ceil(Count);
  SmallVector<Value*> Rows;
  for (unsigned Row = 0; Row < Side; ++Row) {
    SmallVector<Value*> Pieces;
    for (unsigned Lane = Row; Lane < L.Width; Lane += Side) {
      Value* Piece = B.CreateAlignedLoad(FixedVectorType::get(Load.getType(), Count),
                                         B.CreatePtrAdd(Addresses[Lane], B.getInt64(Offset)),
                                         commonAlignment(Load.getAlign(), Offset));
      Pieces.push_back(B.CreateShuffleVector(Piece, createSequentialMask(0, Count, Side - Count)));
    }
    Rows.push_back(Pieces.size() == 1 ? Pieces[0] : concatenateVectors(B, Pieces));
  }
  transpose(B, Rows, L.Width);
  Rows.truncate(Count);
  return Rows;
}

/// How many elements of `Load`'s type make a row that one instruction loads.
unsigned longestRow(const Lanes& L, const LoadInst& Load) {
  constexpr unsigned Longest = 16;
  const unsigned Bits = Load.getDataLayout().getTypeSizeInBits(Load.getType());
  return std::min({L.Width, L.Vectors.RegisterBits / Bits, Longest});
}

} // namespace

Value* loadAlongWalk(Lanes& L, LoadInst& Load, const Walk& Along, function_ref<Value*()> Plain) {
  IRBuilder<>& B = L.B;
  const unsigned Length = longestRow(L, Load);
  if (Length < 4) return Plain();
  Type* Wide = L.widen(Load.getType());
  AllocaInst* Tile = L.newVariable(ArrayType::get(Wide, Length));
  Value* Iteration = L.base(Along.Iteration);
  Value* Column = B.CreateAnd(Iteration, Length - 1);
  Value* Tiled = B.CreateSelect(L.anyFails(Along.Apart), B.getInt64(0),
                                B.CreateAnd(L.base(Along.Iterations), -1ULL * Length));
  const auto Refill = [&] {
    for (const auto [Index, Contents] : enumerate(loadColumns(L, Load, 0, Length)))
      B.CreateStore(Contents, B.CreateConstInBoundsGEP1_64(Wide, Tile, Index));
    return nullptr;
  };
  const auto FromTile = [&] {
    L.ifGuard(B.CreateIsNotNull(Column), [] { return nullptr; }, Refill);
    return B.CreateLoad(Wide, B.CreateInBoundsGEP(Wide, Tile, Column));
  };
  return L.ifGuard(B.CreateICmpULT(Iteration, Tiled), FromTile, Plain);
}

Value* loadWithNeighbours(Lanes& L, LoadInst& Load) {
  const DataLayout& Data = Load.getDataLayout();
  const auto Size = static_cast<int64_t>(Data.getTypeAllocSize(Load.getType()));
  int64_t Offset = 0;
  const Value* Base = GetPointerBaseWithConstantOffset(Load.getPointerOperand(), Offset, Data);
  const int64_t Own = Offset;
  std::map<int64_t, Instruction*> ByOffset = {{0, &Load}};
  for (Instruction* I = &Load; (I = I->getNextNode()) && !I->mayHaveSideEffects();)
    if (isa<LoadInst>(I) && cast<LoadInst>(I)->isSimple() && I->getType() == Load.getType() &&
        !L.Early.contains(I) && !L.Walking.contains(I) &&
        GetPointerBaseWithConstantOffset(I->getOperand(0), Offset, Data) == Base)
      ByOffset.try_emplace(Offset - Own, I);

  const unsigned Longest = longestRow(L, Load);
  int64_t First = 0;
  unsigned Count = 1;
  for (; Count < Longest && ByOffset.contains(First - Size); ++Count) First -= Size;
  while (Count < Longest && ByOffset.contains(First + Count * Size)) ++Count;
  if (Count == 1) return nullptr;

  // An aligned row lies within a page, so the padding after its members can be read.
  const bool IsPadded =
      getLoadStoreAlignment(ByOffset[First]).value() >= bit_ceil(Count) * static_cast<size_t>(Size);
  const auto Columns = loadColumns(L, Load, First, IsPadded ? bit_ceil(Count) : Count);
  for (unsigned Index = 0; Index < Count; ++Index)
    if (const int64_t At = First + Index * Size; At != 0) L.Early[ByOffset[At]] = Columns[Index];
  return Columns[-First / Size];
}

} // namespace pisycl::jit::cpu
