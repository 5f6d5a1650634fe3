// Finds the macro or function with which a project checks a status, and judges
// whether a fix may use it.

#pragma once

#include "checks/CudaCheck.h"
#include "checks/fixes/CheckerVerdict.h"

namespace cudatidy {

class Checkers {
public:
  /// \p Named is the option: `MACRO` or `status_type=MACRO`, with semicolons.
  Checkers(const Analysis &Unit, Preprocessor &PP, StringRef Named)
      : Code(Unit.program()), Api(Unit.api()), PP(PP), Text(PP), Named(Named) {}

  /// What checks a status of \p Of and is known at \p Loc in every build.
  const Checker *at(SourceLocation Loc, models::Library Of);

  /// \p Call as a statement, checked if there is a way to at \p Loc.
  std::string checked(StringRef Call, SourceLocation Loc);

private:
  void findUses();
  std::vector<std::string> namedFor(models::Library Of) const;
  std::vector<std::string> candidatesFor(models::Library Of);
  bool mentions(const MacroInfo *Macro, models::Library Of) const;
  bool isDeclaredAt(StringRef Name, SourceLocation Loc) const;
  bool isKnownAt(const Checker &With, SourceLocation Loc, models::Library Of);

  using Key = std::pair<models::Library, std::string>;

  const Program &Code;
  const models::Table &Api;
  Preprocessor &PP;
  Directives Text;
  StringRef Named;
  bool HasUses = false;
  std::map<Key, std::vector<SourceLocation>> Uses;
  std::map<models::Library, std::vector<std::string>> Candidates;
  std::map<Key, std::optional<Checker>> Verdicts;
};

} // namespace cudatidy
