// The places where one run, or a checker of it, fell short.

#pragma once

#include "analysis/Coverage.h"
#include "analysis/ir/Node.h"

namespace cudatidy::device {

/// Most runs only support another, and what they lose says nothing about how
/// well the kernel was judged. So a run keeps its records, and the planner
/// decides which to hand on.
class Shortfalls {
public:
  void record(Shortfall Is, SourceLocation Loc, llvm::StringLiteral Reason) {
    if (Seen.insert({Loc, Reason.data()}).second)
      All.push_back({Is, Loc, Reason});
  }
  void gap(const ir::Node &At, llvm::StringLiteral Reason) {
    record(Shortfall::Gap, At.Loc, Reason);
  }
  void approximation(const ir::Node &At, llvm::StringLiteral Reason) {
    record(Shortfall::Approximation, At.Loc, Reason);
  }
  void veto(const ir::Node &At, llvm::StringLiteral Reason) {
    record(Shortfall::Veto, At.Loc, Reason);
  }

  void handTo(Coverage &Judged, bool OnlyVetoes) const {
    for (const Record &Each : All)
      if (!OnlyVetoes || Each.Is == Shortfall::Veto)
        Judged.record(Each.Is, Each.Loc, Each.Reason);
  }

private:
  struct Record {
    Shortfall Is;
    SourceLocation Loc;
    llvm::StringLiteral Reason;
  };
  std::vector<Record> All;
  llvm::DenseSet<std::pair<SourceLocation, const char *>> Seen;
};

} // namespace cudatidy::device
