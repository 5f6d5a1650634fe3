#include "checks/fixes/CheckerVerdict.h"

namespace cudatidy {

using End = CheckerOutcome::End;
using Fitness = Checker::Fitness;

static bool isOneStatement(Fragment Code) {
  // An `if` would take the `else` that follows.
  return !startsWith(Code, "if") && !takeStatement(Code).empty() &&
         Code.empty();
}

static bool isHarmful(const CheckerOutcome &Run, bool Fails) {
  return Run.Evaluations != 1 ||
         (Fails ? Run.Ends == End::StopsWithZero
                : Run.Ends != End::None && !Run.Guessed);
}

static Fitness fitnessOf(const CheckerOutcome &Run, bool Fails) {
  if (Run.IsUnhygienic || (!Fails && (Run.Acts || Run.Ends != End::None)))
    return Fitness::Unproven;
  return Run.Ends == End::Leaves ? Fitness::Leaves : Fitness::Safe;
}

std::optional<Checker> judgeChecker(StringRef Name,
                                    const CheckerRun::Setting &Given,
                                    Directives &Text) {
  constexpr unsigned MaxRuns = 1024;
  Checker Result{Name.str()};
  // What the parsed build does on a failure. Another may let it pass, as in
  //   { cudaError_t status = (call); assert(status == cudaSuccess); }
  bool Reacts = false, Ends = false;
  Choices Ways;
  unsigned Runs = 0;
  do {
    Build Preprocessed(Text, Given.Code, Ways);
    const Words Code =
        Preprocessed.expand({Name.str(), "(", CheckedCall.str(), ")", ";"});
    const llvm::StringSet<> Macros = Preprocessed.Expanded;
    const bool Fails = Ways.choose(2);
    const CheckerOutcome Run =
        CheckerRun(Given, Preprocessed, Ways, Fails).run(Code);
    if (++Runs > MaxRuns || Preprocessed.IsBroken || Run.IsMistyped ||
        isHarmful(Run, Fails))
      return std::nullopt;
    Result.Is = std::max(Result.Is, fitnessOf(Run, Fails));
    Result.IsOneStatement &= isOneStatement(Code);
    llvm::append_range(Result.Declares, Run.Declares);
    if (!Preprocessed.IsParsedOne)
      continue;
    Reacts |= Fails && Run.Acts;
    Ends |= Fails && Run.Ends != End::None;
    for (const StringRef Macro : Macros.keys())
      Result.Needs.try_emplace(Macro.str());
    for (const NamedDecl *Named : Run.Names)
      for (const Decl *Each : Named->redecls())
        Result.Needs[Named->getNameAsString()].push_back(Each->getLocation());
  } while (Ways.advance());
  if (!Reacts && !Ends)
    return std::nullopt;
  if (!Ends && !Given.IsTrusted)
    Result.Is = Fitness::Unproven;
  return Result;
}

} // namespace cudatidy
