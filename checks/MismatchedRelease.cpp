// Reports a release that does not fit the allocation.

#include "checks/HostWords.h"
#include "checks/fixes/Edits.h"
#include "checks/fixes/Origins.h"

namespace cudatidy {
namespace {

using Fault = host::WrongRelease::Fault;
using models::Family;

/// Only a releaser that is used in the same way can take another's place.
SmallVector<FixItHint, 1> correction(const host::WrongRelease &Found,
                                     const ASTContext &Context) {
  const Family Of = Found.What.Family;
  const Stmt *Node = syntaxOf(Found.Released->Node);
  if (!Node || Found.Released->Node->Is == ir::Op::Evaluate ||
      (Node->getBeginLoc().isMacroID() &&
       !Context.getSourceManager().isMacroArgExpansion(Node->getBeginLoc())))
    return {};
  if (const auto *Delete = dyn_cast<CXXDeleteExpr>(Node)) {
    const SourceLocation Operand = Delete->getArgument()->getBeginLoc();
    if ((Of != Family::New && Of != Family::NewArray) || Operand.isMacroID())
      return {};
    return {FixItHint::CreateReplacement(
        CharSourceRange::getCharRange(Delete->getBeginLoc(), Operand),
        models::releaserOf(Of).str() + " ")};
  }
  const auto *Call = dyn_cast<CallExpr>(Node);
  const CharSourceRange Name =
      Call ? textRangeOf(Call->getCallee(), Context) : CharSourceRange();
  if (Name.isInvalid() || Call->getNumArgs() != 1 ||
      !models::isLinearDeviceMemory(Of) ||
      models::statusLibrary(Call->getType()) != models::Library::Runtime)
    return {};
  return {FixItHint::CreateReplacement(Name, models::releaserOf(Of))};
}

void offerCorrection(Finding &Result, const host::WrongRelease &Found,
                     const Program &Code) {
  const auto Fix = correction(Found, Code.context());
  if (Fix.empty())
    return;
  if (hasFixedOrigin(cast<Expr>(syntaxOf(Found.Released->Node)),
                     declarationOf(Found.Released->Function), Code))
    Result.fix(Fix);
  else
    Result.note(Found.Released->place(),
                formatv("'{0}' would release it, unless another build or "
                        "instance allocates it otherwise",
                        models::releaserOf(Found.What.Family)),
                Fix);
}

class MismatchedReleaseCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void examine(Analysis &Unit) override {
    const HostFacts &Facts = Unit.hostFacts();
    for (const host::WrongRelease &Found : Facts.WrongReleases) {
      const Site *Released = Found.Released;
      const Site *Shown =
          Found.What.Made ? Released->seenWith(Found.What.Made) : Released;
      if (!isWrittenCall(Shown) ||
          !Facts.RightReleases.contains(Released->Node))
        Shown = Released;
      Finding Result(Shown, word(Found));
      noteInner(Result, Released, Shown, "released here");
      if (Found.What.Made)
        noteAt(Result, Found.What.Made,
               "allocated here with " + calleeIn(Found.What.Made->Node));
      if (Found.Is == Fault::Releaser &&
          Found.What.Made->Function == Released->Function &&
          !Facts.RightReleases.contains(Released->Node))
        offerCorrection(Result, Found, Unit.program());
      report(Result);
    }
  }

  static std::string word(const host::WrongRelease &Found) {
    const std::string Releaser = calleeIn(Found.Released->Node, "its deleter");
    const std::string What = describe(Found.What);
    switch (Found.Is) {
    case Fault::Releaser:
      return formatv("{0} is given to {1}, but only '{2}' can release it", What,
                     Releaser, models::releaserOf(Found.What.Family));
    case Fault::Interior:
      return formatv("{0} is given a pointer into the middle of {1}, which it "
                     "cannot release",
                     Releaser, What);
    case Fault::NotAllocated:
      break;
    }
    return formatv("{0} is given to {1}, but no allocator made it", What,
                   Releaser);
  }
};

} // namespace

DEFINE_CHECK(MismatchedRelease)

} // namespace cudatidy
