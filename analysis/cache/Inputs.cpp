// Records questions to the file system, and asks them again.

#include "analysis/cache/Inputs.h"
#include "analysis/cache/Stamp.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace cudatidy::cache {

constexpr char KindOfFile = 'k', Content = 'c', Listing = 'l', RealPath = 'r';

/// The answer to a question that got two answers, so that it never holds.
constexpr uint64_t Unsteady = UINT64_MAX;

static uint64_t kindOf(const ErrorOr<vfs::Status> &Status) {
  return Status ? 1 + static_cast<uint64_t>(Status->getType()) : 0;
}

static uint64_t contentOf(const ErrorOr<std::unique_ptr<MemoryBuffer>> &Text) {
  return Text ? xxh3_64bits((*Text)->getBuffer()) : 0;
}

static uint64_t listingOf(vfs::FileSystem &Files, const Twine &Folder) {
  uint64_t Sum = 0;
  std::error_code Failed;
  for (vfs::directory_iterator Entry = Files.dir_begin(Folder, Failed), End;
       Entry != End && !Failed; Entry.increment(Failed))
    Sum += xxh3_64bits(sys::path::filename(Entry->path()));
  return Sum;
}

static uint64_t realPathOf(vfs::FileSystem &Files, const Twine &Path) {
  SmallString<256> Real;
  return Files.getRealPath(Path, Real) ? 0 : xxh3_64bits(Real.str());
}

uint64_t Snapshot::ask(const Input &Earlier) {
  const char Kind = Earlier.Question.front();
  const StringRef Path = StringRef(Earlier.Question).drop_front();
  if (Kind == Listing)
    return listingOf(*Files, Path);
  if (Kind == RealPath)
    return realPathOf(*Files, Path);
  const ErrorOr<vfs::Status> Status = Files->status(Path);
  if (Kind == KindOfFile)
    return kindOf(Status);
  if (Status && Earlier.Stamp &&
      Earlier.Stamp == stampOf(Path, Status->getUniqueID()))
    return Earlier.Answer;
  return contentOf(Files->getBufferForFile(Path, -1, false));
}

bool Snapshot::holds(ArrayRef<Input> Inputs) {
  return all_of(Inputs, [&](const Input &Each) {
    const auto [Entry, IsNew] = Answers.try_emplace(Each.Question);
    if (IsNew)
      Entry->second = ask(Each);
    return Entry->second == Each.Answer;
  });
}

void Snapshot::learn(ArrayRef<Input> Inputs) {
  for (const Input &Each : Inputs)
    if (Each.Answer != Unsteady)
      Answers.try_emplace(Each.Question, Each.Answer);
}

class Recorder::File : public vfs::File {
public:
  File(Recorder &Owner, const Twine &Path, std::unique_ptr<vfs::File> Real)
      : Owner(Owner), Path(Path.str()), Real(std::move(Real)) {}

  ErrorOr<vfs::Status> status() override { return Real->status(); }
  ErrorOr<std::string> getName() override { return Real->getName(); }
  std::error_code close() override { return Real->close(); }

  ErrorOr<std::unique_ptr<MemoryBuffer>>
  getBuffer(const Twine &Name, int64_t Size, bool NullAtEnd, bool) override {
    const ErrorOr<vfs::Status> Status = Real->status();
    const std::string Question = Owner.question(Content, Path);
    const uint64_t Stamp =
        Status ? stampOf(StringRef(Question).substr(1), Status->getUniqueID())
               : 0;
    // A mapped file could change between the hash and the parse.
    auto Text = Real->getBuffer(Name, Size, NullAtEnd, /*IsVolatile=*/true);
    Owner.note(Question, contentOf(Text), Text ? Stamp : 0);
    return Text;
  }

private:
  Recorder &Owner;
  std::string Path;
  std::unique_ptr<vfs::File> Real;
};

Recorder::Recorder(vfs::FileSystem &Files, std::string Unrecorded)
    : ProxyFileSystem(&Files), Unrecorded(std::move(Unrecorded)) {}

std::string Recorder::question(char Kind, const Twine &Path) const {
  SmallString<256> Absolute;
  Path.toVector(Absolute);
  if (makeAbsolute(Absolute) ||
      sys::path::parent_path(Absolute) == Unrecorded || Absolute == Unrecorded)
    return "";
  return (Twine(Kind) + Absolute).str();
}

void Recorder::note(StringRef Question, uint64_t Answer, uint64_t Stamp) {
  if (Question.empty())
    return;
  Noted &Known =
      Answers.try_emplace(Question, Noted{Answer, Stamp}).first->second;
  if (Known.Answer != Answer)
    Known = {Unsteady};
}

ErrorOr<vfs::Status> Recorder::status(const Twine &Path) {
  ErrorOr<vfs::Status> Status = ProxyFileSystem::status(Path);
  note(question(KindOfFile, Path), kindOf(Status));
  return Status;
}

ErrorOr<std::unique_ptr<vfs::File>>
Recorder::openFileForRead(const Twine &Path) {
  auto Opened = ProxyFileSystem::openFileForRead(Path);
  if (question(Content, Path).empty())
    return Opened;
  if (!Opened) {
    note(question(Content, Path), 0);
    return Opened;
  }
  note(question(KindOfFile, Path), kindOf((*Opened)->status()));
  return std::make_unique<File>(*this, Path, std::move(*Opened));
}

vfs::directory_iterator Recorder::dir_begin(const Twine &Folder,
                                            std::error_code &Failed) {
  note(question(Listing, Folder), listingOf(getUnderlyingFS(), Folder));
  return ProxyFileSystem::dir_begin(Folder, Failed);
}

std::error_code Recorder::getRealPath(const Twine &Path,
                                      SmallVectorImpl<char> &Out) {
  note(question(RealPath, Path), realPathOf(getUnderlyingFS(), Path));
  return ProxyFileSystem::getRealPath(Path, Out);
}

void Recorder::add(ArrayRef<Input> Inputs) {
  for (const Input &Each : Inputs)
    note(Each.Question, Each.Answer, Each.Stamp);
}

std::vector<Input> Recorder::inputs() const {
  std::vector<Input> All;
  for (const auto &[Question, Known] : Answers)
    // That a file was read says that it is there.
    if (Question.front() != KindOfFile ||
        !Answers.lookup((Twine(Content) + Question.drop_front()).str()).Answer)
      All.push_back({Question.str(), Known.Answer, Known.Stamp});
  return All;
}

uint64_t Recorder::hashOf(StringRef Path) const {
  return Answers.lookup(question(Content, Path)).Answer;
}

} // namespace cudatidy::cache
