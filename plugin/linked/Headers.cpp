// Makes the user's headers count under clangd. In the headers that a file
// starts with, it skips every function's body and reads no NOLINT.

#include "checks/Registry.h"
#include "clang-tidy/NoLintDirectiveHandler.h"
#include "plugin/linked/Severities.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include "clang/Tooling/Core/Diagnostic.h"

using namespace clang;

namespace cudatidy {
namespace {

/// Declared in a preamble that had errors.
constexpr llvm::StringLiteral DamageMark = "__cuda_tidy_damaged_preamble";

/// Shapes the preamble, which holds those headers between edits.
class Preamble : public ASTConsumer {
public:
  explicit Preamble(CompilerInstance &Compiler) : Compiler(Compiler) {
    // What the bodies instantiate would else be instantiated at every edit.
    Compiler.getLangOpts().PCHInstantiateTemplates = true;
  }

  /// A body is skipped only if every consumer agrees.
  bool shouldSkipFunctionBody(Decl *Function) override {
    return Function->getASTContext().getSourceManager().isInSystemHeader(
        Function->getLocation());
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    if (Context.getDiagnostics().hasUncompilableErrorOccurred())
      Context.getTranslationUnitDecl()->addDecl(
          Context.buildImplicitTypedef(Context.VoidTy, DamageMark));
    // Every edit would load these, for warnings that clangd never shows.
    auto &Unused = Compiler.getSema().UnusedFileScopedDecls;
    Unused.erase(Unused.begin(nullptr, /*LocalOnly=*/true), Unused.end());
  }

private:
  CompilerInstance &Compiler;
};

/// The checks look for lost code only after an error, and a parse knows nothing
/// of its preamble's errors. This repeats one, unseen.
class OpenFile : public ASTConsumer {
  void HandleTranslationUnit(ASTContext &Context) override {
    if (Context.getTranslationUnitDecl()
            ->lookup(&Context.Idents.get(DamageMark))
            .empty())
      return;
    DiagnosticsEngine &Engine = Context.getDiagnostics();
    DiagnosticConsumer *Client = Engine.getClient();
    std::unique_ptr<DiagnosticConsumer> Owner = Engine.takeClient();
    Engine.setClient(new IgnoringDiagConsumer);
    Engine.Report(diag::err_expected_namespace_name);
    Engine.setClient(Client, /*ShouldOwnClient=*/Owner.release() != nullptr);
  }
};

/// The check that made \p Info if it is a finding in a header, or else "".
StringRef checkInHeader(const Diagnostic &Info) {
  // clang-tidy ends a message with its check's name in brackets.
  const StringRef Format =
      Info.getDiags()->getDiagnosticIDs()->getDescription(Info.getID());
  const StringRef Check = Format.rsplit('[').second.rtrim(']');
  return llvm::is_contained(checkNames(), Check) &&
                 !Info.getSourceManager().isInMainFile(Info.getLocation())
             ? Check
             : "";
}

/// clangd moves a finding in a header to its first note in the open file. It
/// neither reads the NOLINT at the real place nor says where that is.
class HeaderFindings : public ForwardingDiagnosticConsumer {
public:
  explicit HeaderFindings(DiagnosticsEngine &Engine)
      : ForwardingDiagnosticConsumer(*Engine.getClient()), Engine(Engine),
        Target(*Engine.getClient()) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    StringRef Check;
    if (Level != DiagnosticsEngine::Note) {
      Check = checkInHeader(Info);
      SmallVector<tooling::Diagnostic, 0> Malformed;
      Dropping = !Check.empty() &&
                 Comments.shouldSuppress(Level, Info, Check, Malformed,
                                         /*AllowIO=*/true,
                                         /*EnableNoLintBlocks=*/true);
    }
    if (Dropping)
      return;
    Target.HandleDiagnostic(Level, Info);
    if (!Check.empty())
      Engine.Report(
          Info.getLocation(),
          Engine.getCustomDiagID(DiagnosticsEngine::Note, InHeaderNote));
  }

  void EndSourceFile() override { Target.EndSourceFile(); }

private:
  DiagnosticsEngine &Engine;
  DiagnosticConsumer &Target;
  tidy::NoLintDirectiveHandler Comments;
  bool Dropping = false;
};

/// Clang adds this action's consumer to every parse.
class HeadersAction : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    if (Compiler.getPreprocessorOpts().GeneratePreamble)
      return std::make_unique<Preamble>(Compiler);
    if (DiagnosticsEngine &Engine = Compiler.getDiagnostics();
        !Engine.ownsClient())
      Engine.setClient(new HeaderFindings(Engine));
    return std::make_unique<OpenFile>();
  }

  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }

  ActionType getActionType() override { return AddBeforeMainAction; }
};

const FrontendPluginRegistry::Add<HeadersAction>
    Registration("cuda-tidy-headers", "Shows the checks the user's headers.");

} // namespace
} // namespace cudatidy
