// The survey: what a kernel reads and writes, and which of its members are worth knowing.
#include "Affine.h"
#include "Evolution.h"
#include "Primitives.h"
#include "Tuning.h"
#include "cpu/Host.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include <map>
#include <set>

using namespace llvm;

namespace pisycl::jit::tuning {
namespace {

bool isPlain(const Instruction& I) {
  if (I.isAtomic() || I.isVolatile()) return false;
  const auto Kind = primitiveOf(I);
  if (!Kind) return !isa<CallInst>(I) || !cast<CallInst>(I).isInlineAsm();
  using enum Primitive;
  return isInexactMath(I) ||
         is_contained({GlobalId, GlobalSize, LocalId, LocalSize, GroupId, GroupCount, IsCpu},
                      *Kind);
}

bool hasLoops(const Function& Kernel) {
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> Backwards;
  FindFunctionBackedges(Kernel, Backwards);
  return !Backwards.empty() || any_of(instructions(Kernel), [](const Instruction& I) {
    return isa<MemIntrinsic>(I) && !cast<MemIntrinsic>(I).getLengthInBytes();
  });
}

/// Those that addresses, comparisons and divisors derive from.
std::vector<pi_jit_integer> usefulIntegers(Function& Kernel) {
  SetVector<const Value*> Sources;
  for (const Instruction& I : instructions(Kernel)) {
    if (isa<GetElementPtrInst, ICmpInst, SwitchInst, BranchInst>(I))
      Sources.insert_range(I.operand_values());
    if (I.isIntDivRem()) Sources.insert(I.getOperand(1));
  }
  std::set<std::pair<uint32_t, uint32_t>> Found;
  for (size_t Next = 0; Next < Sources.size(); ++Next) {
    const auto* I = dyn_cast<Instruction>(Sources[Next]);
    if (!I || !I->getType()->isIntegerTy()) continue;
    const unsigned Bits = I->getType()->getIntegerBitWidth();
    if (const auto Offset = memberOffset(*I); Offset && is_contained({8U, 16U, 32U, 64U}, Bits))
      Found.emplace(*Offset, Bits / 8);
    Sources.insert_range(I->operand_values());
  }
  std::vector<pi_jit_integer> Integers;
  for (const auto& [Offset, Size] : Found) Integers.push_back({Offset, Size, 0});
  return Integers;
}

int64_t leastOffset(const GlobalAccess& Access, ScalarEvolution& Scalars) {
  const Value* Pointer = Access.Address->get();
  const SCEV* Address = Scalars.getSCEV(Access.Address->get());
  const auto* Base = dyn_cast<SCEVUnknown>(Scalars.getPointerBase(Address));
  if (!Base || !memberOffset(*Base->getValue())) return INT64_MIN;
  const int64_t Least =
      Scalars.getSignedRangeMin(Scalars.removePointerBase(Address)).getSExtValue();
  // An unsigned index cannot go back.
  while (isa<GEPOperator>(Pointer) && cast<GEPOperator>(Pointer)->hasNoUnsignedWrap())
    Pointer = cast<GEPOperator>(Pointer)->getPointerOperand();
  return Pointer == Base->getValue() ? std::max<int64_t>(Least, 0) : Least;
}

void include(pi_jit_access& All, bool IsFirst, const GlobalAccess& Access,
             const std::optional<Place>& At) {
  All.writes |= static_cast<pi_bool>(Access.Writes);
  All.is_regular = At && (IsFirst || (All.is_regular && equal(All.stride, At->Stride)));
  if (!At || !All.is_regular) return;
  const int64_t End = At->Offset + static_cast<int64_t>(Access.Size);
  copy(At->Stride, All.stride);
  All.low = IsFirst ? At->Offset : std::min(All.low, At->Offset);
  All.high = IsFirst ? End : std::max(All.high, End);
}

template <class T>
void append(std::string& Bytes, const T& Value) {
  static_assert(std::has_unique_object_representations_v<T>);
  Bytes.append(reinterpret_cast<const char*>(&Value), sizeof Value);
}

} // namespace

std::string survey(const Job& Work) {
  const pi_jit_part& Part = Work.Request.tuning->parts[0];
  const cpu::Host Any(Work);
  const auto M = createModule(Work, *Any.Machine);
  Function& Kernel = prepareFunction(*M, Work, *Part.source, *Any.Machine, nullptr);
  simplify(Kernel, *Any.Machine);
  std::string Bytes;
  if (Kernel.arg_size() != 1 || !Kernel.getParamByValType(0) ||
      Kernel.getParamAlign(0).valueOrOne() > PI_JIT_PART_ALIGNMENT || !onlyReadsClosure(Kernel)) {
    append(Bytes, pi_jit_survey{});
    return Bytes;
  }
  assumeValues(Kernel, Part);
  simplify(Kernel, *Any.Machine);
  checkpoint(*M, "surveyed");

  const auto All = globalAccesses(Kernel);
  const bool HasStrays = any_of(All, [](const GlobalAccess& Each) { return Each.Members.empty(); });
  const bool IsPlain = !HasStrays && all_of(instructions(Kernel), isPlain);
  Evolution Of(Kernel);
  std::map<uint32_t, pi_jit_access> Accesses;
  for (const GlobalAccess& Access : All) {
    for (const uint32_t Member : Access.Members) {
      const auto [Entry, IsFirst] =
          Accesses.try_emplace(Member, pi_jit_access{.offset = Member, .least = INT64_MAX});
      include(Entry->second, IsFirst, Access, placeOf(Access, Part.source->local_size));
      Entry->second.writes |= static_cast<pi_bool>(HasStrays);
      Entry->second.least = std::min(Entry->second.least, leastOffset(Access, Of.Scalars));
    }
  }
  const auto Integers = usefulIntegers(Kernel);
  // A math function is many instructions, and takes many registers.
  const size_t Size =
      Kernel.getInstructionCount() + 150 * count_if(instructions(Kernel), isInexactMath);
  append(Bytes, pi_jit_survey{.is_tunable = true,
                              .is_plain = IsPlain,
                              .has_strays = HasStrays,
                              .has_loops = hasLoops(Kernel),
                              .instructions = static_cast<uint32_t>(Size),
                              .num_integers = static_cast<uint32_t>(Integers.size()),
                              .num_accesses = static_cast<uint32_t>(Accesses.size())});
  for (const pi_jit_integer& Each : Integers) append(Bytes, Each);
  for (const auto& [Member, Each] : Accesses) append(Bytes, Each);
  return Bytes;
}

} // namespace pisycl::jit::tuning
