// The CPU target: work-items in SIMD lanes, in a shared object that follows <pi/cpu_kernel.h>.
#include "Import.h"
#include "Stages.h"
#include "Target.h"

#include <pi/cpu_kernel.h>

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

namespace pisycl::jit {
namespace cpu {
namespace {

constexpr unsigned char Drivers[] = {
#embed "Drivers.bc" // ccache:disable, since it does not see this file change.
};

constexpr StringLiteral Tidy =
    "function(simplifycfg,scalarizer<load-store>,early-cse<memssa>,instcombine<no-verify-fixpoint>,"
    "loop-mssa(licm),dse,speculative-execution,simplifycfg,instcombine<no-verify-fixpoint>,adce)";

constexpr StringLiteral Promote =
    "function(sroa<modify-cfg>,sccp,early-cse,simplifycfg,adce,instsimplify)";

constexpr StringLiteral Optimize =
    "function(instsimplify,simplifycfg),always-inline,globaldce,function(sroa<modify-cfg>,early-"
    "cse<memssa>,simplifycfg,"
    "instcombine<no-verify-fixpoint>,jump-threading,correlated-propagation,simplifycfg,"
    "loop-mssa(loop-rotate,licm,simple-loop-unswitch),loop(indvars,loop-deletion),"
    "loop-unroll<O3;no-partial;no-runtime>,sroa<modify-cfg>,simplifycfg,gvn,dse,"
    "instcombine<no-verify-fixpoint>,"
    "loop-mssa(licm),loop(loop-deletion),vector-combine,instcombine<no-verify-fixpoint>,adce,"
    "simplifycfg)";

/// A kernel of one work-item can only be vectorized within its own loops.
constexpr StringLiteral VectorizeLoops =
    "function(loop(indvars),loop-vectorize,slp-vectorizer,instcombine<no-verify-fixpoint>,"
    "simplifycfg)";

/// How many work-items at the end of a row run as scalars. For a short kernel that is as quick as
/// masks, and quicker to compile. But scalar and vector math can round differently, and
/// no result may depend on a work-item's place.
unsigned scalarLimit(const Function& Item, uint64_t Cost, unsigned Width) {
  constexpr uint64_t Short = 150;
  if (Width > 1 && any_of(instructions(Item), roundsByWidth)) return 0;
  return Width == 1 || (Cost != 0 && Cost <= Short) ? Width : std::max(Width / 8, 2U);
}

/// Other threads may not see a streaming store until then.
void fenceStreamingStores(Function& Driver) {
  const auto Streams = [](const Instruction& I) {
    return I.hasMetadata(LLVMContext::MD_nontemporal);
  };
  if (none_of(instructions(Driver), Streams)) return;
  for (BasicBlock& Block : Driver)
    if (isa<ReturnInst>(Block.getTerminator()))
      IRBuilder<>(Block.getTerminator()).CreateIntrinsic(Intrinsic::x86_sse_sfence, {});
}

void returnInsteadOfUnreachable(Function& Item) {
  for (BasicBlock& Block : Item) {
    if (!isa<UnreachableInst>(Block.getTerminator())) continue;
    Block.getTerminator()->eraseFromParent();
    ReturnInst::Create(Item.getContext(), &Block);
  }
}

class Compiler {
public:
  explicit Compiler(const Job& Work)
      : Work(Work), Target(Work),
        Source(prepareKernel(Work, *Target.Machine,
                             {.SubGroupSize = subGroupSize(Work.Request),
                              .MaxWorkGroupSize = PI_CPU_MAX_WORK_GROUP_SIZE,
                              .HasCollectives = true,
                              .IsCpu = true,
                              .AlwaysContracts = Target.Vectors.hasFusedMultiplyAdd()})),
        M(*Source.Module) {}

  std::string run() {
    Function& Item = makeWorkItemFunction(*Source.Entry);
    markNarrowIds(Item);
    simplify(Item, *Target.Machine);
    canonicalize(Item);
    const Layout Items(Item, Work.Request, Target.Vectors);
    widenIndices(Item, Items);
    collapseRepeats(Item);
    lowerIds(Item, Items, Memory);
    spreadPrivateArrays(Item, Items, Memory);
    inlineMath(Item, Target.Vectors);
    apply(Tidy);
    canonicalize(Item);
    if (hoistConditionalLoads(Item)) {
      apply(Tidy);
      canonicalize(Item);
    }
    checkpoint(M, "work-item");

    const uint64_t Cost = costOf(Item);
    define("ColumnAxis", Items.swapped(0));
    define("RowAxis", Items.swapped(1));
    Function& Driver =
        Items.RunsGroups ? buildForGroups(Item, Items) : buildForItems(Item, Items, Cost);
    describe(Driver, Items, Cost);
    checkpoint(M, "vectorized");

    apply(Optimize);
    if (Items.Width == 1) apply(VectorizeLoops);
    hoistDivisions(Driver);
    fenceStreamingStores(Driver);
    if (!Target.Vectors.hasMaskRegisters()) widenMasks(Driver, Target.Vectors);
    checkpoint(M, "optimized");
    return linkSharedObject(emit(M, *Target.Machine, CodeGenFileType::ObjectFile));
  }

private:
  void apply(StringRef Pipeline) { runPasses(M, *Target.Machine, Pipeline); }

  /// Defines a constant that the drivers use.
  void define(StringRef Name, uint64_t Value) {
    Constant* Contents = ConstantInt::get(Type::getInt64Ty(M.getContext()), Value);
    new GlobalVariable(M, Contents->getType(), true, GlobalValue::InternalLinkage, Contents, Name);
  }

  /// Gives the form that ControlFlow asks for.
  void canonicalize(Function& Item) {
    apply("function(lower-switch)");
    returnInsteadOfUnreachable(Item);
    apply("function(mergereturn,fix-irreducible,loop-simplify,lcssa)");
  }

  Function& buildForGroups(Function& Item, const Layout& Items) {
    Function& Group = vectorize(Item, Items, Target.Vectors,
                                Items.fillsVectors() ? Occupancy::Full : Occupancy::Partial);
    Item.eraseFromParent();
    apply(Promote);
    splitAtBarriers(Group, Items, Memory);
    return drive("driveGroups", {{"runGroup", &Group}});
  }

  Function& buildForItems(Function& Item, const Layout& Items, uint64_t Cost) {
    const auto Form = [&](bool Scalar, Occupancy Filled) {
      return Scalar ? &Item : &vectorize(Item, Items, Target.Vectors, Filled);
    };
    const unsigned Limit = scalarLimit(Item, Cost, Items.Width);
    define("VectorWidth", Items.Width);
    define("ScalarLimit", Limit);
    return drive("driveItems",
                 {{"runItem", &Item},
                  {"runVector", Form(Items.Width == 1, Occupancy::Full)},
                  {"runRemainder", Form(Limit == Items.Width, Occupancy::Remainder)}});
  }

  /// Imports a driver, with the functions that it calls by these names marked for inlining.
  Function& drive(StringRef Name, ArrayRef<std::pair<StringRef, Function*>> Bodies) {
    Function& Driver = importFunction(M, {{Drivers, sizeof Drivers}}, Name);
    for (const auto& [Callee, Body] : Bodies) M.getFunction(Callee)->replaceAllUsesWith(Body);
    for (Function& F : M) {
      if (F.isDeclaration() || &F == &Driver) continue;
      F.setLinkage(GlobalValue::InternalLinkage);
      F.addFnAttr(Attribute::AlwaysInline);
      // The driver's own arguments say this, for all of its loops.
      for (Argument& Pointer : F.args()) Pointer.removeAttr(Attribute::NoAlias);
    }
    Driver.setAttributes(Driver.getAttributes().removeFnAttributes(M.getContext()));
    Driver.setDoesNotThrow();
    for (const Parameter Pointer : {Parameter::Closure, Parameter::Launch}) {
      const unsigned Index = static_cast<unsigned>(Pointer);
      Driver.addParamAttrs(
          Index,
          AttrBuilder(M.getContext(), Bodies[0].second->getAttributes().getParamAttrs(Index)));
    }
    // Profilers show this name.
    Driver.setName(Work.Request.kernel);
    return Driver;
  }

  void describe(Function& Driver, const Layout& Items, uint64_t Cost) {
    IRBuilder<> B(&Driver.getEntryBlock().front());
    // The plugin counts vectors along the launch's axis 0, which the lanes may not follow.
    if (const auto* Count = dyn_cast<ConstantInt>(Items.vectorCount(B)); Count && Items.RunsGroups)
      Memory.Shared += Count->getZExtValue() * std::exchange(Memory.PerVector, 0);
    Constant* Fields = ConstantStruct::getAnon(
        {&Driver, B.getInt64(Items.RunsGroups), B.getInt64(Items.Width), B.getInt64(Memory.Shared),
         B.getInt64(Memory.PerVector), B.getInt64(Cost), B.getInt64(Work.Request.sub_group_size)});
    new GlobalVariable(M, Fields->getType(), true, GlobalValue::ExternalLinkage, Fields,
                       Twine(Work.Request.kernel) + PI_CPU_KERNEL_SUFFIX);
  }

  const Job& Work;
  Host Target;
  Kernel Source;
  Module& M;
  PrivateMemory Memory;
};

} // namespace
} // namespace cpu

std::string compileForCpu(const Job& Work) { return cpu::Compiler(Work).run(); }

} // namespace pisycl::jit
