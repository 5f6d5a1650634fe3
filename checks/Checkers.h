// Finds the macro or function with which a project checks a status.

#pragma once

#include "analysis/api/Types.h"
#include "checks/CudaCheck.h"
#include "clang/Lex/Preprocessor.h"

namespace cudatidy {

/// How often \p Macro names \p Parameter, other than to make a string of it.
int evaluationsOf(const IdentifierInfo *Parameter, const MacroInfo *Macro);

struct Checker {
  std::string Name;
  /// It neither returns, jumps nor throws, so it changes no function's flow.
  bool IsSafe = true;
  /// It is one statement with its semicolon, and so may stand before an `else`.
  bool IsOneStatement = true;
  /// The variables that it declares, which would hide the call's own.
  std::vector<std::string> Declares;
};

class Checkers {
public:
  /// \p Named is the option: `MACRO` or `status_type=MACRO`, with semicolons.
  Checkers(const Program &Code, Preprocessor &PP, StringRef Named)
      : Code(Code), PP(PP), Named(Named) {}

  /// What checks a status of \p Of and is known at \p Loc.
  std::optional<Checker> at(SourceLocation Loc, api::Library Of);

  /// \p Call as a statement, checked if there is a way to at \p Loc.
  std::string checked(StringRef Call, SourceLocation Loc);

private:
  void countUses();
  std::vector<std::string> candidatesFor(api::Library Of);
  std::optional<Checker> inspect(StringRef Name, SourceLocation Loc);
  bool mentions(const MacroInfo *Macro, api::Library Of) const;
  void scan(const MacroInfo *Macro, Checker &Result, unsigned Depth) const;

  const Program &Code;
  Preprocessor &PP;
  StringRef Named;
  bool Counted = false;
  std::map<std::pair<api::Library, std::string>, unsigned> Uses;
  std::map<api::Library, std::vector<std::string>> Candidates;
};

} // namespace cudatidy
