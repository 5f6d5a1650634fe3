// A run that assumes nothing is believed in full. A run that rests on a guessed
// shape or on made-up numbers is believed only for some kinds of fault, and
// mostly only if other guesses show the same fault.

#include "analysis/device/Examiner.h"
#include "analysis/device/Shapes.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace cudatidy::device {

static bool isSame(const Fault &A, const Fault &B) {
  if (A.Kind != B.Kind)
    return false;
  auto At = [](const Witness &W) { return placeOf(W.At); };
  if (A.Kind <= FaultKind::HarmfulExit)
    return At(A.Other) == At(B.Other);
  if (A.Kind == FaultKind::SharedRace || A.Kind == FaultKind::GlobalRace)
    return std::minmax({At(A.Main), At(A.Other)}) ==
           std::minmax({At(B.Main), At(B.Other)});
  return At(A.Main) == At(B.Main);
}

/// Under another guess, an access may race with another partner.
static bool bearsOut(const Fault &Again, const Fault &Seen) {
  return isSame(Again, Seen) ||
         (Again.Kind == FaultKind::SharedRace && Seen.Kind == Again.Kind &&
          Again.Object == Seen.Object &&
          (Again.Main.At == Seen.Main.At || Again.Other.At == Seen.Other.At));
}

/// Whether \p Seen is about which threads come to a place.
static bool isAboutPresence(const Fault &Seen) {
  return Seen.Kind <= FaultKind::HarmfulExit ||
         Seen.Kind == FaultKind::AbsentLane ||
         Seen.Kind == FaultKind::AbsentSource;
}

/// Whether a ragged length keeps some thread from a write that others need.
static bool isOwedWrite(const Fault &Seen) {
  return Seen.Kind == FaultKind::HarmfulExit ||
         (Seen.Kind == FaultKind::UninitializedRead && Seen.Other.At);
}

static Fit fitOf(const Outcome &Seen) {
  if (Seen.Traps)
    return Fit::Fails;
  if (llvm::any_of(Seen.Faults, [](const Fault &Each) {
        return Each.Kind == FaultKind::OutOfBounds;
      }))
    return Fit::Overruns;
  return Seen.Misfits ? Fit::Doubtful : Fit::Good;
}

Scenario Examiner::scenario(const Launch *From, Triple Block,
                            bool IsGuess) const {
  return {{Function, From, Block, IsGuess}};
}

/// Empty if the steps have run out.
std::optional<Outcome> Examiner::attempt(Scenario Given) {
  if (Steps >= StepsPerKernel)
    return std::nullopt;
  Given.MostSteps = std::min(StepsPerRun, StepsPerKernel - Steps);
  Outcome Seen = run(Reader, Given);
  Steps += Seen.Steps;
  IsFinished |= Seen.IsFinished;
  return Seen;
}

bool Examiner::isNew(const Fault &Seen) const {
  return llvm::none_of(Found,
                       [&](const Fault &Known) { return isSame(Known, Seen); });
}

void Examiner::keep(ArrayRef<Fault> Faults, Filter Believed) {
  for (const Fault &Seen : Faults)
    if (Believed(Seen) && isNew(Seen))
      Found.push_back(Seen);
}

/// Drops those of \p Faults that one of \p Others does not show, though it fits
/// well enough. Where the steps run out, two that have agreed are enough.
void Examiner::confirm(std::vector<Fault> &Faults, ArrayRef<Scenario> Others,
                       Fit Needed) {
  unsigned Agreed = 0;
  for (const Scenario &Other : Others) {
    if (Faults.empty())
      return;
    const std::optional<Outcome> Seen = attempt(Other);
    if (Agreed >= 2 && !(Seen && Seen->IsFinished))
      return;
    if (!Seen)
      return Faults.clear();
    if (fitOf(*Seen) < Needed)
      continue;
    llvm::erase_if(Faults, [&](const Fault &Each) {
      return llvm::none_of(Seen->Faults, [&](const Fault &Again) {
        return bearsOut(Again, Each);
      });
    });
    ++Agreed;
  }
}

/// Empty unless the block is known and legal.
static std::optional<Triple> blockOf(const Launch &From, bool UsesTrials) {
  Triple Block{};
  for (auto [Size, Given] : llvm::zip(Block, From.Block))
    if (Given && (UsesTrials || !Given->IsTrial))
      Size = std::clamp<int64_t>(Given->Value, 0, MaxThreadsPerBlock + 1);
  if (threadsIn(Block) == 0 || threadsIn(Block) > MaxThreadsPerBlock)
    return std::nullopt;
  return Block;
}

bool Examiner::examine(ArrayRef<const Launch *> Launches) {
  if (Uses.BarrierUnderBranch)
    examineBranches();
  const bool HasSeveralBlocks = llvm::any_of(Launches, [&](const Launch *From) {
    return blockOf(*From, false) != blockOf(*Launches.front(), false);
  });
  for (const Launch *From : Launches)
    if (!HasSeveralBlocks || !mayBeMeantForAnother(*From, Reader.program()))
      examineLaunch(*From);
  if (!Examined.empty())
    return IsFinished;

  // The caller of a device function may pass each thread its own index.
  const bool KnowsItsThreads =
      Uses.ThreadAxes[0] &&
      llvm::none_of(Function->parameters(), [](const ParmVarDecl *Parameter) {
        return Parameter->getType()->isIntegerType();
      });
  examineGuesses(nullptr, [&](const Fault &Seen) {
    if (const auto *Loop = dyn_cast_or_null<ForStmt>(Seen.Other.At);
        Loop && Loop->getCond() && Loop->getCond()->isValueDependent())
      return false; // The template's arguments may make the trips even.
    return isKernel(Function) || isAboutPresence(Seen) ||
           Seen.Kind == FaultKind::BadWidth ||
           Seen.Kind == FaultKind::UncheckedAllocation ||
           (Seen.Kind == FaultKind::SharedRace && KnowsItsThreads);
  });
  return IsFinished;
}

/// No launch excuses a branch around a barrier, so this run ignores them all
/// and takes the largest block that the kernel admits.
void Examiner::examineBranches() {
  std::vector<Triple> Shapes = likelyShapes(Function, Uses, nullptr);
  llvm::sort(Shapes, [](Triple A, Triple B) {
    return std::pair(threadsIn(A), A) > std::pair(threadsIn(B), B);
  });
  for (const Triple Shape : Shapes) {
    Scenario Given = scenario(nullptr, Shape, true);
    Given.IsForBarriers = true;
    const std::optional<Outcome> Seen = attempt(Given);
    auto IsBranch = [](const Fault &Each) {
      return Each.Kind == FaultKind::DivergentBarrier &&
             isBranch(Each.Other.At);
    };
    if (!Seen || (!Seen->Traps && llvm::none_of(Seen->Faults, IsBranch)))
      return;
    if (fitOf(*Seen) >= Fit::Doubtful || Shape == Shapes.back())
      return keep(Seen->Faults, IsBranch);
  }
}

namespace {

/// Hashes the exact numbers of a launch, and notices trial values.
struct LaunchDigest {
  llvm::hash_code Exact{0};
  bool HasTrials = false;

  explicit LaunchDigest(const Launch &From) {
    for (const MaybeNumber &Number :
         llvm::concat<const MaybeNumber>(From.Grid, From.Block))
      add(Number);
    add(From.SharedBytes);
    for (const LaunchValue &Argument : From.Arguments)
      add(Argument);
    for (const LaunchBuffer &Buffer : From.Buffers) {
      add(Buffer.Bytes);
      Exact = llvm::hash_combine(Exact, Buffer.IsUninitialized,
                                 Buffer.FilledBytes, Buffer.ReadBack);
    }
  }

  void add(const MaybeNumber &Number) {
    const bool IsExact = Number && !Number->IsTrial;
    HasTrials |= Number && Number->IsTrial;
    Exact = llvm::hash_combine(Exact, IsExact, IsExact ? Number->Value : 0);
  }

  void add(const LaunchValue &Argument) {
    add(Argument.Integer);
    add(Argument.Offset);
    Exact = llvm::hash_combine(Exact, Argument.Buffer, Argument.BlockAxis);
    for (const auto &[Field, Member] : Argument.Members)
      add(Member);
  }
};

} // namespace

void Examiner::examineLaunch(const Launch &From) {
  const LaunchDigest Digest(From);
  const std::optional<Triple> TrialBlock =
      Digest.HasTrials ? blockOf(From, true) : std::nullopt;
  // Only the trial values keep what ties the block to the lengths.
  auto Believed = [&](const Fault &Seen) {
    return !TrialBlock || !isAboutPresence(Seen);
  };
  if (Examined.insert(Digest.Exact).second) {
    if (const std::optional<Triple> Block = blockOf(From, false)) {
      const Scenario Given = scenario(&From, *Block, false);
      if (const std::optional<Outcome> Seen = attempt(Given)) {
        keep(Seen->Faults, Believed);
        examineSamples(Given, *Seen, {});
      }
    } else {
      examineGuesses(&From, Believed);
    }
  }
  // Threads that do not cooperate can only overrun a buffer, or leave a gap in
  // it.
  if (!TrialBlock || (!Uses.Barrier && !Uses.WarpOperation &&
                      Uses.SharedVariables.empty() && From.Buffers.empty()))
    return;
  Scenario Given = scenario(&From, *TrialBlock, false);
  Given.UsesTrials = true;
  if (const std::optional<Outcome> Seen = attempt(Given); Seen && !Seen->Traps)
    keep(Seen->Faults, [](const Fault &Each) {
      return isAboutPresence(Each) || isOwedWrite(Each) || Each.IsSizeTrial;
    });
}

/// The first of \p Shapes that fits well, else the one that fits best.
std::optional<std::pair<Scenario, Outcome>>
Examiner::bestGuess(const Launch *From, ArrayRef<Triple> Shapes) {
  std::optional<std::pair<Scenario, Outcome>> Best;
  Fit Reached = Fit::Fails;
  for (const Triple Shape : Shapes) {
    // A single warp fits too easily: most of the code may not run at all.
    if (Reached == Fit::Doubtful && threadsIn(Shape) <= WarpSize)
      continue;
    const Scenario Given = scenario(From, Shape, true);
    std::optional<Outcome> Seen = attempt(Given);
    if (Seen && (!Best || fitOf(*Seen) > Reached)) {
      Reached = fitOf(*Seen);
      Best.emplace(Given, std::move(*Seen));
    }
    if (Reached == Fit::Good || Steps > StepsPerKernel / 4)
      break;
  }
  return Best;
}

void Examiner::examineGuesses(const Launch *From, Filter Believed) {
  std::vector<Triple> Shapes = likelyShapes(Function, Uses, From);
  auto Guess = bestGuess(From, Shapes);
  if (!Guess)
    return;
  auto &[Chosen, Best] = *Guess;
  const Fit Reached = fitOf(Best);
  llvm::erase(Shapes, Chosen.Block);
  std::vector<Fault> &Faults = Best.Faults;
  // Elements that no thread is meant to write tell of a wrong guess.
  llvm::erase_if(Faults, [&](const Fault &Each) {
    return !Believed(Each) || !isNew(Each) ||
           (Each.IsPartlyWritten && !isOwedWrite(Each));
  });
  // A kernel with a barrier is meant for more than one warp. So is one that
  // shares memory and has none at all.
  if (Reached >= Fit::Doubtful &&
      (Best.HasBlockBarrier ||
       (!Best.HasWarpBarrier && !Uses.SharedVariables.empty())))
    llvm::erase(Shapes, Triple{WarpSize, 1, 1});
  if (!llvm::is_contained(Uses.ThreadAxes, true) || Reached < Fit::Doubtful)
    confirm(Faults, scenario(From, {1, 1, 1}, true), Reached);
  // Code that is written for rows of threads may be given only one.
  if (Uses.ThreadAxes[1] && !Uses.BlockAxes[1] && Reached == Fit::Good &&
      llvm::any_of(Faults, [](const Fault &Each) {
        return Each.Kind == FaultKind::GlobalRace;
      }))
    Shapes.push_back({2 * WarpSize, 1, 1});
  confirm(
      Faults,
      llvm::map_to_vector(
          Shapes, [&](Triple Other) { return scenario(From, Other, true); }),
      Reached);
  keep(Faults, Believed);
  if (isKernel(Function) && Reached >= Fit::Doubtful)
    examineSamples(Chosen, Best, Shapes);
}

/// Puts numbers for the unknowns that kept \p Seen from judging shared memory.
void Examiner::examineSamples(const Scenario &Base, const Outcome &Seen,
                              ArrayRef<Triple> OtherShapes) {
  auto Try = [&](auto Sampled, Filter Believed) {
    std::optional<Outcome> First = attempt(Sampled(Base.Block, false));
    if (!First || First->Traps)
      return;
    llvm::erase_if(First->Faults, [&](const Fault &Each) {
      return !Believed(Each) || !isNew(Each);
    });
    std::vector<Scenario> Others{Sampled(Base.Block, true)};
    for (const Triple Other : OtherShapes.take_front(2))
      Others.push_back(Sampled(Other, false));
    confirm(First->Faults, Others, fitOf(*First));
    keep(First->Faults, Believed);
  };
  // Equal powers of two meet most of what a kernel expects of its sizes.
  auto Round = [&](Triple Block, bool IsSecond) {
    Scenario Given = Base;
    Given.Block = Block;
    Given.Sample = IsSecond ? MaxThreadsPerBlock : 64;
    Given.DataSample = IsSecond ? 256 : 32;
    return Given;
  };
  // More than any guard on the thread's index, and it ends in the second block.
  auto Ragged = [&](Triple Block, bool IsSecond) {
    Scenario Given = Base;
    Given.Block = Block;
    Given.Sample = Block[0] + (IsSecond ? Block[0] / 2 + 1 : 3);
    Given.IsLastBlock = true;
    return Given;
  };
  if (Seen.HasUnknownIndex)
    // Two writes to one place mostly mean that the sizes are related.
    Try(Round, [](const Fault &Each) {
      return Each.Kind == FaultKind::SharedRace &&
             Each.Main.Writes != Each.Other.Writes;
    });
  if (Seen.HasLengthGuard && !Base.From)
    Try(Ragged, [](const Fault &Each) {
      return isOwedWrite(Each) || Each.Kind == FaultKind::AbsentSource;
    });
}

} // namespace cudatidy::device
