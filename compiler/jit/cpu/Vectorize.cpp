// Control flow on vectors. The function is emitted in two forms.
//
// The *coherent* form keeps the scalar control flow, and runs while all lanes go the same way. When
// they part, it hands over to the *linear* form of that region, which runs each cluster in turn
// under its mask and hands back at the region's exit.
#include "Lanes.h"
#include "Stages.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace pisycl::jit::cpu {
namespace {

class Vectorizer {
public:
  Vectorizer(Function& Into, const Shapes& Of, const Layout& Items, Simd Vectors, Occupancy Filled)
      : L(Into, Of, Items, Vectors), B(L.B), Of(Of), Masked(Of.regions()), Filled(Filled) {}

  void run(Walks Walking) {
    L.Walking = std::move(Walking);
    if (Filled != Occupancy::Full) {
      Value* Idle = B.CreateTrunc(L.Items.firstIdleLane(B), B.getInt32Ty());
      EntryMask = B.CreateICmpSLT(B.CreateStepVector(L.widen(B.getInt32Ty())), L.splat(Idle));
    }
    for (const auto& [Exit, Heads] : Masked.sequences()) planRegion(Exit, Heads);
    for (const BasicBlock* Block : Of.flow().Order)
      if (Of.diverges(Block) && !Of(conditionOf(Block)).hasBase())
        for (const Loop* Around = Masked.divergentLoopOf(Block); Around;
             Around = Around->getParentLoop())
          AlwaysLinear.insert(Around);
    B.CreateBr(coherent(Of.flow().Order.front()));

    for (BasicBlock* Block : Of.flow().Order) {
      if (Coherent.contains(Block)) emitCoherent(*Block);
      if (Masked.isMasked(Block)) emitLinear(*Block);
    }
    for (const BasicBlock* Block : Of.flow().Order)
      if (Masked.isMasked(Block)) forgetIfSkipped(*Block);
  }

private:
  struct Cluster {
    /// The lanes that wait to run it. None do outside the linear form.
    AllocaInst* Waiting;
    /// Tests for waiting lanes, and goes on to `Skipped` if there are none.
    BasicBlock* Gate;
    BasicBlock* Skipped;
    /// Where the linear form goes on after it.
    BasicBlock* Next;
    Value* Mask;
  };

  static Value* conditionOf(const BasicBlock* Block) {
    return cast<BranchInst>(Block->getTerminator())->getCondition();
  }

  BasicBlock* blockIn(DenseMap<const BasicBlock*, BasicBlock*>& Form, const BasicBlock* Block) {
    BasicBlock*& Found = Form[Block];
    if (!Found) Found = L.newBlock();
    return Found;
  }
  BasicBlock* coherent(const BasicBlock* Block) { return blockIn(Coherent, Block); }
  BasicBlock* linear(const BasicBlock* Block) { return blockIn(Linear, Block); }

  /// A loop in which lanes part by their data would leave the coherent form at once, and LLVM
  /// optimizes no loop that is entered in the middle.
  bool staysCoherent(const BasicBlock* Block) const {
    return !Masked.isMasked(Block) || (Filled != Occupancy::Remainder &&
                                       !AlwaysLinear.contains(Masked.divergentLoopOf(Block)));
  }

  /// Chains a region's gates. A divergent loop goes back to its header's gate, which leaves the
  /// loop once no lane waits there.
  void planRegion(const BasicBlock* Exit, ArrayRef<BasicBlock*> Heads) {
    Constant* NoLane = Constant::getNullValue(L.widen(B.getInt1Ty()));
    for (const BasicBlock* Head : Heads) {
      Clusters[Head] = {L.newVariable(NoLane->getType()), L.newBlock(), L.newBlock()};
      B.CreateStore(NoLane, Clusters[Head].Waiting);
    }
    // What follows the head at `Position`, for lanes that are inside `Around`.
    const auto Following = [&](size_t Position, const Loop* Around) {
      const BasicBlock* Later = Position + 1 < Heads.size() ? Heads[Position + 1] : nullptr;
      if (Around && !(Later && Around->contains(Later))) Later = Around->getHeader();
      return Later ? Clusters[Later].Gate : coherent(Exit);
    };

    const IRBuilderBase::InsertPointGuard Restore(B);
    for (const auto [Position, Head] : enumerate(Heads)) {
      Cluster& Own = Clusters[Head];
      const Loop* Around = Masked.divergentLoopOf(Head);
      Own.Next = Following(Position, Around);
      B.SetInsertPoint(Own.Gate);
      Own.Mask = L.read(Own.Waiting);
      B.CreateStore(NoLane, Own.Waiting);
      B.CreateCondBr(L.any(Own.Mask), linear(Head), Own.Skipped);

      B.SetInsertPoint(Own.Skipped);
      if (!Around || Around->getHeader() != Head) {
        B.CreateBr(Own.Next);
        continue;
      }
      size_t Last = Position;
      while (Last + 1 < Heads.size() && Around->contains(Heads[Last + 1])) ++Last;
      B.CreateBr(Following(Last, Masked.divergentLoopOf(Around->getLoopPreheader())));
    }
  }

  void forgetIfSkipped(const BasicBlock& Block) {
    B.SetInsertPoint(Clusters[Masked.headOf(&Block)].Skipped->getTerminator());
    for (const Instruction& I : Block) L.forget(&I);
    for (const PHINode& Phi : Block.phis()) takeIncoming(Phi);
  }

  AllocaInst* incoming(const PHINode& Phi) {
    AllocaInst*& Variable = Incoming[&Phi];
    if (!Variable)
      Variable = L.newVariable(Of(&Phi).hasBase() ? Phi.getType() : L.widen(Phi.getType()));
    return Variable;
  }

  Value* takeIncoming(const PHINode& Phi) {
    Value* Arrived = L.read(incoming(Phi));
    B.CreateStore(PoisonValue::get(Arrived->getType()), incoming(Phi));
    return Arrived;
  }

  /// Gives the phis of `To` their values, for the lanes of `Edge` or for all if that is null.
  void passValues(const BasicBlock& From, const BasicBlock& To, Value* Edge) {
    for (const PHINode& Phi : To.phis()) {
      Value* Source = Phi.getIncomingValueForBlock(&From);
      Value* Passed = Of(&Phi).hasBase() ? L.base(Source) : L.vector(Source);
      if (Edge && Masked.isJoin(&To)) Passed = L.blend(Edge, Passed, L.read(incoming(Phi)));
      B.CreateStore(Passed, incoming(Phi));
    }
  }

  /// Leaves the lanes of `Edge` waiting at `To`, a head or the region's exit.
  void send(const BasicBlock& From, const BasicBlock& To, Value* Edge) {
    passValues(From, To, Edge);
    if (!Masked.isMasked(&To)) return;
    AllocaInst* Waiting = Clusters[&To].Waiting;
    B.CreateStore(B.CreateOr(L.read(Waiting), Edge), Waiting);
  }

  void sendBothWays(const BasicBlock& From) {
    const Instruction& Branch = *From.getTerminator();
    Value* Condition = L.vector(conditionOf(&From));
    send(From, *Branch.getSuccessor(0), L.where(Condition));
    send(From, *Branch.getSuccessor(1), L.where(B.CreateNot(Condition)));
  }

  void emitBody(BasicBlock& Block, BasicBlock* Into, Value* Mask) {
    B.SetInsertPoint(Into);
    L.Mask = Mask;
    L.Early.clear();
    for (Instruction& I : Block) {
      if (I.isTerminator()) break;
      const auto* Phi = dyn_cast<PHINode>(&I);
      if (!Phi)
        emitInstruction(L, I);
      else if (Of(Phi).hasBase())
        L.setBase(Phi, takeIncoming(*Phi));
      else
        L.setVector(Phi, takeIncoming(*Phi));
    }
  }

  /// A new block, filled by `Fill`, that ends in a jump to the block which that gives.
  BasicBlock* edge(function_ref<BasicBlock*()> Fill) {
    const IRBuilderBase::InsertPointGuard Restore(B);
    BasicBlock* Start = L.newBlock();
    B.SetInsertPoint(Start);
    BasicBlock* Target = Fill();
    B.CreateBr(Target);
    return Start;
  }

  /// Ends the block with its own branch, on the base of its condition.
  void branchAsOne(const BasicBlock& From, function_ref<BasicBlock*(const BasicBlock&)> Follow) {
    const auto& Branch = *cast<BranchInst>(From.getTerminator());
    const auto Arm = [&](unsigned Index) {
      return edge([&] { return Follow(*Branch.getSuccessor(Index)); });
    };
    BasicBlock* First = Arm(0);
    if (Branch.isUnconditional()) return (void)B.CreateBr(First);
    BasicBlock* Second = Arm(1);
    B.CreateCondBr(L.base(Branch.getCondition()), First, Second)
        ->copyMetadata(Branch, {LLVMContext::MD_prof});
  }

  void emitLinear(BasicBlock& Block) {
    const BasicBlock* Head = Masked.headOf(&Block);
    const Cluster Own = Clusters[Head];
    emitBody(Block, linear(&Block), Own.Mask);
    if (Of.diverges(&Block)) {
      sendBothWays(Block);
      B.CreateBr(Own.Next);
      return;
    }
    branchAsOne(Block, [&](const BasicBlock& To) {
      if (&To != Head && Masked.headOf(&To) == Head) {
        passValues(Block, To, nullptr);
        return linear(&To);
      }
      send(Block, To, Own.Mask);
      return Own.Next;
    });
  }

  /// Where the linear form takes over from a branch at which the lanes have parted.
  BasicBlock* linearAfter(const BasicBlock& Block) {
    if (Masked.isMasked(&Block)) return Clusters[Masked.headOf(&Block)].Next;
    const auto& Order = Of.flow().Order;
    const auto IsNext = [&](const BasicBlock* To) { return is_contained(successors(&Block), To); };
    const BasicBlock* First = *find_if(Order, IsNext);
    return Masked.isMasked(First) ? Clusters[First].Gate : coherent(First);
  }

  void emitCoherent(BasicBlock& Block) {
    emitBody(Block, coherent(&Block), EntryMask);
    if (isa<ReturnInst>(Block.getTerminator())) return (void)B.CreateRetVoid();
    const auto Follow = [&](const BasicBlock& To) {
      if (!staysCoherent(&To)) {
        send(Block, To, L.activeMask());
        return Clusters[&To].Gate;
      }
      passValues(Block, To, nullptr);
      return coherent(&To);
    };
    if (!Of.diverges(&Block)) return branchAsOne(Block, Follow);

    BasicBlock* Parted = edge([&] {
      sendBothWays(Block);
      return linearAfter(Block);
    });
    if (Filled == Occupancy::Remainder) return (void)B.CreateBr(Parted);
    Value* Condition = conditionOf(&Block);
    BasicBlock* Second = L.newBlock();
    if (Of(Condition).hasBase()) {
      L.branchOnGuard(L.guard(Condition), Second, Parted);
      B.SetInsertPoint(Second);
      return branchAsOne(Block, Follow);
    }
    const auto Arm = [&](unsigned Index) {
      return edge([&] { return Follow(*Block.getTerminator()->getSuccessor(Index)); });
    };
    Value* Taken = L.bits(L.where(L.vector(Condition)));
    B.CreateCondBr(B.CreateIsNull(Taken), Arm(1), Second);
    B.SetInsertPoint(Second);
    Value* ByAll = B.CreateICmpEQ(Taken, L.bits(L.activeMask()));
    B.CreateCondBr(ByAll, Arm(0), Parted);
  }

  Lanes L;
  IRBuilder<>& B;
  const Shapes& Of;
  const Regions& Masked;
  const Occupancy Filled;
  Value* EntryMask = nullptr;
  DenseMap<const BasicBlock*, BasicBlock*> Coherent, Linear;
  DenseMap<const BasicBlock*, Cluster> Clusters;
  DenseMap<const PHINode*, AllocaInst*> Incoming;
  SmallPtrSet<const Loop*, 8> AlwaysLinear;
};

/// Rewrites a varying `x += uniform` as its start plus a uniform counter, which is a scalar and
/// keeps whatever stride the start has.
bool splitInduction(PHINode& Phi, const Loop& Around, const Shapes& Of) {
  auto* Step = dyn_cast<Instruction>(Phi.getIncomingValueForBlock(Around.getLoopLatch()));
  if (Of(&Phi).hasBase() || !Step || Step->getNumOperands() != 2) return false;
  auto* Address = dyn_cast<GetElementPtrInst>(Step);
  if (!Address && Step->getOpcode() != Instruction::Add) return false;
  const unsigned Other = !Address && Step->getOperand(1) == &Phi ? 0 : 1;
  Value* Amount = Step->getOperand(Other);
  if (Step->getOperand(1 - Other) != &Phi || !Of(Amount).isUniform() ||
      (Address && !Amount->getType()->isIntegerTy(64)))
    return false;

  IRBuilder<> B(&Phi);
  PHINode* Counter = B.CreatePHI(Amount->getType(), 2);
  B.SetInsertPoint(Step);
  Counter->addIncoming(Constant::getNullValue(Amount->getType()), Around.getLoopPreheader());
  Counter->addIncoming(B.CreateAdd(Counter, Amount), Around.getLoopLatch());
  B.SetInsertPoint(Phi.getParent()->getFirstInsertionPt());
  Value* Start = Phi.getIncomingValueForBlock(Around.getLoopPreheader());
  Phi.replaceAllUsesWith(Address ? B.CreateGEP(Address->getSourceElementType(), Start, Counter)
                                 : B.CreateAdd(Start, Counter));
  return true;
}

} // namespace

Function& vectorize(Function& Item, const Layout& Items, Simd Vectors, Occupancy Filled) {
  const auto Transfer = [&](const Instruction& I, ShapeOf Of) {
    return derive(I, Of, Items.Width).Result;
  };
  std::optional<Shapes> Of;
  const auto Analyze = [&] {
    Of.emplace(Item, *argument(Item, Parameter::Lane), Shape{Shape::Exact, 1}, Transfer);
  };
  Analyze();
  SmallVector<PHINode*> Split;
  for (const Loop* Around : Of->flow().Loops.getLoopsInPreorder())
    for (PHINode& Phi : Around->getHeader()->phis())
      if (splitInduction(Phi, *Around, *Of)) Split.push_back(&Phi);
  for (PHINode* Phi : Split) Phi->eraseFromParent();
  if (!Split.empty()) Analyze();
  Walks Walking = Filled == Occupancy::Full ? prepareWalks(Item, *Of) : Walks();
  if (!Walking.empty()) Analyze();

  Function& Into = *Function::Create(Item.getFunctionType(), GlobalValue::ExternalLinkage, "vector",
                                     Item.getParent());
  Into.copyAttributesFrom(&Item);
  Vectorizer(Into, *Of, Items, Vectors, Filled).run(std::move(Walking));
  return Into;
}

} // namespace pisycl::jit::cpu
