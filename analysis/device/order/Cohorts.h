// Makes one block's events definite, for the replay. A *scenario* settles the
// unknowns that they depend on, and a *cohort* is the threads of one warp that
// take part in the same events in the same way.

#pragma once

#include "analysis/device/checkers/Inspection.h"

namespace cudatidy::device {

enum class Presence : uint8_t { Absent, Present, Doubtful };

struct Cohort {
  /// Its first thread, which stands for the others.
  unsigned First;
  unsigned Size = 0;
};

class Cohorts {
public:
  Cohorts(Inspection &Run, unsigned Block);

  Guard scenario() const { return Scenario; }
  /// Whether \p When holds in the scenario.
  Presence presenceOf(Guard When);

  /// Those that may order threads, as indexes into Trace::Syncs.
  std::vector<unsigned> Events;
  std::vector<Cohort> All;
  /// By thread, the index of its cohort.
  std::vector<unsigned> IndexOf;

private:
  void chooseScenario();
  void divide();

  Inspection &Run;
  Guard Scenario = Always;
  llvm::DenseMap<Guard, Presence> Known;
};

} // namespace cudatidy::device
