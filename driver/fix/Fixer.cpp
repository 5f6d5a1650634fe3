// The passes of fixing.

#include "driver/fix/Fixer.h"
#include "driver/fix/Edits.h"
#include "driver/report/FileAccess.h"

using namespace llvm;
using namespace cudatidy::report;

namespace cudatidy::fix {

Fixer::Pass Fixer::plan(const Report &Found) {
  for (const std::string &Name : Files.ChangedMeanwhile)
    LeftAlone.try_emplace(Name, "it changed while it was analysed");
  const std::set<std::string> Failed = Found.failedUnits();
  auto IsBarred = [&](const Edit &Each) {
    return LeftAlone.count(Each.At.File) > 0;
  };
  EditSet Taken;
  Pass Planned;
  for (const Finding &Each : Found.Findings)
    if (const Fix *Edits = fixOf(Each, Wanted.Notes);
        Edits && (Wanted.Errors || !Failed.count(Each.Unit)) &&
        none_of(*Edits, IsBarred) && Taken.add(*Edits))
      ++Planned[Edits->front().At.File].Fixes;
  for (auto &[Name, Edits] : Taken.byFile()) {
    Planned[Name].Original = Files.text(Name).bytes();
    Planned[Name].Edits = std::move(Edits);
  }
  return Planned;
}

void Fixer::keep(Pass Done) {
  for (auto &[Name, Later] : Done) {
    const auto [Earlier, IsFirst] = Changes.try_emplace(Name, Later);
    if (IsFirst)
      continue;
    Earlier->second.Edits = Earlier->second.Edits.merge(Later.Edits);
    Earlier->second.Fixes += Later.Fixes;
  }
}

/// Undoes all of \p Done, and bars the file that is likeliest to be at fault.
/// If that was the wrong one, the next pass comes here again.
void Fixer::takeBack(const Pass &Done, const Failure &Broken) {
  const std::string &Suspect =
      Done.count(Broken.At.File) ? Broken.At.File : Broken.Unit;
  for (const auto &[Name, Undone] : Done) {
    Files.replace(Name, Undone.Original);
    if (Name == Suspect || !Done.count(Suspect))
      LeftAlone[Name] = "with its fixes " + Files.shown(Broken.Unit) +
                        " would not parse: " + Broken.Cause;
  }
}

static std::vector<Failure> newFailures(const Report &Before,
                                        const Report &After) {
  std::vector<Failure> Failures = After.Failures;
  // A baseline may still list a file that has been mended since.
  for (const std::string &Unit : After.KnownFailures)
    Failures.push_back({Unit, {Unit}, "a new error"});
  erase_if(Failures, [Old = Before.failedUnits()](const Failure &Each) {
    return Old.count(Each.Unit);
  });
  return Failures;
}

Expected<Report> Fixer::run(Report Found, Analyse Again) {
  // Only fixes that undo each other, or bring their own finding back, get here.
  constexpr int MostPasses = 16;
  for (int Passes = 0; Passes < MostPasses;) {
    Pass Planned = plan(Found);
    if (Planned.empty())
      return Found;
    for (const auto &[Name, Each] : Planned)
      Files.replace(Name, cantFail(clang::tooling::applyAllReplacements(
                              Each.Original, Each.Edits)));
    Expected<Report> Left = Again();
    if (!Left)
      return Left;
    if (const std::vector<Failure> Broken = newFailures(Found, *Left);
        !Broken.empty()) {
      for (const Failure &Each : Broken)
        takeBack(Planned, Each);
      continue;
    }
    keep(std::move(Planned));
    Found = std::move(*Left);
    ++Passes;
  }
  const Pass Endless = plan(Found);
  for (const std::string &Name : make_first_range(Endless)) {
    LeftAlone[Name] = "its fixes never come to an end";
    Changes.erase(Name);
    Files.restore(Name);
  }
  return Again();
}

bool Fixer::write() {
  bool WroteAll = true;
  for (auto Each = Changes.begin(); Each != Changes.end();) {
    const std::string &Name = Each->first;
    Error Failed = replaceFile(Files.pathOf(Name), Files.text(Name).bytes(),
                               Each->second.Original);
    if (!Failed) {
      ++Each;
      continue;
    }
    LeftAlone[Name] = toString(std::move(Failed));
    Files.restore(Name);
    Each = Changes.erase(Each);
    WroteAll = false;
  }
  return WroteAll;
}

} // namespace cudatidy::fix
