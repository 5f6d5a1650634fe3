// Works out the flags that the build of a PyTorch extension gives a file.

#pragma once

#include "driver/nvcc/SetupScript.h"
#include "driver/nvcc/Torch.h"
#include "llvm/ADT/StringMap.h"

namespace cudatidy::nvcc {

/// How a file includes PyTorch's headers.
enum class TorchUse : uint8_t { None, UnderCondition, Always };

/// Remembers each folder that it has looked at.
class Extensions {
public:
  /// The flags for \p File in the `build.ninja` that its last build left.
  Arguments builtWith(llvm::StringRef File);

  /// The flags that `cpp_extension` adds, and those of the script that builds
  /// \p File. Empty if it is no part of an extension.
  Arguments flagsFor(llvm::StringRef File, TorchUse Use);

private:
  /// What the scripts and the builds in one folder say.
  struct Folder {
    std::vector<Extension> Declared;
    llvm::StringMap<Arguments> Built;
  };

  /// The folders from that of \p File up to the top of its project.
  std::vector<const Folder *> foldersAbove(llvm::StringRef File);
  std::optional<Extension> extensionOf(llvm::StringRef File, TorchUse Use);

  llvm::StringMap<Folder> Folders;
  llvm::StringMap<std::optional<Torch>> Installed;
};

} // namespace cudatidy::nvcc
