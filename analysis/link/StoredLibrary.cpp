#include "analysis/link/StoredLibrary.h"
#include "analysis/cache/Bytes.h"
#include "analysis/cache/Entries.h"

namespace cudatidy::link {

template <typename Value>
static std::optional<Value> load(StringRef Folder, StringRef Key) {
  return cache::fromBytes<Value>(cache::readEntry(Folder, Key).value_or(""));
}

StoredLibrary::StoredLibrary(std::string File)
    : File(std::move(File)), Folder(cache::defaultFolder()),
      Now(llvm::vfs::getRealFileSystem()) {}

void StoredLibrary::miss() {
  if (OnMiss && !std::exchange(HasMissed, true))
    OnMiss(File);
}

const Image *StoredLibrary::imageBehind(const std::string &SummaryEntry) {
  const auto [Entry, IsNew] = Images.try_emplace(SummaryEntry);
  if (const auto Known =
          IsNew ? load<Summary>(Folder, SummaryEntry) : std::nullopt;
      Known && Now.holds(Known->Inputs))
    Entry->second = load<Image>(Folder, Known->Entry);
  return Entry->second ? &*Entry->second : nullptr;
}

std::vector<const Image *> StoredLibrary::ask(Question &Open) {
  if (Open.Asks == Question::UncheckedCallers)
    return {};
  if (!Answered)
    Answered = load<std::vector<Question>>(Folder, keyOfQuestions(File))
                   .value_or(std::vector<Question>());
  const auto Same = llvm::find_if(*Answered, [&](const Question &Each) {
    return Each.Asks == Open.Asks && Each.About.Key == Open.About.Key &&
           Each.From == Open.From && Each.OnlyWriters == Open.OnlyWriters;
  });
  if (Same == Answered->end()) {
    miss();
    return {};
  }
  Open.Answer = Same->Answer;
  std::vector<const Image *> Found;
  for (const std::string &Each : Same->Summaries)
    if (const Image *Stored = imageBehind(Each))
      Found.push_back(Stored);
    else
      miss();
  return Found;
}

} // namespace cudatidy::link
