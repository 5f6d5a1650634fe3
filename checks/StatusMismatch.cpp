// Reports one library's status taken for another's.

#include "checks/HostWords.h"

namespace cudatidy {
namespace {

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

class StatusMismatchCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void examine(Analysis &Unit) override {
    for (const FunctionDecl *Function : Unit.program().functions())
      walk(Function, [&](const Stmt *Node) {
        visit(Node, Function, Unit.program());
        return true;
      });
  }

  void visit(const Stmt *Node, const FunctionDecl *Within,
             const Program &Code) {
    if (const auto *Binary = dyn_cast<BinaryOperator>(Node)) {
      if (Binary->isEqualityOp())
        hold(Binary->getLHS(), libraryOf(Binary->getRHS()), "compared with",
             Code);
      else if (Binary->getOpcode() == BO_Assign)
        hold(Binary->getRHS(), libraryOf(Binary->getLHS()), "stored as", Code);
    } else if (const auto *Declarations = dyn_cast<DeclStmt>(Node)) {
      for (const Decl *Each : Declarations->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(Each))
          hold(Variable->getInit(), models::statusLibrary(Variable->getType()),
               "stored as", Code);
    } else if (const auto *Return = dyn_cast<ReturnStmt>(Node)) {
      hold(Return->getRetValue(),
           models::statusLibrary(Within->getReturnType()), "returned as", Code);
    } else if (const auto *Switch = dyn_cast<SwitchStmt>(Node)) {
      for (const SwitchCase *Label = Switch->getSwitchCaseList(); Label;
           Label = Label->getNextSwitchCase())
        if (const auto *Case = dyn_cast<CaseStmt>(Label))
          hold(Switch->getCond(), libraryOf(Case->getLHS()), "compared with",
               Code);
    } else if (const auto *Call = dyn_cast<CallExpr>(Node)) {
      if (const FunctionDecl *Callee = Call->getDirectCallee();
          Callee && !isa<CXXOperatorCallExpr>(Call))
        for (auto [Argument, Parameter] :
             llvm::zip(Call->arguments(), Callee->parameters()))
          hold(Argument, models::statusLibrary(Parameter->getType()),
               "decoded as", Code);
    }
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
