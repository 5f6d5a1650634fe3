// What the user is told. Unlike lint::Result it holds nothing of the machine or
// the checkout, so the reports of several machines can be merged.

#pragma once

#include "checks/Details.h"
#include "driver/lint/Judged.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <map>
#include <set>

namespace cudatidy::report {

/// Lines and columns start at 1.
struct Position {
  unsigned Line = 1;
  unsigned Column = 1;      ///< In bytes, as compilers count.
  unsigned Utf16Column = 1; ///< As SARIF counts.
  unsigned Offset = 0;
};

/// The text from Begin up to End. Files go by their Workspace::nameOf().
struct Span {
  std::string File;
  Position Begin, End;
};

struct Edit {
  Span At;
  std::string Text;
};

/// Edits that are made together or not at all.
using Fix = std::vector<Edit>;

bool operator==(const Edit &A, const Edit &B);

struct Message {
  Span At;
  std::string Text;
  Fix Edits;
};

/// What tells a finding from others once its line has moved.
struct Identity {
  std::string Function;
  std::string Code;          ///< The statement, without layout or comments.
  std::string Before, After; ///< Hashes of the statements around it.
  /// Code has adjacent string literals joined. If there are any, this is the
  /// statement with them apart, which a baseline may hold instead.
  std::string SplitCode;
};

struct Finding {
  std::string Check;
  bool IsError = false;
  std::string Unit; ///< The first main file that showed it.
  Message Warning;
  std::vector<Message> Notes;
  Details More;
  Identity Id;
  std::string Fingerprint; ///< Unique within a report.
};

/// Why a main file was analysed only in part, or not at all.
struct Failure {
  std::string Unit;
  Span At;
  std::string Cause;
  std::string Advice;  ///< May be empty.
  std::string Missing; ///< The header or macro for want of which it failed.
};

struct GivenUp {
  Span At;
  std::string Function;
};

/// A file that was asked for, or lies among those, and that was not checked.
struct Omission {
  std::string File;
  std::string Reason;
  bool IsError = false; ///< The user named it.
};

/// Part Index of Count, counted from 1.
struct Shard {
  unsigned Index = 1;
  unsigned Count = 1;
};

struct Report {
  Shard Part;
  std::set<std::string> Units;
  std::vector<Finding> Findings;
  std::vector<Failure> Failures;
  std::vector<GivenUp> GivenUpOn;
  std::vector<Omission> LeftOut;
  std::vector<lint::Judged> Functions;
  /// The files whose code was checked, headers included.
  std::set<std::string> Covered;
  /// The files that were turned on by a guess, by its flags. Only the summary
  /// has this.
  std::map<std::string, std::set<std::string>> SwitchedOn;
  /// Whether an option picked the files, and so may rightly have picked none.
  bool MayBeEmpty = true;

  /// The run was told to stop before its end.
  bool IsInterrupted = false;
  /// What makes the findings of the whole run less sure.
  std::set<std::string> Caveats;

  /// What a baseline or `--since` has put aside: fingerprints, and main files.
  std::set<std::string> KnownFindings, KnownFailures;

  /// Sorts each list, and keeps one of each thing.
  void normalize();

  /// The main files that were not analysed whole, known or not.
  std::set<std::string> failedUnits() const;

  /// How many main files did not come to nothing.
  size_t checkedFiles() const;

  /// Whether no file was checked although some should have been.
  bool isVoid() const {
    return !MayBeEmpty && !IsInterrupted && Part.Count == 1 && !checkedFiles();
  }

  /// Whether all that had to be analysed was, or is known not to be.
  bool isComplete() const;
};

/// The report that one run over all of \p Parts would give. Fails unless each
/// shard is there once, since a lost shard would otherwise pass for clean.
llvm::Expected<Report> merge(llvm::ArrayRef<Report> Parts);

/// As in clang-tidy, a note's fix counts only if there is no other.
const Fix *fixOf(const Finding &Found, bool FromNotes);

} // namespace cudatidy::report
