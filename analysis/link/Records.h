// What the cache holds about linking.

#pragma once

#include "analysis/cache/Inputs.h"
#include "analysis/link/Image.h"

namespace cudatidy::link {

/// What is needed to choose an image, and to tell whether it is out of date.
struct Summary {
  std::vector<cache::Input> Inputs;
  std::vector<Export> Exports;
  /// The entry that holds the image.
  std::string Entry;
};

/// One call of a Library. A cached result holds only while all the answers do.
struct Question {
  enum Kind : uint8_t { Definer, UserCount, Users, UncheckedCallers };
  uint8_t Asks = Definer;
  Symbol About;
  std::string From;
  bool OnlyWriters = false;
  /// The count, or else a hash of the functions that it was given.
  uint64_t Answer = 0;
  /// The entries that hold the summaries of their units.
  std::vector<std::string> Summaries;
};

/// The entry for the questions that were last asked for the main file \p File.
/// Every program that stores the IR in the same form has the same key.
std::string keyOfQuestions(StringRef File);

/// Turns each call into a question.
class AskingLibrary : public Library {
public:
  const Image *definerOf(const Symbol &Wanted, StringRef From) final;
  size_t countUsersOf(const Symbol &Used, bool OnlyWriters) final;
  std::vector<const Image *> usersOf(const Symbol &Used,
                                     bool OnlyWriters) final;
  std::vector<const Image *> uncheckedCallers() final;

  std::vector<Question> Asked;

protected:
  /// Fills in the answer, and gives the images that it speaks of.
  virtual std::vector<const Image *> ask(Question &Open) = 0;
};

template <typename Archive> void fields(Archive &Pass, Item &I) {
  Pass(I.Data, I.Links, I.Places);
}
template <typename Archive> void fields(Archive &Pass, Export &E) {
  Pass(E.Key, E.Function, E.Hash);
}
template <typename Archive> void fields(Archive &Pass, Image &I) {
  Pass(I.File, I.Files, I.Items, I.Exports);
}
template <typename Archive> void fields(Archive &Pass, Summary &S) {
  Pass(S.Inputs, S.Exports, S.Entry);
}
template <typename Archive> void fields(Archive &Pass, Question &Q) {
  Pass(Q.Asks, Q.About.Key, Q.About.Class, Q.About.Name, Q.From, Q.OnlyWriters,
       Q.Answer, Q.Summaries);
}

} // namespace cudatidy::link
