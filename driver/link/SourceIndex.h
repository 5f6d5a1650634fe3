// The sources of one project by the names in their text, and the rules that say
// which of them are linked together. One tree often holds many programs with
// the same function names.

#pragma once

#include "driver/link/Outline.h"
#include "driver/project/Database.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace cudatidy::link {

/// The target of CMake or Meson for which \p Command compiles, or "".
std::string targetOf(const clang::tooling::CompileCommand &Command);

class SourceIndex {
public:
  using Files = std::vector<std::string>;

  SourceIndex(const Files &Sources, const project::Database &Build,
              llvm::vfs::FileSystem &Disk);

  /// The files that may define \p Wanted for the code of \p From, in the
  /// program of \p Unit. A definition in one group hides those in later ones.
  std::vector<Files> definersOf(const Symbol &Wanted, StringRef From,
                                StringRef Unit) const;
  /// The files that may use the \p Used that \p Unit knows, nearest first.
  Files usersOf(const Symbol &Used, StringRef Unit) const;
  /// Those that may write it, if it is a member or a global.
  Files writersOf(const Symbol &Written, StringRef Unit) const;
  /// The files that may call any function of \p Unit, nearest first.
  Files callersOf(StringRef Unit) const;

private:
  struct Source {
    std::string File;
    Outline Text;
    /// The build's targets that compile it. Empty if those are not known.
    std::vector<std::string> Targets;
  };
  /// From the closest tie to none.
  enum Tie : uint8_t { Target, Folder, Below, Shared, OtherFolder, Apart };

  const Source *find(StringRef File) const;
  Tie tieBetween(const Source &User, const Source &Definer) const;
  SmallVector<const Source *> definers(const Symbol &Wanted) const;
  bool mayShareProgram(const Source &A, const Source &B) const;
  bool mayUse(const Source &User, const Symbol &Used, const Source &Unit) const;
  Files
  nearest(StringRef Unit,
          llvm::function_ref<bool(const Source &, const Source &)> Uses) const;

  /// Sorted by file.
  std::vector<Source> All;
  /// By name, each file that defines it, with the class.
  llvm::StringMap<std::vector<std::pair<const Source *, StringRef>>> ByName;
  /// How many files have a `main`, by folder and by target.
  llvm::StringMap<unsigned> Mains;
};

} // namespace cudatidy::link
