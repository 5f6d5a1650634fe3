// The cuda-tidy command.

#include "driver/CheckNames.h"
#include "driver/Session.h"
#include "driver/lint/Configuration.h"
#include "driver/nvcc/Installation.h"
#include "driver/project/Export.h"
#include "driver/report/Escape.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace cudatidy;
using namespace cudatidy::driver;

static Expected<ExitStatus> cleanUnless(Error Failed) {
  if (Failed)
    return Failed;
  return Clean;
}

static Expected<ExitStatus> carryOut(const Request &Asked) {
  outs().enable_colors(Asked.Colour);
  if (Asked.PrintModulePath) {
    outs() << sys::path::parent_path(
                  sys::path::parent_path(nvcc::programPath()))
           << "/lib/libCudaTidyModule.so\n";
    return Clean;
  }
  if (!Asked.Explain.empty())
    return cleanUnless(explainCheck(Asked.Explain, outs()));
  if (Error Failed = verifyGlobs(lint::givenChecks()))
    return Failed;
  if (Asked.ListChecks)
    return cleanUnless(
        listChecks(Asked.Paths.empty() ? "." : Asked.Paths.front(), outs()));
  if (Asked.Merge)
    return mergeRuns(Asked);

  project::Project Code(Asked.Flags);
  Expected<project::Plan> Work = Code.plan(Asked.Paths);
  if (!Work)
    return Work.takeError();
  if (project::exportRequested())
    return cleanUnless(project::exportDatabase(Work->Jobs));
  if (Error Failed = verifyConfiguration(Work->Jobs))
    return Failed;
  return lintProject(Asked, Code, std::move(*Work));
}

int main(int Argc, const char **Argv) {
  Expected<Request> Asked = parseCommandLine({Argv, Argv + Argc});
  Expected<ExitStatus> Status = Asked ? carryOut(*Asked) : Asked.takeError();
  if (!Status) {
    report::tell("error", toString(Status.takeError()));
    return Incomplete;
  }
  outs().flush();
  if (!outs().has_error())
    return *Status;
  report::tell("error", "cannot write the output: " + outs().error().message());
  outs().clear_error();
  return Incomplete;
}
