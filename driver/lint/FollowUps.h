// The further parses that a job needs when its own did not show a file that it
// answers for. A file that is switched off is parsed with the macros that turn
// it on, unless a database says that the build does not define them. A header
// that was not included after all is parsed alone.

#pragma once

#include "driver/lint/Result.h"
#include "driver/project/Job.h"
#include <optional>

namespace cudatidy::lint {

class FollowUps {
public:
  /// \p Found is the result of \p Job, and gets what the further parses find.
  FollowUps(project::Job Job, Result &Found)
      : Base(std::move(Job)), Found(Found) {}

  /// The next job to run, whose result must then be given to take().
  std::optional<project::Job> next();
  void take(const Result &Tried);

private:
  struct Attempt {
    project::Job Job;
    std::vector<std::string> Switches; ///< The `-D` flags that it adds.

    /// Such as "alone with -DGPU".
    std::string describe(const project::Job &Base) const;
  };

  const std::string &wanted() const;
  void addAttempts(const Attempt &Last, const Result &Seen);

  /// The job, with the macros that have turned its main file on.
  project::Job Base;
  Result &Found;
  /// How many of the main file and its Covers have been dealt with.
  size_t Done = 0;
  std::vector<Attempt> Attempts; ///< For the file that is wanted now.
  size_t Made = 0;
};

} // namespace cudatidy::lint
