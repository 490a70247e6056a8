#include "Walks.h"

#include "Evolution.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace pisycl::jit::cpu {
namespace {

/// A shorter loop is not worth the code.
constexpr unsigned FewestIterations = 8;
/// Each load is tested against each store, and may have a tile on the stack.
constexpr unsigned MostStores = 4;
constexpr unsigned MostWalks = 8;

/// The addresses of an access in a loop: `Start`, and `Step` bytes more in each iteration.
struct Progress {
  Instruction* Access;
  const SCEV* Start;
  const SCEV* Step;
  uint64_t Size;
};

/// The loads or the stores of a loop.
struct Accesses {
  SmallVector<Progress> Known;
  bool AreAllKnown = true;
};

class LoopWalks {
public:
  LoopWalks(Loop& Around, Evolution& Known, const Shapes& Of)
      : Around(Around), Known(Known), Scalars(Known.Scalars), Of(Of), Expander(Scalars, "walk"),
        B(Around.getLoopPreheader()->getTerminator()) {}

  void addTo(Walks& Found) {
    const SCEV* Repeats = Scalars.getBackedgeTakenCount(&Around);
    const unsigned Most = Scalars.getSmallConstantMaxTripCount(&Around);
    if (Around.getExitingBlock() != Around.getLoopLatch() || !canExpand(Repeats) ||
        Scalars.getTypeSizeInBits(Repeats->getType()) > 64 ||
        (Most != 0 && Most < FewestIterations) || !collect())
      return;

    SmallVector<Progress> Chosen;
    copy_if(concat<Progress>(Loads.Known, Stores.Known), std::back_inserter(Chosen),
            [&](const Progress& Each) { return isWalk(Each); });
    if (Chosen.empty() || Chosen.size() > MostWalks || Stores.Known.size() > MostStores) return;

    Value* Last = B.CreateZExt(expand(Repeats), B.getInt64Ty());
    Value* Iterations = B.CreateAdd(Last, B.getInt64(1));
    Value* Iteration = addCounter();
    for (const Progress& Own : Chosen) {
      const auto [Begin, End] = bounds(Own, Last);
      Value* Apart = B.getTrue();
      for (const Progress& Other : opposing(Own).Known) {
        const auto [From, To] = bounds(Other, Last);
        Value* Before = B.CreateICmpULE(To, Begin);
        Apart = B.CreateAnd(B.CreateOr(Before, B.CreateICmpUGE(From, End)), Apart);
      }
      Found[Own.Access] = {Iteration, Iterations, Apart};
    }
  }

private:
  bool canExpand(const SCEV* S) const {
    return !isa<SCEVCouldNotCompute>(S) && Expander.isSafeToExpandAt(S, &*B.GetInsertPoint());
  }
  Value* expand(const SCEV* S) { return Expander.expandCodeFor(S, nullptr, B.GetInsertPoint()); }

  const Accesses& opposing(const Progress& Own) const {
    return isa<LoadInst>(Own.Access) ? Stores : Loads;
  }

  bool isWalk(const Progress& Own) {
    const uint64_t Step = isa<LoadInst>(Own.Access) ? Own.Size : 0;
    return Own.Step == Scalars.getConstant(B.getInt64Ty(), Step) && opposing(Own).AreAllKnown &&
           isScattered(Of(getLoadStorePointerOperand(Own.Access)), Own.Size);
  }

  /// The first byte and the one after the last, over the iterations up to `Last`.
  std::pair<Value*, Value*> bounds(const Progress& Own, Value* Last) {
    Value* Start = B.CreatePtrToInt(expand(Own.Start), B.getInt64Ty());
    Value* Distance = B.CreateMul(Last, expand(Own.Step));
    Value* Back = B.CreateBinaryIntrinsic(Intrinsic::smin, Distance, B.getInt64(0));
    Value* Ahead = B.CreateAdd(B.CreateSub(Distance, Back), B.getInt64(Own.Size));
    return {B.CreateAdd(Start, Back), B.CreateAdd(Start, Ahead)};
  }

  std::optional<Progress> progressOf(Instruction& Access) {
    const SCEV* Address = Scalars.getSCEV(getLoadStorePointerOperand(&Access));
    Progress Result{&Access, Address, Scalars.getZero(B.getInt64Ty()),
                    Access.getDataLayout().getTypeStoreSize(getLoadStoreType(&Access))};
    if (const auto* Moving = dyn_cast<SCEVAddRecExpr>(Address);
        Moving && Moving->getLoop() == &Around) {
      Result.Start = Moving->getStart();
      Result.Step = Moving->getStepRecurrence(Scalars);
    }
    for (const SCEV* Part : {Result.Start, Result.Step})
      if (!Scalars.isLoopInvariant(Part, &Around) || !canExpand(Part)) return std::nullopt;
    return Result;
  }

  /// Gives false if there can be no walk. An atomic, a fence or a barrier rules out all, since
  /// other work-items could then tell.
  bool collect() {
    for (BasicBlock* Block : Around.blocks()) {
      if (Of.diverges(Block)) return false;
      // The bounds of an access that is skipped may be anything.
      const bool AlwaysRuns = Known.Dominators.dominates(Block, Around.getLoopLatch());
      for (Instruction& I : *Block) {
        if (I.isAtomic() || I.isVolatile() || (I.mayHaveSideEffects() && !isa<StoreInst>(I)))
          return false;
        if (!I.mayReadOrWriteMemory()) continue;
        Accesses& Kind = isa<StoreInst>(I) ? Stores : Loads;
        const auto Own = AlwaysRuns && isa<LoadInst, StoreInst>(I) ? progressOf(I) : std::nullopt;
        if (Own) Kind.Known.push_back(*Own);
        Kind.AreAllKnown &= Own.has_value();
      }
    }
    return true;
  }

  Value* addCounter() const {
    IRBuilder<> Inside(&Around.getHeader()->front());
    PHINode* Counter = Inside.CreatePHI(Inside.getInt64Ty(), 2);
    Inside.SetInsertPoint(Around.getLoopLatch()->getTerminator());
    Counter->addIncoming(Inside.getInt64(0), Around.getLoopPreheader());
    Counter->addIncoming(Inside.CreateAdd(Counter, Inside.getInt64(1)), Around.getLoopLatch());
    return Counter;
  }

  Loop& Around;
  Evolution& Known;
  ScalarEvolution& Scalars;
  const Shapes& Of;
  SCEVExpander Expander;
  IRBuilder<> B;
  Accesses Loads, Stores;
};

} // namespace

Walks prepareWalks(Function& Item, const Shapes& Of) {
  Walks Found;
  if (Of.flow().Loops.empty()) return Found;
  Evolution Known(Item);
  for (Loop* Around : Known.Loops.getLoopsInPreorder())
    if (Around->isInnermost()) LoopWalks(*Around, Known, Of).addTo(Found);
  return Found;
}

} // namespace pisycl::jit::cpu
