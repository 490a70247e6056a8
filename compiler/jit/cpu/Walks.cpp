#include "Walks.h"

#include "Evolution.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace pisycl::jit::cpu {
namespace {

/// A shorter loop is not worth the code.
constexpr unsigned FewestIterations = 8;
/// Each load is tested against each store, and has a tile on the stack.
constexpr unsigned MostStores = 4;
constexpr unsigned MostLoads = 8;

/// The addresses of an access in a loop: `Start`, and `Step` bytes more in each iteration.
struct Progress {
  const SCEV* Start;
  uint64_t Step;
  uint64_t Size;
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

    Value* Last = B.CreateZExt(expand(Repeats), B.getInt64Ty());
    Value* Iterations = B.CreateAdd(Last, B.getInt64(1));
    Value* Iteration = addCounter();
    const auto Bounds = [&](const Progress& Access) {
      Value* Begin = B.CreatePtrToInt(expand(Access.Start), B.getInt64Ty());
      Value* Bytes = B.getInt64(Access.Size);
      if (Access.Step != 0) Bytes = B.CreateAdd(B.CreateMul(Last, B.getInt64(Access.Step)), Bytes);
      return std::pair(Begin, B.CreateAdd(Begin, Bytes));
    };
    for (const auto& [Load, Row] : Loads) {
      const auto [Begin, End] = Bounds(Row);
      Value* Undisturbed = B.getTrue();
      for (const Progress& Store : Stores) {
        const auto [From, To] = Bounds(Store);
        Value* Before = B.CreateICmpULE(To, Begin);
        Undisturbed = B.CreateAnd(B.CreateOr(Before, B.CreateICmpUGE(From, End)), Undisturbed);
      }
      Found[Load] = {Iteration, Iterations, Undisturbed};
    }
  }

private:
  bool canExpand(const SCEV* S) const {
    return !isa<SCEVCouldNotCompute>(S) && Expander.isSafeToExpandAt(S, &*B.GetInsertPoint());
  }
  Value* expand(const SCEV* S) { return Expander.expandCodeFor(S, nullptr, B.GetInsertPoint()); }

  std::optional<Progress> progressOf(Instruction& Access) const {
    const SCEV* Address = Scalars.getSCEV(getLoadStorePointerOperand(&Access));
    Progress Result{Address, 0, Access.getDataLayout().getTypeStoreSize(getLoadStoreType(&Access))};
    if (const auto* Moving = dyn_cast<SCEVAddRecExpr>(Address);
        Moving && Moving->getLoop() == &Around) {
      const auto* Step = dyn_cast<SCEVConstant>(Moving->getStepRecurrence(Scalars));
      if (!Step || Step->getAPInt().isNegative()) return std::nullopt;
      Result.Start = Moving->getStart();
      Result.Step = Step->getAPInt().getZExtValue();
    }
    if (!Scalars.isLoopInvariant(Result.Start, &Around) || !canExpand(Result.Start))
      return std::nullopt;
    return Result;
  }

  /// Gives false if there is no walk. An atomic, a fence or a barrier rules out all, since what
  /// other work-items write could then be seen.
  bool collect() {
    for (BasicBlock* Block : Around.blocks()) {
      if (Of.diverges(Block)) return false;
      const bool AlwaysRuns = Known.Dominators.dominates(Block, Around.getLoopLatch());
      for (Instruction& I : *Block) {
        if (I.isAtomic() || I.isVolatile() || (I.mayHaveSideEffects() && !isa<StoreInst>(I)))
          return false;
        if (!isa<LoadInst, StoreInst>(I)) continue;
        const auto Access = progressOf(I);
        if (isa<StoreInst>(I)) {
          // The bounds of a store that is skipped may be anything.
          if (!Access || !AlwaysRuns) return false;
          Stores.push_back(*Access);
        } else if (Access && AlwaysRuns && Access->Step == Access->Size &&
                   isScattered(Of(getLoadStorePointerOperand(&I)), Access->Size)) {
          Loads.emplace_back(&I, *Access);
        }
      }
    }
    return !Loads.empty() && Loads.size() <= MostLoads && Stores.size() <= MostStores;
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
  SmallVector<std::pair<Instruction*, Progress>> Loads;
  SmallVector<Progress> Stores;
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
