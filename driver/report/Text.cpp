// The text format.

#include "driver/report/Text.h"

namespace cudatidy::report {

static llvm::raw_ostream &operator<<(llvm::raw_ostream &Out,
                                     const lint::Place &At) {
  return Out << At.File << ':' << std::max(At.Line, 1U) << ':'
             << std::max(At.Column, 1U) << ": ";
}

void printText(const lint::Result &Found, llvm::raw_ostream &Out) {
  for (const lint::Finding &Finding : Found.Findings) {
    Out << Finding.Warning.At << (Finding.IsError ? "error: " : "warning: ")
        << Finding.Warning.Text << " [" << Finding.Check << "]\n";
    for (const lint::Message &Note : Finding.Notes)
      Out << Note.At << "note: " << Note.Text << '\n';
  }
  for (const lint::Failure &Failure : Found.Failures) {
    Out << Failure.At << "error: " << Failure.Cause << '\n';
    if (!Failure.Advice.empty())
      Out << Failure.At << "note: " << Failure.Advice << '\n';
  }
}

} // namespace cudatidy::report
