// Runs the jobs that need it, and describes all results.

#include "driver/IncrementalRun.h"
#include "driver/report/Describe.h"
#include "driver/report/Summary.h"

using namespace llvm;

namespace cudatidy::driver {

bool IncrementalRun::isOutdated(const lint::Result &Found) const {
  auto TextIn = [](const lint::Overlay &Texts, const std::string &File) {
    const auto Entry = Texts.find(File);
    return Entry == Texts.end() ? std::optional<StringRef>() : Entry->second;
  };
  return any_of(Found.Sources, [&](const lint::Source &Read) {
    return TextIn(Analysed, Read.File) != TextIn(Files.overlay(), Read.File);
  });
}

Expected<report::Report> IncrementalRun::report() {
  const bool IsFirst = Results.empty();
  Results.resize(Jobs.size());
  std::vector<project::Job> Due;
  std::vector<lint::Result *> Slots;
  for (auto [Job, Found] : zip(Jobs, Results))
    if (IsFirst || isOutdated(Found)) {
      Due.push_back(Job);
      Slots.push_back(&Found);
    }

  report::Progress Line(Due.size());
  auto Update = [&](const project::Job &Job, size_t Ended) {
    if (ShowProgress)
      Line.update(Ended, Job.File);
  };
  Expected<lint::Run> Done = lint::runJobs(Due, Update, Files.overlay());
  if (!Done)
    return Done.takeError();
  Analysed = Files.overlay();
  for (auto [Slot, Found] : zip(Slots, Done->OfJob)) {
    // A job that crashed cannot say what it read.
    if (Found.Sources.empty())
      Found.Sources = std::move(Slot->Sources);
    *Slot = std::move(Found);
  }

  report::Report All;
  for (const auto [Job, Found] : zip(Jobs, Results))
    report::describe(Job.File, Found, Files, All);
  All.normalize();
  return All;
}

} // namespace cudatidy::driver
