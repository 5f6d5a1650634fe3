// Reads and writes baseline files.

#include "driver/baseline/BaselineFile.h"
#include "driver/nvcc/Tree.h"
#include "driver/report/Escape.h"
#include "driver/report/FileAccess.h"
#include "driver/report/Formats.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <filesystem>

using namespace llvm;
using namespace cudatidy::report;

namespace cudatidy::baseline {

static constexpr StringLiteral Title = "# cuda-tidy baseline ";
static constexpr unsigned Version = 1;

std::string format(const Baseline &Known) {
  auto Field = [](StringRef Text) { return printable(Text, "\\"); };
  // These signs would make a line a comment, or the mark of a conflict.
  auto Name = [](StringRef File) { return printable(File, "\\#<"); };
  SmallVector<std::string> Lines;
  for (const auto &[File, Check, Id] : Known.Findings)
    Lines.push_back(join_items('\t', Name(File), Field(Check),
                               Field(Id.Function), Field(Id.Code),
                               Field(Id.Before + "." + Id.After)));
  for (const std::string &File : Known.Failures)
    Lines.push_back(join_items('\t', Name(File), FailureName));
  sort(Lines);
  std::string Text = (Title + Twine(Version) + "\n").str();
  for (const std::string &Line : Lines)
    Text += Line + "\n";
  return Text;
}

static Error parseLine(StringRef Line, Baseline &Out) {
  if (Line.starts_with("<<<<<<<"))
    return createStringError("a merge conflict is unresolved; keep the lines "
                             "of both sides, or write the baseline again");
  SmallVector<std::string, 5> Fields(map_range(split(Line, '\t'), unescaped));
  if (Fields.size() == 2 && Fields[1] == FailureName) {
    Out.Failures.insert(Fields[0]);
    return Error::success();
  }
  if (Fields.size() != 5)
    return createStringError("expected 5 fields with tabs between them; mend "
                             "the line, or write the baseline again");
  const auto [Before, After] = StringRef(Fields[4]).split('.');
  Out.Findings.push_back({Fields[0],
                          Fields[1],
                          {Fields[2], Fields[3], Before.str(), After.str()}});
  return Error::success();
}

static bool consumeTitle(StringRef &Text) {
  Text.consume_front("\xEF\xBB\xBF");
  return Text.consume_front(Title);
}

Expected<Baseline> parse(StringRef Text) {
  if (Text.starts_with("\xFF\xFE") || Text.starts_with("\xFE\xFF"))
    return createStringError("it is saved as UTF-16; save it as UTF-8");
  unsigned Written = 0;
  if (!consumeTitle(Text) ||
      Text.split('\n').first.rtrim().getAsInteger(10, Written) || Written == 0)
    return createStringError("it is not a baseline, which starts with '" +
                             Title + Twine(Version) + "'");
  if (Written > Version)
    return createStringError("it has version %u, which needs a newer cuda-tidy",
                             Written);
  Baseline Out;
  unsigned Number = 1;
  for (StringRef Line : split(Text.split('\n').second, '\n')) {
    ++Number;
    if (Line = Line.rtrim(); Line.empty() || Line.starts_with("#"))
      continue;
    if (Error Failed = parseLine(Line, Out))
      return createStringError("line " + Twine(Number) + ": " +
                               toString(std::move(Failed)));
  }
  return Out;
}

/// The folder from which the names in the baseline at \p Path lead. One that is
/// kept outside the project must still fit any checkout.
static std::filesystem::path anchorOf(StringRef Path, const Workspace &Files) {
  const std::string Folder = nvcc::realFolderOf(Path);
  return nvcc::isWithin(Folder, Files.root()) ? Folder : Files.root();
}

static void rename(Baseline &Known,
                   function_ref<std::string(const std::string &)> NewName) {
  for (Entry &Each : Known.Findings)
    Each.File = NewName(Each.File);
  std::set<std::string> Failures;
  for (const std::string &File : Known.Failures)
    Failures.insert(NewName(File));
  Known.Failures = std::move(Failures);
}

Expected<Baseline> load(StringRef Path, const Workspace &Files) {
  Expected<std::string> Text = readInput(Path);
  Expected<Baseline> Known = Text ? parse(*Text) : Text.takeError();
  if (!Known)
    return createFileError(Path, Known.takeError());
  const std::filesystem::path Anchor = anchorOf(Path, Files);
  rename(*Known, [&](const std::string &Name) {
    return Files.nameOf((Anchor / Name).lexically_normal().string());
  });
  return Known;
}

Error checkReplaceable(StringRef Path) {
  if (!sys::fs::is_regular_file(Path))
    return Error::success();
  Expected<std::string> Old = readInput(Path);
  if (!Old)
    return createFileError(Path, Old.takeError());
  // Two branches that each added a baseline leave a conflict ahead of the
  // title.
  if (StringRef Text = *Old; Text.trim().empty() || consumeTitle(Text) ||
                             Text.split('\n').second.starts_with(Title))
    return Error::success();
  return createStringError("'" + Path +
                           "' is not a baseline, so it is not overwritten");
}

/// Adds to \p New what \p Old knows and the run could not have found.
static void keepTheRest(const Baseline &Old, LookedFor WasSought,
                        Workspace &Files, Baseline &New) {
  auto MayRemain = [&](const std::string &Name, StringRef Check) {
    const std::string Path = Files.pathOf(Name);
    return sys::fs::exists(Path) && !WasSought(Path, Check);
  };
  for (Entry &Each : unpaired(Old.Findings, New.Findings, Files))
    if (MayRemain(Each.File, Each.Check))
      New.Findings.push_back(std::move(Each));
  for (const std::string &Name : Old.Failures)
    if (MayRemain(Name, FailureName))
      New.Failures.insert(Name);
}

Error save(const Report &Found, LookedFor WasSought, StringRef Path,
           Workspace &Files) {
  Baseline Known = baselineOf(Found);
  // Writing a baseline again is the cure for a broken one.
  if (sys::fs::is_regular_file(Path))
    keepTheRest(expectedToOptional(load(Path, Files)).value_or(Baseline()),
                WasSought, Files, Known);
  const std::filesystem::path Anchor = anchorOf(Path, Files);
  rename(Known, [&](const std::string &Name) {
    return std::filesystem::path(Files.pathOf(Name))
        .lexically_relative(Anchor)
        .string();
  });
  if (Error Failed = replaceFile(Path, format(Known)))
    return createFileError(Path, std::move(Failed));
  return Error::success();
}

} // namespace cudatidy::baseline
