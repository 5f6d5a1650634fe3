// What the analysis of one job asks about the rest of the project. Each
// question is kept with its answer, and a cached result holds only while all
// the answers do.

#pragma once

#include "driver/link/Catalog.h"
#include "driver/link/ImageStore.h"

namespace cudatidy::link {

struct Question {
  enum Kind : uint8_t { Definer, UserCount, Users, UncheckedCallers };
  uint8_t Asks = Definer;
  Symbol About;
  std::string From;
  bool OnlyWriters = false;
  uint64_t Answer = 0;
};

template <typename Archive> void fields(Archive &Pass, Question &Q) {
  Pass(Q.Asks, Q.About.Key, Q.About.Class, Q.About.Name, Q.From, Q.OnlyWriters, Q.Answer);
}

class ProjectLibrary final : public Library {
public:
  ProjectLibrary(const project::Job &Unit, Catalog &Sources, ImageStore &Images)
      : Unit(Unit), Sources(Sources), Images(Images) {}

  const Image *definerOf(const Symbol &Wanted, StringRef From) override;
  size_t countUsersOf(const Symbol &Used, bool OnlyWriters) override;
  std::vector<const Image *> usersOf(const Symbol &Used, bool OnlyWriters) override;
  std::vector<const Image *> uncheckedCallers() override;

  /// Whether each of \p Earlier still has its answer.
  bool holds(ArrayRef<Question> Earlier);

  std::vector<Question> Asked;

private:
  using Files = SourceIndex::Files;
  /// Sets the answer, and gives the files that it speaks of.
  Files answer(Question &Open);
  Files findDefiner(Question &Open);
  Files takeNearest(Files All, Question &Open);
  std::vector<const Image *> ask(Question Open);

  const project::Job &Unit;
  Catalog &Sources;
  ImageStore &Images;
};

} // namespace cudatidy::link
