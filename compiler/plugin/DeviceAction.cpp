#include "DeviceAction.h"

#include "Attributes.h"
#include "Captures.h"
#include "DeviceChecks.h"
#include "DeviceInvocation.h"
#include "DeviceModule.h"

#include <clang/AST/Attr.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>
#include <pi/image.h>

#include <set>

using namespace clang;

namespace pisycl {
namespace {

/// Runs after Clang's code generator, and turns its module into the image.
class ImageBuilder : public ASTConsumer {
public:
  ImageBuilder(CompilerInstance& Device, CodeGenerator& Generator, bool KeepsLines,
               DeviceOutput& Output)
      : Device(Device), Generator(Generator), KeepsLines(KeepsLines), Output(Output) {}

  void HandleTranslationUnit(ASTContext& Context) override {
    if (Context.getDiagnostics().hasErrorOccurred()) return;
    llvm::Module& M = *Generator.GetModule();
    removeExceptionPaths(M);
    for (const Kernel& K : findKernels(Context)) addKernel(Context, K);
    for (llvm::Function& F : M) addIfExported(F);
    checkDeviceCode(Roots, Generator, Context);
    if (Context.getDiagnostics().hasErrorOccurred() || Roots.empty()) return;

    if (!KeepsLines) StripDebugInfo(M);
    simplify(M, Roots);
    std::set<std::string> Imports;
    for (auto [Root, Entry] : zip(Roots, Entries)) {
      ImageEntry Extracted = extractEntry(*Root);
      Imports.insert(Extracted.Imports.begin(), Extracted.Imports.end());
      Entry.Binary = std::move(Extracted.Binary);
      Entry.Imports = std::move(Extracted.Imports);
      llvm::append_range(Entry.Properties, Extracted.Properties);
    }
    Output.Imports.assign(Imports.begin(), Imports.end());
    Output.Image = writeImage(std::move(Entries));
  }

private:
  void addKernel(ASTContext& Context, const Kernel& K) {
    llvm::Function* Entry = Generator.GetModule()->getFunction(K.Entry);
    if (!Entry) return;
    checkCaptures(Device.getSema(), K);
    Output.Layouts[K.Entry] = K.Layout;

    std::vector<ImageProperty> Properties;
    llvm::SmallPtrSet<const llvm::Function*, 32> Seen;
    QualType NameType = K.Name;
    if (const CXXMethodDecl* Function = findUserFunction(*Entry, Seen)) {
      Properties = attributeProperties(Device.getSema(), *Function);
      Properties.push_back({PI_PROPERTY_LOCATION, PI_PROPERTY_STRING, locationOf(*Function)});
      if (NameType.isNull() && !Function->getParent()->isLambda())
        NameType = Context.getCanonicalTagType(Function->getParent());
    }
    std::string Id;
    if (!NameType.isNull()) {
      Id = SYCLUniqueStableNameExpr::ComputeName(Context, NameType);
      Properties.push_back({PI_PROPERTY_NAME, PI_PROPERTY_STRING,
                            NameType.getAsString(Context.getPrintingPolicy())});
    }
    Properties.push_back({PI_PROPERTY_KERNEL, PI_PROPERTY_STRING, Id});
    // C++ allows more in a name than PTX does.
    std::string Name = K.Entry;
    std::ranges::replace_if(Name, [](char C) { return !llvm::isAlnum(C); }, '_');
    if (Name != K.Entry) {
      Entry->setName(Name + "_" + llvm::utohexstr(llvm::xxh3_64bits(K.Entry)));
      Properties.push_back({PI_PROPERTY_ENTRY, PI_PROPERTY_STRING, Entry->getName().str()});
    }
    Roots.push_back(Entry);
    Entries.push_back({.Name = K.Entry, .Properties = std::move(Properties)});
  }

  /// An inline function is not exported: each of its users has the definition.
  void addIfExported(llvm::Function& F) {
    if (F.isDeclaration() || F.isDiscardableIfUnused() || isKernelEntry(F)) return;
    const Decl* D = Generator.GetDeclForMangledName(F.getName());
    if (!D || !D->getMostRecentDecl()->hasAttr<SYCLExternalAttr>()) return;
    const bool IsHidden = cast<NamedDecl>(D)->getVisibility() == HiddenVisibility;
    Output.Exports.push_back({F.getName().str(), F.isWeakForLinker(), IsHidden});
    Roots.push_back(&F);
    Entries.push_back({.Name = F.getName().str()});
  }

  /// The kernel as the user sees it: the first of their call operators that the library calls.
  const CXXMethodDecl* findUserFunction(const llvm::Function& F,
                                        llvm::SmallPtrSetImpl<const llvm::Function*>& Seen) {
    if (!Seen.insert(&F).second) return nullptr;
    const Decl* D = isKernelEntry(F) ? nullptr : Generator.GetDeclForMangledName(F.getName());
    if (const auto* Method = dyn_cast_or_null<CXXMethodDecl>(D))
      if (Method->getOverloadedOperator() == OO_Call && !isLibraryCode(*Method)) return Method;
    for (const llvm::Instruction& I : instructions(F))
      if (const auto* Call = dyn_cast<llvm::CallBase>(&I); Call && Call->getCalledFunction())
        if (const CXXMethodDecl* Found = findUserFunction(*Call->getCalledFunction(), Seen))
          return Found;
    return nullptr;
  }

  std::string locationOf(const Decl& D) const {
    const PresumedLoc Where = Device.getSourceManager().getPresumedLoc(D.getLocation());
    return (llvm::sys::path::filename(Where.getFilename()) + ":" + Twine(Where.getLine())).str();
  }

  CompilerInstance& Device;
  CodeGenerator& Generator;
  bool KeepsLines;
  DeviceOutput& Output;
  std::vector<llvm::Function*> Roots;
  std::vector<ImageEntry> Entries; ///< One for each root.
};

/// Clang emits a function for the device only when a kernel needs it. Tables of virtual functions
/// and instantiated static members would bring host code along, so they must wait for that too.
class DeviceConsumer : public MultiplexConsumer {
public:
  using MultiplexConsumer::MultiplexConsumer;
  void HandleVTable(CXXRecordDecl*) override {}
  void HandleCXXStaticMemberVarInstantiation(VarDecl* Member) override {
    HandleTopLevelDecl(DeclGroupRef(Member));
  }
};

class DeviceAction : public ASTFrontendAction {
public:
  DeviceAction(const CompilerInstance& Host, DeviceOutput& Output) : Host(Host), Output(Output) {}

private:
  /// With the host's `long double`, classes that hold one have the same layout on both sides, and
  /// the checks can tell it from `double`.
  bool BeginInvocation(CompilerInstance& Device) override {
    TransferrableTargetInfo& To = Device.getTarget();
    const TransferrableTargetInfo& From = Host.getTarget();
    To.LongDoubleWidth = From.LongDoubleWidth;
    To.LongDoubleAlign = From.LongDoubleAlign;
    To.LongDoubleFormat = From.LongDoubleFormat;
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& Device,
                                                 StringRef File) override {
    std::unique_ptr<CodeGenerator> Generator = CreateLLVMCodeGen(Device, File, Context);
    const bool KeepsLines =
        Host.getCodeGenOpts().getDebugInfo() >= llvm::codegenoptions::DebugLineTablesOnly;
    auto Builder = std::make_unique<ImageBuilder>(Device, *Generator, KeepsLines, Output);
    std::vector<std::unique_ptr<ASTConsumer>> Consumers;
    Consumers.push_back(std::move(Generator));
    Consumers.push_back(std::move(Builder));
    return std::make_unique<DeviceConsumer>(std::move(Consumers));
  }

  void EndSourceFileAction() override {
    const SourceManager& Sources = getCompilerInstance().getSourceManager();
    for (unsigned Index = 0; Index < Sources.local_sloc_entry_size(); ++Index) {
      const SrcMgr::SLocEntry& Entry = Sources.getLocalSLocEntry(Index);
      if (!Entry.isFile() || Entry.getFile().getIncludeLoc().isInvalid()) continue;
      if (const auto File = Entry.getFile().getContentCache().OrigEntry)
        (isSystem(Entry.getFile().getFileCharacteristic()) ? Output.SystemFiles : Output.UserFiles)
            .push_back(File->getName().str());
    }
  }

  const CompilerInstance& Host;
  DeviceOutput& Output;
  llvm::LLVMContext Context;
};

} // namespace

std::optional<DeviceOutput> compileForDevice(CompilerInstance& Host) {
  CompilerInstance Device(deviceInvocation(Host));
  Device.setVirtualFileSystem(Host.getVirtualFileSystemPtr());
  Device.createDiagnostics();
  Device.setVerboseOutputStream(llvm::nulls()); // The host compilation counts the errors.

  // The process ends next, and tearing down the module would only take time.
  DeviceOutput Output;
  auto Action = std::make_unique<DeviceAction>(Host, Output);
  const bool Succeeded = Device.ExecuteAction(*Action);
  llvm::BuryPointer(std::move(Action));
  return Succeeded ? std::optional(std::move(Output)) : std::nullopt;
}

} // namespace pisycl
