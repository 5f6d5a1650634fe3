// The commands that compile a file: the build's own, or else a likely one.

#pragma once

#include "driver/nvcc/Inference.h"
#include "driver/project/Database.h"

namespace cudatidy::project {

class Commands {
public:
  /// \p Flags are the arguments after `--`.
  Commands(const Database &Build, std::optional<std::vector<std::string>> Flags,
           nvcc::Inference &Infer)
      : Build(Build), Flags(std::move(Flags)), Infer(Infer) {}

  /// At least one, still to be translated.
  const std::vector<clang::tooling::CompileCommand> &
  of(const std::string &File);

private:
  clang::tooling::CompileCommand modelFor(const std::string &File);

  const Database &Build;
  std::optional<std::vector<std::string>> Flags;
  nvcc::Inference &Infer;
  std::map<std::string, std::vector<clang::tooling::CompileCommand>> ByFile;
  /// What the build files of each folder come to.
  llvm::StringMap<std::vector<std::string>> PlainByFolder;
};

} // namespace cudatidy::project
