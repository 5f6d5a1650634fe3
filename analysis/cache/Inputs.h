// Everything that a parse learnt from the file system. While all of it still
// holds, the same parse gives the same result.

#pragma once

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace cudatidy::cache {

/// One question and its answer. Searches that failed are among them, which is
/// how a new header that would now be found first is noticed.
struct Input {
  /// A letter for the kind of question, then an absolute path.
  std::string Question;
  uint64_t Answer = 0;
  /// For the contents of a file: they need no reading while it has this stamp.
  uint64_t Stamp = 0;
};

template <typename Archive> void fields(Archive &Pass, Input &I) {
  Pass(I.Question, I.Answer, I.Stamp);
}

/// The file system as one run sees it: each question is asked once.
class Snapshot {
public:
  explicit Snapshot(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files)
      : Files(std::move(Files)) {}

  llvm::vfs::FileSystem &files() const { return *Files; }

  bool holds(llvm::ArrayRef<Input> Inputs);

  /// Takes over the answers that a worker of this run got.
  void learn(llvm::ArrayRef<Input> Inputs);

private:
  uint64_t ask(const Input &Earlier);

  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files;
  llvm::StringMap<uint64_t> Answers;
};

/// A file system, with a note taken of each question.
class Recorder : public llvm::vfs::ProxyFileSystem {
public:
  /// Files in the folder \p Unrecorded are not noted.
  Recorder(llvm::vfs::FileSystem &Files, std::string Unrecorded);

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  bool exists(const llvm::Twine &Path) override { return !!status(Path); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;
  llvm::vfs::directory_iterator dir_begin(const llvm::Twine &Folder,
                                          std::error_code &Failed) override;
  std::error_code getRealPath(const llvm::Twine &Path,
                              llvm::SmallVectorImpl<char> &Out) override;

  void add(llvm::ArrayRef<Input> Inputs);
  std::vector<Input> inputs() const;

  /// The hash of the bytes that were read from \p Path.
  uint64_t hashOf(llvm::StringRef Path) const;

private:
  class File;
  std::string question(char Kind, const llvm::Twine &Path) const;
  void note(llvm::StringRef Question, uint64_t Answer, uint64_t Stamp = 0);

  struct Noted {
    uint64_t Answer = 0, Stamp = 0;
  };

  std::string Unrecorded;
  llvm::StringMap<Noted> Answers;
};

} // namespace cudatidy::cache
