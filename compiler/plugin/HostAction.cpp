// The plugin's entry. It rides along with an ordinary host compilation, starts the device
// compilation at the first sign of SYCL, and adds the result to the host's module.
#include "DeviceJob.h"
#include "EmbedImage.h"
#include "Kernels.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Passes/PassBuilder.h>

using namespace clang;

namespace pisycl {
namespace {

class Offload {
public:
  explicit Offload(CompilerInstance& Host) : Host(Host) {}

  void start() {
    if (!Job && !isPreprocessed()) Job.emplace(Host);
  }

  /// Notes the kernels while the AST exists.
  void endParsing(ASTContext& Context) {
    Kernels = findKernels(Context);
    if (!Kernels.empty() && isPreprocessed())
      reportError(Host.getDiagnostics(), Kernels.front().Location,
                  "a SYCL kernel cannot be compiled from preprocessed source, which lacks the "
                  "device's side of the headers");
    // A precompiled header hides the signs of SYCL from the preprocessor.
    if (!Kernels.empty() || !Host.getPreprocessorOpts().ImplicitPCHInclude.empty()) start();
  }

  /// Waits for the device compilation. Reports why there is no result, if one was due.
  std::optional<DeviceOutput> finish() {
    if (!Job) return std::nullopt;
    llvm::Expected<DeviceOutput> Output = Job->finish();
    Job.reset();
    if (!Output) {
      reportError(Host.getDiagnostics(), {}, "the device compilation %0")
          << toString(Output.takeError());
      return std::nullopt;
    }
    for (const Kernel& K : Kernels) checkAgreement(K, *Output);
    addDependencies(Host.getFrontendOpts().Plugins, SrcMgr::C_System);
    addDependencies(Output->UserFiles, SrcMgr::C_User);
    addDependencies(Output->SystemFiles, SrcMgr::C_System);
    return std::move(*Output);
  }

private:
  bool isPreprocessed() const { return Host.getFrontendOpts().Inputs.front().isPreprocessed(); }

  void checkAgreement(const Kernel& K, const DeviceOutput& Output) {
    const auto Found = Output.Layouts.find(K.Entry);
    if (Found != Output.Layouts.end() && Found->second == K.Layout) return;
    DiagnosticsEngine& Diags = Host.getDiagnostics();
    reportError(Diags, K.Location,
                "this SYCL kernel differs between host and device; __SYCL_DEVICE_ONLY__ must not "
                "change its captures, nor hide it or an earlier lambda of its function");
    reportNote(Diags, {}, "host: %0; device: %1")
        << K.Layout << (Found == Output.Layouts.end() ? "absent" : Found->second);
  }

  /// Adds files to those that -MD lists, in the way that __has_include does.
  void addDependencies(ArrayRef<std::string> Files, SrcMgr::CharacteristicKind Kind) {
    for (const std::string& File : Files)
      Host.getPreprocessor().getPPCallbacks()->HasInclude(
          {}, File, /*IsAngled=*/false, Host.getFileManager().getOptionalFileRef(File), Kind);
  }

  CompilerInstance& Host;
  std::optional<DeviceJob> Job;
  std::vector<Kernel> Kernels; ///< Their parts of the AST are gone when parsing has ended.
};

/// A file that shows no sign of SYCL costs no second compilation.
class SignsOfSycl : public PPCallbacks {
public:
  SignsOfSycl(std::shared_ptr<Offload> State, Preprocessor& PP)
      : State(std::move(State)), External(PP.getIdentifierInfo("SYCL_EXTERNAL")) {}

  void InclusionDirective(SourceLocation, const Token&, StringRef Name, bool, CharSourceRange,
                          OptionalFileEntryRef, StringRef, StringRef, const clang::Module*, bool,
                          SrcMgr::CharacteristicKind) override {
    if (Name.starts_with("sycl/")) State->start();
  }

  void MacroExpands(const Token& Name, const MacroDefinition&, SourceRange,
                    const MacroArgs*) override {
    if (Name.getIdentifierInfo() == External) State->start();
  }

private:
  std::shared_ptr<Offload> State;
  const IdentifierInfo* External;
};

class HostConsumer : public ASTConsumer {
public:
  HostConsumer(std::shared_ptr<Offload> State, bool EmitsCode)
      : State(std::move(State)), EmitsCode(EmitsCode) {}

  void HandleTranslationUnit(ASTContext& Context) override {
    if (Context.getDiagnostics().hasErrorOccurred()) return;
    State->endParsing(Context);
    if (!EmitsCode) State->finish();
  }

private:
  std::shared_ptr<Offload> State;
  bool EmitsCode;
};

/// Runs after the optimizer, so that the host waits for the device as late as it can.
struct EmbedPass : llvm::PassInfoMixin<EmbedPass> {
  llvm::PreservedAnalyses run(llvm::Module& M, llvm::ModuleAnalysisManager&) const {
    if (const std::optional<DeviceOutput> Output = State->finish()) embedImage(M, *Output);
    return llvm::PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }

  std::shared_ptr<Offload> State;
};

class HostAction : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }
  bool ParseArgs(const CompilerInstance&, const std::vector<std::string>&) override { return true; }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& Host, StringRef) override {
    using namespace frontend;
    const ActionKind Action = Host.getFrontendOpts().ProgramAction;
    const bool EmitsCode = llvm::is_contained({EmitObj, EmitAssembly, EmitBC, EmitLLVM}, Action);
    if (!Host.getLangOpts().SYCLIsHost || !Host.getLangOpts().CPlusPlus ||
        !(EmitsCode || Action == ParseSyntaxOnly))
      return std::make_unique<ASTConsumer>();

    auto State = std::make_shared<Offload>(Host);
    Preprocessor& PP = Host.getPreprocessor();
    PP.addPPCallbacks(std::make_unique<SignsOfSycl>(State, PP));
    Host.getCodeGenOpts().PassBuilderCallbacks.emplace_back([State](llvm::PassBuilder& Builder) {
      Builder.registerOptimizerLastEPCallback([State](llvm::ModulePassManager& Passes, auto, auto) {
        Passes.addPass(EmbedPass{.State = State});
      });
    });
    return std::make_unique<HostConsumer>(State, EmitsCode);
  }
};

const FrontendPluginRegistry::Add<HostAction> Registration("pisycl", "compile SYCL kernels");

} // namespace
} // namespace pisycl
