// Goes from the files that are wanted to main files, and from those to jobs.

#include "driver/project/Planner.h"
#include "driver/nvcc/Tree.h"
#include "driver/project/Ignore.h"
#include "driver/project/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using clang::tooling::CompileCommand;

namespace cudatidy::project {

static cl::opt<bool> OnlyCuda(
    "only-cuda",
    cl::desc("Pass over files with no CUDA in them, even those that are named"),
    cl::cat(optionCategory()));

bool onlyCuda() { return OnlyCuda; }

FileSet Planner::ownCodeBelow(StringRef Folder) {
  CodeFiles Found = codeBelow(Folder);
  Foreign.merge(Found.Foreign);
  return std::move(Found.Own);
}

void Planner::wantFile(const std::string &File) {
  Wanted.insert(File);
  Named.insert(File);
}

void Planner::wantFolder(StringRef Folder) {
  if (!Build.listsFileWithin(Folder))
    return Wanted.merge(ownCodeBelow(Folder));
  Unbuilt.merge(ownCodeBelow(Folder));
  for (const std::string &File : make_first_range(Build.Commands))
    if ((nvcc::isWithin(File, Folder) && !isIgnored(File, Folder)) ||
        Unbuilt.count(File) || Foreign.count(File))
      Wanted.insert(File);
}

void Planner::wantBuild() {
  const std::string Here = nvcc::realPath(".");
  if (Build.listsFileWithin(Here))
    Unbuilt.merge(ownCodeBelow(Here));
  for (const std::string &File : make_first_range(Build.Commands))
    if (!isIgnored(File, Here))
      Wanted.insert(File);
}

bool Planner::usesCuda(const std::string &File) {
  // A header is worth a parse only for what it holds itself.
  if (Infer.holdsCuda(File))
    return true;
  return !nvcc::isHeader(File) &&
         (Graph.reachOf(File).UsesCuda ||
          (Build.Commands.count(File) &&
           !nvcc::translate(Known.of(File).front()).Targets.empty()));
}

std::vector<std::string> Planner::choose() {
  // A build that lists no .cu file has rules of its own for them, as from
  // FindCUDA.
  if (none_of(make_first_range(Build.Commands), nvcc::isCudaFile))
    copy_if(Unbuilt, std::inserter(Wanted, Wanted.end()), [](StringRef File) {
      return nvcc::isCudaFile(File) && nvcc::isSource(File);
    });
  std::vector<std::string> Chosen;
  copy_if(Wanted, std::back_inserter(Chosen), [&](const std::string &File) {
    return !isExcluded(File) &&
           ((Named.count(File) && !OnlyCuda) || usesCuda(File));
  });
  return Chosen;
}

std::map<std::string, bool>
Planner::mainFilesFor(ArrayRef<std::string> Chosen) {
  auto IsProgram = [&](const std::string &File) {
    return Graph.isProgram(File);
  };
  const FileSet Included =
      all_of(Chosen, IsProgram) ? FileSet() : Graph.includedBy(Chosen);
  std::map<std::string, bool> IsBorrowed;
  for (const std::string &File : Chosen) {
    if (Included.count(File) && !IsProgram(File) && !Named.count(File))
      continue;
    // Flags on the command line are meant for the sources named there.
    const bool StandsAlone =
        IsProgram(File) ||
        (HasFlags && Build.Commands.empty() && nvcc::isSource(File));
    // A fault of a header may show only with one includer's launch or macros.
    const std::vector<std::string> Includers =
        StandsAlone ? std::vector<std::string>() : Graph.includersOf(File);
    for (const std::string &Includer : Includers)
      IsBorrowed.try_emplace(Includer, !binary_search(Chosen, Includer));
    if (Includers.empty() && (IsProgram(File) || !Included.count(File)))
      IsBorrowed[File] = false;
  }
  return IsBorrowed;
}

void Planner::addJobs(const Job &Model, std::vector<Job> &Out) {
  std::set<std::vector<std::string>> Seen;
  for (const CompileCommand &Command : Known.of(Model.File)) {
    Job Next = Model;
    Next.Original = Command;
    Next.How = nvcc::translate(Command);
    Next.IsInferred = !Build.Commands.count(Next.File);
    if (Next.IsInferred)
      explain(Next.File + ": not in a compile database; inferred: " +
              join(Command.CommandLine, " "));
    if (Seen.insert(Next.How.Command.CommandLine).second)
      Out.push_back(std::move(Next));
  }
}

/// The findings in a named file's headers are shown, so the user must hear of
/// the project's headers that are passed over as the system's.
void Planner::noteSystemHeaders(const Job &Of, Plan &Out) {
  const std::string Root = nvcc::projectRoot(sys::path::parent_path(Of.File));
  const std::vector<std::string> &Words = Of.How.Command.CommandLine;
  for (const auto [Option, Folder] : zip(Words, drop_begin(Words)))
    if ((Option == "-isystem" || Option == "-idirafter") &&
        nvcc::isWithin(Folder, Root))
      for (const std::string &Header : Graph.reachOf(Of.File).Files)
        if (nvcc::isWithin(Header, Folder) && !isExcluded(Header) &&
            !isIgnored(Header, Of.File))
          Out.Unplanned[Header] = "included as a system header";
}

void Planner::plan(Plan &Out) {
  if (!Build.Path.empty())
    explain("using the compile database " + Build.Path);
  const std::vector<std::string> Chosen = choose();
  const std::map<std::string, bool> IsBorrowed = mainFilesFor(Chosen);
  std::map<std::string, Job> Models;
  for (const auto &[Main, Borrowed] : IsBorrowed) {
    Job &Model = Models[Main] = {Main};
    if (Borrowed)
      copy_if(
          Graph.reachOf(Main).Files, std::back_inserter(Model.OnBehalfOf),
          [&](const std::string &File) { return binary_search(Chosen, File); });
  }
  for (const std::string &File : Chosen) {
    if (IsBorrowed.count(File))
      continue;
    // The nearest CUDA source is the likeliest to include it under a true #if.
    auto Rank = [&](const std::string &Main) {
      return std::tuple(!Graph.reachOf(Main).Files.count(File),
                        !nvcc::isCudaFile(Main), nvcc::distance(Main, File));
    };
    const auto Owner = min_element(IsBorrowed, [&](auto &A, auto &B) {
      return Rank(A.first) < Rank(B.first);
    });
    if (Owner == IsBorrowed.end() || std::get<0>(Rank(Owner->first)))
      Models[File] = {File};
    else
      Models[Owner->first].Covers.push_back(File);
  }
  const size_t First = Out.Jobs.size();
  for (const Job &Model : make_second_range(Models))
    addJobs(Model, Out.Jobs);

  for (const std::string &File : Chosen)
    if (Named.count(File)) {
      Out.Named.insert(File);
      if (!OnlyCuda && usesCuda(File))
        Out.Required.insert(File);
    }
  for (const std::string &File : Foreign)
    if (!Wanted.count(File) && !isExcluded(File))
      Out.Unplanned[File] = "behind a link that leads out of the project";
  for (const std::string &File : Unbuilt)
    if (!Wanted.count(File))
      Out.Unplanned[File] =
          nvcc::isSource(File)
              ? "not compiled by the build"
              : "included by no file that was analysed, or only under a false "
                "#if or as a system header";
  for (const Job &Each : drop_begin(Out.Jobs, First))
    if (Named.count(Each.File))
      noteSystemHeaders(Each, Out);
}

void Planner::addReaders(const FileSet &Files, std::vector<Job> &Out) {
  std::map<std::string, Job> Models;
  for (const std::string &File : Files)
    for (const std::string &Reader : Graph.readersOf(File)) {
      Job &Model = Models.try_emplace(Reader, Job{Reader}).first->second;
      if (Reader != File)
        Model.Covers.push_back(File);
    }
  for (const Job &Model : make_second_range(Models))
    addJobs(Model, Out);
}

} // namespace cudatidy::project
