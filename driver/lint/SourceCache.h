// The files that the parses of one job read. Each is looked for, read,
// respelled and scanned once, however many targets and skims there are.

#pragma once

#include "clang/Lex/DependencyDirectivesScanner.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace cudatidy::lint {

class SourceCache : public llvm::vfs::ProxyFileSystem {
public:
  using Directive = clang::dependency_directives_scan::Directive;

  /// The working directory of \p Files must not change any more.
  SourceCache(llvm::vfs::FileSystem &Files, bool IsCuda);

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &Path) override;
  bool exists(const llvm::Twine &Path) override { return !!status(Path); }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &Path) override;

  /// The preprocessor's lines of a source, unless it cannot be scanned.
  std::optional<llvm::ArrayRef<Directive>> directivesOf(llvm::StringRef Path);

  /// Those of an empty source.
  static llvm::ArrayRef<Directive> noDirectives();

private:
  struct Entry {
    llvm::ErrorOr<llvm::vfs::Status> Status;
    /// As bytes, and as a source with a null at its end.
    std::unique_ptr<llvm::MemoryBuffer> Contents[2];
    llvm::SmallVector<clang::dependency_directives_scan::Token, 0> Tokens;
    llvm::SmallVector<Directive, 0> Directives;
    bool IsScanned = false;
  };
  class File;

  static void scan(llvm::StringRef Text, Entry &Into);
  Entry &entryFor(llvm::StringRef Path);
  llvm::ErrorOr<llvm::MemoryBufferRef> read(llvm::StringRef Path,
                                            bool AsSource);

  llvm::StringMap<Entry> Entries;
};

} // namespace cudatidy::lint
