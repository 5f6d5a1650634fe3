// An access under an unknown condition counts only if that condition cannot be
// the very thing that keeps it safe.

#include "analysis/device/Bounds.h"

namespace cudatidy::device {
namespace {

class AccessChecker {
public:
  AccessChecker(const Trace &Log, Logic &Facts, std::vector<Fault> &Found)
      : Log(Log), Facts(Facts), Found(Found) {}

  void check(const Access &Made) {
    if (Done.contains(Made.Where.At))
      return;
    if (Made.Address.Region == 0)
      checkStray(Made);
    else if (!checkBounds(Made))
      checkAlignment(Made);
  }

private:
  void checkStray(const Access &Made);
  bool checkBounds(const Access &Made);
  bool isUnprotected(const Access &Made, unsigned Thread);
  void checkAlignment(const Access &Made);
  Fault &report(FaultKind Kind, const Access &Made, unsigned Thread);

  const Trace &Log;
  Logic &Facts;
  std::vector<Fault> &Found;
  llvm::DenseSet<const Stmt *> Done;
  /// The block and condition under which a place first left its object.
  llvm::DenseMap<const Stmt *, std::tuple<unsigned, unsigned, Guard>> Doubtful;
};

} // namespace

Fault &AccessChecker::report(FaultKind Kind, const Access &Made,
                             unsigned Thread) {
  const Region &About = Log.Regions[Made.Address.Region];
  Done.insert(Made.Where.At);
  return Found.emplace_back(Fault{Kind,
                                  Log.witness(Made, Thread),
                                  {},
                                  About.Origin,
                                  About.Name,
                                  About.nameOf(Made.Address.Terms[Thread])});
}

void AccessChecker::checkStray(const Access &Made) {
  const Guard *Certain = llvm::find(Made.Running, Always);
  if (Certain == Made.Running.end() || !Made.Address.isKnown())
    return;
  const unsigned Thread = Certain - Made.Running.begin();
  report(FaultKind::StrayAddress, Made, Thread).Amount =
      Made.Address.Terms[Thread].Number;
}

bool AccessChecker::isUnprotected(const Access &Made, unsigned Thread) {
  const Guard When = Made.Running[Thread];
  if (When == Always)
    return true;
  if (Facts.has(When, Logic::OnVague) || !Facts.isPossible(When))
    return false;
  // The same condition admits a thread that stays inside.
  const Region &About = Log.Regions[Made.Address.Region];
  for (unsigned Other = 0; Other < Made.Address.Terms.width(); ++Other)
    if (Made.Running[Other] == When && About.In != Space::Global &&
        Made.Address.Terms[Other].isKnown() &&
        !About.excludes(Made.Address.Terms[Other], Made.Size) &&
        llvm::count(Made.Running, Never) + llvm::count(Made.Running, When) ==
            Made.Running.width() &&
        !Made.IsInDoubtfulRound)
      return true;
  // A guard that differs between blocks is on the place in the grid, and says
  // nothing about an object of the block's own.
  const auto [Block, Earlier, Before] =
      Doubtful.try_emplace(Made.Where.At, Made.Block, Thread, When)
          .first->second;
  return About.In != Space::Global && Block != Made.Block &&
         Earlier == Thread && Before != When && !Made.IsInDoubtfulRound &&
         !Facts.has(When, Logic::OnData) &&
         Facts.symbolsOf(Before) == Facts.symbolsOf(When);
}

/// A missing guard or factor leads a little way out of a buffer. Where trial
/// values lead far out, they are ones that the program never passes together.
static bool discreditsTrials(const Region &About, int64_t Offset) {
  constexpr int64_t WidestElement = 8, BytesPastEnd = 16 << 10,
                    LargestBuffer = int64_t(1) << 31;
  return About.IsSizeTrial &&
         (*About.Bytes > LargestBuffer || Offset < -*About.Bytes / 2 ||
          Offset > *About.Bytes * WidestElement + BytesPastEnd);
}

bool AccessChecker::checkBounds(const Access &Made) {
  const Region &About = Log.Regions[Made.Address.Region];
  if (!About.Bytes)
    return false;
  const unsigned Width =
      std::max(Made.Address.Terms.width(), Made.Running.width());
  bool IsFirst = true;
  for (unsigned Thread = 0; Thread < Width; ++Thread) {
    const Guard When = Made.Running[Thread];
    if (When == Never || !About.excludes(Made.Address.Terms[Thread], Made.Size))
      continue;
    if (discreditsTrials(About, Made.Address.Terms[Thread].Number))
      return Done.insert(Made.Where.At).second;
    if ((std::exchange(IsFirst, false) || When == Always) &&
        isUnprotected(Made, Thread)) {
      Fault &Outside = report(FaultKind::OutOfBounds, Made, Thread);
      Outside.Amount = *About.Bytes;
      Outside.IsSizeTrial = About.IsSizeTrial;
      return true;
    }
  }
  return false;
}

void AccessChecker::checkAlignment(const Access &Made) {
  const Region &About = Log.Regions[Made.Address.Region];
  const uint64_t Mask = Made.Alignment - 1;
  if (Mask == 0)
    return;
  // Where the start is not known, two addresses that disagree show the fault.
  std::optional<Term> Reference;
  if (About.Alignment != 0)
    Reference = Term{};
  const bool IsUnknownAligned = (Made.Address.Multiple & Mask) == 0;
  for (unsigned Thread = 0; Thread < Made.Address.Terms.width(); ++Thread) {
    const Term Offset = Made.Address.Terms[Thread];
    const Guard When = Made.Address.isUniform()
                           ? *llvm::max_element(Made.Running)
                           : Made.Running[Thread];
    if (When == Never)
      continue;
    if (!Reference)
      Reference = Offset;
    const Term Apart = Offset - *Reference;
    if ((Apart.Number & Mask) == 0 || !(Apart.isKnown() || IsUnknownAligned))
      continue;
    // A test for equality may well be one of the alignment.
    if (Facts.has(When, Logic::OnEquality) || Facts.has(When, Logic::OnVague) ||
        !Facts.isPossible(When))
      return;
    report(FaultKind::Misaligned, Made, Thread).Amount = Made.Alignment;
    return;
  }
}

void findBadAccesses(const Trace &Log, Logic &Facts,
                     std::vector<Fault> &Found) {
  AccessChecker Checker(Log, Facts, Found);
  for (const Access &Made : Log.Accesses)
    Checker.check(Made);
}

} // namespace cudatidy::device
