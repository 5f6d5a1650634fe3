// The flags that a project's build files give to a file, as far as reading them
// tells. Nothing in them is run.

#pragma once

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace cudatidy::nvcc {

/// Stands in a text for what only running something would tell.
inline constexpr llvm::StringLiteral Unknowable = "\x01";

/// Keeps, of the words of a command, those that shape a parse.
class BuildFlags {
public:
  /// \p Root is the top folder of the project.
  explicit BuildFlags(std::string Root) : Root(std::move(Root)) {}

  /// \p Line is as a shell takes it, in \p Folder.
  void addLine(llvm::StringRef Line, llvm::StringRef Folder);
  /// Such as `NAME=1`. The first definition of a macro stays.
  void addMacro(llvm::StringRef Definition);
  void addFolder(llvm::StringRef Path, llvm::StringRef From);
  void addStandard(llvm::StringRef Year);

  /// Adds the switch that turns a project's CUDA code on, wherever it stands in
  /// \p Text.
  void addSwitches(llvm::StringRef Text);

  const std::vector<std::string> &words() const { return Words; }

private:
  void add(std::string Word);

  std::string Root;
  std::vector<std::string> Words;
};

/// From the nearest makefile in or above \p Folder, or else from the
/// `CMakeLists.txt` files that lead to it.
std::vector<std::string> buildFlagsFor(llvm::StringRef Folder);

/// Another build that the makefile offers.
struct BuildVariant {
  std::string Name; ///< Such as `TYPE=gravity`.
  /// What turns the flags of buildFlagsFor() into its own.
  std::vector<std::string> Changes;
};
std::vector<BuildVariant> buildVariantsFor(llvm::StringRef Folder);

} // namespace cudatidy::nvcc
