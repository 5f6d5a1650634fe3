#include "driver/link/ProjectLibrary.h"
#include "analysis/Budgets.h"
#include "llvm/ADT/StableHashing.h"

using namespace llvm;

namespace cudatidy::link {

ProjectLibrary::Files ProjectLibrary::findDefiner(Question &Open) {
  auto Defines = [&](const std::string &File) {
    for (const Export &Each : Images.exportsOf(Sources.jobFor(File, Unit)))
      if (Each.Key == Open.About.Key) {
        Open.Answer = stable_hash_combine(xxh3_64bits(File), Each.Hash);
        return true;
      }
    return false;
  };
  if (!Open.From.empty() && Defines(Open.From))
    return {Open.From};
  for (Files &Group : Sources.indexAround(Unit.File).definersOf(
           Open.About, Open.From.empty() ? Unit.File : Open.From, Unit.File)) {
    if (Group.size() <= budget::CandidateUnits)
      erase_if(Group, std::not_fn(Defines));
    if (Group.size() == 1)
      return std::move(Group);
    if (!Group.empty())
      break;
  }
  Open.Answer = 0;
  return {};
}

ProjectLibrary::Files ProjectLibrary::takeNearest(Files All, Question &Open) {
  All.resize(std::min(All.size(), budget::CandidateUnits));
  for (const std::string &File : All)
    for (const Export &Each : Images.exportsOf(Sources.jobFor(File, Unit)))
      Open.Answer =
          stable_hash_combine(Open.Answer, xxh3_64bits(File), Each.Hash);
  return All;
}

ProjectLibrary::Files ProjectLibrary::answer(Question &Open) {
  Open.Answer = 0;
  if (Open.Asks == Question::Definer)
    return findDefiner(Open);
  if (Open.Asks == Question::UncheckedCallers) {
    const Surroundings &Around = Sources.around();
    if (!Around.Changed.count(Unit.File))
      return {};
    Files All = Sources.indexAround(Unit.File).callersOf(Unit.File);
    erase_if(All, [&](auto &File) { return Around.Checked.count(File); });
    return takeNearest(std::move(All), Open);
  }
  const SourceIndex &Index = Sources.indexAround(Unit.File);
  Files All = Open.OnlyWriters ? Index.writersOf(Open.About, Unit.File)
                               : Index.usersOf(Open.About, Unit.File);
  if (Open.Asks == Question::Users)
    return takeNearest(std::move(All), Open);
  Open.Answer = std::min(All.size(), budget::CandidateUnits + 1);
  return {};
}

std::vector<const Image *> ProjectLibrary::ask(Question &Open) {
  std::vector<const Image *> Found;
  for (const std::string &File : answer(Open)) {
    const project::Job &Other = Sources.jobFor(File, Unit);
    Open.Summaries.push_back(Images.entryOf(Other));
    if (const Image *Stored = Images.imageOf(Other))
      Found.push_back(Stored);
  }
  return Found;
}

bool ProjectLibrary::holds(ArrayRef<Question> Earlier) {
  return all_of(Earlier, [&](const Question &Each) {
    Question Again = Each;
    answer(Again);
    return Again.Answer == Each.Answer;
  });
}

} // namespace cudatidy::link
