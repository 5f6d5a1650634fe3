// Prefers a job that has been run to another with the same command.

#include "driver/Readers.h"
#include "llvm/ADT/SetOperations.h"

using namespace llvm;
using cudatidy::project::Job;

namespace cudatidy::driver {

std::vector<Job> Readers::of(const project::FileSet &Paths) {
  if (set_union(Watched, Paths))
    OfWatched = Code.readersOf(Watched);
  std::vector<Job> Found;
  std::set<std::vector<std::string>> Commands;
  auto Add = [&](const Job &Each) {
    if (Commands.insert(Each.How.Command.CommandLine).second)
      Found.push_back(Each);
  };
  for (const Job &Each : Jobs)
    if (Results.hasRead(Each, Paths))
      Add(Each);
  for (const Job &Each : OfWatched)
    if (Paths.count(Each.File) ||
        any_of(Each.Covers,
               [&](const std::string &File) { return Paths.count(File); }))
      Add(Each);
  return Found;
}

} // namespace cudatidy::driver
