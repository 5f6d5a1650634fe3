// Follows findings across edits, and words what is new.

#include "driver/fix/Harm.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace cudatidy::report;

namespace cudatidy::fix {

std::vector<std::optional<size_t>> originsOf(ArrayRef<Finding> After,
                                             ArrayRef<Finding> Before,
                                             const Changes &Edits,
                                             ArrayRef<size_t> Fixed) {
  // An edit may change a finding's statement, or move it, but not both.
  enum Likeness { SamePlace, SameStatement };
  auto KeyOf = [&](const Finding &Of, Likeness By, bool IsOld) {
    const Span &At = Of.Warning.At;
    if (By == SameStatement)
      return join_items('\0', At.File, Of.Check, Of.Id.Function, Of.Id.Code);
    const auto Edited = IsOld ? Edits.find(At.File) : Edits.end();
    const unsigned Offset =
        Edited == Edits.end()
            ? At.Begin.Offset
            : Edited->second.Edits.getShiftedCodePosition(At.Begin.Offset);
    return join_items('\0', At.File, Of.Check, utostr(Offset));
  };
  BitVector Used(Before.size());
  for (const size_t Index : Fixed)
    Used.set(Index);
  std::vector<std::optional<size_t>> Origins(After.size());
  for (const Likeness By : {SamePlace, SameStatement}) {
    StringMap<SmallVector<size_t, 1>> Free;
    for (size_t I = Before.size(); I-- > 0;)
      if (!Used[I])
        Free[KeyOf(Before[I], By, /*IsOld=*/true)].push_back(I);
    for (auto [Each, Origin] : zip(After, Origins))
      if (auto &Alike = Free[KeyOf(Each, By, /*IsOld=*/false)];
          !Origin && !Alike.empty()) {
        Origin = Alike.pop_back_val();
        Used.set(*Origin);
      }
  }
  return Origins;
}

void Harm::add(const Span &At, const Twine &Why, Workspace &Files) {
  if (Reason.empty())
    Reason = Why.str();
  Sites.emplace(At.File,
                Files.text(At.File).statements().at(At.Begin.Offset).Function);
}

void Harm::addFinding(const Finding &New, Workspace &Files) {
  const std::string Why = "it would draw a finding of " + New.Check + " in " +
                          Files.shown(New.Warning.At.File) + ": " +
                          New.Warning.Text;
  add(New.Warning.At, Why, Files);
  for (const Message &Note : New.Notes)
    add(Note.At, Why, Files);
}

void Harm::addFailures(const Report &Before, const Report &After,
                       Workspace &Files) {
  std::vector<Failure> Failures = After.Failures;
  // A baseline may still list a file that has been mended since.
  for (const std::string &Unit : After.KnownFailures)
    Failures.push_back({Unit, {Unit}, "a new error"});
  const std::set<std::string> Old = Before.failedUnits();
  for (const Failure &Each : Failures)
    if (!Old.count(Each.Unit))
      add(Each.At,
          "with it " + Files.shown(Each.Unit) +
              " would not parse: " + Each.Cause,
          Files);
}

} // namespace cudatidy::fix
