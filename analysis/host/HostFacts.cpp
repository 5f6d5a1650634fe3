#include "analysis/host/HostFacts.h"
#include "analysis/host/Interpreter.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/Support/TimeProfiler.h"

namespace cudatidy::host {

constexpr size_t StepsPerTemplate = 400000;

/// A lambda belongs to the function around it, and an unused function with
/// internal linkage in a header to the other files that include it.
static bool isRoot(const FunctionDecl *Function, const Program &Code) {
  return !Code.areCallersVisible(Function) && !isLambdaCallOperator(Function) &&
         (Function->isExternallyVisible() ||
          Code.context().getSourceManager().isInMainFile(
              Function->getLocation()));
}

/// Settles what depends on what every entry has done.
static void conclude(Session &Unit, bool IsComplete) {
  HostFacts &Facts = Unit.Facts;
  for (const auto &[Found, Holder] : Unit.DoubtfulLeaks)
    if (IsComplete && !Unit.ReleasedHolders.contains(Holder) &&
        !Unit.ReleasedHolders.contains(
            dyn_cast<RecordDecl>(Holder->getDeclContext())) &&
        Unit.isNew(&Facts.Leaks, Found.Anchor->Node, Found.What.Made->Node))
      Facts.Leaks.push_back(Found);
  llvm::erase_if(Facts.BadLaunches, [&](const BadLaunch &Each) {
    return Each.Is == BadLaunch::Fault::TooMuchShared &&
           (!IsComplete || Unit.OptedIn.contains(nullptr) ||
            Unit.OptedIn.contains(Each.Kernel->getCanonicalDecl()));
  });
  // A kernel that a root launches from a site is best seen from there.
  llvm::DenseSet<std::pair<const Stmt *, const FunctionDecl *>> Rooted;
  for (const Launch &Each : Facts.Launches)
    Rooted.insert({Each.Site, Each.Kernel});
  for (Launch &Each : Unit.UnrootedLaunches)
    if (!Rooted.contains({Each.Site, Each.Kernel}))
      Facts.Launches.push_back(std::move(Each));
}

// Every function that matters is an entry, so that a fault on a branch which
// today's callers never take is found too.
HostFacts HostFacts::compute(Analysis &Unit) {
  Session Shared(Unit);
  const Program &Code = Unit.program();
  bool IsComplete = true;
  // By place, since all the instances of a template share their steps.
  llvm::DenseMap<SourceLocation, size_t> Spent;
  auto Analyse = [&](const FunctionDecl *Function, bool AsRoot) {
    size_t &Steps = Spent[Function->getLocation()];
    if (Steps > StepsPerTemplate)
      return false;
    const llvm::TimeTraceScope Timed("HostFunction",
                                     Function->getNameAsString());
    Interpreter Paths(Shared, AsRoot);
    const bool IsFinished = Paths.analyse(Function);
    Steps += Paths.steps();
    return IsFinished;
  };
  for (const bool Roots : {true, false})
    for (const FunctionDecl *Function : Code.functions())
      if (Shared.Functions.isRelevant(Function) &&
          isRoot(Function, Code) == Roots && !Analyse(Function, Roots)) {
        Unit.giveUpOn(Function);
        IsComplete = false;
      }
  Shared.ReleasedHolders.erase(nullptr);
  conclude(Shared, IsComplete);
  return std::move(Shared.Facts);
}

} // namespace cudatidy::host
