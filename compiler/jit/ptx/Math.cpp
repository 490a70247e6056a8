// The C math library, from NVIDIA's libdevice.
#include "Import.h"
#include "Job.h"
#include "Lowering.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace pisycl::jit::ptx {
namespace {

#ifdef PISYCL_LIBDEVICE
alignas(4) constexpr unsigned char LibdeviceBitcode[] = {
#embed PISYCL_LIBDEVICE // ccache:disable, since it does not see this file change.
};
constexpr pi_bytes Libdevice{LibdeviceBitcode, sizeof LibdeviceBitcode};
#else
constexpr pi_bytes Libdevice{};
#endif

Function& importMath(Module& M, StringRef Name, bool MayApproximate) {
  if (Libdevice.size == 0)
    throw CompileError("'" + Name + "' needs libdevice, but PiSYCL was built without CUDA");
  // Not powf, whose fast form fails on a negative base.
  static constexpr StringRef HaveFastForm[] = {"cosf", "exp10f",  "expf", "log10f", "log2f",
                                               "logf", "sincosf", "sinf", "tanf"};
  std::string Symbol = "__nv_";
  if (MayApproximate && is_contained(HaveFastForm, Name)) Symbol += "fast_";
  if (Name.starts_with("lround") || Name.starts_with("lrint")) Symbol += 'l';
  Symbol += Name;
  try {
    return importFunction(M, Libdevice, Symbol);
  } catch (const CompileError&) {
    throw CompileError("the kernel calls '" + Name +
                       "', which neither a device image nor CUDA's math library defines");
  }
}

/// Gives libdevice the settings that nvcc has by default.
void answerReflection(Module& M, unsigned Capability) {
  Function* Reflect = M.getFunction("__nvvm_reflect");
  if (!Reflect) return;
  for (User* Use : make_early_inc_range(Reflect->users())) {
    auto* Call = cast<CallInst>(Use);
    StringRef Question;
    getConstantStringInfo(Call->getArgOperand(0), Question);
    const unsigned Answer = StringSwitch<unsigned>(Question)
                                .Case("__CUDA_ARCH", Capability * 10)
                                .Case("__CUDA_PREC_SQRT", 1)
                                .Default(0);
    Call->replaceAllUsesWith(ConstantInt::get(Call->getType(), Answer));
    Call->eraseFromParent();
  }
}

} // namespace

void lowerMath(Function& Kernel, unsigned Capability) {
  simt::lowerMath(Kernel, importMath);
  answerReflection(*Kernel.getParent(), Capability);
}

} // namespace pisycl::jit::ptx
