// Walks a folder, and the folders to which its links lead.

#include "driver/project/CodeFiles.h"
#include "driver/nvcc/Inference.h"
#include "driver/nvcc/Tree.h"
#include "driver/project/Ignore.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace cudatidy::project {

static bool isCode(StringRef File) {
  return nvcc::isSource(File) || nvcc::isHeader(File);
}

/// A link often leads to a data set, so only the first entries are looked at.
static void addForeign(StringRef Folder, FileSet &Out) {
  constexpr size_t MostEntries = 10'000;
  size_t Seen = 0;
  for (const std::string &File :
       nvcc::filesBelow(Folder, [&](StringRef Path, bool IsFolder) {
         return ++Seen > MostEntries || (!IsFolder && !isCode(Path));
       }))
    Out.insert(nvcc::realPath(File));
}

CodeFiles codeBelow(StringRef Folder, Excluded Rule) {
  const std::string Root = nvcc::projectRoot(Folder);
  auto IsUnwanted = [&](StringRef Path, StringRef Start, bool IsFolder) {
    return isIgnored(Path, Start, IsFolder) ||
           (Rule == Excluded::Skip && isExcluded(Path, IsFolder));
  };
  CodeFiles Found;
  std::vector<std::string> Starts = {Folder.str()}, Links;
  for (size_t I = 0; I < Starts.size(); ++I) {
    const std::string Start = Starts[I];
    auto Skip = [&](StringRef Path, bool IsFolder) {
      // CMake compiles probes of its own in CMakeFiles.
      return (IsFolder ? Path.ends_with("/CMakeFiles") : !isCode(Path)) ||
             IsUnwanted(Path, Start, IsFolder);
    };
    for (const std::string &File : nvcc::filesBelow(Start, Skip, &Links))
      Found.Own.insert(nvcc::realPath(File));
    for (const std::string &Link : std::exchange(Links, {})) {
      const std::string Target = nvcc::realPath(Link);
      // A link to a folder above leads back here, through all the neighbours.
      if (nvcc::isWithin(Folder, Target) || is_contained(Starts, Target))
        continue;
      if (!nvcc::isWithin(Target, Root))
        addForeign(Target, Found.Foreign);
      else if (!IsUnwanted(Target, Folder, /*IsFolder=*/true))
        Starts.push_back(Target);
    }
  }
  return Found;
}

} // namespace cudatidy::project
