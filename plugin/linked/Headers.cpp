// Makes the user's headers count under clangd. In the headers that a file
// starts with, it skips every function's body and reads no NOLINT.

#include "checks/Registry.h"
#include "clang-tidy/NoLintDirectiveHandler.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Tooling/Core/Diagnostic.h"

using namespace clang;

namespace cudatidy {
namespace {

/// A body is skipped only if every consumer agrees.
class KeepUserBodies : public ASTConsumer {
  bool shouldSkipFunctionBody(Decl *Function) override {
    return Function->getASTContext().getSourceManager().isInSystemHeader(
        Function->getLocation());
  }
};

/// clangd shows a finding in a header at its first note in the open file.
class NoLintFilter : public ForwardingDiagnosticConsumer {
public:
  explicit NoLintFilter(DiagnosticConsumer &Target)
      : ForwardingDiagnosticConsumer(Target), Target(Target) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Level != DiagnosticsEngine::Note)
      Dropping = isSuppressed(Level, Info);
    if (!Dropping)
      Target.HandleDiagnostic(Level, Info);
  }

  void EndSourceFile() override { Target.EndSourceFile(); }

private:
  bool isSuppressed(DiagnosticsEngine::Level Level, const Diagnostic &Info) {
    // clang-tidy ends a message with its check's name in brackets.
    const StringRef Check = Info.getDiags()
                                ->getDiagnosticIDs()
                                ->getDescription(Info.getID())
                                .rsplit('[')
                                .second.rtrim(']');
    SmallVector<tooling::Diagnostic, 0> Malformed;
    return llvm::is_contained(checkNames(), Check) &&
           Comments.shouldSuppress(Level, Info, Check, Malformed,
                                   /*AllowIO=*/true,
                                   /*EnableNoLintBlocks=*/true);
  }

  DiagnosticConsumer &Target;
  tidy::NoLintDirectiveHandler Comments;
  bool Dropping = false;
};

/// Clang adds this action's consumer to every parse.
class HeadersAction : public PluginASTAction {
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    if (Compiler.getPreprocessorOpts().GeneratePreamble)
      return std::make_unique<KeepUserBodies>();
    if (DiagnosticsEngine &Engine = Compiler.getDiagnostics();
        !Engine.ownsClient())
      Engine.setClient(new NoLintFilter(*Engine.getClient()));
    return std::make_unique<ASTConsumer>();
  }

  bool ParseArgs(const CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }

  ActionType getActionType() override { return AddAfterMainAction; }
};

const FrontendPluginRegistry::Add<HeadersAction>
    Registration("cuda-tidy-headers", "Shows the checks the user's headers.");

} // namespace
} // namespace cudatidy
