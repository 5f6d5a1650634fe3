// Decides which files are parsed, and through which the others are seen.

#include "driver/project/Jobs.h"
#include "driver/nvcc/Tree.h"
#include "driver/project/Commands.h"
#include "driver/project/Ignore.h"
#include "driver/project/Options.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using clang::tooling::CompileCommand;

namespace cudatidy::project {

static cl::opt<bool> OnlyCuda(
    "only-cuda",
    cl::desc("Pass over files with no CUDA in them, even those that are named"),
    cl::cat(optionCategory()));

using Files = std::set<std::string>;

static bool isCudaFile(StringRef File) {
  return File.ends_with(".cu") || File.ends_with(".cuh");
}

/// The sources and headers below \p Folder that the user has not left out.
static Files codeBelow(StringRef Folder) {
  Files Found;
  for (const std::string &File :
       nvcc::filesBelow(Folder, [&](StringRef Path, bool IsFolder) {
         // CMake compiles probes of its own in CMakeFiles.
         return (IsFolder ? Path.ends_with("/CMakeFiles")
                          : !nvcc::isSource(Path) && !nvcc::isHeader(Path)) ||
                isIgnored(Path, Folder, IsFolder) || isExcluded(Path, IsFolder);
       }))
    Found.insert(nvcc::realPath(File));
  return Found;
}

namespace {

/// Plans the work on the files that share one database, or have none.
class Planner {
public:
  Planner(const Database &Build, std::optional<std::vector<std::string>> Flags)
      : Build(Build), HasFlags(Flags), Known(Build, std::move(Flags), Infer) {}

  void wantFile(const std::string &File) {
    Wanted.insert(File);
    Named.insert(File);
  }
  void wantFolder(StringRef Folder);
  void wantBuild();
  void plan(std::vector<Job> &Out);

private:
  const nvcc::Reach &reachOf(const std::string &File);
  bool usesCuda(const std::string &File);
  bool isProgram(const std::string &File);
  std::vector<std::string> sourcesAround(const std::string &File);
  std::string includerOf(const std::string &File);
  Files includedBy(ArrayRef<std::string> Chosen);
  void mentionUnbuilt(ArrayRef<std::string> Chosen);
  void addJobs(const std::string &File, ArrayRef<std::string> OnBehalfOf,
               std::vector<Job> &Out);

  const Database &Build;
  bool HasFlags;
  nvcc::Inference Infer;
  Commands Known;
  Files Wanted;
  Files Named;
  Files Unbuilt; ///< In a wanted folder, and left to the database to choose.
  std::map<std::string, nvcc::Reach> Reaches;
  std::map<std::string, Files> Neighbourhoods;
};

} // namespace

void Planner::wantFolder(StringRef Folder) {
  if (!Build.listsFileWithin(Folder))
    return Wanted.merge(codeBelow(Folder));
  Unbuilt.merge(codeBelow(Folder));
  for (const std::string &File : make_first_range(Build.Commands))
    if (nvcc::isWithin(File, Folder) && !isIgnored(File, Folder))
      Wanted.insert(File);
}

void Planner::wantBuild() {
  const std::string Here = nvcc::realPath(".");
  if (Build.listsFileWithin(Here))
    Unbuilt.merge(codeBelow(Here));
  for (const std::string &File : make_first_range(Build.Commands))
    if (!isIgnored(File, Here))
      Wanted.insert(File);
}

const nvcc::Reach &Planner::reachOf(const std::string &File) {
  const auto [Entry, IsNew] = Reaches.try_emplace(File);
  if (IsNew)
    Entry->second = Infer.reach(
        File, nvcc::translate(Known.of(File).front()).IncludeFolders);
  return Entry->second;
}

bool Planner::usesCuda(const std::string &File) {
  // A header is worth a parse only for what it holds itself.
  if (isCudaFile(File) || Infer.skim(File).NamesCuda)
    return true;
  return !nvcc::isHeader(File) &&
         (reachOf(File).UsesCuda ||
          (Build.Commands.count(File) &&
           !nvcc::translate(Known.of(File).front()).Targets.empty()));
}

/// Whether \p File is compiled by itself even if another file includes it.
bool Planner::isProgram(const std::string &File) {
  return Build.Commands.count(File) ||
         (nvcc::isSource(File) && Infer.skim(File).HasMain);
}

/// The sources that might include \p File, nearest first.
std::vector<std::string> Planner::sourcesAround(const std::string &File) {
  std::vector<std::string> Sources;
  if (!Build.Commands.empty()) {
    append_range(Sources, make_first_range(Build.Commands));
  } else {
    const StringRef Folder = sys::path::parent_path(File);
    std::string Top = nvcc::projectRoot(Folder);
    // One source that includes another is never far from it.
    if (nvcc::isSource(File) && Top != Folder)
      Top = sys::path::parent_path(Folder).str();
    const auto [Entry, IsNew] = Neighbourhoods.try_emplace(Top);
    if (IsNew)
      Entry->second = codeBelow(Top);
    copy_if(Entry->second, std::back_inserter(Sources), nvcc::isSource);
  }
  auto Rank = [&](StringRef Source) {
    return std::tuple(!isCudaFile(Source), nvcc::distance(Source, File),
                      Source);
  };
  sort(Sources, [&](StringRef A, StringRef B) { return Rank(A) < Rank(B); });
  return Sources;
}

/// The source through which \p File is compiled, or "".
std::string Planner::includerOf(const std::string &File) {
  // Flags on the command line are meant for the files named there.
  if (HasFlags && Build.Commands.empty() && nvcc::isSource(File))
    return "";
  const std::vector<std::string> Sources = sourcesAround(File);
  // Few sources are included at all, and this is quick to rule out.
  auto Names = [&](const std::string &Source) {
    return any_of(Infer.skim(Source).Includes, [&](const auto &Include) {
      return sys::path::filename(Include.Name) == sys::path::filename(File);
    });
  };
  if (nvcc::isSource(File) && none_of(Sources, Names))
    return "";
  std::string Outermost;
  for (const std::string &Source : Sources) {
    const std::string &Inner = Outermost.empty() ? File : Outermost;
    if (reachOf(Source).Files.count(Inner))
      Outermost = Source;
    if (!Outermost.empty() && isProgram(Outermost))
      break;
  }
  return Outermost;
}

void Planner::addJobs(const std::string &File, ArrayRef<std::string> OnBehalfOf,
                      std::vector<Job> &Out) {
  std::set<std::vector<std::string>> Seen;
  for (const CompileCommand &Command : Known.of(File)) {
    Job Next{File, Command, nvcc::translate(Command), OnBehalfOf};
    if (!Build.Commands.count(File))
      explain(File + ": not in a compile database; inferred: " +
              join(Command.CommandLine, " "));
    if (Seen.insert(Next.How.Command.CommandLine).second)
      Out.push_back(std::move(Next));
  }
}

/// The files that are seen through one of \p Chosen. Of two that include each
/// other, the first stands for both.
Files Planner::includedBy(ArrayRef<std::string> Chosen) {
  Files Included;
  for (const bool Sources : {true, false})
    for (const std::string &File : Chosen)
      if (nvcc::isSource(File) == Sources &&
          (isProgram(File) || !Included.count(File)))
        set_union(Included, reachOf(File).Files);
  return Included;
}

void Planner::mentionUnbuilt(ArrayRef<std::string> Chosen) {
  std::vector<std::string> Left;
  copy_if(Unbuilt, std::back_inserter(Left), [&](const std::string &File) {
    return StringRef(File).ends_with(".cu") && !Wanted.count(File);
  });
  if (Left.empty())
    return;
  const Files Included = includedBy(Chosen);
  erase_if(Left, [&](const std::string &File) { return Included.count(File); });
  for (const std::string &File : Left)
    explain(File + ": left out, as the build does not compile it");
  if (!Left.empty())
    errs() << "cuda-tidy: note: left out " << Left.size()
           << " .cu file(s) that the build does not compile; --verbose lists "
              "them, and naming one analyses it\n";
}

void Planner::plan(std::vector<Job> &Out) {
  if (!Build.Path.empty())
    explain("using the compile database " + Build.Path);
  // A build that lists no .cu file has rules of its own for them, as from
  // FindCUDA.
  if (none_of(make_first_range(Build.Commands), isCudaFile))
    copy_if(Unbuilt, std::inserter(Wanted, Wanted.end()),
            [](StringRef File) { return File.ends_with(".cu"); });
  std::vector<std::string> Chosen;
  copy_if(Wanted, std::back_inserter(Chosen), [&](const std::string &File) {
    return !isExcluded(File) &&
           ((Named.count(File) && !OnlyCuda) || usesCuda(File));
  });

  mentionUnbuilt(Chosen);
  const bool AllPrograms =
      all_of(Chosen, [&](const std::string &File) { return isProgram(File); });
  const Files Included = AllPrograms ? Files() : includedBy(Chosen);

  std::map<std::string, std::vector<std::string>> Borrowed;
  for (const std::string &File : Chosen) {
    if (isProgram(File)) {
      addJobs(File, {}, Out);
    } else if (!Included.count(File)) {
      const std::string Includer = includerOf(File);
      if (Includer.empty())
        addJobs(File, {}, Out);
      else
        Borrowed[Includer].push_back(File);
    }
  }
  for (auto &[Includer, Through] : Borrowed) {
    for (const std::string &File : Chosen)
      if (reachOf(Includer).Files.count(File) && !is_contained(Through, File))
        Through.push_back(File);
    addJobs(Includer, Through, Out);
  }
}

Expected<std::vector<Job>>
findJobs(ArrayRef<std::string> Paths,
         const std::optional<std::vector<std::string>> &Flags) {
  const std::string Current = ".";
  Databases Known(/*Search=*/!Flags);
  std::map<std::string, Planner> Planners;
  for (const std::string &Path : Paths.empty() ? ArrayRef(Current) : Paths) {
    SmallString<256> Real;
    if (const std::error_code Failed = sys::fs::real_path(Path, Real))
      return createFileError(Path, Failed);
    const bool IsFolder = sys::fs::is_directory(Real);
    if (!IsFolder && !sys::fs::is_regular_file(Real))
      return createStringError("'" + Path + "' is not a file or a folder");
    Expected<const Database &> Build =
        Known.around(IsFolder ? Real.str() : sys::path::parent_path(Real));
    if (!Build)
      return Build.takeError();
    Planner &Plan =
        Planners.try_emplace(Build->Path, *Build, Flags).first->second;
    if (Paths.empty() && !Build->Path.empty())
      Plan.wantBuild();
    else if (IsFolder)
      Plan.wantFolder(Real);
    else
      Plan.wantFile(Real.str().str());
  }
  std::vector<Job> Jobs;
  for (Planner &Plan : make_second_range(Planners))
    Plan.plan(Jobs);
  sort(Jobs, [](const Job &A, const Job &B) {
    return std::tie(A.File, A.How.Command.CommandLine) <
           std::tie(B.File, B.How.Command.CommandLine);
  });
  return Jobs;
}

} // namespace cudatidy::project
