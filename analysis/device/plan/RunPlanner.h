// Decides which runs a kernel gets, and which of their faults to believe.

#pragma once

#include "analysis/Dump.h"
#include "analysis/device/plan/Outcome.h"
#include "llvm/ADT/Hashing.h"

namespace cudatidy::device {

class RunPlanner {
public:
  /// Adds the faults of \p Function to \p Found, and its shortfalls to the
  /// current judgement of \p Judged. \p Printer may be null.
  RunPlanner(const ir::Function &Function, KernelFeatures &Code,
             std::vector<Fault> &Found, Coverage &Judged, Dump *Printer);

  void judge(ArrayRef<const Launch *> Launches);

  uint64_t steps() const { return Steps; }

private:
  using Filter = llvm::function_ref<bool(const Fault &)>;
  /// What it means that the steps run out before a fault is confirmed.
  enum class WhenCutOff : uint8_t { Drop, KeepIfTwoAgreed };

  void runForBranches();
  void runLaunch(const Launch &From);
  void runTrial(const Launch &From, Trial Tried);
  bool needsUnrelatedLength(const Fault &Seen, RunSetup Given);
  void runWithoutLaunch();
  void runGuesses(const Launch *From, Filter Believed);
  std::optional<Outcome> bestGuess(const Launch *From, ArrayRef<Triple> Shapes);
  void runSamples(const Outcome &Base, ArrayRef<Triple> OtherShapes);
  void confirm(std::vector<Fault> &Faults, ArrayRef<RunSetup> Others,
               Fit Needed, WhenCutOff Policy);

  bool isCostly() const { return Steps > budget::device::StepsBeforeBrief; }
  RunSetup guess(const Launch *From, Triple Block) const;
  std::optional<Outcome> attempt(RunSetup Given);
  void relyOn(const std::optional<Outcome> &Seen);
  void withhold(std::vector<Fault> &Faults, Filter Believed,
                llvm::StringLiteral Reason);
  void dropKnown(std::vector<Fault> &Faults) const;
  void keep(ArrayRef<Fault> Faults);

  const ir::Function &Function;
  KernelFeatures &Code;
  const Features &Uses;
  std::vector<Fault> &Found;
  Coverage &Judged;
  const Dump *Printer;
  raw_ostream *Out;
  /// Stands for each launch that was run, less its formulas, and for each
  /// trial.
  llvm::DenseSet<llvm::hash_code> Done;
  std::set<Triple> BlocksRun;
  uint64_t Steps = 0, CostliestRun = 0;
  /// No run goes past so many steps in all.
  uint64_t MostSteps = budget::device::StepsPerKernel;
  bool IsFinished = false;
};

} // namespace cudatidy::device
