// Reads the configuration with clang-tidy's own classes.

#include "driver/lint/Configuration.h"
#include "checks/Registry.h"
#include "clang-tidy/GlobList.h"
#include "driver/project/Options.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace clang::tidy;

namespace cudatidy::lint {

static cl::opt<std::string>
    Checks("checks", cl::value_desc("globs"),
           cl::desc("Checks to turn on, or with '-' off, after those of "
                    ".clang-tidy"),
           cl::cat(project::optionCategory()));

static cl::opt<std::string>
    WarningsAsErrors("warnings-as-errors", cl::value_desc("globs"),
                     cl::desc("Checks whose findings are shown as errors"),
                     cl::cat(project::optionCategory()));

static cl::opt<Severity> MinSeverity(
    "min-severity", cl::init(Severity::Low),
    cl::desc("Report only the findings of this severity or a higher one"),
    cl::values(clEnumValN(Severity::High, "high",
                          "A wrong result, a crash or a hang"),
               clEnumValN(Severity::Medium, "medium",
                          "The same for some input, or a loss that grows"),
               clEnumValN(Severity::Low, "low", "Hygiene (default)")),
    cl::cat(project::optionCategory()));

static cl::opt<std::string>
    HeaderFilter("header-filter", cl::value_desc("regex"),
                 cl::desc("Show findings only in the headers that match "
                          "(default: all of the project's)"),
                 cl::cat(project::optionCategory()));

static cl::opt<std::string>
    ExcludeHeaderFilter("exclude-header-filter", cl::value_desc("regex"),
                        cl::desc("Hide the findings in the headers that match"),
                        cl::cat(project::optionCategory()));

static cl::opt<std::string>
    Config("config", cl::value_desc("yaml"),
           cl::desc("Configuration to use in the place of .clang-tidy"),
           cl::cat(project::optionCategory()));

static cl::opt<std::string>
    ConfigFile("config-file", cl::value_desc("file"),
               cl::desc("File to use in the place of .clang-tidy"),
               cl::cat(project::optionCategory()));

StringRef givenChecks() { return Checks; }

Severity givenMinSeverity() { return MinSeverity; }

std::optional<Severity> minSeverityOf(const ClangTidyOptions &Options) {
  return severityNamed(Options.CheckOptions.lookup(MinSeverityOption).Value);
}

/// The first fault in any configuration that was read.
static std::string Broken;

static ClangTidyOptions parse(MemoryBufferRef Text) {
  std::string Fault = Text.getBufferIdentifier().str();
  const auto Parsed =
      parseConfigurationWithDiags(Text, [&](const SMDiagnostic &Said) {
        if (Said.getKind() == SourceMgr::DK_Error && Broken.empty())
          Broken =
              (Fault + ":" + Twine(Said.getLineNo()) + ": " + Said.getMessage())
                  .str();
      });
  if (!Parsed && Broken.empty())
    Broken = Fault + ": " + Parsed.getError().message();
  return Parsed ? *Parsed : ClangTidyOptions();
}

static ClangTidyOptions givenConfiguration() {
  if (ConfigFile.empty())
    return parse({Config, "--config"});
  const auto Text = MemoryBuffer::getFile(ConfigFile);
  if (Text)
    return parse(**Text);
  Broken = ConfigFile + ": " + Text.getError().message();
  return {};
}

namespace {

/// FileOptionsProvider takes its own parser or a file system, but not both.
struct ProjectOptions : FileOptionsProvider {
  ProjectOptions(const ClangTidyOptions &Defaults,
                 const ClangTidyOptions &Overrides)
      : FileOptionsProvider({}, Defaults, Overrides) {
    ConfigHandlers = {{".clang-tidy", parse}};
  }
};

} // namespace

static std::unique_ptr<ClangTidyOptionsProvider>
createProvider(bool WithGivenChecks) {
  ClangTidyOptions Defaults = ClangTidyOptions::getDefaults();
  Defaults.Checks = "cuda-*";
  Defaults.HeaderFilterRegex = ".*";
  ClangTidyOptions Overrides;
  for (auto [Given, Field] :
       {std::pair(&Checks, &Overrides.Checks),
        {&WarningsAsErrors, &Overrides.WarningsAsErrors},
        {&HeaderFilter, &Overrides.HeaderFilterRegex},
        {&ExcludeHeaderFilter, &Overrides.ExcludeHeaderFilterRegex}})
    if (Given->getNumOccurrences())
      *Field = *Given;
  if (MinSeverity.getNumOccurrences())
    Overrides.CheckOptions[MinSeverityOption] =
        ClangTidyOptions::ClangTidyValue(nameOf(MinSeverity));
  if (!WithGivenChecks)
    Overrides.Checks.reset();
  if (Config.empty() && ConfigFile.empty())
    return std::make_unique<ProjectOptions>(Defaults, Overrides);
  return std::make_unique<ConfigOptionsProvider>(
      ClangTidyGlobalOptions(), Defaults, givenConfiguration(), Overrides);
}

Expected<ClangTidyOptions> optionsFor(StringRef File, CheckSet Wanted) {
  static const auto Provider = createProvider(/*WithGivenChecks=*/true);
  ClangTidyOptions Options = Provider->getOptions(File);
  if (Wanted == CheckSet::Full && !Checks.empty()) {
    static const auto Unnarrowed = createProvider(/*WithGivenChecks=*/false);
    const GlobList Configured(Unnarrowed->getOptions(File).Checks.value_or(""));
    std::string Globs = Options.Checks.value_or("");
    for (const StringRef Name : checkNames())
      if (Configured.contains(Name))
        Globs += ("," + Name).str();
    Options.Checks = Globs;
  }
  if (!Broken.empty())
    return createStringError("broken configuration: " + Broken);
  return Options;
}

} // namespace cudatidy::lint
