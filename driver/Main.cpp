// The cuda-tidy command.

#include "driver/lint/Run.h"
#include "driver/project/Export.h"
#include "driver/project/Options.h"
#include "driver/report/Text.h"

using namespace llvm;
using namespace cudatidy;

enum ExitStatus { Clean, Findings, Incomplete };

static cl::list<std::string> Paths(cl::Positional,
                                   cl::desc("[PATH...] [-- FLAGS]"),
                                   cl::cat(project::optionCategory()));

int main(int Argc, const char **Argv) {
  const char **End = Argv + Argc;
  const char **Dashes = std::find(Argv, End, StringRef("--"));
  std::optional<std::vector<std::string>> Flags;
  if (Dashes != End)
    Flags.emplace(Dashes + 1, End);
  cl::HideUnrelatedOptions(project::optionCategory());
  if (!cl::ParseCommandLineOptions(static_cast<int>(Dashes - Argv), Argv,
                                   "Finds faults in CUDA code.\n", &errs()))
    return Incomplete;

  const ExitOnError OrExit("cuda-tidy: error: ", Incomplete);
  const auto Jobs = OrExit(project::findJobs(Paths, Flags));
  if (project::exportRequested()) {
    OrExit(project::exportDatabase(Jobs));
    return Clean;
  }
  const lint::Result Found = OrExit(lint::runJobs(Jobs)).Merged;
  report::printText(Found, outs());
  if (!Found.Failures.empty())
    return Incomplete;
  return Found.Findings.empty() ? Clean : Findings;
}
