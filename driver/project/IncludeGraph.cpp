// Follows includes forwards, and searches a file's surroundings to follow them
// backwards.

#include "driver/project/IncludeGraph.h"
#include "driver/nvcc/Translate.h"
#include "driver/nvcc/Tree.h"
#include "driver/project/Ignore.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudatidy::project {

const nvcc::Reach &IncludeGraph::reachOf(const std::string &File) {
  const auto [Entry, IsNew] = Reaches.try_emplace(File);
  if (IsNew)
    Entry->second = Infer.reach(
        File, nvcc::translate(Known.of(File).front()).IncludeFolders);
  return Entry->second;
}

bool IncludeGraph::isProgram(const std::string &File) {
  return Build.Commands.count(File) ||
         (nvcc::isSource(File) && Infer.skim(File).HasMain);
}

FileSet IncludeGraph::includedBy(ArrayRef<std::string> Files) {
  FileSet Included;
  for (const bool Sources : {true, false})
    for (const std::string &File : Files)
      if (nvcc::isSource(File) == Sources &&
          (isProgram(File) || !Included.count(File)))
        set_union(Included, reachOf(File).Files);
  return Included;
}

std::vector<std::string>
IncludeGraph::outermost(std::vector<std::string> Files) {
  const FileSet Included = includedBy(Files);
  erase_if(Files, [&](const std::string &File) {
    return !isProgram(File) && Included.count(File);
  });
  return Files;
}

const FileSet &IncludeGraph::codeAround(const std::string &File,
                                        Excluded Rule) {
  const StringRef Folder = sys::path::parent_path(File);
  std::string Top = nvcc::projectRoot(Folder);
  // One source that includes another is never far from it.
  if (Rule == Excluded::Skip && nvcc::isSource(File) && Top != Folder)
    Top = sys::path::parent_path(Folder).str();
  const auto [Entry, IsNew] = Neighbourhoods.try_emplace({Top, Rule});
  if (IsNew)
    Entry->second = codeBelow(Top, Rule).Own;
  return Entry->second;
}

/// Few sources are included at all, and that is quick to rule out.
bool IncludeGraph::mayBeIncluded(const std::string &File,
                                 const FileSet &Candidates) {
  auto Names = [&](const nvcc::Skimmed::Include &Include) {
    return sys::path::filename(Include.Name) == sys::path::filename(File);
  };
  return !nvcc::isSource(File) ||
         any_of(Candidates, [&](const std::string &Candidate) {
           return any_of(Infer.skim(Candidate).Includes, Names);
         });
}

std::vector<std::string> IncludeGraph::includersOf(const std::string &File) {
  FileSet Candidates;
  for (const std::string &Listed : make_first_range(Build.Commands))
    if (!isExcluded(Listed))
      Candidates.insert(Listed);
  if (Build.Commands.empty())
    Candidates = codeAround(File, Excluded::Skip);
  if (!mayBeIncluded(File, Candidates))
    return {};
  auto Among = [&](const FileSet &Files, bool Headers) {
    std::vector<std::string> Found;
    copy_if(Files, std::back_inserter(Found), [&](const std::string &Each) {
      return nvcc::isHeader(Each) == Headers && reachOf(Each).Files.count(File);
    });
    return outermost(std::move(Found));
  };
  std::vector<std::string> Sources = Among(Candidates, /*Headers=*/false);
  // A library of headers has no source, and its fragments do not stand alone.
  if (Sources.empty() && nvcc::isFragment(File))
    return Among(codeAround(File, Excluded::Skip), /*Headers=*/true);
  return Sources;
}

std::vector<std::string> IncludeGraph::readersOf(const std::string &File) {
  FileSet Candidates = codeAround(File, Excluded::Keep);
  for (const std::string &Listed : make_first_range(Build.Commands))
    Candidates.insert(Listed);
  if (!mayBeIncluded(File, Candidates))
    return {File};
  auto Reads = [&](const std::string &Source) {
    const auto [Entry, IsNew] = FilesRead.try_emplace(Source);
    if (IsNew)
      for (const clang::tooling::CompileCommand &Command : Known.of(Source))
        Entry->second.merge(Infer.filesRead(Source, nvcc::translate(Command)));
    return Entry->second.count(File);
  };
  std::vector<std::string> Readers;
  copy_if(Candidates, std::back_inserter(Readers),
          [&](const std::string &Each) {
            return !nvcc::isHeader(Each) && Reads(Each);
          });
  return outermost(std::move(Readers));
}

} // namespace cudatidy::project
