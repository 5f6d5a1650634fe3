// The category of the command's options, and `--verbose`.

#include "driver/project/Options.h"

using namespace llvm;

namespace cudatidy::project {

cl::OptionCategory &optionCategory() {
  static cl::OptionCategory Category("cuda-tidy options");
  return Category;
}

static cl::opt<bool>
    Verbose("verbose",
            cl::desc("Say what was found and inferred, and how each file is "
                     "parsed"),
            cl::cat(optionCategory()));

void explain(const Twine &Text) {
  // One write, so that the lines of several workers do not mix.
  if (Verbose)
    errs() << ("cuda-tidy: " + Text + "\n").str();
}

} // namespace cudatidy::project
