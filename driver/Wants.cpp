// Looks through the project's templates and build files.

#include "driver/Wants.h"
#include "driver/nvcc/Inference.h"
#include "driver/nvcc/Tree.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using cudatidy::project::Job;

namespace cudatidy::driver {

/// Whether \p Of includes \p Header by that bare name, and gets the toolkit's.
static bool takesToolkits(const Job &Of, StringRef Header,
                          nvcc::Inference &Infer) {
  auto Holds = [&](StringRef Folder) {
    return sys::fs::exists(Folder + "/" + Header);
  };
  if (!Of.How.Headers || !Holds(Of.How.Headers->Include) ||
      any_of(Of.How.IncludeFolders, [&](const std::string &Folder) {
        return Holds(Folder) && !nvcc::toolkitAt(Folder);
      }))
    return false;
  return any_of(Infer.filesRead(Of.File, Of.How), [&](const std::string &File) {
    return any_of(Infer.skim(File).Includes, [&](const auto &Include) {
      return Include.Name == Header &&
             (Include.Angled || !Holds(sys::path::parent_path(File)));
    });
  });
}

static std::string howToGenerate(StringRef Template) {
  return ("build the project, which generates it from " + Template +
          ", and run again")
      .str();
}

static void warnOfStandIns(ArrayRef<Job> Jobs, ArrayRef<std::string> Tree,
                           const report::Workspace &Files,
                           report::Report &Found) {
  nvcc::Inference Infer;
  for (const std::string &Template : Tree)
    if (const StringRef Header = nvcc::headerMadeFrom(Template);
        !Header.empty() && any_of(Jobs, [&](const Job &Each) {
          return takesToolkits(Each, Header, Infer);
        }))
      Found.Caveats.insert(("the toolkit's '" + Header +
                            "' stood in for the project's own; " +
                            howToGenerate(Files.nameOf(Template)))
                               .str());
}

static bool isBuildFile(StringRef Path) {
  const StringRef Name = sys::path::filename(Path);
  return Name.contains_insensitive("make") || Name.ends_with(".mk");
}

/// The advice for \p Missing that the project's files give, or "".
static std::string cureFor(StringRef Missing, ArrayRef<std::string> Tree,
                           const report::Workspace &Files) {
  const Regex Definition("-D" + Regex::escape(Missing) +
                         "(=[-A-Za-z0-9_.]+)?([[:space:]\")]|$)");
  for (const std::string &Path : Tree) {
    if (nvcc::headerMadeFrom(Path) == sys::path::filename(Missing))
      return howToGenerate(Files.nameOf(Path));
    if (!isBuildFile(Path))
      continue;
    SmallVector<StringRef, 3> Parts;
    if (const auto Text = MemoryBuffer::getFile(Path);
        Text && Definition.match((*Text)->getBuffer(), &Parts))
      return ("define it as " + Files.nameOf(Path) +
              " does, with --extra-arg=-D" + Missing + Parts[1])
          .str();
  }
  return "";
}

void explainWants(ArrayRef<Job> Jobs, const report::Workspace &Files,
                  report::Report &Found) {
  if (Jobs.empty() || nvcc::isCommonGround(Files.root()))
    return;
  const std::vector<std::string> Tree =
      nvcc::filesBelow(Files.root(), [](StringRef Path, bool IsFolder) {
        return !IsFolder && !isBuildFile(Path) &&
               nvcc::headerMadeFrom(Path).empty();
      });
  warnOfStandIns(Jobs, Tree, Files, Found);
  StringMap<std::string> Cures;
  for (report::Failure &Each : Found.Failures) {
    if (Each.Missing.empty())
      continue;
    const auto [Cure, IsNew] = Cures.try_emplace(Each.Missing);
    if (IsNew)
      Cure->second = cureFor(Each.Missing, Tree, Files);
    if (!Cure->second.empty())
      Each.Advice = Cure->second;
  }
}

} // namespace cudatidy::driver
