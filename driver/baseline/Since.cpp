// Chooses the jobs to run on the present text, and on the former.

#include "driver/baseline/Since.h"
#include "driver/nvcc/RawTokens.h"
#include "driver/nvcc/Tree.h"
#include "driver/report/FileAccess.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using cudatidy::project::Job;

namespace cudatidy::baseline {

Since::Since(Changes ChangedFiles, std::vector<Job> All)
    : Changed(std::move(ChangedFiles)), All(std::move(All)) {
  for (const std::string &Path : make_first_range(Changed))
    ChangedNames.insert(sys::path::filename(Path));
}

/// The user's files that \p Of may read, by the text of their includes.
const std::set<std::string> &Since::filesOf(const Job &Of) {
  const auto [Entry, IsNew] = FilesOf.try_emplace(&Of);
  if (IsNew)
    Entry->second = Infer.filesRead(Of.File, Of.How);
  return Entry->second;
}

/// Whether \p File has an `#include MACRO`, which could lead anywhere.
static bool hasComputedInclude(const std::string &File) {
  const std::string Text =
      expectedToOptional(report::readInput(File)).value_or("");
  const std::vector<nvcc::RawToken> Tokens = nvcc::rawTokens(Text);
  for (size_t I = 0; I + 2 < Tokens.size(); ++I)
    if (Tokens[I].Text == "#" && Tokens[I + 1].Text == "include" &&
        Tokens[I + 2].Kind == clang::tok::raw_identifier)
      return true;
  return false;
}

/// An include is held against names and not paths, since one of a file that was
/// deleted leads nowhere.
bool Since::mayReadChange(const std::string &File) {
  const auto [Entry, IsNew] = MayReadChange.try_emplace(File);
  auto NamesChange = [&](const nvcc::Skimmed::Include &Include) {
    return ChangedNames.contains(sys::path::filename(Include.Name));
  };
  if (IsNew)
    Entry->second = Changed.count(File) ||
                    any_of(Infer.skim(File).Includes, NamesChange) ||
                    hasComputedInclude(File);
  return Entry->second;
}

std::vector<Job> Since::affectedJobs() {
  std::vector<Job> Affected;
  if (!Changed.empty())
    copy_if(All, std::back_inserter(Affected), [&](const Job &Each) {
      return any_of(filesOf(Each),
                    [&](const auto &File) { return mayReadChange(File); });
    });
  return Affected;
}

bool Since::existed(const std::string &File) const {
  const auto Change = Changed.find(File);
  return Change == Changed.end() || Change->second;
}

std::vector<Job> Since::formerJobs(const report::Report &Now,
                                   const report::Workspace &Files) {
  std::set<const Job *> Chosen;
  for (const Job &Each : All)
    if (existed(Each.File) && Now.Units.count(Files.nameOf(Each.File)))
      Chosen.insert(&Each);
  // A file that now includes an old header does not bring that header's faults.
  // One job that read the header all along shows which they are.
  std::set<std::string> Headers;
  for (const report::Finding &Each : Now.Findings)
    if (Each.Warning.At.File != Each.Unit)
      Headers.insert(Files.pathOf(Each.Warning.At.File));
  for (const std::string &Header : Headers) {
    const auto Witness = find_if(All, [&](const Job &Each) {
      return existed(Header) && !Changed.count(Each.File) &&
             filesOf(Each).count(Header);
    });
    if (Witness != All.end())
      Chosen.insert(&*Witness);
  }
  std::vector<Job> Jobs;
  append_range(Jobs, make_pointee_range(Chosen));
  return Jobs;
}

Expected<Baseline> Since::baselineFor(const report::Report &Now,
                                      const report::Workspace &Files,
                                      Analyse Run) {
  if (Now.Findings.empty() && Now.Failures.empty())
    return Baseline();
  report::Workspace Former(Files.root());
  for (const auto &[Path, Old] : Changed) {
    // Other files, such as data, may be large and many.
    if (!Old || !(nvcc::isSource(Path) || nvcc::isHeader(Path) ||
                  MayReadChange.contains(Path)))
      continue;
    Expected<std::string> Text = Old->read();
    if (!Text)
      return createFileError(Path, Text.takeError());
    Former.replace(Former.nameOf(Path), std::move(*Text));
  }
  Expected<report::Report> Then = Run(formerJobs(Now, Files), Former);
  if (!Then)
    return Then.takeError();
  return baselineOf(*Then);
}

} // namespace cudatidy::baseline
