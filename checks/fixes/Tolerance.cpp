#include "checks/fixes/Tolerance.h"
#include "analysis/syntax/StatusFaults.h"
#include "checks/fixes/Edits.h"
#include "checks/fixes/TestedValues.h"

namespace cudatidy {

using models::Effect;

/// Whether \p Root may end the program, by itself or in a function of the
/// user's.
static bool mayStop(const Stmt *Root, const Program &Code) {
  llvm::SetVector<const Stmt *> Bodies;
  Bodies.insert(Root);
  bool Stops = false;
  for (size_t Next = 0; Next < Bodies.size() && !Stops; ++Next)
    walk(Bodies[Next], [&](const Stmt *Node) {
      const auto *Call = dyn_cast<CallExpr>(Node);
      const FunctionDecl *Callee = Call ? calleeOf(Call) : nullptr;
      if (const FunctionDecl *Definition = Code.definitionOf(Callee))
        Bodies.insert(Definition->getBody());
      Stops |= Callee && Callee->isNoReturn();
      return !Stops;
    });
  return Stops;
}

/// Whether an error that \p Read gives ends the program, there or in the test
/// that follows:
///   cudaError_t status = cudaGetLastError();
///   if (status != cudaSuccess) exit(1);
static bool isFatal(const Stmt *Read, const FunctionDecl *Within,
                    const Program &Code) {
  const auto Statement = statementAround(Read, Within);
  if (!Statement)
    return false;
  const Stmt *Test = Statement->Node;
  if (const auto *Next = std::next(llvm::find(Statement->Block->body(), Test));
      isa<DeclStmt, BinaryOperator>(Test) &&
      Next != Statement->Block->body_end())
    Test = *Next;
  // A fallback may stop on errors of its own, so only a branch's end counts.
  if (const auto *If = dyn_cast<IfStmt>(Test)) {
    Test = If->getThen();
    while (const auto *Block = dyn_cast_or_null<CompoundStmt>(Test))
      Test = Block->body_back();
    const auto *Call = dyn_cast_or_null<CallExpr>(Test);
    return Call && calleeOf(Call) && calleeOf(Call)->isNoReturn();
  }
  return mayStop(Test, Code);
}

void Tolerance::index() {
  if (std::exchange(IsIndexed, true))
    return;
  llvm::DenseSet<const Stmt *> ReadsAfterLaunch;
  for (const auto &[Call, Fate] : Unit.hostFacts().Statuses)
    if (Fate.Launch)
      ReadsAfterLaunch.insert(syntaxOf(Call));
  unsigned Position = 0;
  for (const FunctionDecl *Function : Code.functions()) {
    walk(Function, [&](const Stmt *Outer) {
      if (!isLoop(Outer) && !isa<CallExpr, CXXConstructExpr>(Outer))
        return true;
      // Arguments and the rounds of a loop come in no order that matters here.
      ++Position;
      walk(Outer, [&](const Stmt *Node) {
        if (isa<CallExpr, CXXConstructExpr>(Node))
          Order[Node] = Position;
        return true;
      });
      return false;
    });
    walk(Function, [&](const Stmt *Node) {
      if (Order.contains(Node))
        for (const FunctionDecl *Callee : Code.usedIn(Node))
          Callers[Callee].emplace_back(Node, Function);
      const auto *Call = dyn_cast<CallExpr>(Node);
      const models::Function *Row = Call ? Api.find(calleeOf(Call)) : nullptr;
      if (!Row || Row->Status != models::Library::Runtime)
        return true;
      const Usage How = Uses.of(Call, Function);
      if (Row->Does != Effect::TakeLastError &&
          Row->Does != Effect::PeekLastError) {
        if (How != Usage::Used && Row->Does != Effect::Query)
          Ignored.emplace_back(Call, Function);
      } else if (How == Usage::Used ? !isFatal(Call, Function, Code)
                                    // After a launch, a bare one is a slip.
                                    : How == Usage::Voided ||
                                          !ReadsAfterLaunch.contains(Call)) {
        MildReads.emplace_back(Call, Function);
      }
      return true;
    });
  }
}

const Tolerance::Routes &Tolerance::routesTo(Point Target) {
  const auto [Entry, IsNew] = KnownRoutes.try_emplace(Target);
  std::vector<Point> Pending(IsNew, Target);
  while (!Pending.empty()) {
    const auto [Node, Function] = Pending.back();
    Pending.pop_back();
    auto &Nodes = Entry->second[Function];
    Nodes.push_back(Node);
    if (Nodes.size() == 1)
      llvm::append_range(Pending, Callers[Function]);
  }
  return Entry->second;
}

bool Tolerance::mayPrecede(Point First, Point Second) {
  const Routes &Later = routesTo(Second);
  for (const auto &[Function, Nodes] : routesTo(First))
    for (const Stmt *From : Nodes)
      for (const Stmt *To : Later.lookup(Function))
        if (From != To && Order.lookup(From) <= Order.lookup(To))
          return true;
  return false;
}

/// A release that another check reports fails today, perhaps to no harm.
bool Tolerance::isKnownToFail(const CallExpr *Call) {
  const host::HostFacts &Facts = Unit.hostFacts();
  return llvm::any_of(Facts.WrongReleases,
                      [&](const auto &Each) {
                        return syntaxOf(Each.Released->Node) == Call;
                      }) ||
         llvm::any_of(Facts.UncreatedReleases,
                      [&](const auto &Each) {
                        return syntaxOf(Each.Released->Node) == Call;
                      }) ||
         llvm::any_of(Facts.UsesAfterRelease, [&](const auto &Each) {
           return syntaxOf(Each.Used->Node) == Call;
         });
}

bool Tolerance::hasTestedOutput(const CallExpr *Call) {
  const FunctionDecl *Callee = calleeOf(Call);
  const models::Function *Row = Api.find(Callee);
  // What these write is the data of the computation, which nothing replaces.
  if (!Callee || (Row && llvm::is_contained({Effect::Copy, Effect::Fill,
                                             Effect::Compute, Effect::Launch},
                                            Row->Does)))
    return false;
  return llvm::any_of(
      llvm::zip(Call->arguments(), Callee->parameters()), [&](auto Pair) {
        const auto [Argument, Parameter] = Pair;
        const QualType Output = Parameter->getType()->getPointeeType();
        return !Output.isNull() && !Output.isConstQualified() &&
               !Output->isIncompleteType() &&
               Unit.get<TestedValues>().isTested(
                   Argument, !Parameter->getType()->isReferenceType());
      });
}

bool Tolerance::toleratesFailure(const CallExpr *Call,
                                 const FunctionDecl *Within) {
  index();
  if (const models::Function *Row = Api.find(calleeOf(Call));
      Row && (Row->Does == Effect::TakeLastError ||
              Row->Does == Effect::PeekLastError)) {
    const host::HostFacts &Facts = Unit.hostFacts();
    return followsToleratedFailure(Call, Within) ||
           llvm::any_of(Facts.Debts, [&](const host::LaunchDebt &Debt) {
             return Debt.AfterFailure && syntaxOf(Debt.Launch->Node) &&
                    mayPrecede({syntaxOf(Debt.Launch->Node),
                                declarationOf(Debt.Launch->Function)},
                               {Call, Within});
           });
  }
  return isKnownToFail(Call) || hasTestedOutput(Call) ||
         (libraryOf(Call) == models::Library::Runtime &&
          llvm::any_of(MildReads, [&](Point Read) {
            return mayPrecede({Call, Within}, Read);
          }));
}

bool Tolerance::followsToleratedFailure(const Stmt *Node,
                                        const FunctionDecl *Within) {
  index();
  const Point Here{Node, Within};
  return llvm::any_of(Ignored, [&](Point Earlier) {
    const auto *Call = cast<CallExpr>(Earlier.first);
    return mayPrecede(Earlier, Here) &&
           (Uses.of(Call, Earlier.second) == Usage::Voided ||
            toleratesFailure(Call, Earlier.second)) &&
           llvm::none_of(MildReads, [&](Point Read) {
             return Api.find(calleeOf(cast<CallExpr>(Read.first)))->Does ==
                        Effect::TakeLastError &&
                    mayPrecede(Earlier, Read) && mayPrecede(Read, Here);
           });
  });
}

} // namespace cudatidy
