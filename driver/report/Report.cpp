// Orders and merges reports.

#include "driver/report/Report.h"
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

/// Sorts \p Items by key, and has \p Join fold those with one key into the
/// first.
template <typename Item, typename KeyOf>
static void keepOneOfEach(std::vector<Item> &Items, KeyOf Key,
                          void (*Join)(Item &, const Item &) = nullptr) {
  std::map<decltype(Key(Items.front())), Item> Kept;
  for (const Item &Each : Items)
    if (const auto [Entry, IsNew] = Kept.try_emplace(Key(Each), Each);
        !IsNew && Join)
      Join(Entry->second, Each);
  std::vector<Item> Sorted;
  for (Item &Each : make_second_range(Kept))
    Sorted.push_back(std::move(Each));
  Items = std::move(Sorted);
}

/// The story is that of the first main file, whichever shard that was in.
static void join(Finding &Kept, const Finding &Other) {
  // A header's fix may name a macro that only one of its includers has.
  const bool Agree = Kept.Warning.Edits == Other.Warning.Edits;
  if (Other.Unit < Kept.Unit)
    Kept = Other;
  if (!Agree)
    Kept.Warning.Edits.clear();
}

void Report::normalize() {
  keepOneOfEach(
      Findings,
      [](const Finding &F) {
        return std::tuple_cat(placeKey(F.Warning.At), std::tie(F.Check));
      },
      join);
  keepOneOfEach(Failures, [](const Failure &F) { return std::tie(F.Unit); });
  keepOneOfEach(GivenUpOn, [](const GivenUp &G) { return placeKey(G.At); });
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
  for (const Report &Each : Parts) {
    append_range(All.Findings, Each.Findings);
    append_range(All.Failures, Each.Failures);
    append_range(All.GivenUpOn, Each.GivenUpOn);
    for (const auto Names :
         {&Report::Units, &Report::KnownFindings, &Report::KnownFailures})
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
