// Declares the options, and refuses those that contradict each other.

#include "driver/CommandLine.h"
#include "driver/Suggestions.h"
#include "driver/project/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"

using namespace llvm;

namespace cudatidy::driver {

using Flag = cl::opt<bool>;
using Text = cl::opt<std::string>;

static cl::list<std::string> Paths(cl::Positional,
                                   cl::desc("[PATH...] [-- FLAGS]"),
                                   cl::cat(project::optionCategory()));

static cl::OptionCategory Fixing("Fixing");
static Flag Fix("fix", cl::cat(Fixing),
                cl::desc("Make the fixes that are safe"));
static Flag FixNotes("fix-notes", cl::cat(Fixing),
                     cl::desc("Also make the fixes that need judgement"));
static Flag FixErrors("fix-errors", cl::cat(Fixing),
                      cl::desc("Also fix files that do not parse"));
static Flag Diff("diff", cl::cat(Fixing),
                 cl::desc("Print the fixes as a patch, and change no file"));

static cl::OptionCategory Narrowing("Narrowing a run");
static Text Baseline("baseline", cl::cat(Narrowing), cl::value_desc("file"),
                     cl::desc("Report only what this baseline does not hold"));
static Text WriteBaseline("write-baseline", cl::cat(Narrowing),
                          cl::value_desc("file"),
                          cl::desc("Record all findings there as known"));
static Text Since("since", cl::cat(Narrowing), cl::value_desc("revision"),
                  cl::desc("Report only what the changes since this git "
                           "revision bring"));
static Text Shard("shard", cl::cat(Narrowing), cl::value_desc("i/n"),
                  cl::desc("Analyse part i of n, counted from 1"));
static Flag Merge("merge", cl::cat(Narrowing),
                  cl::desc("Read each PATH as a JSON report, and print them "
                           "as one"));

static cl::OptionCategory Output("Output");
static Text FormatName("format", cl::cat(Output), cl::value_desc("name"),
                       cl::init("text"),
                       cl::desc("text (default), json, sarif, github, "
                                "gitlab or html"));
static Flag UseColor("use-color", cl::cat(Output),
                     cl::desc("Use colour (default: on a terminal, unless "
                              "NO_COLOR is set)"));
static Flag Excerpts("excerpts", cl::cat(Output), cl::init(true),
                     cl::desc("Show source lines (default; --excerpts=false "
                              "hides them)"));
static Flag Statistics("statistics", cl::cat(Output),
                       cl::desc("Count each check's findings, and list what "
                                "could not be analysed"));
static Flag Quiet("quiet", cl::cat(Output),
                  cl::desc("Show no progress and no summary"));

static cl::OptionCategory Questions("Questions");
static Flag ListChecks("list-checks", cl::cat(Questions),
                       cl::desc("List the checks that are on"));
static Text Explain("explain", cl::cat(Questions), cl::value_desc("check"),
                    cl::desc("Print the page of a check"));
static Flag PrintModulePath("print-module-path", cl::cat(Questions),
                            cl::desc("Print the path to give to clang-tidy's "
                                     "--load"));

static constexpr StringLiteral Overview =
    R"(Finds faults in CUDA code, with no GPU.

With no PATH it checks the project around the current folder, through its
compile_commands.json if it has one. FLAGS are nvcc's or Clang's.
)";

static cl::extrahelp Examples(R"(
Examples:

  cuda-tidy                             Check the project
  cuda-tidy kernel.cu -- -Iinclude      Check one file, with these flags
  cuda-tidy --min-severity=high         Report only the worst
  cuda-tidy --diff                      See what --fix would change
  cuda-tidy --write-baseline=known.txt  Put today's findings aside
  cuda-tidy --baseline=known.txt        Report only new ones
  cuda-tidy --since=origin/main         Report what this branch brings

Configure checks in .clang-tidy, and silence a finding with // NOLINT(name).

Exit status: 0 if clean, 1 if there are findings, 2 if some code could not be
analysed or the call was wrong.
)");

/// LLVM's libraries declare hundreds of options. They would be accepted, and be
/// suggested for a misspelt one of ours.
static void removeForeignOptions() {
  const cl::OptionCategory *Ours[] = {&project::optionCategory(), &Fixing,
                                      &Narrowing, &Output, &Questions};
  const SmallVector<std::pair<StringRef, cl::Option *>> All(
      cl::getRegisteredOptions().begin(), cl::getRegisteredOptions().end());
  for (const auto &[Name, Option] : All)
    if (!is_contained(Ours, Option->Categories.front()) && Name != "help" &&
        Name != "h" && Name != "version")
      Option->removeArgument();
}

static Error parseOptions(ArrayRef<const char *> Words) {
  removeForeignOptions();
  cl::getRegisteredOptions()["help"]->setDescription("Display this help");
  cl::SetVersionPrinter([](raw_ostream &Out) {
    Out << "cuda-tidy " CUDA_TIDY_VERSION "\nLLVM " LLVM_VERSION_STRING "\n";
  });
  SmallVector<const char *> Line(Words);
  Line.front() = "cuda-tidy";
  std::string Complaint;
  raw_string_ostream Complaints(Complaint);
  if (cl::ParseCommandLineOptions(static_cast<int>(Line.size()), Line.data(),
                                  Overview, &Complaints))
    return Error::success();
  // Of a wrong value LLVM has complained already, on standard error.
  if (Complaint.empty())
    return createStringError("see 'cuda-tidy --help'");
  SmallVector<StringRef> Lines(split(StringRef(Complaint).trim(), '\n'));
  for (StringRef &Each : Lines) {
    Each.consume_front("cuda-tidy: ");
    Each = Each.split("  Try: ").first;
  }
  auto IsFlag = [](StringRef Word) {
    return Word.starts_with("-I") || Word.starts_with("-D") ||
           Word.starts_with("-std") || Word.starts_with("-arch");
  };
  if (any_of(Words, IsFlag))
    Lines = {Lines.front(), "Compiler flags go last, after '--'."};
  return createStringError(join(Lines, " "));
}

static Expected<Format> formatNamed(StringRef Name) {
  static constexpr StringRef Names[] = {"text",   "json",   "sarif",
                                        "github", "gitlab", "html"};
  if (const auto *Found = find(Names, Name); Found != std::end(Names))
    return static_cast<Format>(Found - Names);
  return createStringError(
      "unknown format '" + Name + "'" +
      suggestion(Name, Names, "; use " + join(ArrayRef(Names), ", ")));
}

static Expected<report::Shard> shardNamed(StringRef Name) {
  report::Shard Part;
  const auto [Index, Count] = Name.split('/');
  if (Name.empty() ||
      (to_integer(Index, Part.Index, 10) && to_integer(Count, Part.Count, 10) &&
       Part.Index >= 1 && Part.Index <= Part.Count))
    return Part;
  return createStringError("--shard=" + Name +
                           ": expected I/N with I from 1 to N, such as 2/4");
}

static Error checkAgreement() {
  // As when a variable of a script is not set.
  for (const Text *Each : {&Baseline, &WriteBaseline, &Since, &Shard, &Explain})
    if (Each->getNumOccurrences() && Each->empty())
      return createStringError("--" + Each->ArgStr + " needs a value");

  using Options = std::vector<const cl::Option *>;
  const std::pair<const cl::Option *, Options> Clashes[] = {
      {&Merge, {&Fix, &FixNotes, &FixErrors, &Diff, &Since, &Shard}},
      // A baseline of a part would drop what is known of the rest.
      {&WriteBaseline, {&Since, &Shard, &Diff}},
      {&Diff, {&FormatName}}};
  for (const auto &[One, Others] : Clashes)
    for (const cl::Option *Other : Others)
      if (One->getNumOccurrences() && Other->getNumOccurrences())
        return createStringError("--" + One->ArgStr +
                                 " cannot be used with --" + Other->ArgStr);
  if (Merge && Paths.empty())
    return createStringError("--merge needs the JSON reports to merge");
  return Error::success();
}

Expected<Request> parseCommandLine(ArrayRef<const char *> Words) {
  Request Asked;
  const auto *Dashes = find(Words, StringRef("--"));
  if (Dashes != Words.end())
    Asked.Flags.emplace(Dashes + 1, Words.end());
  if (Error Failed = parseOptions({Words.begin(), Dashes}))
    return Failed;
  if (Error Failed = checkAgreement())
    return Failed;
  if (Error Failed = formatNamed(FormatName).moveInto(Asked.Output))
    return Failed;
  if (Error Failed = shardNamed(Shard).moveInto(Asked.Part))
    return Failed;
  Asked.Paths = Paths;
  Asked.ListChecks = ListChecks;
  Asked.PrintModulePath = PrintModulePath;
  Asked.Explain = Explain;
  if (Fix || FixNotes || FixErrors || Diff)
    Asked.Fixes = {FixNotes, FixErrors};
  Asked.Diff = Diff;
  Asked.Baseline = Baseline;
  Asked.NewBaseline = WriteBaseline;
  Asked.Since = Since;
  Asked.Merge = Merge;
  Asked.Colour =
      UseColor.getNumOccurrences()
          ? UseColor
          : outs().has_colors() && StringRef(getenv("NO_COLOR")).empty();
  Asked.Excerpts = Excerpts;
  Asked.Statistics = Statistics;
  Asked.Quiet = Quiet;
  return Asked;
}

} // namespace cudatidy::driver
