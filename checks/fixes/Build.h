// Preprocesses a piece of code as one of the project's builds might: with one
// of the definitions of each macro, and one arm of each `#if`.

#pragma once

#include "checks/fixes/Choices.h"
#include "checks/fixes/Directives.h"
#include "llvm/ADT/StringSet.h"

namespace cudatidy {

/// Stands for the call that a checker is given.
constexpr llvm::StringLiteral CheckedCall = "@";

class Build {
public:
  Build(Directives &Text, const UserCode &Code, Choices &Ways)
      : Text(Text), Code(Code), Ways(Ways) {}

  Words expand(ArrayRef<std::string> Given);

  /// The body of \p Definition, with its macros expanded.
  Words bodyOf(const FunctionDecl *Definition);

  /// Every choice so far is that of the build which was parsed.
  bool IsParsedOne = true;
  /// A macro was given the wrong arguments, or there was no end to them.
  bool IsBroken = false;
  /// The user's macros that were expanded.
  llvm::StringSet<> Expanded;

private:
  struct Macro {
    bool IsFunctionLike = false, IsVariadic = false;
    Words Parameters, Body;

    auto members() const {
      return std::tie(IsFunctionLike, IsVariadic, Parameters, Body);
    }
    bool operator==(const Macro &Other) const {
      return members() == Other.members();
    }
  };

  static Macro macroOf(const Directive &Definition);
  Macro macroOf(const MacroInfo &Definition) const;
  size_t choose(size_t Count);
  const std::optional<Macro> &definitionOf(StringRef Name);
  Words substitute(const Macro &Used, std::vector<Words> Arguments);
  void chooseArms(ArrayRef<Token> Tokens,
                  const llvm::DenseSet<SourceLocation> &Parsed, Words &Out);

  Directives &Text;
  const UserCode &Code;
  Choices &Ways;
  llvm::StringMap<std::optional<Macro>> Chosen;
  unsigned Expansions = 0;
};

} // namespace cudatidy
