#include "checks/TorchFixes.h"
#include "analysis/models/Toolkit.h"
#include "checks/fixes/Edits.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudatidy {

/// Adds the header of \p Needed to the file of \p Loc, unless it is there.
static void include(const models::TorchClass &Needed, SourceLocation Loc,
                    const Program &Code, SmallVectorImpl<FixItHint> &Edits) {
  if (Edits.empty() || models::isDefined(Needed, Code.context()))
    return;
  const SourceManager &Sources = Code.context().getSourceManager();
  const FileID File = Sources.getFileID(Loc);
  const StringRef Text = Sources.getBufferData(File);
  const size_t First =
      Text.starts_with("#include") ? 0 : Text.find("\n#include") + 1;
  const SourceLocation Start = Sources.getComposedLoc(File, First);
  Edits.push_back(FixItHint::CreateInsertion(
      Start,
      ("#include <" + Needed.Header + ">").str() + newLineAt(Start, Sources)));
}

SmallVector<FixItHint, 2> launchOn(const ir::Site *Launch, StringRef Stream,
                                   const Program &Code) {
  const auto *Call =
      dyn_cast_or_null<CUDAKernelCallExpr>(syntaxOf(Launch->Node));
  if (!Call)
    return {};
  const auto Written = llvm::filter_to_vector(
      Call->getConfig()->arguments(),
      [](const Expr *Each) { return !isa<CXXDefaultArgExpr>(Each); });
  const SourceLocation End = Call->getConfig()->getRParenLoc();
  if (End.isMacroID() || Written.size() < 2)
    return {};
  if (Written.size() < 4)
    return {FixItHint::CreateInsertion(
        End, ((Written.size() == 2 ? ", 0, " : ", ") + Stream).str())};
  const CharSourceRange Old = textRangeOf(Written[3], Code.context());
  if (Old.isInvalid())
    return {};
  return {FixItHint::CreateReplacement(Old, Stream)};
}

SmallVector<FixItHint, 2> launchOnCurrentStream(const ir::Site *Launch,
                                                const Program &Code) {
  auto Edits = launchOn(Launch, models::TorchStream.Use, Code);
  include(models::TorchStream, Code.writtenAt(Launch->place()), Code, Edits);
  return Edits;
}

SmallVector<FixItHint, 2> guardDevice(const ir::Function &Operator,
                                      const ir::Variable &Tensor,
                                      const Program &Code) {
  const FunctionDecl *Definition = declarationOf(&Operator);
  const auto *Body = dyn_cast_or_null<CompoundStmt>(
      Definition ? Definition->getBody() : nullptr);
  if (!Body || Body->body_empty() || Body->getLBracLoc().isMacroID() ||
      !StringRef(Tensor.Of->withoutReference()->Canonical->spelling())
           .ends_with(models::TorchTensor))
    return {};
  const SourceManager &Sources = Code.context().getSourceManager();
  const SourceLocation First =
      Sources.getExpansionLoc(Body->body_front()->getBeginLoc());
  SmallVector<FixItHint, 2> Edits{FixItHint::CreateInsertion(
      Body->getLBracLoc().getLocWithOffset(1),
      newLineAt(First, Sources) +
          llvm::formatv(models::TorchGuard.Use.str().c_str(), Tensor.Name)
              .str())};
  include(models::TorchGuard, First, Code, Edits);
  return Edits;
}

} // namespace cudatidy
