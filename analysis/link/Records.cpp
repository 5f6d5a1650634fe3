#include "analysis/link/Records.h"
#include "analysis/cache/Entries.h"

namespace cudatidy::link {

std::string keyOfQuestions(StringRef File) {
  return cache::hashOf((CUDA_TIDY_IMAGE_FORM + File).str());
}

const Image *AskingLibrary::definerOf(const Symbol &Wanted, StringRef From) {
  const std::vector<const Image *> Found =
      ask(Asked.emplace_back(Question{Question::Definer, Wanted, From.str()}));
  return Found.empty() ? nullptr : Found.front();
}

size_t AskingLibrary::countUsersOf(const Symbol &Used, bool OnlyWriters) {
  ask(Asked.emplace_back(Question{Question::UserCount, Used, "", OnlyWriters}));
  return Asked.back().Answer;
}

std::vector<const Image *> AskingLibrary::usersOf(const Symbol &Used,
                                                  bool OnlyWriters) {
  return ask(
      Asked.emplace_back(Question{Question::Users, Used, "", OnlyWriters}));
}

std::vector<const Image *> AskingLibrary::uncheckedCallers() {
  return ask(Asked.emplace_back(Question{Question::UncheckedCallers}));
}

} // namespace cudatidy::link
