#include "analysis/Dump.h"

namespace cudatidy {

static StringRef nameOf(Shortfall Is) {
  if (Is == Shortfall::Gap)
    return "gap";
  return Is == Shortfall::Veto ? "veto" : "approximation";
}

void Dump::print(raw_ostream &Out, const Coverage::Judgement &Judged) const {
  for (const Coverage::Record &Each : Judged.Records)
    Out << nameOf(Each.Is) << " at " << describe(Each.Loc) << ": "
        << Each.Reason << "\n";
}

} // namespace cudatidy
