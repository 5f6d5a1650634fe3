#include "analysis/host/engine/PathDump.h"
#include "analysis/symbolic/Print.h"

namespace cudatidy::host {

static StringRef stateOf(const Resource &State) {
  if (State.ReleasedAt)
    return "released";
  if (State.Owner == Ownership::Ours)
    return "ours";
  return State.Owner == Ownership::Lent ? "lent" : "handed on";
}

static void dumpPath(Run &R, const Path &P, raw_ostream &Out) {
  for (const Assumptions::Fact &Each : P.Known.facts())
    Out << "    assumes " << spell(Each) << "\n";
  for (const Cell &Each : P.Memory.all())
    Out << "    " << spellPlace(Each.Place) << " = " << spell(Each.Held)
        << "\n";
  for (const Resource &Each : P.Resources) {
    if (!Each.ReleasedAt && !(Each.Id->object() && Each.Id->object()->Made))
      continue;
    Out << "    " << spellPlace(Each.Id) << " is " << stateOf(Each);
    if (Each.Bytes)
      Out << ", " << spell(Each.Bytes) << " bytes";
    Out << "\n";
  }
  R.Events.dump(P, Out);
}

void dumpPaths(Run &R, const Node &After, const Paths &All, raw_ostream &Out) {
  Out << "after " << R.Unit.Printer->describe(After.Loc) << ": " << All.size()
      << (All.size() == 1 ? " path\n" : " paths\n");
  for (const auto [Index, P] : llvm::enumerate(All)) {
    Out << "  path " << Index + 1 << (P.Failing ? ", after a failure\n" : "\n");
    dumpPath(R, P, Out);
  }
}

} // namespace cudatidy::host
