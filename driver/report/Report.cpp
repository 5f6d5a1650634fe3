// Orders and merges reports.

#include "driver/report/Report.h"
#include "driver/lint/Result.h"
#include "llvm/ADT/STLExtras.h"
#include <map>

using namespace llvm;

namespace cudatidy::report {

static auto placeKey(const Span &At) {
  return std::tie(At.File, At.Begin.Line, At.Begin.Column);
}

bool operator==(const Edit &A, const Edit &B) {
  return placeKey(A.At) == placeKey(B.At) &&
         A.At.End.Offset == B.At.End.Offset && A.Text == B.Text;
}

/// The story is that of the first main file, whichever shard that was in.
static void join(Finding &Kept, const Finding &Other) {
  // What one unit shows to be worse is that bad.
  if (Kept.More.Level != Other.More.Level) {
    if (Kept.More.Level < Other.More.Level)
      Kept = Other;
    return;
  }
  // A unit that has only linked the code cannot make a fix for it.
  if (auto IsOwn = [](const Finding &F) { return F.Unit == F.Warning.At.File; };
      IsOwn(Kept) != IsOwn(Other)) {
    if (IsOwn(Other))
      Kept = Other;
    return;
  }
  // A header's fix may name a macro that only one of its includers has.
  const bool Agree = Kept.Warning.Edits == Other.Warning.Edits;
  if (Other.Unit < Kept.Unit)
    Kept = Other;
  if (!Agree)
    Kept.Warning.Edits.clear();
}

void Report::normalize() {
  lint::unite(Functions);
  lint::keepOneOfEach(
      Findings,
      [](const Finding &F) {
        return std::tuple_cat(placeKey(F.Warning.At), std::tie(F.Check));
      },
      join);
  lint::keepOneOfEach(Failures,
                      [](const Failure &F) { return std::tie(F.Unit); });
  lint::keepOneOfEach(GivenUpOn,
                      [](const GivenUp &G) { return placeKey(G.At); });
  lint::keepOneOfEach(LeftOut,
                      [](const Omission &O) { return std::tie(O.File); });
  // One shard may cover a header that another does not include.
  erase_if(LeftOut, [&](const Omission &O) { return Covered.count(O.File); });
  // A header's finding can be old to one shard and new to another.
  for (const Finding &Shown : Findings)
    KnownFindings.erase(Shown.Fingerprint);
}

std::set<std::string> Report::failedUnits() const {
  std::set<std::string> Failed = KnownFailures;
  for (const Failure &Each : Failures)
    Failed.insert(Each.Unit);
  return Failed;
}

size_t Report::checkedFiles() const {
  return Units.size() - count_if(LeftOut, [&](const Omission &Each) {
           return Units.count(Each.File);
         });
}

bool Report::isComplete() const {
  return Failures.empty() && !isVoid() && !IsInterrupted &&
         none_of(LeftOut, std::mem_fn(&Omission::IsError));
}

static Error checkComplete(ArrayRef<Report> Parts) {
  const unsigned Count = Parts.front().Part.Count;
  std::set<unsigned> Seen;
  auto Fault = [&](unsigned Index, StringRef What) {
    return createStringError("shard " + Twine(Index) + "/" + Twine(Count) +
                             " is " + What);
  };
  for (const Report &Each : Parts) {
    if (Each.Part.Count != Count)
      return createStringError(
          "the reports come from runs with different numbers of shards");
    // Reports of whole runs, such as of several builds, merge freely.
    if (!Seen.insert(Each.Part.Index).second && Count > 1)
      return Fault(Each.Part.Index, "given twice");
  }
  for (unsigned Index = 1; Index <= Count; ++Index)
    if (!Seen.count(Index))
      return Fault(Index, "missing");
  return Error::success();
}

Expected<Report> merge(ArrayRef<Report> Parts) {
  if (Error Failed = checkComplete(Parts))
    return Failed;
  Report All;
  All.MayBeEmpty = any_of(Parts, std::mem_fn(&Report::MayBeEmpty));
  All.IsInterrupted = any_of(Parts, std::mem_fn(&Report::IsInterrupted));
  for (const Report &Each : Parts) {
    append_range(All.Findings, Each.Findings);
    append_range(All.Failures, Each.Failures);
    append_range(All.GivenUpOn, Each.GivenUpOn);
    append_range(All.LeftOut, Each.LeftOut);
    append_range(All.Functions, Each.Functions);
    for (const auto Names : {&Report::Units, &Report::Covered, &Report::Caveats,
                             &Report::KnownFindings, &Report::KnownFailures})
      (All.*Names).insert((Each.*Names).begin(), (Each.*Names).end());
  }
  All.normalize();
  return All;
}

const Fix *fixOf(const Finding &Found, bool FromNotes) {
  if (!Found.Warning.Edits.empty())
    return &Found.Warning.Edits;
  auto HasFix = [](const Message &Note) { return !Note.Edits.empty(); };
  if (!FromNotes || count_if(Found.Notes, HasFix) != 1)
    return nullptr;
  return &find_if(Found.Notes, HasFix)->Edits;
}

} // namespace cudatidy::report
