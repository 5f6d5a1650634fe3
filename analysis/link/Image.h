// The IR of one translation unit, in a form that outlives its parse.

#pragma once

#include "analysis/LLVM.h"
#include <string>
#include <vector>

namespace cudatidy::link {

/// A function or a variable, as the whole project knows it.
struct Symbol {
  /// A hash of its USR, or 0 if no other file can name it.
  uint64_t Key = 0;
  /// The words by which to search for it in text. Class may be empty, and Name
  /// is "operator" for every operator.
  std::string Class, Name;
};

/// One type, entity or body. Its hash leaves Places out, so code that has only
/// moved is still the same.
struct Item {
  std::string Data;
  /// The items that it refers to, each as its index plus 1, or 0 for null.
  std::vector<unsigned> Links;
  /// For each place, its index in Image::Files plus 1 and then its offset.
  std::vector<unsigned> Places;
};

/// A function that other files can call.
struct Export {
  uint64_t Key = 0;
  /// The link to its item.
  unsigned Function = 0;
  /// Covers all that it leads to, short of the bodies of other exports.
  uint64_t Hash = 0;
};

struct Image {
  /// The real path of the main file.
  std::string File;
  std::vector<std::string> Files;
  std::vector<Item> Items;
  std::vector<Export> Exports;
};

/// The other translation units of the project. An image lasts as long as its
/// library.
class Library {
public:
  virtual ~Library() = default;

  /// The unit whose definition of \p Wanted a linker would take for a use in
  /// the unit \p From, which is empty for the one being analysed. Null if there
  /// is none, or if that cannot be told.
  virtual const Image *definerOf(const Symbol &Wanted, StringRef From) = 0;
  /// How many other units name \p Used in their text, or seem to write it. It
  /// stops counting past budget::CandidateUnits, and parses none.
  virtual size_t countUsersOf(const Symbol &Used, bool OnlyWriters) = 0;
  /// The nearest of those units.
  virtual std::vector<const Image *> usersOf(const Symbol &Used,
                                             bool OnlyWriters) = 0;
  /// The nearest units that may call this one and that the run does not check.
  virtual std::vector<const Image *> uncheckedCallers() = 0;

  /// What the analyses that begin on this thread link with. If it is null,
  /// they read what an earlier run has stored.
  static inline thread_local Library *Current = nullptr;
};

} // namespace cudatidy::link
