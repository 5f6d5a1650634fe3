// Divides a file into statements by its tokens alone, so that a finding can be
// known by its code and not by its line.
//
// Baselines store what this computes. A change to it makes users' known
// findings new again, and needs a new version of the baseline format.

#pragma once

#include "driver/report/Report.h"
#include "llvm/ADT/StringSet.h"

namespace cudatidy::report {

class StatementIndex {
public:
  struct Statement {
    unsigned Begin = 0;
    std::string Code;
    std::string Function;
    unsigned Repeat = 0;   ///< Equal statements before it in that function.
    std::string SplitCode; ///< See Identity.
    /// The offsets of the string literals that Code joins to the one before.
    std::vector<unsigned> Continuations;
  };

  explicit StatementIndex(const std::string &Text);

  /// The statement that holds \p Offset, or else the last before it.
  const Statement &at(unsigned Offset) const;

  Identity identify(unsigned Offset) const;

  /// Whether the statement is still between its neighbours, as it was or
  /// wrapped in a check.
  bool stillHas(const Identity &Old) const;

  bool defines(llvm::StringRef Function) const {
    return Functions.contains(Function);
  }

private:
  /// The first is an empty one, which stands for the start of the file.
  std::vector<Statement> Statements;
  llvm::StringSet<> Functions;
};

/// The Code of the statement whose SplitCode is \p Code. One that was too long
/// to be stored whole is given back as it is.
std::string withStringsJoined(const std::string &Code);

/// \p Digits hexadecimal digits, at most 16, that depend on all of \p Text.
std::string hashOf(llvm::StringRef Text, unsigned Digits);

} // namespace cudatidy::report
