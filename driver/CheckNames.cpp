// Asks the registry and the configuration which checks and options there are.

#include "driver/CheckNames.h"
#include "checks/Registry.h"
#include "clang-tidy/ClangTidyModule.h"
#include "clang-tidy/GlobList.h"
#include "driver/Suggestions.h"
#include "driver/lint/Configuration.h"
#include "driver/nvcc/Tree.h"
#include "driver/report/Escape.h"
#include "driver/report/Pages.h"
#include "driver/report/Summary.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace clang::tidy;

namespace cudatidy::driver {

static std::vector<StringRef> allChecks() {
  std::vector<StringRef> Names(checkNames().begin(), checkNames().end());
  sort(Names);
  return Names;
}

static std::vector<StringRef> enabledChecks(StringRef Globs) {
  const GlobList Enabled(Globs);
  std::vector<StringRef> Names = allChecks();
  erase_if(Names, [&](StringRef Name) { return !Enabled.contains(Name); });
  return Names;
}

Error listChecks(StringRef Path, raw_ostream &Out) {
  // Configuration is looked up from the folder that holds a file.
  Expected<ClangTidyOptions> Options = lint::optionsFor(
      nvcc::realPath(Path) + (sys::fs::is_directory(Path) ? "/file" : ""));
  if (!Options)
    return Options.takeError();
  Out << "Enabled checks:\n";
  for (const StringRef Name : enabledChecks(*Options->Checks))
    Out << "    " << Name << '\n';
  return Error::success();
}

static std::string unknownCheck(StringRef Name) {
  return ("unknown check '" + Name + "'").str() +
         suggestion(Name, allChecks(), "; --list-checks lists them");
}

Error explainCheck(StringRef Name, raw_ostream &Out) {
  for (const StringRef Check : checkNames())
    if (Check == Name || Check == ("cuda-" + Name).str()) {
      Out << report::pageOf(Check).Markdown;
      return Error::success();
    }
  return createStringError(unknownCheck(Name));
}

/// Globs for clang-tidy's own checks are none of our business.
static std::vector<std::string> unknownChecks(StringRef Globs) {
  std::vector<std::string> Complaints;
  const GlobList List(Globs);
  const std::vector<StringRef> Known = allChecks();
  for (const auto &Glob : List.getItems())
    if (none_of(Known,
                [&](StringRef Name) { return Glob.Regex.match(Name); }) &&
        (Glob.Text.starts_with("cuda") ||
         !suggestion(Glob.Text, Known).empty()))
      Complaints.push_back(unknownCheck(Glob.Text));
  return Complaints;
}

Error verifyGlobs(StringRef Globs) {
  const std::vector<std::string> Complaints = unknownChecks(Globs);
  return Complaints.empty() ? Error::success()
                            : createStringError("--checks: " + Complaints[0]);
}

/// Each check names its options as it is constructed.
static StringSet<> knownOptions() {
  ClangTidyOptions Everything = ClangTidyOptions::getDefaults();
  Everything.Checks = "*";
  ClangTidyContext Context(std::make_unique<DefaultOptionsProvider>(
      ClangTidyGlobalOptions(), Everything));
  StringSet<> Known;
  Context.setOptionsCollector(&Known);
  ClangTidyCheckFactories Factories;
  registerChecks(Factories);
  Factories.createChecks(&Context);
  return Known;
}

static std::vector<std::string> unknownOptions(const ClangTidyOptions &Given) {
  static const StringSet<> Known = knownOptions();
  std::vector<StringRef> Names(Known.keys().begin(), Known.keys().end());
  sort(Names);
  std::vector<std::string> Complaints;
  for (const StringRef Key : Given.CheckOptions.keys())
    if (const std::string Hint = suggestion(Key, Names);
        !Known.contains(Key) &&
        (Key.starts_with("cuda-") || (!Key.contains('.') && !Hint.empty())))
      Complaints.push_back(("unknown option '" + Key + "'" + Hint).str());
  return Complaints;
}

/// As `-*,bugprone-*` does, in a project that has used clang-tidy before.
static bool leavesUsOutByAccident(StringRef Globs) {
  const GlobList List(Globs);
  bool WantsOthers = false;
  for (const auto &Glob : reverse(List.getItems())) {
    if (Glob.Text == "*" || Glob.Text.starts_with("cuda"))
      return Glob.Text == "*" && WantsOthers;
    WantsOthers |= Glob.IsPositive;
  }
  return false;
}

Error verifyConfiguration(ArrayRef<project::Job> Jobs) {
  std::map<StringRef, std::set<StringRef>> ByFolder;
  for (const project::Job &Each : Jobs)
    ByFolder[sys::path::parent_path(Each.File)].insert(Each.File);
  std::set<std::string> Complaints;
  size_t Files = 0, Unchecked = 0;
  bool ByAccident = false;
  for (const std::set<StringRef> &Siblings : make_second_range(ByFolder)) {
    Expected<ClangTidyOptions> Options = lint::optionsFor(*Siblings.begin());
    if (!Options)
      return Options.takeError();
    for (std::string &Each : concat<std::string>(
             unknownChecks(*Options->Checks), unknownOptions(*Options)))
      Complaints.insert(std::move(Each));
    Files += Siblings.size();
    if (enabledChecks(*Options->Checks).empty()) {
      Unchecked += Siblings.size();
      ByAccident |= leavesUsOutByAccident(*Options->Checks);
    }
  }
  for (const std::string &Each : Complaints)
    report::tell("warning", "in the configuration: " + Each);
  if (ByAccident && Unchecked == Files)
    return createStringError("no check is on; add cuda-* to Checks in "
                             ".clang-tidy, or give --checks='cuda-*'");
  if (Unchecked)
    report::tell("warning",
                 "no check is on for " + report::counted(Unchecked, "file"));
  return Error::success();
}

} // namespace cudatidy::driver
