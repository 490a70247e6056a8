// Takes SYCL's layers of ids, accessors and reducers down to values in registers.
#include "Target.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace pisycl::jit {
namespace {

// LLVM's usual pipeline would obscure strides, and thread jumps into shapes that mask badly.
constexpr StringLiteral Round =
    "function(instcombine<no-verify-fixpoint>,sroa<modify-cfg>,early-cse<memssa>,simplifycfg,"
    "instcombine<no-verify-fixpoint>,loop-mssa(loop-instsimplify,loop-rotate,licm),"
    "loop(loop-deletion,loop-unroll-full),sroa<modify-cfg>,early-cse<memssa>,"
    "correlated-propagation,instcombine<no-verify-fixpoint>,adce,simplifycfg)";

/// The instructions that address private memory.
size_t privateUses(const Function& F) {
  size_t Count = 0;
  for (const Instruction& I : instructions(F))
    if (isa<AllocaInst>(I)) Count += I.getNumUses();
  return Count;
}

} // namespace

void simplify(Function& F, TargetMachine& Machine) {
  // Unrolling a loop frees a variable, which held the address of the next, and so on.
  size_t Before = SIZE_MAX;
  for (size_t Left = SIZE_MAX - 1; Left != 0 && Left < Before;) {
    runPasses(*F.getParent(), Machine, Round);
    Before = std::exchange(Left, privateUses(F));
  }
}

} // namespace pisycl::jit
