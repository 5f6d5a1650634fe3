// The rest of the project for clang-tidy, clangd and the compiler, which parse
// no other file. It repeats the answers that the last run of the command got,
// as far as the files behind them are unchanged.

#pragma once

#include "analysis/link/Records.h"
#include <map>
#include <optional>

namespace cudatidy::link {

class StoredLibrary final : public AskingLibrary {
public:
  /// \p File is the real path of the main file.
  explicit StoredLibrary(std::string File);

  /// If set, it is told of each main file for which a run of the command would
  /// give better answers.
  static inline void (*OnMiss)(StringRef File) = nullptr;

private:
  std::vector<const Image *> ask(Question &Open) override;
  const Image *imageBehind(const std::string &SummaryEntry);
  void miss();

  const std::string File, Folder;
  cache::Snapshot Now;
  std::optional<std::vector<Question>> Answered;
  std::map<std::string, std::optional<Image>> Images;
  bool HasMissed = false;
};

} // namespace cudatidy::link
