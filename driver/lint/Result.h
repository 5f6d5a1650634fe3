// What a run finds, as plain data. Every path is absolute and has no symlink.

#pragma once

#include "checks/Details.h"
#include "driver/lint/Judged.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include <map>
#include <string>
#include <vector>

namespace cudatidy::lint {

/// Lines and columns start at 1 and columns count bytes. Line 0 stands for the
/// file as a whole.
struct Location {
  std::string File;
  unsigned Line = 0;
  unsigned Column = 0;
  unsigned Offset = 0;
};

/// Replaces Length bytes at Offset by Text.
struct Edit {
  std::string File;
  unsigned Offset = 0;
  unsigned Length = 0;
  std::string Text;
};

struct Message {
  Location At;
  std::string Text;
  std::vector<Edit> Fix;
};

struct Finding {
  std::string Check;
  bool IsError = false; ///< By WarningsAsErrors.
  Message Warning;
  std::vector<Message> Notes;
  Details More;
};

/// Why a translation unit was analysed only in part, or not at all.
struct Failure {
  std::string Unit; ///< The main file.
  Location At;      ///< The first error, or else the main file.
  std::string Cause;
  std::string Advice;  ///< What the user can do about it; may be empty.
  std::string Missing; ///< The header or macro for want of which it failed.
};

/// A function in which an engine ran out of steps.
struct GivenUp {
  Location At;
  std::string Function;
};

/// One of the user's files, as a translation unit read it.
struct Source {
  std::string File;
  uint64_t Hash = 0;       ///< llvm::xxh3_64bits of its bytes.
  bool IsFiltered = false; ///< The header filters hide its findings.

  /// If the file came to nothing, the `#if` that switched its code off.
  std::string Guard;
  /// Sets of macros, each of which may turn it on.
  std::vector<std::vector<std::string>> Ways;
};

/// What came of a guess at how to parse a file.
struct Guess {
  std::string File;
  std::string Outcome;
};

/// The findings of one job, or of several merged.
struct Result {
  std::vector<Finding> Findings;
  std::vector<Failure> Failures;
  std::vector<GivenUp> GivenUpOn;
  std::vector<Source> Sources;
  std::vector<Judged> Functions;
  /// It rests on the code of other translation units too.
  bool IsLinked = false;
  /// The run was interrupted before the job ended. Never cached.
  bool IsUnfinished = false;
  /// Set by FollowUps, and so neither cached nor appended: the guesses that led
  /// to an error, each with that, and those that worked, each with its flags.
  std::vector<Guess> FailedAttempts, SwitchedOn;

  /// Null if \p File was not read as the user's code.
  const Source *sourceOf(llvm::StringRef File) const;

  void append(const Result &Other);

  /// Sorts each list by place, and keeps one of each thing.
  void normalize();
};

/// Sorts \p Items by key, and has \p Join fold those with one key into the
/// first.
template <typename Item, typename KeyOf>
void keepOneOfEach(std::vector<Item> &Items, KeyOf Key,
                   void (*Join)(Item &, const Item &) = nullptr) {
  std::map<decltype(Key(Items.front())), Item> Kept;
  for (const Item &Each : Items)
    if (const auto [Entry, IsNew] = Kept.try_emplace(Key(Each), Each);
        !IsNew && Join)
      Join(Entry->second, Each);
  std::vector<Item> Sorted;
  for (Item &Each : llvm::make_second_range(Kept))
    Sorted.push_back(std::move(Each));
  Items = std::move(Sorted);
}

} // namespace cudatidy::lint
