// A run that assumes nothing is believed in full. A run that rests on a guessed
// shape or on made-up numbers is believed only for some kinds of fault, and
// mostly only if other guesses show the same fault.

#include "analysis/device/plan/RunPlanner.h"
#include "analysis/device/engine/Grid.h"
#include "analysis/device/engine/TracePrinter.h"
#include "analysis/device/plan/Causes.h"
#include "analysis/device/plan/Shapes.h"
#include "analysis/device/plan/Trials.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudatidy::device {

/// Under another guess, an access may race with another partner.
static bool bearsOut(const Fault &Again, const Fault &Seen) {
  return isSame(Again, Seen) ||
         (Again.Kind == FaultKind::SharedRace && Seen.Kind == Again.Kind &&
          Again.Object == Seen.Object &&
          (Again.Main.At == Seen.Main.At || Again.Other.At == Seen.Other.At));
}

/// Whether a ragged length keeps some thread from a write that others need:
///   if (i < n) tile[t] = in[i];
///   __syncthreads();
///   if (t == 0) out[blockIdx.x] = tile[255];
static bool isOwedWrite(const Fault &Seen) {
  return Seen.Kind == FaultKind::HarmfulExit ||
         (Seen.Kind == FaultKind::UninitializedRead && Seen.Other.At);
}

/// Whether the write in \p Race also meets itself in another thread, as it does
/// under a size that is larger than the array allows:
///   for (int k = 0; k < width; ++k) rows[threadIdx.x * 32 + k] = in[k];
static bool isWriteOutOfItsRow(const Fault &Race, ArrayRef<Fault> All) {
  const ir::Node *Write = (Race.Main.Writes ? Race.Main : Race.Other).At;
  return Race.Kind == FaultKind::SharedRace &&
         llvm::any_of(All, [&](const Fault &Each) {
           return Each.Kind == Race.Kind && Each.Main.At == Write &&
                  Each.Other.At == Write;
         });
}

/// Whether the block is one of several that the host chooses among by the
/// device. It then serves only the search for inputs:
///   dim3 block(32, device.major >= 8 ? 4 : 2);
static bool isOneChoice(const Launch &From, ArrayRef<const Launch *> All) {
  return !hasNoBlock(From) && llvm::any_of(All, [&](const Launch *Other) {
    return Other->Site == From.Site && Other->Calls == From.Calls &&
           hasNoBlock(*Other);
  });
}

RunPlanner::RunPlanner(const ir::Function &Function, KernelFeatures &Code,
                       std::vector<Fault> &Found, Coverage &Judged,
                       Dump *Printer)
    : Function(Function), Code(Code), Uses(Code.of(Function)), Found(Found),
      Judged(Judged), Printer(Printer),
      Out(Printer ? Printer->streamFor(DumpKind::Trace, Function) : nullptr) {}

RunSetup RunPlanner::guess(const Launch *From, Triple Block) const {
  return {{&Function, From, Block, true}};
}

/// Empty if the steps have run out.
std::optional<Outcome> RunPlanner::attempt(RunSetup Given) {
  if (Steps >= MostSteps)
    return std::nullopt;
  Given.MostSteps = std::min(Given.MostSteps, MostSteps - Steps);
  Given.IsHurried = 2 * CostliestRun > MostSteps - Steps;
  RunRecord Record = runGrid(Given, Code);
  if (Out)
    printRun(*Out, *Printer, Given, Record.Log);
  Outcome Seen(std::move(Record), Given);
  Steps += Seen.Steps;
  IsFinished |= Seen.End != Ending::CutOff;
  CostliestRun = std::max(CostliestRun, Seen.Steps);
  if (Seen.End != Ending::CutOff || Given.IsHurried ||
      Given.For == Purpose::Barriers || 2 * Seen.Steps <= MostSteps - Steps)
    return Seen;
  // A run in a hurry may get to the code that this one has not reached.
  std::optional<Outcome> Hurried = attempt(Given);
  if (!Hurried || Hurried->End == Ending::CutOff)
    return Seen;
  for (const Fault &Each : Seen.Faults)
    if (llvm::none_of(Hurried->Faults,
                      [&](const Fault &Again) { return isSame(Again, Each); }))
      Hurried->Faults.push_back(Each);
  Judged.record(Shortfall::Gap, Function.Loc,
                "the steps ran out, so most loops were run for only one round");
  return Hurried;
}

/// Makes \p Seen one of the runs by which the kernel counts as judged, so what
/// it lost is lost to the user.
void RunPlanner::relyOn(const std::optional<Outcome> &Seen) {
  if (Seen)
    Seen->Lost.handTo(Judged, false);
  else
    Judged.record(Shortfall::Gap, Function.Loc,
                  "the steps ran out before each launch was run");
}

void RunPlanner::withhold(std::vector<Fault> &Faults, Filter Believed,
                          llvm::StringLiteral Reason) {
  llvm::erase_if(Faults, [&](const Fault &Each) {
    if (Believed(Each))
      return false;
    Judged.record(Shortfall::Veto, Each.Main.At->Loc, Reason);
    return true;
  });
}

void RunPlanner::dropKnown(std::vector<Fault> &Faults) const {
  llvm::erase_if(Faults, [&](const Fault &Seen) {
    return llvm::any_of(Found,
                        [&](const Fault &Old) { return isSame(Old, Seen); });
  });
}

void RunPlanner::keep(ArrayRef<Fault> Faults) {
  for (const Fault &Seen : Faults)
    if (llvm::none_of(Found,
                      [&](const Fault &Old) { return isSame(Old, Seen); }))
      Found.push_back(Seen);
}

/// Drops those of \p Faults that one of \p Others does not show, though it fits
/// well enough.
void RunPlanner::confirm(std::vector<Fault> &Faults, ArrayRef<RunSetup> Others,
                         Fit Needed, WhenCutOff Policy) {
  const llvm::SaveAndRestore Raised(MostSteps, budget::device::StepsPerSuspect);
  unsigned Agreed = 0;
  for (const RunSetup &Other : Others) {
    if (Faults.empty())
      return;
    const std::optional<Outcome> Seen = attempt(Other);
    const bool IsCutOff = !Seen || Seen->End == Ending::CutOff;
    if (IsCutOff && Policy == WhenCutOff::KeepIfTwoAgreed && Agreed >= 2)
      return;
    if (Seen && Seen->Suits < Needed)
      continue;
    const size_t Before = Faults.size();
    withhold(
        Faults,
        [&](const Fault &Each) {
          return Seen && llvm::any_of(Seen->Faults, [&](const Fault &Again) {
                   return bearsOut(Again, Each);
                 });
        },
        "a fault here does not show under every guess");
    if (IsCutOff && Faults.size() < Before)
      Judged.record(Shortfall::Gap, Function.Loc,
                    "the steps ran out before a fault could be confirmed");
    ++Agreed;
  }
}

void RunPlanner::judge(ArrayRef<const Launch *> Launches) {
  if (Uses.BarrierUnderBranch)
    runForBranches();
  const bool HasSeveralBlocks = llvm::any_of(Launches, [&](const Launch *From) {
    return blockOf(*From, nullptr) != blockOf(*Launches.front(), nullptr);
  });
  for (const Launch *From : Launches)
    if ((HasSeveralBlocks && mayBeMeantForAnother(*From)) ||
        isOneChoice(*From, Launches))
      Judged.record(Shortfall::Veto, From->Site->Loc,
                    "this block may be meant for another instance or device");
    else
      runLaunch(*From);
  if (Done.empty())
    runWithoutLaunch();
  if (!IsFinished)
    Judged.giveUp("no run got to the end of it");
  if (Out)
    Printer->print(*Out, Judged.current());
}

/// No launch excuses a branch around a barrier, so this run ignores them all
/// and takes the largest block that the kernel admits:
///   if (t < n) __syncthreads();    // Sound only while n >= blockDim.x.
void RunPlanner::runForBranches() {
  std::vector<Triple> Shapes = likelyShapes(Function, Uses, nullptr);
  llvm::sort(Shapes, [](Triple A, Triple B) {
    return std::pair(threadsIn(A), A) > std::pair(threadsIn(B), B);
  });
  for (const Triple Shape : Shapes) {
    RunSetup Given = guess(nullptr, Shape);
    Given.For = Purpose::Barriers;
    // The runs that look for all other faults need their share.
    Given.MostSteps /= 3;
    std::optional<Outcome> Seen = attempt(Given);
    if (!Seen)
      return;
    llvm::erase_if(Seen->Faults, [](const Fault &Each) {
      return Each.Kind != FaultKind::DivergentBarrier ||
             !isBranch(*Each.Other.At);
    });
    if (Seen->End != Ending::Trapped && Seen->Faults.empty())
      return;
    if (Seen->Suits >= fit::Doubtful || Shape == Shapes.back())
      return keep(Seen->Faults);
  }
}

void RunPlanner::runLaunch(const Launch &From) {
  std::vector<Trial> Trials = ordinaryTrials(From);
  llvm::erase_if(Trials,
                 [&](const Trial &Each) { return !blockOf(From, &Each); });
  // Only the trial values keep what ties the block to the lengths. To any other
  // run, some threads seem to fail the test in `if (t < n)` here:
  //   scan<<<1, n>>>(data, n);
  auto Believed = [&](const Fault &Seen) {
    return Trials.empty() || !isAboutPresence(Seen.Kind);
  };
  if (Done.insert(From.hash(false)).second) {
    if (const std::optional<Triple> Block = blockOf(From, nullptr)) {
      RunSetup Given{{&Function, &From, *Block}};
      Given.IsBrief = !BlocksRun.insert(*Block).second && isCostly();
      std::optional<Outcome> Seen = attempt(Given);
      relyOn(Seen);
      if (Seen) {
        llvm::erase_if(Seen->Faults, std::not_fn(Believed));
        keep(Seen->Faults);
        runSamples(*Seen, {});
      }
    } else {
      runGuesses(&From, Believed);
    }
  }
  // Threads that do not cooperate can only overrun a buffer, or leave a gap in
  // it.
  if (Uses.cooperates() || !From.Buffers.empty())
    for (Trial &Each : Trials)
      runTrial(From, std::move(Each));
}

void RunPlanner::runTrial(const Launch &From, Trial Tried) {
  if (!Done.insert(hashUnder(From, Tried)).second)
    return;
  RunSetup Given{{&Function, &From, *blockOf(From, &Tried)}};
  Given.IsBrief = isCostly();
  Given.Tried = std::make_shared<const Trial>(std::move(Tried));
  std::optional<Outcome> Seen = attempt(Given);
  if (Seen && Seen->End == Ending::Trapped)
    return Judged.record(Shortfall::Veto, From.Site->Loc,
                         "the kernel's assertions reject the trial values");
  relyOn(Seen);
  if (!Seen)
    return;
  dropKnown(Seen->Faults);
  withhold(
      Seen->Faults,
      [](const Fault &Each) {
        return isAboutPresence(Each.Kind) || isOwedWrite(Each) ||
               Each.IsSizeTrial;
      },
      "a fault here shows only under trial values, which may not occur");
  withhold(
      Seen->Faults,
      [&](const Fault &Each) { return !needsUnrelatedLength(Each, Given); },
      "this access stays inside unless one length is large beside another");
  keep(Seen->Faults);
}

/// The caller may keep a length within a buffer whose size does not mention it.
/// A factor that was forgotten overruns however small that length is:
///   cudaMalloc(&order, count * sizeof(int));    // `count` is `4 * width`.
///   for (int c = 0; c < 4 * width; ++c) sum += row[order[c]];
bool RunPlanner::needsUnrelatedLength(const Fault &Seen, RunSetup Given) {
  constexpr int64_t LeastFactor = 2;
  const Launch &From = *Given.From;
  const auto Buffer = llvm::find_if(From.Buffers, [&](const auto &Each) {
    return Each.Origin == Seen.Related;
  });
  if (Seen.Kind != FaultKind::OutOfBounds || Buffer == From.Buffers.end())
    return false;
  const InputSet Unrelated = From.Lengths & ~From.inputsOfShape() &
                             ~From.Space->Code.inputsOf(Buffer->Bytes.Of);
  if (!Unrelated)
    return false;
  Numbers Values = Given.Tried->Inputs;
  From.Space->assign(Values, Unrelated, LeastFactor);
  Given.Tried =
      std::make_shared<const Trial>(From.Space->evaluate(std::move(Values)));
  if (!From.Space->accepts(*Given.Tried))
    return false;
  const std::optional<Outcome> Again = attempt(Given);
  return !Again || llvm::none_of(Again->Faults, [&](const Fault &Each) {
    return Each.Kind == Seen.Kind && Each.Main.At == Seen.Main.At;
  });
}

void RunPlanner::runWithoutLaunch() {
  // The caller of a device function may pass each thread its own index:
  //   __device__ void put(float *tile, int slot);
  const bool KnowsItsThreads =
      Uses.ThreadAxes[0] &&
      llvm::none_of(Function.Parameters, [](const ir::Variable *Parameter) {
        return Parameter->Of->isInteger();
      });
  runGuesses(nullptr, [&](const Fault &Seen) {
    // A template's arguments may give all threads as many rounds:
    //   for (int i = t; i < N; i += blockDim.x) __syncthreads();
    if (const ir::Node *Cause = Seen.Other.At;
        Cause && Cause->Is == ir::Op::Loop && Cause->has(ir::IsDependent))
      return false;
    return Function.IsKernel || isAboutPresence(Seen.Kind) ||
           Seen.Kind == FaultKind::BadWidth ||
           Seen.Kind == FaultKind::UncheckedAllocation ||
           (Seen.Kind == FaultKind::SharedRace && KnowsItsThreads);
  });
}

/// The run of the first of \p Shapes that fits well, else of the best.
std::optional<Outcome> RunPlanner::bestGuess(const Launch *From,
                                             ArrayRef<Triple> Shapes) {
  std::optional<Outcome> Best;
  for (const Triple Shape : Shapes) {
    // A block of one warp skips the code that joins warps, so that it fits says
    // little:
    //   if (blockDim.x > 32) { partial[warp] = sum; __syncthreads(); ... }
    if (Best && Best->Suits == fit::Doubtful && threadsIn(Shape) <= WarpSize)
      continue;
    std::optional<Outcome> Seen = attempt(guess(From, Shape));
    if (Seen && (!Best || Seen->Suits > Best->Suits))
      Best = std::move(Seen);
    if (!Best || Best->Suits == fit::Good ||
        Steps > budget::device::StepsForGuessing)
      break;
  }
  return Best;
}

void RunPlanner::runGuesses(const Launch *From, Filter Believed) {
  std::vector<Triple> Shapes = likelyShapes(Function, Uses, From);
  if (Shapes.empty())
    return Judged.record(Shortfall::Gap, From ? From->Site->Loc : Function.Loc,
                         "no legal block suits both the launch and the kernel");
  std::optional<Outcome> Best = bestGuess(From, Shapes);
  relyOn(Best);
  if (!Best)
    return;
  const Fit Reached = Best->Suits;
  if (Reached == fit::Fails)
    Judged.record(
        Shortfall::Gap, Function.Loc,
        "no block that was guessed suits its assertions and barriers");
  llvm::erase(Shapes, Best->Given.Block);
  std::vector<Fault> &Faults = Best->Faults;
  dropKnown(Faults);
  withhold(Faults, Believed, "a fault here rests on what a caller may pass");
  // With too few threads, the end of an array stays unwritten:
  //   tile[t] = in[t]; __syncthreads(); out[t] = tile[255 - t];
  withhold(
      Faults,
      [](const Fault &Each) {
        return !Each.IsPartlyWritten || isOwedWrite(Each);
      },
      "elements that no thread would write tell of a wrongly guessed block");
  // Warps that signal one another have roles, which a smaller block leaves
  // unfilled. It then shows no fault, and that says nothing:
  //   if (warp < 4) consume(); else produce();
  if (Best->HasSignal && Reached == fit::Good &&
      Function.description().LaunchBound == threadsIn(Best->Given.Block))
    return keep(Faults);
  // A kernel with a barrier is meant for more than one warp. So is one that
  // shares memory and has none at all.
  if (Reached >= fit::Doubtful &&
      (Best->HasBlockBarrier ||
       (!Best->HasWarpBarrier && !Uses.SharedVariables.empty())))
    llvm::erase_if(Shapes, [&](Triple Shape) {
      // One with an operation of a whole warp needs at least that:
      //   ldmatrix(fragment, tile + threadIdx.y * 16 * stride);
      return Shape == Triple{WarpSize, 1, 1} ||
             (threadsIn(Shape) < WarpSize &&
              (Uses.Multiplies || Uses.WarpOperation));
    });
  // Code that never asks for its thread's index may be meant for one thread.
  if ((!llvm::is_contained(Uses.ThreadAxes, true) || Reached < fit::Doubtful) &&
      llvm::none_of(Faults, std::mem_fn(&Fault::HasGuardedSibling)))
    confirm(Faults, guess(From, {1, 1, 1}), Reached, WhenCutOff::Drop);
  // Code that is written for rows of threads may be given only one:
  //   sum = rowSum(threadIdx.y); out[blockIdx.x] = sum;
  if (Uses.ThreadAxes[1] && !Uses.BlockAxes[1] && Reached == fit::Good &&
      !(From && From->Block[1].Exact) &&
      llvm::any_of(Faults, [](const Fault &Each) {
        return Each.Kind == FaultKind::GlobalRace ||
               (Each.Kind == FaultKind::SharedRace && Each.Main.Writes &&
                Each.Other.Writes);
      }))
    Shapes.push_back({2 * WarpSize, 1, 1});
  confirm(Faults,
          llvm::map_to_vector(Shapes,
                              [&](Triple Other) { return guess(From, Other); }),
          Reached, WhenCutOff::KeepIfTwoAgreed);
  keep(Faults);
  if (Function.IsKernel && Reached >= fit::Doubtful)
    runSamples(*Best, Shapes);
}

/// Puts numbers for the unknowns that kept \p Base from judging shared memory.
void RunPlanner::runSamples(const Outcome &Base, ArrayRef<Triple> OtherShapes) {
  auto Try = [&](auto Sampled, Filter Believed) {
    std::optional<Outcome> First = attempt(Sampled(Base.Given.Block, false));
    if (!First || First->End == Ending::CutOff)
      Judged.record(Shortfall::Gap, Function.Loc,
                    "the steps ran out before sample sizes were tried");
    if (!First || First->End == Ending::Trapped)
      return;
    First->Lost.handTo(Judged, true);
    const std::vector<Fault> All = First->Faults;
    withhold(
        First->Faults,
        [&](const Fault &Each) { return !isWriteOutOfItsRow(Each, All); },
        "the sample sizes make the threads' own parts of an array overlap");
    dropKnown(First->Faults);
    withhold(First->Faults, Believed,
             "a fault here shows only under sample sizes, which may not occur");
    std::vector<RunSetup> Others{Sampled(Base.Given.Block, true)};
    for (const Triple Other : OtherShapes.take_front(2))
      Others.push_back(Sampled(Other, false));
    confirm(First->Faults, Others, First->Suits, WhenCutOff::Drop);
    keep(First->Faults);
  };
  auto WithBlock = [&](Triple Block) {
    RunSetup Given = Base.Given;
    Given.Block = Block;
    Given.MostSteps = budget::device::StepsPerRun;
    return Given;
  };
  // Equal powers of two meet most of what a kernel expects of its sizes.
  auto Round = [&](Triple Block, bool IsSecond) {
    RunSetup Given = WithBlock(Block);
    Given.Sample = IsSecond ? MaxThreadsPerBlock : 64;
    Given.DataSample = IsSecond ? 256 : 32;
    return Given;
  };
  // A length that passes any guard on the thread's index, as in `if (t < n)`,
  // and ends within the second block.
  auto Ragged = [&](Triple Block, bool IsSecond) {
    RunSetup Given = WithBlock(Block);
    Given.Sample = Block[0] + (IsSecond ? Block[0] / 2 + 1 : 3);
    Given.IsLastBlock = true;
    return Given;
  };
  // Two writes to one place mostly mean that the sizes are related, as `width`
  // is to the block in `tile[threadIdx.y * width + threadIdx.x] = x`.
  if (Base.HasUnknownIndex)
    Try(Round, [](const Fault &Each) {
      return Each.Kind == FaultKind::SharedRace &&
             Each.Main.Writes != Each.Other.Writes;
    });
  if (Base.HasLengthGuard && !Base.Given.From)
    Try(Ragged, [](const Fault &Each) {
      // Only a guess puts several rows into one warp:
      //   if (threadIdx.y >= rows) return;    x = __shfl_xor_sync(~0u, x, 16);
      return isOwedWrite(Each) || (Each.Kind == FaultKind::AbsentSource &&
                                   Each.Under.Block[0] % WarpSize == 0);
    });
}

} // namespace cudatidy::device
