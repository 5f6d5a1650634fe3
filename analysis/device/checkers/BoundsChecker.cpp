// An access under an unknown condition counts only if that condition cannot be
// the very thing that keeps it safe.

#include "analysis/device/checkers/Checkers.h"

namespace cudatidy::device {
namespace {

class BoundsChecker {
public:
  explicit BoundsChecker(Inspection &Run)
      : Log(Run.Log), Facts(Run.Facts), Lost(Run.Lost), Found(Run.Found) {}

  void check(const Access &Made) {
    if (Done.contains(Made.Where.At))
      return;
    if (Made.Address.Region == 0)
      checkStray(Made);
    else if (!checkExtent(Made))
      checkAlignment(Made);
  }

private:
  void checkStray(const Access &Made);
  bool checkExtent(const Access &Made);
  bool isUnprotected(const Access &Made, unsigned Thread);
  bool admitsInsider(const Access &Made, Guard When) const;
  bool isGuardOnGrid(const Access &Made, unsigned Thread);
  bool hasGuardedSibling(const Access &Made, unsigned Thread) const;
  void checkAlignment(const Access &Made);
  Fault &report(FaultKind Kind, const Access &Made, unsigned Thread);

  const Trace &Log;
  Logic &Facts;
  Shortfalls &Lost;
  std::vector<Fault> &Found;
  llvm::DenseSet<const ir::Node *> Done;
  /// The access and the thread with which a place first left its object.
  llvm::DenseMap<const ir::Node *, std::pair<const Access *, unsigned>>
      Doubtful;
};

} // namespace

Fault &BoundsChecker::report(FaultKind Kind, const Access &Made,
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

void BoundsChecker::checkStray(const Access &Made) {
  const Guard *Certain = llvm::find(Made.Running, Always);
  if (Certain == Made.Running.end() || !Made.Address.isKnown())
    return;
  const unsigned Thread = Certain - Made.Running.begin();
  report(FaultKind::StrayAddress, Made, Thread).Amount =
      Made.Address.Terms[Thread].Number;
}

/// A condition that lets in a thread which stays inside the object is not there
/// to keep the others in:
///   if (verbose) tile[t + 1] = 0;
bool BoundsChecker::admitsInsider(const Access &Made, Guard When) const {
  if (llvm::count(Made.Running, Never) + llvm::count(Made.Running, When) !=
      Made.Running.width())
    return false;
  const Region &About = Log.Regions[Made.Address.Region];
  for (unsigned Other = 0; Other < Made.Address.Terms.width(); ++Other)
    if (Made.Running[Other] == When && Made.Address.Terms[Other].isKnown() &&
        !About.excludes(Made.Address.Terms[Other], Made.Size))
      return true;
  return false;
}

/// A guard that differs between blocks is on the place in the grid, and says
/// nothing about an object of the block's own:
///   if (blockIdx.x * blockDim.x + t < n) tile[t + 1] = 0;
/// It must be all that keeps the thread out, so it holds throughout a block if
/// it holds for the first thread of a later one. This does not:
///   if (blockIdx.x * blockDim.x + t < n && t < count) tile[t] = 0;
bool BoundsChecker::isGuardOnGrid(const Access &Made, unsigned Thread) {
  const auto [First, Earlier] =
      Doubtful.try_emplace(Made.Where.At, &Made, Thread).first->second;
  const Guard When = Made.Running[Thread], Before = First->Running[Earlier];
  auto Covers = [&](const Access &Later, Guard Own) {
    return Later.Running[0] != Never &&
           !Facts.isPossible(Facts.both(Later.Running[0], negate(Own)));
  };
  return First->Block != Made.Block && Earlier == Thread && Before != When &&
         !Facts.has(When, Logic::OnData) &&
         Facts.symbolsOf(Before) == Facts.symbolsOf(When) &&
         (Covers(Made, Before) || Covers(*First, When));
}

bool BoundsChecker::isUnprotected(const Access &Made, unsigned Thread) {
  const Guard When = Made.Running[Thread];
  if (When == Always)
    return true;
  if (!Facts.isPossible(When))
    return false;
  // Any unknown may be tied to the size of a buffer, and a loop's bound to that
  // of any array.
  if (!Facts.has(When, Logic::OnVague) && !Made.IsInDoubtfulRound &&
      Log.Regions[Made.Address.Region].In != Space::Global &&
      (admitsInsider(Made, When) || isGuardOnGrid(Made, Thread)))
    return true;
  Lost.veto(*Made.Where.At,
            "a test of unknowns may keep this access inside its object");
  return false;
}

/// A missing guard or factor leads a little way out of a buffer. Where trial
/// values lead far out, they are ones that the program never passes together:
///   cudaMalloc(&p, count * 4);           // `count` is `rows * width`, unseen.
///   fill<<<rows, 256>>>(p, width);
static bool discreditsTrials(const Region &About, int64_t Offset) {
  constexpr int64_t WidestElement = 8, BytesPastEnd = 16 << 10,
                    LargestBuffer = int64_t(1) << 31;
  return About.IsSizeTrial &&
         (*About.Bytes > LargestBuffer || Offset < -*About.Bytes / 2 ||
          Offset > *About.Bytes * WidestElement + BytesPastEnd);
}

/// A test that draws its line just at the end of an array shows that the block
/// is meant to have more threads than that has elements:
///   totals[t] = 0;    ...    if (t < 3) mean[t] = totals[t] / n;
bool BoundsChecker::hasGuardedSibling(const Access &Made,
                                      unsigned Thread) const {
  return Thread > 1 && llvm::any_of(Log.Accesses, [&](const Access &Other) {
           return Other.Address == Made.Address &&
                  Other.Running[Thread] == Never &&
                  Other.Running[Thread - 1] != Never &&
                  Other.Running[0] != Never;
         });
}

bool BoundsChecker::checkExtent(const Access &Made) {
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
    if (discreditsTrials(About, Made.Address.Terms[Thread].Number)) {
      Lost.veto(*Made.Where.At, "the trial values lead so far out of the "
                                "buffer that they cannot go together");
      return Done.insert(Made.Where.At).second;
    }
    // A caller may pad its tensor to whole vectors:
    //   if (i * 4 < n) x = reinterpret_cast<float4 *>(in)[i];
    if (About.IsSizeTrial && About.Alignment == 0 &&
        Made.Address.Terms[Thread].Number < *About.Bytes &&
        Made.Address.Terms[Thread].Number >= 0) {
      Lost.veto(*Made.Where.At, "the caller may pass only whole vectors");
      continue;
    }
    if ((std::exchange(IsFirst, false) || When == Always) &&
        isUnprotected(Made, Thread)) {
      Fault &Outside = report(FaultKind::OutOfBounds, Made, Thread);
      Outside.Amount = *About.Bytes;
      Outside.HasGuardedSibling = hasGuardedSibling(Made, Thread);
      Outside.IsSizeTrial = About.IsSizeTrial;
      return true;
    }
  }
  return false;
}

void BoundsChecker::checkAlignment(const Access &Made) {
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
    if (!Facts.isPossible(When))
      return;
    // A test for equality may well be one of the alignment:
    //   if (offset % 4 == 0) x = *(float4 *)(in + offset);
    if (Facts.has(When, Logic::OnEquality) || Facts.has(When, Logic::OnVague))
      return Lost.veto(*Made.Where.At,
                       "a test of unknowns may keep this access aligned");
    report(FaultKind::Misaligned, Made, Thread).Amount = Made.Alignment;
    return;
  }
}

void checkBounds(Inspection &Run) {
  BoundsChecker Checker(Run);
  for (const Access &Made : Run.Log.Accesses)
    Checker.check(Made);
}

} // namespace cudatidy::device
