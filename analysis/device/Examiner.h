// Decides which runs a kernel gets, and which of their faults to believe.

#pragma once

#include "analysis/device/Scenario.h"
#include "analysis/device/Survey.h"

namespace cudatidy::device {

/// How well a guess suits a kernel, judged by what its run does.
enum class Fit : uint8_t { Fails, Overruns, Doubtful, Good };

class Examiner {
public:
  static constexpr uint64_t StepsPerKernel = StepsPerRun * 3 / 2;

  /// Adds the faults of \p Function to \p Found.
  Examiner(Survey &Reader, const FunctionDecl *Function,
           std::vector<Fault> &Found)
      : Reader(Reader), Function(Function), Uses(Reader.featuresOf(Function)),
        Found(Found) {}

  /// Tells whether some run got to the end of the function.
  bool examine(ArrayRef<const Launch *> Launches);

  uint64_t steps() const { return Steps; }

private:
  using Filter = llvm::function_ref<bool(const Fault &)>;

  void examineLaunch(const Launch &From);
  void examineGuesses(const Launch *From, Filter Believed);
  std::optional<std::pair<Scenario, Outcome>>
  bestGuess(const Launch *From, ArrayRef<Triple> Shapes);
  void examineSamples(const Scenario &Base, const Outcome &Seen,
                      ArrayRef<Triple> OtherShapes);
  void examineBranches();
  void confirm(std::vector<Fault> &Faults, ArrayRef<Scenario> Others,
               Fit Needed);

  Scenario scenario(const Launch *From, Triple Block, bool IsGuess) const;
  std::optional<Outcome> attempt(Scenario Given);
  bool isNew(const Fault &Seen) const;
  void keep(ArrayRef<Fault> Faults, Filter Believed);

  Survey &Reader;
  const FunctionDecl *Function;
  const Features &Uses;
  std::vector<Fault> &Found;
  /// Stands for each launch that was run, less its trial values.
  llvm::DenseSet<llvm::hash_code> Examined;
  uint64_t Steps = 0;
  bool IsFinished = false;
};

} // namespace cudatidy::device
