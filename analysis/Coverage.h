// How much of the code the engines judged, and each place where they did not.

#pragma once

#include "analysis/ir/Entity.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include <vector>

namespace cudatidy {

/// The ways in which an engine falls short of following the code exactly.
enum class Shortfall : uint8_t {
  /// Code, memory or a resource is not followed, so a fault there would be
  /// missed. The function counts as judged in part.
  Gap,
  /// A value is known less exactly than the code gives it, as after the rounds
  /// of a loop that were not run. All the code is still judged.
  Approximation,
  /// A heuristic against false alarms withheld what looked like a finding.
  Veto,
};

class Coverage {
public:
  enum class Side : uint8_t { Host, Device };
  enum class Extent : uint8_t { Full, Part, None };

  struct Record {
    Shortfall Is;
    SourceLocation Loc;
    /// A clause in lower case that a user can follow, such as "the result of
    /// inline PTX is not known".
    StringRef Reason;
  };

  /// What became of one host entry or one kernel, with all that it calls.
  struct Judgement {
    const ir::Function *Judged;
    Side On;
    /// The engine came to the end of it on no path, or never began.
    bool IsGivenUp = false;
    std::vector<Record> Records;

    Extent extent() const;
  };

  /// Makes \p Judged the function that later records are about.
  void begin(const ir::Function &Judged, Side On);
  /// The one call for every shortfall. Repeats are dropped, so it is cheap.
  void record(Shortfall Is, SourceLocation Loc, llvm::StringLiteral Reason);
  void giveUp(llvm::StringLiteral Reason);

  const Judgement &current() const { return All.begin()[Current].second; }
  auto judgements() const { return llvm::make_second_range(All); }

private:
  llvm::MapVector<std::pair<const ir::Function *, Side>, Judgement> All;
  size_t Current = 0;
  llvm::DenseSet<std::pair<SourceLocation, const char *>> Seen;
};

} // namespace cudatidy
