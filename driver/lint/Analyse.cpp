// Parses each target that matters the quick way, and again the plain way where
// the quick one may have made a difference.

#include "driver/lint/Analyse.h"
#include "driver/lint/Parse.h"
#include "driver/lint/Precompiled.h"
#include "driver/project/Options.h"
#include "llvm/Support/TimeProfiler.h"

namespace cudatidy::lint {
namespace {

class Analyser {
public:
  Analyser(const project::Job &Job, const tidy::ClangTidyOptions &Options,
           Shortcuts Allowed, Workplace Place)
      : Job(Job), Options(Options), Allowed(Allowed), Place(std::move(Place)) {}

  Result run(ImageSink Keep);

private:
  /// Each leaves in \p Invocation what its last parse used, less the layers of
  /// the user's own headers.
  Parsed parseTarget(StringRef Target, CompilerInvocation &Invocation);
  Parsed parseWithShortcuts(CompilerInvocation &Invocation);
  void keep(const Parsed &Done, StringRef Suffix);
  void explain(const Twine &Text) const {
    project::explain(Job.File + ": " + Text);
  }

  const project::Job &Job;
  const tidy::ClangTidyOptions &Options;
  Shortcuts Allowed;
  Skipping Bodies = Allowed.SkipBodies ? Skipping::All : Skipping::None;
  Workplace Place;
  Result Found;
};

} // namespace

Parsed Analyser::parseWithShortcuts(CompilerInvocation &Invocation) {
  Invocation.getFrontendOpts().SkipFunctionBodies = Bodies == Skipping::All;
  if (!Allowed.Precompile)
    return parse(Invocation, Bodies, !Allowed.SkipBodies, Job, Options, Place);
  const CompilerInvocation Plain = Invocation;
  Precompiled Headers(Plain, Place);
  while (true) {
    Invocation = Headers.invocation();
    CompilerInvocation Start = Invocation;
    OwnLayers Own;
    if (Allowed.PrecompileOwn && Bodies == Skipping::All &&
        !Headers.isPutOff() &&
        OwnLayers::areWorthTrying(Headers.sketch(), Start, *Place.Sources)) {
      PreprocessorLog Users = skim(Start, /*EnterSystem=*/true, *Place.Sources);
      if (Headers.takeOutMisplaced(Users))
        continue;
      Own = OwnLayers(std::move(Users), Headers.size(), Start, Place);
    }
    Parsed Done =
        parse(Start, Bodies, /*IsPlain=*/false, Job, Options, Place, Own);
    if (!Headers.takeOutMisplaced(Done.Users))
      return Done;
    explain("parsing again, as a macro reaches into a precompiled header");
  }
}

Parsed Analyser::parseTarget(StringRef Target, CompilerInvocation &Invocation) {
  Parsed Done;
  const auto Plain = createInvocation(Job.How.commandLineFor(Target),
                                      Place.Files, Done.Problems);
  if (!Plain)
    return Done;
  if (!Place.Sources)
    Place.Sources = new SourceCache(Place.Files, Plain->getLangOpts().CUDA);
  explain(!Place.Checks    ? "reading its functions for another file"
          : Target.empty() ? "parsing"
                           : "parsing for " + Target);
  Done = parseWithShortcuts(Invocation = *Plain);
  if (Done.MayHaveLostTemplates && !Done.NeedsPlainParse) {
    explain("parsing again, as a library instantiates one of its templates");
    Bodies = Skipping::Needless;
    Done = parseWithShortcuts(Invocation = *Plain);
  }
  if (!Done.NeedsPlainParse)
    return Done;
  explain("parsing again with no shortcut, after: " +
          Done.Problems.First->Cause);
  return parse(Invocation = *Plain, Skipping::None, /*IsPlain=*/true, Job,
               Options, Place);
}

void Analyser::keep(const Parsed &Done, StringRef Suffix) {
  Found.append(Done.Found);
  if (!Done.Problems.First)
    return;
  Failure &Why = Found.Failures.emplace_back(*Done.Problems.First);
  Why.Unit = Job.File;
  Why.Cause += Suffix;
  if (Why.At.File.empty())
    Why.At = {Job.File};
}

Result Analyser::run(ImageSink Keep) {
  const ArrayRef<std::string> Targets = Job.How.Targets;
  CompilerInvocation Invocation;
  Parsed First = parseTarget(Targets.empty() ? "" : Targets[0], Invocation);
  keep(First, "");
  if (First.Bodies) {
    First.Bodies->File = Job.File;
    Keep(std::move(*First.Bodies), Place.Files.inputs());
  }
  Place.MakesImage = false;
  if (First.Hidden.empty())
    return std::move(Found);
  for (const std::string &Target : targetsThatShow(
           std::move(First.Hidden), Targets, Invocation, *Place.Sources))
    keep(parseTarget(Target, Invocation),
         " (when compiled for " + Target + ")");
  return std::move(Found);
}

/// Why the job cannot even begin, or "".
static std::string obstacleTo(const project::Job &Job, cache::Recorder &Files) {
  if (!Job.How.Problem.empty())
    return Job.How.Problem;
  // A build folder that was cleaned away leaves its absolute paths usable.
  if (Files.setCurrentWorkingDirectory(Job.How.Command.Directory))
    std::ignore = Files.setCurrentWorkingDirectory("/");
  const auto Text = Files.getBufferForFile(Job.File);
  if (!Text)
    return "cannot read the file: " + Text.getError().message();
  constexpr size_t Sample = 512;
  if ((*Text)->getBuffer().take_front(Sample).count('\0') > 1)
    return "the file is UTF-16 or binary; if it is text, save it as UTF-8";
  return "";
}

Outcome analyse(const project::Job &Job, const tidy::ClangTidyOptions &Options,
                Shortcuts Allowed, const cache::Store &Cache,
                cache::Snapshot &Now, link::ProjectLibrary *Others,
                ImageSink Keep) {
  const llvm::TimeTraceScope Timed("File", Job.File);
  const auto Files =
      llvm::makeIntrusiveRefCnt<cache::Recorder>(Now.files(), Cache.folder());
  const Workplace Place{Cache,
                        Now,
                        *Files,
                        nullptr,
                        Others != nullptr,
                        true,
                        Allowed.PrecompileAhead};
  link::Library::Current = Others;
  Result Found;
  if (std::string Obstacle = obstacleTo(Job, *Files); !Obstacle.empty())
    Found.Failures.push_back({Job.File, {Job.File}, std::move(Obstacle)});
  else
    Found = Analyser(Job, Options, Allowed, Place).run(Keep);
  Found.normalize();
  link::Library::Current = nullptr;
  Found.IsLinked = Others && llvm::any_of(Others->Asked,
                                          std::mem_fn(&link::Question::Answer));
  return {std::move(Found), Files->inputs(),
          Others ? Others->Asked : std::vector<link::Question>()};
}

} // namespace cudatidy::lint
