// Goes through a job's files, and for each through the attempts to show it.

#include "driver/lint/FollowUps.h"
#include "driver/nvcc/BuildFlags.h"
#include "driver/project/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace cudatidy::lint {

/// Enough for a few nested conditions with a few alternatives each.
constexpr size_t MostAttempts = 6;

static bool shows(const Result &Found, StringRef File) {
  const Source *Read = Found.sourceOf(File);
  return Read && Read->Guard.empty();
}

std::string FollowUps::Attempt::describe(const project::Job &Base) const {
  std::string With = "with " + join(Switches, " ");
  if (Job.File == Base.File)
    return With;
  return Switches.empty() ? "alone" : "alone " + With;
}

/// The user's word counts, and a macro that did not help once will not again.
static bool mentions(ArrayRef<std::string> Line, StringRef Definition) {
  return any_of(zip(Line, drop_begin(Line)), [&](const auto &Pair) {
    const auto &[Option, Value] = Pair;
    return (Option == "-D" || Option == "-U") &&
           StringRef(Value).split('=').first == Definition.split('=').first;
  });
}

const std::string &FollowUps::wanted() const {
  return Done == 0 ? Base.File : Base.Covers[Done - 1];
}

/// A macro may need others, which the smallest build that has it names.
static std::optional<nvcc::BuildVariant>
variantWith(ArrayRef<std::string> Macros, StringRef File) {
  std::optional<nvcc::BuildVariant> Best;
  auto RankOf = [&](const nvcc::BuildVariant &Each) {
    return std::pair(count_if(Macros,
                              [&](const std::string &Macro) {
                                return !is_contained(Each.Changes,
                                                     "-D" + Macro);
                              }),
                     Each.Changes.size());
  };
  for (nvcc::BuildVariant &Each :
       nvcc::buildVariantsFor(sys::path::parent_path(File)))
    if (RankOf(Each).first < std::ptrdiff_t(Macros.size()) &&
        (!Best || RankOf(Each) < RankOf(*Best)))
      Best = std::move(Each);
  return Best;
}

void FollowUps::addAttempts(const Attempt &Last, const Result &Seen) {
  const Source *Read = Seen.sourceOf(wanted());
  if (!Read && Last.Job.File != wanted()) {
    Attempt Alone = Last;
    Alone.Job.File = Alone.Job.Original.Filename = wanted();
    append_values(Alone.Job.Original.CommandLine, "-x", "cuda");
    Attempts.push_back(std::move(Alone));
  }
  if (!Read || !Base.IsInferred)
    return;
  for (const std::vector<std::string> &Macros : Read->Ways) {
    if (any_of(Macros, [&](StringRef Macro) {
          return mentions(Last.Job.How.Command.CommandLine, Macro);
        }))
      continue;
    Attempt &Switched = Attempts.emplace_back(Last);
    for (const std::string &Macro : Macros) {
      Switched.Switches.push_back("-D" + Macro);
      Switched.Job.Original.CommandLine.push_back("-D" + Macro);
    }
    if (const auto Variant = variantWith(Macros, Base.File)) {
      Attempt Built = Switched;
      Built.Switches.push_back("as in 'make " + Variant->Name + "'");
      append_range(Built.Job.Original.CommandLine,
                   make_filter_range(Variant->Changes, [&](StringRef Word) {
                     return !is_contained(Built.Switches, Word);
                   }));
      Attempts.push_back(std::move(Built));
    }
  }
}

std::optional<project::Job> FollowUps::next() {
  // What a broken file shows says little, and the run is incomplete anyway.
  if (!Found.Failures.empty())
    return std::nullopt;
  for (; Done <= Base.Covers.size(); ++Done, Attempts.clear(), Made = 0) {
    if (shows(Found, wanted()))
      continue;
    if (Made == 0)
      addAttempts({Base}, Found);
    if (Made == std::min(Attempts.size(), MostAttempts))
      continue;
    Attempt &Next = Attempts[Made++];
    project::explain(wanted() + ": not checked yet; trying it " +
                     Next.describe(Base));
    Next.Job.How = nvcc::translate(Next.Job.Original);
    return Next.Job;
  }
  return std::nullopt;
}

void FollowUps::take(const Result &Tried) {
  const Attempt Last = Attempts[Made - 1];
  // The attempt was a guess, so its errors are not the user's to mend.
  if (!Tried.Failures.empty())
    return Found.FailedAttempts.push_back(
        {wanted(), Last.describe(Base) +
                       " it does not parse: " + Tried.Failures.front().Cause});
  if (!shows(Tried, wanted()))
    return addAttempts(Last, Tried);
  Found.append(Tried);
  Found.normalize();
  if (!Last.Switches.empty())
    Found.SwitchedOn.push_back({wanted(), join(Last.Switches, " ")});
  if (Done == 0)
    Base = Last.Job;
}

} // namespace cudatidy::lint
