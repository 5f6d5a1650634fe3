// Tells a fault that a run did not find from one that it did not look for.

#pragma once

#include "driver/project/Project.h"

namespace cudatidy::driver {

class RunScope {
public:
  /// That of merged reports, which only the options of this call narrow.
  RunScope() = default;

  /// That of a run of \p Jobs, which \p Code planned for \p Paths.
  RunScope(llvm::ArrayRef<std::string> Paths, llvm::ArrayRef<project::Job> Jobs,
           project::Project &Code);

  /// Whether the run looked for the faults of \p Check in \p File, through all
  /// the files that include it.
  bool covers(const std::string &File, llvm::StringRef Check);

private:
  bool isAsked(const std::string &File) const;
  bool ranAllReadersOf(const std::string &File);

  project::Project *Code = nullptr;
  project::FileSet Paths = {"/"};
  project::FileSet Parsed;
  std::map<std::string, bool> RanAllReaders;
};

} // namespace cudatidy::driver
