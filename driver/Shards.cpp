// Files are put in the order of their names' hashes, and that list is cut into
// equal runs. The hash spreads a folder of heavy files over all shards, and a
// new file moves only one file across each cut, so the shards' caches stay
// warm.

#include "driver/Shards.h"
#include "driver/report/FileAccess.h"
#include "driver/report/Formats.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace cudatidy::report;

namespace cudatidy::driver {

std::vector<project::Job> jobsOfShard(std::vector<project::Job> All, Shard Part,
                                      const Workspace &Files) {
  std::set<std::pair<uint64_t, std::string>> Ordered;
  for (const project::Job &Each : All)
    Ordered.emplace(xxh3_64bits(Files.nameOf(Each.File)), Each.File);
  StringSet<> Ours;
  for (const auto [Rank, File] : enumerate(make_second_range(Ordered)))
    if (Rank * Part.Count / Ordered.size() == Part.Index - 1)
      Ours.insert(File);
  erase_if(All, [&](const auto &Each) { return !Ours.contains(Each.File); });
  return All;
}

Expected<Report> mergeReports(ArrayRef<std::string> Paths) {
  std::vector<Report> Parts;
  for (const std::string &Path : Paths) {
    Expected<std::string> Text = readInput(Path);
    if (!Text)
      return createFileError(Path, Text.takeError());
    if (Error Failed = parseJson(*Text).moveInto(Parts.emplace_back()))
      return createStringError(
          "'" + Path +
          "' is not a report of --format=json: " + toString(std::move(Failed)));
  }
  return merge(Parts);
}

} // namespace cudatidy::driver
