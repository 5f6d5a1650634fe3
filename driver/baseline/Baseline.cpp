// Pairs findings with entries, the surest pairs first. When one of several
// equal statements is new, that order leaves the new one unpaired.

#include "driver/baseline/Baseline.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <list>

using namespace llvm;
using namespace cudatidy::report;

namespace cudatidy::baseline {

Baseline baselineOf(const Report &Found) {
  Baseline Out{{}, Found.failedUnits()};
  for (const Finding &Each : Found.Findings)
    Out.Findings.push_back({Each.Warning.At.File, Each.Check, Each.Id});
  return Out;
}

namespace {

/// What two findings of one check must share to be paired.
enum Likeness { File = 1, Function = 2, Code = 4, Before = 8, After = 16 };

struct Pairing {
  using Filter = function_ref<bool(const Entry &Old, const Entry &New)>;

  Pairing(ArrayRef<Entry> Old, ArrayRef<Entry> New)
      : Old(Old), New(New), Used(Old.size()), Paired(New.size()) {}

  void pair(unsigned Shared, Filter Allowed = nullptr);

  ArrayRef<Entry> Old, New;
  BitVector Used, Paired;
};

} // namespace

static std::string keyOf(const Entry &Of, unsigned Shared) {
  auto Part = [&](Likeness Which, StringRef Text) {
    return Shared & Which ? Text : "";
  };
  return join_items('\0', Of.Check, Part(File, Of.File),
                    Part(Function, Of.Id.Function), Part(Before, Of.Id.Before),
                    Part(After, Of.Id.After), Part(Code, Of.Id.Code));
}

void Pairing::pair(unsigned Shared, Filter Allowed) {
  StringMap<std::list<size_t>> Free;
  for (const auto [I, Each] : enumerate(Old))
    if (!Used[I])
      Free[keyOf(Each, Shared)].push_back(I);
  for (size_t I = 0; I < New.size(); ++I) {
    if (Paired[I])
      continue;
    std::list<size_t> &Alike = Free[keyOf(New[I], Shared)];
    const auto Match = find_if(
        Alike, [&](size_t J) { return !Allowed || Allowed(Old[J], New[I]); });
    if (Match == Alike.end())
      continue;
    Used.set(*Match);
    Paired.set(I);
    Alike.erase(Match);
  }
}

/// As when a call has been wrapped in a checking macro.
static bool isWrapped(const Entry &Old, const Entry &New) {
  return StringRef(New.Id.Code).contains("(" + Old.Id.Code + ")");
}

/// Which of \p Found the entries account for.
static BitVector known(ArrayRef<Entry> Entries, ArrayRef<Entry> Found,
                       Workspace &Files) {
  Pairing Pairs(Entries, Found);
  // The statement may have moved to another function of its file.
  for (const unsigned Scope : {unsigned{File | Function}, unsigned{File}})
    for (const unsigned Around : {Before | After, +Before, +After, 0})
      Pairs.pair(Scope | Code | Around);
  Pairs.pair(File | Function, isWrapped);

  // Or with its function to another file. A copy is new, and so is a statement
  // like one that was fixed elsewhere. This goes by the old file's text, since
  // the run may not have analysed that file. A merge may have no files at all.
  auto HasMoved = [&](const Entry &Old, const Entry &New) {
    const SourceText &Former = Files.text(Old.File);
    return !Files.text(New.File).bytes().empty() &&
           (Former.bytes().empty() ||
            !Former.outline().defines(Old.Id.Function));
  };
  for (const unsigned Around : {Before | After, 0})
    Pairs.pair(Function | Code | Around, HasMoved);
  return Pairs.Paired;
}

static bool isKnown(const Failure &Failed, const Baseline &Known,
                    const Workspace &Files) {
  auto HasMoved = [&](StringRef Former) {
    return sys::path::filename(Former) == sys::path::filename(Failed.Unit) &&
           sys::fs::exists(Files.pathOf(Failed.Unit)) &&
           !sys::fs::exists(Files.pathOf(Former));
  };
  return Known.Failures.count(Failed.Unit) || any_of(Known.Failures, HasMoved);
}

void putAside(ArrayRef<Baseline> Known, Workspace &Files, Report &Found) {
  if (Known.empty())
    return;
  const Baseline Now = baselineOf(Found);
  BitVector Old(Found.Findings.size());
  for (const Baseline &Each : Known) {
    Old |= known(Each.Findings, Now.Findings, Files);
    for (const Failure &Failed : Found.Failures)
      if (isKnown(Failed, Each, Files))
        Found.KnownFailures.insert(Failed.Unit);
  }
  std::vector<Finding> New;
  for (const auto [I, Each] : enumerate(Found.Findings))
    if (Old[I])
      Found.KnownFindings.insert(Each.Fingerprint);
    else
      New.push_back(std::move(Each));
  Found.Findings = std::move(New);
  erase_if(Found.Failures, [&](const Failure &Failed) {
    return Found.KnownFailures.count(Failed.Unit);
  });
}

} // namespace cudatidy::baseline
