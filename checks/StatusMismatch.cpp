// Reports one library's status taken for another's.

#include "analysis/syntax/Matching.h"
#include "checks/HostWords.h"

namespace cudatidy {
namespace {

using namespace ast_matchers;
using models::Library;

/// A cast from one status to another changes no code, so it is looked through.
Library libraryOf(const Expr *E) {
  if (!E)
    return Library::None;
  const Library Inner = models::statusLibrary(E->IgnoreParenCasts());
  return Inner != Library::None
             ? Inner
             : models::statusLibrary(E->IgnoreParenImpCasts());
}

bool isCast(const Expr *E) {
  return isa<ExplicitCastExpr>(E->IgnoreParenImpCasts());
}

/// The runtime and the driver number their common errors alike.
bool sharesCodes(Library A, Library B) {
  return llvm::all_of(ArrayRef<Library>{A, B}, [](Library Each) {
    return Each == Library::Runtime || Each == Library::Driver;
  });
}

AST_MATCHER(Expr, isStatus) { return libraryOf(&Node) != Library::None; }

class StatusMismatchCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void examine(Analysis &Unit) override {
    const Program &Code = Unit.program();
    const FunctionDecl *Within = nullptr;
    const auto Status = expr(isStatus()).bind("status");
    const auto Other = expr().bind("other");
    // The other library is that of an expression, a variable or the result.
    auto Taken = [&](StringRef How) {
      return [&, How](const BoundNodes &Found) {
        const auto *Beside = Found.getNodeAs<Expr>("other");
        const auto *Holder = Found.getNodeAs<VarDecl>("holder");
        hold(Found.getNodeAs<Expr>("status"),
             Beside ? libraryOf(Beside)
                    : models::statusLibrary(Holder ? Holder->getType()
                                                   : Within->getReturnType()),
             How, Code);
      };
    };
    const MatchRule Rules[] = {
        {binaryOperator(hasAnyOperatorName("==", "!="), hasLHS(Status),
                        hasRHS(Other)),
         Taken("compared with")},
        {switchStmt(hasCondition(Status),
                    forEachSwitchCase(caseStmt(hasCaseConstant(Other)))),
         Taken("compared with")},
        {binaryOperator(hasOperatorName("="), hasRHS(Status), hasLHS(Other)),
         Taken("stored as")},
        {declStmt(forEach(varDecl(hasInitializer(Status)).bind("holder"))),
         Taken("stored as")},
        {returnStmt(hasReturnValue(Status)), Taken("returned as")},
        {callExpr(hasAnyArgument(Status), unless(cxxOperatorCallExpr()),
                  callee(functionDecl()))
             .bind("call"),
         [&](const BoundNodes &Found) {
           const auto *Call = Found.getNodeAs<CallExpr>("call");
           for (auto [Argument, Parameter] : llvm::zip(
                    Call->arguments(), Call->getDirectCallee()->parameters()))
             hold(Argument, models::statusLibrary(Parameter->getType()),
                  "decoded as", Code);
         }}};
    for (const FunctionDecl *Function : Code.functions())
      matchIn(Within = Function, Rules);
  }

  void hold(const Expr *Status, Library Taken, StringRef How,
            const Program &Code) {
    const Library Is = libraryOf(Status);
    if (Is == Library::None || Taken == Library::None || Is == Taken ||
        (isCast(Status) && sharesCodes(Is, Taken)))
      return;
    const Expr *Bare = Status->IgnoreParenCasts();
    const std::string Name = isa<CallExpr>(Bare)
                                 ? "the status of " + calleeIn(Bare)
                                 : "'" + Code.textOf(Bare) + "'";
    Finding Result(
        Status->getBeginLoc(),
        formatv("{0} is a {1} status but is {2} a {3} status, whose codes "
                "mean other things",
                Name, models::nameOf(Is), How, models::nameOf(Taken)));
    const SourceManager &Sources = Code.context().getSourceManager();
    // A macro's own test is wrong once, however often the macro is used.
    report(Result.causedBy(Sources.getSpellingLoc(Bare->getEndLoc())));
  }
};

} // namespace

DEFINE_CHECK(StatusMismatch)

} // namespace cudatidy
