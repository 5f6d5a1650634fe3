// The cache's folder. Any entry may be missing or damaged at any time, and
// nothing that goes wrong here is more than a miss.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include <optional>
#include <sys/types.h>

namespace cudatidy::cache {

/// A name for \p Parts together with this build of the program.
std::string keyOf(llvm::ArrayRef<std::string> Parts);

class Store {
public:
  /// The user's cache folder. If that is off or cannot be written, a folder
  /// that lasts only as long as this object and the process.
  Store();
  ~Store();
  Store(const Store &) = delete;
  Store &operator=(const Store &) = delete;

  const std::string &folder() const { return Folder; }
  bool isLasting() const { return Janitor == 0 && !Folder.empty(); }

  std::optional<std::string> read(llvm::StringRef Key) const;
  void write(llvm::StringRef Key, llvm::StringRef Bytes) const;

  /// Stores \p Bytes, as they are, in a file named by their hash, for Clang to
  /// open. Gives its path, or "".
  std::string putFile(llvm::StringRef Bytes) const;
  bool isIntact(llvm::StringRef Path) const;

  /// Runs \p Work while no other process does so for \p Key.
  void exclusively(llvm::StringRef Key, llvm::function_ref<void()> Work) const;

  /// Removes the entries used longest ago, down to the size bound.
  void trim() const;

private:
  std::string pathOf(const llvm::Twine &Key) const;
  void useTemporaryFolder();

  std::string Folder;
  pid_t Janitor = 0;
  int Lifeline = -1;
};

} // namespace cudatidy::cache
