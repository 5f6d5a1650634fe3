// The trials of fixing.

#include "driver/fix/Fixer.h"
#include "driver/report/FileAccess.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;
using namespace cudatidy::report;

namespace cudatidy::fix {

const Fix *Fixer::allowedFix(const Finding &Found) const {
  const Fix *Edits = fixOf(Found, Wanted.Notes);
  if (!Edits || (!Wanted.Errors && Failed.count(Found.Unit)))
    return nullptr;
  return any_of(*Edits,
                [&](const Edit &Each) {
                  return LeftAlone.count(Each.At.File) ||
                         !Run.isInProject(Each.At.File);
                })
             ? nullptr
             : Edits;
}

/// Finds the files that fixes would edit and must not.
Error Fixer::barFiles() {
  for (const std::string &Name : Files.ChangedMeanwhile)
    LeftAlone.try_emplace(Name, "it changed while it was analysed");
  std::set<std::string> Names;
  for (const Finding &Each : Current.Findings)
    if (const Fix *Edits = fixOf(Each, Wanted.Notes);
        Edits && (Wanted.Errors || !Failed.count(Each.Unit)))
      for (const Edit &One : *Edits) {
        const std::string &Name = One.At.File;
        if (!Run.isInProject(Name))
          LeftAlone.try_emplace(Name, "it lies outside the project");
        else if (Error Why = checkWritable(Files.pathOf(Name)))
          LeftAlone.try_emplace(Name, toString(std::move(Why)));
        if (!LeftAlone.count(Name))
          Names.insert(Name);
      }
  if (Names.empty())
    return Error::success();
  Expected<Report> All = Run.reportOnReaders(Names);
  if (!All || All->Failures.empty() || Wanted.Errors)
    return All.takeError();
  // A file that is broken already would not show that a fix breaks it.
  for (const std::string &Name : Names) {
    Expected<Report> OfOne = Run.reportOnReaders({Name});
    if (!OfOne)
      return OfOne.takeError();
    if (!OfOne->Failures.empty())
      LeftAlone[Name] = Files.shown(OfOne->Failures.front().Unit) +
                        " reads it and does not parse";
  }
  return Error::success();
}

/// Makes the fixes of the findings at \p Indices, less those that collide, and
/// then the fixes of the findings which that brings.
Error Fixer::settle(ArrayRef<size_t> Indices, Trial &Out) {
  // Only fixes that undo each other, or bring their finding back, need more.
  constexpr int MostPasses = 6;
  std::vector<size_t> Fixed;
  EditSet Next;
  for (const size_t I : Indices)
    if (const Fix *Edits = allowedFix(Current.Findings[I]);
        Edits && Next.add(*Edits))
      Fixed.push_back(I);
  for (int Pass = 1; !Next.empty(); ++Pass) {
    append(Out.Edits, std::exchange(Next, {}).applyTo(Files));
    if (Error Why = Run.report().moveInto(Out.Left))
      return Why;
    Out.Done.addFailures(Current, Out.Left, Files);
    if (Out.Done)
      break;
    Out.Origins =
        originsOf(Out.Left.Findings, Current.Findings, Out.Edits, Fixed);
    Harm Unfixed;
    for (const auto [Each, Origin] : zip(Out.Left.Findings, Out.Origins)) {
      if (Origin)
        continue;
      Unfixed.addFinding(Each, Files);
      if (const Fix *Edits = allowedFix(Each))
        Next.add(*Edits);
    }
    if (Pass == MostPasses && !Next.empty()) {
      Unfixed.Reason = "each fix there calls for another";
      Next = {};
    }
    if (Next.empty())
      Out.Done = std::move(Unfixed);
  }
  return Error::success();
}

/// Looks for harm that the run's own report would not show.
Error Fixer::checkReaders(Trial &Tried) {
  std::set<std::string> Names;
  for (const std::string &Name : make_first_range(Tried.Edits))
    Names.insert(Name);
  takeBack(Tried.Edits);
  Expected<Report> Before = Run.reportOnReaders(Names);
  if (!Before)
    return Before.takeError();
  for (const auto &[Name, Edited] : Tried.Edits)
    Files.replace(Name, Edited.result());
  Expected<Report> After = Run.reportOnReaders(Names);
  if (!After)
    return After.takeError();
  Tried.Done.addFailures(*Before, *After, Files);
  const auto Origins =
      originsOf(After->Findings, Before->Findings, Tried.Edits);
  for (const auto [Each, Origin] : zip(After->Findings, Origins))
    if (!Origin)
      Tried.Done.addFinding(Each, Files);
  return Error::success();
}

void Fixer::takeBack(const Changes &Edits) {
  for (const auto &[Name, Undone] : Edits)
    if (Made.count(Name))
      Files.replace(Name, Undone.Original);
    else
      Files.restore(Name);
}

void Fixer::keep(Trial Tried) {
  append(Made, std::move(Tried.Edits));
  Group Left;
  for (const std::optional<size_t> &Origin : Tried.Origins)
    if (Origin)
      Left.push_back(Ids[*Origin]);
  Ids = std::move(Left);
  Current = std::move(Tried.Left);
  Failed = Current.failedUnits();
}

/// Where in the current report those of \p Members are that are still there.
std::vector<size_t> Fixer::indicesOf(const Group &Members) const {
  const DenseSet<size_t> Sought(from_range, Members);
  std::vector<size_t> Indices;
  for (const auto [Index, Id] : enumerate(Ids))
    if (Sought.contains(Id))
      Indices.push_back(Index);
  return Indices;
}

Error Fixer::tryGroup(const Group &Members, std::vector<Group> &Waiting) {
  const std::vector<size_t> Indices = indicesOf(Members);
  Trial Tried;
  if (Error Why = settle(Indices, Tried); Why || Tried.Edits.empty())
    return Why;
  if (Error Why = Tried.Done ? Error::success() : checkReaders(Tried))
    return Why;
  if (!Tried.Done) {
    keep(std::move(Tried));
    return Error::success();
  }
  takeBack(Tried.Edits);
  if (Indices.size() == 1) {
    Refusals[Ids[Indices.front()]] = Tried.Done.Reason;
    return Error::success();
  }
  Group Suspects, Others;
  for (const size_t I : Indices) {
    const Finding &Each = Current.Findings[I];
    (Tried.Done.Sites.count({Each.Warning.At.File, Each.Id.Function}) ? Suspects
                                                                      : Others)
        .push_back(Ids[I]);
  }
  if (Suspects.empty() || Others.empty()) {
    append_range(Others, Suspects);
    Suspects = ArrayRef(Others).drop_front(Others.size() / 2).vec();
    Others.resize(Others.size() / 2);
  }
  append_values(Waiting, Suspects, Others);
  return Error::success();
}

Expected<Report> Fixer::run(Report Found) {
  Current = std::move(Found);
  Failed = Current.failedUnits();
  append_range(Ids, seq(Current.Findings.size()));
  // Each round refuses a fix or leaves fewer findings.
  while (true) {
    if (Error Why = barFiles())
      return Why;
    std::vector<Group> Waiting(1);
    for (const auto [Each, Id] : zip(Current.Findings, Ids))
      if (!Refusals.count(Id) && allowedFix(Each))
        Waiting.front().push_back(Id);
    if (Waiting.front().empty())
      break;
    while (!Waiting.empty()) {
      const Group Members = std::move(Waiting.back());
      Waiting.pop_back();
      if (Error Why = tryGroup(Members, Waiting))
        return Why;
    }
  }
  Report Left = Current;
  for (auto [Each, Id] : zip(Left.Findings, Ids))
    if (Refusals.count(Id)) {
      Each.Warning.Edits.clear();
      for (Message &Note : Each.Notes)
        Note.Edits.clear();
    }
  return Left;
}

std::vector<std::pair<Finding, std::string>> Fixer::refused() const {
  std::vector<std::pair<Finding, std::string>> All;
  for (const auto [Each, Id] : zip(Current.Findings, Ids))
    if (const auto Reason = Refusals.find(Id); Reason != Refusals.end())
      All.emplace_back(Each, Reason->second);
  return All;
}

bool Fixer::write() {
  bool WroteAll = true;
  for (auto Each = Made.begin(); Each != Made.end();) {
    const std::string &Name = Each->first;
    Error Why = replaceFile(Files.pathOf(Name), Files.text(Name).bytes(),
                            Each->second.Original);
    if (!Why) {
      ++Each;
      continue;
    }
    LeftAlone[Name] = toString(std::move(Why));
    Files.restore(Name);
    Each = Made.erase(Each);
    WroteAll = false;
  }
  return WroteAll;
}

} // namespace cudatidy::fix
