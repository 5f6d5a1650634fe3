// Reports a status that nobody looks at.

#include "analysis/models/Table.h"
#include "analysis/syntax/StatusFaults.h"
#include "checks/HostWords.h"
#include "checks/fixes/Checkers.h"
#include "checks/fixes/Edits.h"
#include "checks/fixes/Tolerance.h"
#include "llvm/Support/Regex.h"

namespace cudatidy {
namespace {

/// Whether the checker, put around \p Call, would still make one statement.
bool standsAlone(const CallExpr *Call, const WrittenStatement &Around,
                 const Checker &With) {
  auto IsCall = [&](const Stmt *Node) {
    const auto *E = dyn_cast_or_null<Expr>(Node);
    return E && E->IgnoreImplicit() == Call;
  };
  bool IsGoverned = false;
  walk(Around.Node, [&](const Stmt *Node) {
    const auto *For = dyn_cast<ForStmt>(Node);
    if (For ? IsCall(For->getBody())
            : !isa<Expr>(Node) && llvm::any_of(Node->children(), IsCall))
      IsGoverned = With.IsOneStatement || isa<SwitchCase, LabelStmt>(Node);
    return !isa<Expr>(Node);
  });
  return IsCall(Around.Node) || IsGoverned;
}

/// Whether the program's results are right even if the call fails.
bool isHygiene(const StatusFault &Found) {
  const models::Table Api;
  const models::Function *Row = Api.find(calleeOf(Found.Call));
  return Found.IsRelease || Found.IsQuery ||
         (Row && (Row->Does == models::Effect::ElapsedTime ||
                  Row->Does == models::Effect::Reset));
}

class UncheckedStatusCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void examine(Analysis &Unit) override {
    Checkers Known(Unit, preprocessor(), CheckMacros);
    Tolerance Tolerated(Unit);
    for (const StatusFault &Found : Unit.get<StatusFaults>().All)
      if (!Found.IsRelease || !IgnoreReleases)
        report(word(Found, Unit.program(), Known, Tolerated));
  }

  /// A macro with a second definition is a checker that this build turns off.
  /// Any other was never meant to check:
  ///   #define QUIETLY(call) do { mute(); (call); unmute(); } while (0)
  static Finding wordMacro(const StatusFault &Found, SourceLocation Body,
                           const Program &Code) {
    const SourceManager &Sources = Code.context().getSourceManager();
    const StringRef Name = Lexer::getImmediateMacroName(
        Found.InMacro, Sources, Code.context().getLangOpts());
    const std::string Definition = ("define[ \t]+" + Name + "\\(").str();
    const bool IsTurnedOff =
        llvm::Regex(Definition + ".*" + Definition)
            .match(Sources.getBufferData(Sources.getFileID(Body)));
    return Finding(Body, formatv("macro '{0}' drops the status of its "
                                 "argument{1}, so failures go unnoticed",
                                 Name, IsTurnedOff ? " in this build" : ""))
        .rated(IsTurnedOff ? Severity::High : Severity::Medium);
  }

  static Finding word(const StatusFault &Found, const Program &Code,
                      Checkers &Known, Tolerance &Tolerated) {
    const SourceManager &Sources = Code.context().getSourceManager();
    const SourceLocation Loc = placeOf(Found.Call);
    const std::string Callee = calleeIn(Found.Call);
    if (Found.IgnoredBy)
      return Finding(Found.IgnoredBy->getLocation(),
                     formatv("{0} ignores the status that it is given in this "
                             "build, so failures go unnoticed",
                             quoted(cast<FunctionDecl>(
                                 Found.IgnoredBy->getDeclContext()))))
          .note(Loc, "it is first given that of " + Callee + " here")
          .rated(Severity::High);
    if (const SourceLocation Body = Sources.getSpellingLoc(Found.InMacro);
        Code.isUserCode(Body))
      return wordMacro(Found, Body, Code)
          .note(Loc, "it is first given " + Callee + " here");

    static constexpr llvm::StringLiteral Fates[] = {
        "is dropped", "is overwritten before it is read", "is never read"};
    Finding Result(Loc,
                   formatv("the status of {0} {1}, so a failure goes unnoticed",
                           Callee, Fates[static_cast<int>(Found.Is)]));
    Result.causedBy(Sources.getSpellingLoc(Found.Call->getRParenLoc()));
    if (isHygiene(Found))
      Result.rated(Severity::Low);
    noteAt(Result, Found.Fate.Overwritten, "overwritten here");
    noteAt(Result, Found.Fate.Launch, "it holds the error of this launch");
    if (Found.Fate.ReadBack)
      noteAt(Result, Found.Fate.ReliedOn,
             "this relies on the call before the last error is read");
    if (Found.Is == StatusFault::Fault::Dropped && !Found.IsQuery &&
        !runsOnDevice(Found.Within))
      wrap(Result, Found, Code, Known, Tolerated);
    return Result;
  }

  static void wrap(Finding &Result, const StatusFault &Found,
                   const Program &Code, Checkers &Known, Tolerance &Tolerated) {
    const ASTContext &Context = Code.context();
    const CharSourceRange Range = textRangeOf(Found.Call, Context);
    if (Range.isInvalid() || Found.Call->getRParenLoc().isMacroID())
      return;
    const Checker *With = Known.at(Range.getBegin(), Found.Library);
    const auto Statement = statementAround(Found.Call, Found.Within);
    const StringRef Text = Lexer::getSourceText(
        Range, Context.getSourceManager(), Context.getLangOpts());
    // A comma among template arguments would part a macro's arguments.
    if (!With || !Statement || Text.split('(').first.contains(',') ||
        Text.contains('#') || !standsAlone(Found.Call, *Statement, *With) ||
        mentionsAny(Found.Call, With->Declares))
      return;
    const FixItHint Fix[] = {
        FixItHint::CreateInsertion(Range.getBegin(), With->Name + "("),
        FixItHint::CreateInsertion(Range.getEnd(), ")")};
    StringRef Caveat;
    if (With->Is == Checker::Fitness::Leaves)
      Caveat = "and leave the function";
    else if (With->Is == Checker::Fitness::Unproven)
      Caveat = "but may do other things than stop on a failure";
    else if (Tolerated.toleratesFailure(Found.Call, Found.Within))
      Caveat = "but the program may be meant to go on after a failure";
    if (Caveat.empty())
      Result.fix(Fix);
    else
      Result.note(Range.getBegin(),
                  "'" + With->Name + "' would check it, " + Caveat, Fix);
  }

  const bool IgnoreReleases = flagOption("IgnoreReleases");
  const std::string CheckMacros = textOption("CheckMacros");
};

} // namespace

DEFINE_CHECK(UncheckedStatus)

} // namespace cudatidy
