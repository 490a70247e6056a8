#include "DeviceInvocation.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Serialization/ASTReader.h>

using namespace clang;

namespace pisycl {
namespace {

void setLanguage(LangOptions& Device, const LangOptions& Host) {
  Device = Host;
  Device.SYCLIsHost = false;
  Device.SYCLIsDevice = true;
  Device.ConvergentFunctions = true;
  Device.MathErrno = false;
  Device.NoBuiltin = Device.NoMathBuiltin = false;
  Device.NoBuiltinFuncs.clear();
  // These need the host's run-time libraries.
  Device.OpenMP = Device.OpenMPSimd = 0;
  Device.OMPTargetTriples.clear();
  Device.Sanitize.clear();
  Device.setStackProtector(LangOptions::SSPOff);
}

void setPreprocessor(PreprocessorOptions& Device, CompilerInstance& Host) {
  Device = Host.getPreprocessorOpts();
  // Clang rejects these for the device even in host functions.
  Device.addMacroDef("__builtin_cpu_init()=(void)0");
  Device.addMacroDef("target_clones(...)=unused");
  Device.addMacroUndef("_FORTIFY_SOURCE");
  if (Host.getCodeGenOpts().OptimizationLevel == 0) Device.addMacroUndef("__OPTIMIZE__");
  if (const MacroInfo* OpenMP =
          Host.getPreprocessor().getMacroInfo(Host.getPreprocessor().getIdentifierInfo("_OPENMP")))
    Device.addMacroDef("_OPENMP=" + Host.getPreprocessor().getSpelling(OpenMP->tokens().front()));

  // A precompiled header is the host's, so the device reads its source.
  if (!Device.ImplicitPCHInclude.empty()) {
    Device.Includes.insert(Device.Includes.begin(),
                           Host.getASTReader()->getOriginalSourceFile().str());
    Device.ImplicitPCHInclude.clear();
  }
}

/// The source may be a pipe, which the host has drained.
void setInput(CompilerInvocation& Device, const CompilerInstance& Host) {
  const SourceManager& Sources = Host.getSourceManager();
  const llvm::MemoryBufferRef Text = Sources.getBufferOrFake(Sources.getMainFileID());
  FrontendInputFile Input = Host.getFrontendOpts().Inputs.front();
  if (Input.getFile() == "-" || !llvm::sys::fs::is_regular_file(Input.getFile()))
    Input = FrontendInputFile(Text, Input.getKind());
  Device.getFrontendOpts().Inputs = {Input};
}

} // namespace

std::shared_ptr<CompilerInvocation> deviceInvocation(CompilerInstance& Host) {
  // -O2 only makes Clang describe types and lifetimes in the IR, which the JIT wants at any level.
  // The line tables locate the errors of the checks.
  auto Device = std::make_shared<CompilerInvocation>();
  CompilerInvocation::CreateFromArgs(*Device,
                                     {"-triple", "spirv64-unknown-unknown", "-x", "c++", "-O2",
                                      "-debug-info-kind=line-tables-only", "-disable-free",
                                      "-discard-value-names"},
                                     Host.getDiagnostics());
  setLanguage(Device->getLangOpts(), Host.getLangOpts());
  setPreprocessor(Device->getPreprocessorOpts(), Host);
  setInput(*Device, Host);
  Device->getHeaderSearchOpts() = Host.getHeaderSearchOpts();
  Device->getHeaderSearchOpts().Verbose = false;
  Device->getFileSystemOpts() = Host.getFileSystemOpts();

  // The host compilation gives the warnings.
  DiagnosticOptions& Diagnostics = Device->getDiagnosticOpts();
  Diagnostics = Host.getDiagnosticOpts();
  Diagnostics.IgnoreWarnings = true;
  Diagnostics.DiagnosticSerializationFile.clear();

  // Host code in the same file must parse: its intrinsics, assembly and feature macros.
  FrontendOptions& Frontend = Device->getFrontendOpts();
  Frontend.AuxTriple = Device->getTargetOpts().HostTriple = Host.getTargetOpts().Triple;
  Frontend.AuxTargetCPU = Host.getTargetOpts().CPU;
  Frontend.AuxTargetFeatures = Host.getTargetOpts().FeaturesAsWritten;

  const CodeGenOptions& From = Host.getCodeGenOpts();
  CodeGenOptions& To = Device->getCodeGenOpts();
  To.RelaxedAliasing = From.RelaxedAliasing || From.OptimizationLevel == 0;
  To.MainFileName = From.MainFileName;
  if (From.getDebugInfo() >= llvm::codegenoptions::DebugLineTablesOnly) {
    To.DebugCompilationDir = From.DebugCompilationDir;
    To.DebugPrefixMap = From.DebugPrefixMap;
  }
  return Device;
}

} // namespace pisycl
