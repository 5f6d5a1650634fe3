// Answers jobs from the cache, and hands the rest to workers.

#include "driver/lint/Run.h"
#include "analysis/cache/Bytes.h"
#include "driver/lint/Analyse.h"
#include "driver/lint/Configuration.h"
#include "driver/lint/Dumping.h"
#include "driver/lint/FollowUps.h"
#include "driver/lint/Interruption.h"
#include "driver/lint/ResultFields.h"
#include "driver/lint/Workers.h"
#include "driver/project/Options.h"
#include "driver/report/Escape.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/TimeProfiler.h"

using namespace llvm;
using clang::tidy::ClangTidyOptions;

namespace cudatidy::lint {

static cl::opt<bool>
    SkipBodies("skip-system-bodies", cl::init(true), cl::Hidden,
               cl::desc("Skip function bodies in system headers"),
               cl::cat(project::optionCategory()));

static cl::opt<bool> Precompile("precompile", cl::init(true), cl::Hidden,
                                cl::desc("Precompile system headers"),
                                cl::cat(project::optionCategory()));

static cl::opt<std::string> TimeTrace(
    "time-trace", cl::Hidden, cl::value_desc("folder"),
    cl::desc("Write a profile of each file there, as -ftime-trace does"),
    cl::cat(project::optionCategory()));

namespace {

struct Task {
  project::Job Job;
  ClangTidyOptions Options;
  Result *Out = nullptr;
  /// Taken out of Options, so that the cache serves every choice.
  Severity Least = Severity::Low;
};

class Runner : link::ImageStore::Maker {
public:
  Runner(size_t Count, Progress Report, const Overlay &Replaced,
         const link::Surroundings &Around)
      : Count(Count), Report(Report), KeepsResults(Replaced.empty()),
        Now(diskWith(Replaced)), Sources(Around, Now.files()),
        Images(Cache, Now, !KeepsResults, *this) {}

  void run(ArrayRef<Task> Tasks);
  void finish();

private:
  std::string imageKeyOf(const project::Job &Of) override;
  std::string make(const project::Job &Of) override;
  std::optional<Outcome> recall(const Task &Next);
  void workOn(std::vector<const Task *> Due);
  /// \p Crash is why the task has to be done again, if it has.
  void work(const Task &Next, Shortcuts Allowed, const std::string &Crash = "");
  void fail(const Task &Failed, Shortcuts Used, Error Why);
  void end(const Task &Ended, Result Found);

  size_t Count, EndedSoFar = 0, WorkedOn = 0;
  Progress Report;
  /// Those for an overlay would push out those for the disk.
  bool KeepsResults;
  cache::Store Cache;
  cache::Snapshot Now;
  link::Catalog Sources;
  link::ImageStore Images;
  Workers Pool;
  std::vector<std::pair<const Task *, std::string>> Crashed;
  bool Wrote = false;
};

} // namespace

/// The flags of `.clang-tidy` go through the translation like any others.
static void applyExtraArguments(Task &Next) {
  const ClangTidyOptions::ArgList None;
  std::vector<std::string> &Line = Next.Job.Original.CommandLine;
  const std::vector<std::string> Before = Line;
  for (const std::string &Word : Next.Options.RemovedArgs.value_or(None))
    erase(Line, Word);
  const auto Leading = Next.Options.ExtraArgsBefore.value_or(None);
  Line.insert(
      find_if(Line, [](StringRef Word) { return Word.starts_with("-"); }),
      Leading.begin(), Leading.end());
  append_range(Line, Next.Options.ExtraArgs.value_or(None));
  if (Line != Before)
    Next.Job.How = nvcc::translate(Next.Job.Original);
}

static Expected<Task> taskFor(const project::Job &Job, CheckSet Checks) {
  Expected<ClangTidyOptions> Options = optionsFor(Job.File, Checks);
  if (!Options)
    return Options.takeError();
  Task Made{Job, std::move(*Options)};
  applyExtraArguments(Made);
  if (const std::optional<Severity> Least = minSeverityOf(Made.Options)) {
    Made.Options.CheckOptions.erase(MinSeverityOption);
    Made.Least = Checks == CheckSet::Asked ? *Least : Severity::Low;
  }
  return Made;
}

/// What decides how the file is parsed.
static std::vector<std::string> partsOfKey(const Task &Next) {
  const nvcc::Translation &How = Next.Job.How;
  std::vector<std::string> Parts = How.Command.CommandLine;
  append_values(Parts, How.Command.Directory, How.Problem, Next.Job.File,
                std::to_string(SkipBodies), std::to_string(Precompile));
  append_range(Parts, How.Targets);

  for (const StringRef Name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    Parts.push_back(sys::Process::GetEnv(Name).value_or(""));
  return Parts;
}

static std::string keyOf(const Task &Next) {
  std::vector<std::string> Parts = partsOfKey(Next);
  Parts.push_back(clang::tidy::configurationAsText(Next.Options));
  append_range(Parts, Next.Job.OnBehalfOf);
  return cache::keyOf(Parts);
}

/// An image is the same whichever checks are on.
static std::string keyOfImage(const Task &Next) {
  ClangTidyOptions Named;
  Named.CheckOptions = Next.Options.CheckOptions;
  std::vector<std::string> Parts = partsOfKey(Next);
  append_values(Parts, "image", clang::tidy::configurationAsText(Named));
  return cache::keyOf(Parts);
}

std::string Runner::imageKeyOf(const project::Job &Of) {
  const auto Next = expectedToOptional(taskFor(Of, CheckSet::Asked));
  return Next ? keyOfImage(*Next) : "";
}

// This may run in a worker, in the middle of its own file.
std::string Runner::make(const project::Job &Of) {
  std::optional<Task> Next = expectedToOptional(taskFor(Of, CheckSet::Asked));
  if (!Next)
    return "";
  Next->Options.Checks = "cuda-*";
  auto Work = [&] {
    std::string Bytes;
    analyse(Next->Job, Next->Options, {SkipBodies, Precompile, KeepsResults},
            Cache, Now, nullptr, [&](link::Image Made, auto Inputs) {
              Bytes = Images.put(keyOfImage(*Next), std::move(Made),
                                 std::move(Inputs));
            });
    return Bytes;
  };
  std::string Made;
  Workers Helper;
  Helper.start(Work, [&](Expected<std::string> Bytes) {
    if (Bytes)
      Made = std::move(*Bytes);
    else
      project::explain(Of.File + ": " + toString(Bytes.takeError()));
  });
  Helper.finish();
  Wrote = true;
  return Made;
}

void Runner::end(const Task &Ended, Result Found) {
  *Ended.Out = std::move(Found);
  if (EndedSoFar < Count)
    Report(Ended.Job, ++EndedSoFar);
}

/// The cached outcome, if the files that it read are unchanged.
std::optional<Outcome> Runner::recall(const Task &Next) {
  auto Known = cache::fromBytes<Outcome>(Cache.read(keyOf(Next)).value_or(""));
  if (!Known || isDumping() || !Now.holds(Known->Inputs))
    return std::nullopt;
  return Outcome{std::move(Known->Found), {}, std::move(Known->Questions)};
}

/// Tests set this, since the second try would hide a broken shortcut from them.
static bool retriesAreFatal() {
  return sys::Process::GetEnv("CUDA_TIDY_ABORT_ON_RETRY").has_value();
}

static void reportRetry(StringRef File, StringRef Crash) {
  report::tell("warning", File + ": " + Crash +
                              ", and then went through with no shortcut; "
                              "please report this");
  if (retriesAreFatal())
    abort();
}

void Runner::work(const Task &Next, Shortcuts Allowed,
                  const std::string &Crash) {
  auto Work = [&] {
    constexpr unsigned LeastMicroseconds = 20;
    if (!TimeTrace.empty()) {
      std::ignore = sys::fs::create_directories(TimeTrace);
      timeTraceProfilerInitialize(LeastMicroseconds, Next.Job.File);
    }
    link::ProjectLibrary Others(Next.Job, Sources, Images);
    std::string Bytes =
        cache::toBytes(analyse(Next.Job, Next.Options, Allowed, Cache, Now,
                               &Others, [&](link::Image Made, auto Inputs) {
                                 Images.put(keyOfImage(Next), std::move(Made),
                                            std::move(Inputs));
                               }));
    if (Cache.isLasting() && KeepsResults)
      Cache.write(link::keyOfQuestions(Next.Job.File),
                  cache::toBytes(Others.Asked));
    if (!TimeTrace.empty())
      logAllUnhandledErrors(
          timeTraceProfilerWrite(TimeTrace + "/" + keyOf(Next) + ".json", ""),
          errs());
    if (Cache.isLasting() && KeepsResults &&
        (Crash.empty() || !retriesAreFatal()))
      Cache.write(keyOf(Next), Bytes);
    return Bytes;
  };
  Pool.start(Work, [this, &Next, Allowed, Crash](Expected<std::string> Bytes) {
    if (!Bytes)
      return fail(Next, Allowed, Bytes.takeError());
    if (!Crash.empty())
      reportRetry(Next.Job.File, Crash);
    Outcome Done = cache::fromBytes<Outcome>(*Bytes).value_or(Outcome());
    Now.learn(Done.Inputs);
    // One run may write many times as much as the cache holds.
    constexpr size_t FilesPerTrim = 16;
    if (++WorkedOn % FilesPerTrim == 0)
      Cache.trim();
    end(Next, std::move(Done.Found));
  });
  Wrote = true;
}

void Runner::fail(const Task &Failed, Shortcuts Used, Error Why) {
  const std::string &File = Failed.Job.File;
  handleAllErrors(std::move(Why), [&](const ErrorInfoBase &Cause) {
    if (isInterrupted()) {
      Failed.Out->IsUnfinished = true;
      return;
    }
    const bool TimedOut = Cause.convertToErrorCode() == std::errc::timed_out;
    if (!TimedOut && (Used.SkipBodies || Used.Precompile)) {
      project::explain(File + ": " + Cause.message() +
                       "; trying again with no shortcut");
      return Crashed.push_back({&Failed, Cause.message()});
    }
    const char *Advice =
        TimedOut ? "raise --time-limit, or leave the file out with --exclude"
                 : "leave the file out with --exclude, and please report this";
    end(Failed, {{}, {{File, {File}, Cause.message(), Advice}}});
  });
}

void Runner::workOn(std::vector<const Task *> Due) {
  if (Due.size() > 1) {
    const StringMap<unsigned> Levels = Sources.levelsOf(
        map_to_vector(Due, [](const Task *Each) { return Each->Job.File; }));
    sort(Due, [&](const Task *A, const Task *B) {
      return std::pair(Levels.lookup(A->Job.File), A) <
             std::pair(Levels.lookup(B->Job.File), B);
    });
  }
  // Precompiling pays only if another file or a later run can use the headers.
  // A few files are being worked on, and will soon be checked again.
  constexpr size_t FewFiles = 8;
  for (const Task *Next : Due)
    work(*Next, {SkipBodies, Precompile && (Cache.isLasting() || Count > 1),
                 KeepsResults, Due.size() <= FewFiles});
  Pool.finish();
  for (const auto &[Again, Crash] : std::exchange(Crashed, {}))
    work(*Again, {false, false, false}, Crash);
  Pool.finish();
}

// The files that have changed go first, since their images decide which of the
// other results still hold.
void Runner::run(ArrayRef<Task> Tasks) {
  std::vector<const Task *> Due;
  std::vector<std::pair<const Task *, Outcome>> Unchanged;
  for (const Task &Next : Tasks)
    if (std::optional<Outcome> Known = recall(Next))
      Unchanged.emplace_back(&Next, std::move(*Known));
    else
      Due.push_back(&Next);
  workOn(std::exchange(Due, {}));
  for (auto &[Next, Known] : Unchanged)
    if (link::ProjectLibrary(Next->Job, Sources, Images).holds(Known.Questions))
      end(*Next, std::move(Known.Found));
    else
      Due.push_back(Next);
  workOn(std::move(Due));
}

void Runner::finish() {
  if (Wrote && Cache.isLasting() && !isInterrupted())
    Cache.trim();
}

/// Runs rounds in which each of \p Tasks that needs a further parse gets one.
static void followUp(ArrayRef<Task> Tasks, Runner &Work) {
  std::vector<FollowUps> Pending;
  for (const Task &Each : Tasks)
    Pending.emplace_back(Each.Job, *Each.Out);
  std::vector<Result> Tried(Tasks.size());
  while (!isInterrupted()) {
    std::vector<Task> Round;
    std::vector<size_t> Askers;
    for (const auto [I, Each] : enumerate(Pending))
      if (std::optional<project::Job> Next = Each.next()) {
        Round.push_back({std::move(*Next), Tasks[I].Options, &Tried[I]});
        Askers.push_back(I);
      }
    if (Round.empty())
      return;
    Work.run(Round);
    if (isInterrupted())
      return;
    for (const size_t I : Askers)
      Pending[I].take(Tried[I]);
  }
}

Expected<std::vector<Result>> runJobs(ArrayRef<project::Job> Jobs,
                                      CheckSet Checks, const Overlay &Replaced,
                                      const link::Surroundings &Around,
                                      Progress Report) {
  std::vector<Result> Results(Jobs.size());
  std::vector<Task> Tasks;
  for (const auto &[Job, Out] : zip(Jobs, Results)) {
    if (Error Failed = taskFor(Job, Checks).moveInto(Tasks.emplace_back()))
      return Failed;
    Tasks.back().Out = &Out;
  }
  if (Tasks.empty())
    return Results;
  Runner Work(Tasks.size(), Report, Replaced, Around);
  Work.run(Tasks);
  followUp(Tasks, Work);
  Work.finish();
  for (const Task &Each : Tasks)
    erase_if(Each.Out->Findings, [&](const Finding &Found) {
      return Found.More.Level < Each.Least;
    });
  return Results;
}

} // namespace cudatidy::lint
