// The C math library, from AMD's ocml.
#include "Import.h"
#include "Job.h"
#include "Lowering.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace pisycl::jit::amdgpu {
namespace {

#ifdef PISYCL_OCML
alignas(4) constexpr unsigned char OcmlBitcode[] = {
#embed PISYCL_OCML // ccache:disable, since it does not see this file change.
};
constexpr pi_bytes Ocml{OcmlBitcode, sizeof OcmlBitcode};
#else
constexpr pi_bytes Ocml{};
#endif

alignas(4) constexpr unsigned char Adapters[] = {
#embed "MathAdapters.bc"
};

std::string symbolFor(StringRef Name, bool MayApproximate) {
  static constexpr StringRef Adapted[] = {"llrint", "llround", "lrint",  "lround",
                                          "nan",    "powi",    "sincos", "sincospi"};
  static constexpr StringRef HaveFastForm[] = {"cos", "exp",   "exp10", "exp2",
                                               "log", "log10", "log2",  "sin"};
  const StringRef Reentrant = Name.consume_back("_r") ? "_r" : "";
  const bool IsFloat = Name != "erf" && Name != "modf" && Name.consume_back("f");
  const StringRef Prefix = is_contained(Adapted, Name) ? "adapted_"
                           : MayApproximate && IsFloat && is_contained(HaveFastForm, Name)
                               ? "__ocml_native_"
                               : "__ocml_";
  return (Prefix + Name + Reentrant + (IsFloat ? "_f32" : "_f64")).str();
}

Function& importMath(Module& M, StringRef Name, bool MayApproximate) {
  if (Ocml.size == 0)
    throw CompileError("'" + Name +
                       "' needs ocml, but PiSYCL was built without ROCm's device libraries");
  try {
    return importFunction(M, {Ocml, {Adapters, sizeof Adapters}}, symbolFor(Name, MayApproximate));
  } catch (const CompileError&) {
    throw CompileError("the kernel calls '" + Name +
                       "', which neither a device image nor AMD's math library defines");
  }
}

/// Gives ocml the settings that hipcc has by default. Those not named here are off.
void defineSettings(Module& M, const Chip& Target) {
  for (GlobalVariable& Setting : M.globals()) {
    StringRef Name = Setting.getName();
    if (!Setting.isDeclaration() || !Name.consume_front("__oclc_")) continue;
    const unsigned Value = StringSwitch<unsigned>(Name)
                               .Case("ISA_version", Target.IsaVersion)
                               .Case("ABI_version", CodeObjectVersion * 100)
                               .Case("wavefrontsize64", Target.WaveSize == 64)
                               .Case("correctly_rounded_sqrt32", 1)
                               .Default(0);
    Setting.setInitializer(ConstantInt::get(Setting.getValueType(), Value));
    Setting.setLinkage(GlobalValue::InternalLinkage);
  }
}

} // namespace

void lowerMath(Function& Kernel, const Chip& Target) {
  simt::lowerMath(Kernel, importMath);
  defineSettings(*Kernel.getParent(), Target);
}

} // namespace pisycl::jit::amdgpu
