// Pairs findings with entries, the surest pairs first. When one of several
// equal statements is new, that order leaves the new one unpaired.

#include "driver/baseline/Baseline.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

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
  using Filter = function_ref<bool(const Entry &)>;

  Pairing(ArrayRef<Entry> Old, ArrayRef<Entry> New)
      : Old(Old), New(New), Used(Old.size()), Paired(New.size()) {}

  /// Gives each entry the Code that has its strings joined.
  void joinStrings();

  /// Pairs what is still free, of the old entries those that \p Allowed takes.
  void pair(unsigned Shared, Filter Allowed = nullptr);

  std::vector<Entry> Old, New;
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

void Pairing::joinStrings() {
  // A long statement is stored with a hash, so only a finding can translate it.
  StringMap<std::string> Joined;
  for (const Entry &Each : New)
    if (!Each.Id.SplitCode.empty())
      Joined[Each.Id.SplitCode] = Each.Id.Code;
  for (Entry &Each : concat<Entry>(Old, New)) {
    const auto Known = Joined.find(Each.Id.Code);
    Each.Id.Code =
        Known == Joined.end() ? withStringsJoined(Each.Id.Code) : Known->second;
  }
}

void Pairing::pair(unsigned Shared, Filter Allowed) {
  StringMap<SmallVector<size_t, 1>> Free;
  for (const size_t I : reverse(seq(Old.size())))
    if (!Used[I] && (!Allowed || Allowed(Old[I])))
      Free[keyOf(Old[I], Shared)].push_back(I);
  for (const size_t I : seq(New.size())) {
    if (Paired[I])
      continue;
    if (auto &Alike = Free[keyOf(New[I], Shared)]; !Alike.empty()) {
      Used.set(Alike.pop_back_val());
      Paired.set(I);
    }
  }
}

/// `f(x)` for `CHECK(f(x))`.
static std::string unwrapped(StringRef Code) {
  StringRef Inner = Code.split('(').second;
  return (Inner.consume_back(")") ? Inner : Code).str();
}

/// Pairs each of \p Found with the entry that accounts for it, if there is one.
static Pairing pairAll(ArrayRef<Entry> Entries, ArrayRef<Entry> Found,
                       Workspace &Files) {
  Pairing Pairs(Entries, Found);
  Pairs.joinStrings();
  constexpr unsigned Everything = File | Function | Code | Before | After;
  Pairs.pair(Everything);

  // A statement that is still in its place with no finding has been mended, so
  // an equal one elsewhere is not it.
  StringSet<> Reported;
  for (const Entry &Each : Pairs.New)
    Reported.insert(keyOf(Each, Everything));
  auto MayHaveMoved = [&](const Entry &Old) {
    return Reported.contains(keyOf(Old, Everything)) ||
           !Files.text(Old.File).statements().stillHas(Old.Id);
  };
  // It may have moved to another function of its file.
  for (const unsigned Scope : {unsigned{File | Function}, unsigned{File}})
    for (const unsigned Around : {Before | After, +Before, +After, 0})
      if (!Pairs.Paired.all())
        Pairs.pair(Scope | Code | Around, MayHaveMoved);

  // Or with its function to another file. A copy is new, and so is a statement
  // like one that was fixed elsewhere. This goes by the old file's text, since
  // the run may not have analysed that file. A merge may have no files at all.
  auto HasLeft = [&](const Entry &Old) {
    const SourceText &Former = Files.text(Old.File);
    return Former.bytes().empty() ||
           !Former.statements().defines(Old.Id.Function);
  };
  if (!Pairs.Paired.all() && !Files.text(Found.front().File).bytes().empty())
    for (const unsigned Around : {Before | After, 0})
      Pairs.pair(Function | Code | Around, HasLeft);

  // Fixing a dropped status must not make the call's other findings new.
  for (Entry &Each : Pairs.New)
    Each.Id.Code = unwrapped(Each.Id.Code);
  Pairs.pair(File | Function | Code);
  return Pairs;
}

std::vector<Entry> unpaired(ArrayRef<Entry> Entries, ArrayRef<Entry> Found,
                            Workspace &Files) {
  const BitVector Used = pairAll(Entries, Found, Files).Used;
  std::vector<Entry> Left;
  for (const auto [I, Each] : enumerate(Entries))
    if (!Used[I])
      Left.push_back(Each);
  return Left;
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
    Old |= pairAll(Each.Findings, Now.Findings, Files).Paired;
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
