// Answers what the analysis of one job asks about the rest of the project.

#pragma once

#include "driver/link/Catalog.h"
#include "driver/link/ImageStore.h"

namespace cudatidy::link {

class ProjectLibrary final : public AskingLibrary {
public:
  ProjectLibrary(const project::Job &Unit, Catalog &Sources, ImageStore &Images)
      : Unit(Unit), Sources(Sources), Images(Images) {}

  /// Whether each of \p Earlier still has its answer.
  bool holds(ArrayRef<Question> Earlier);

private:
  using Files = SourceIndex::Files;
  /// Sets the answer, and gives the files that it speaks of.
  Files answer(Question &Open);
  Files findDefiner(Question &Open);
  Files takeNearest(Files All, Question &Open);
  std::vector<const Image *> ask(Question &Open) override;

  const project::Job &Unit;
  Catalog &Sources;
  ImageStore &Images;
};

} // namespace cudatidy::link
