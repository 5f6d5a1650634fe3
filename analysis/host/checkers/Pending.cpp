#include "analysis/host/checkers/Pending.h"
#include "analysis/symbolic/Print.h"

namespace cudatidy::host {

void dumpPending(Run &R, raw_ostream &Out, StringRef What,
                 const Pending &Item) {
  Out << "    " << What << " " << R.Unit.Printer->describe(Item.At->place());
  if (Item.When && !Item.When->integer())
    Out << " if " << spell(Item.When);
  Out << "\n";
}

} // namespace cudatidy::host
