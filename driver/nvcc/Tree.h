// A project's folders and files, with no build system to describe them.

#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/Twine.h"
#include <string>
#include <vector>

namespace cudatidy::nvcc {

/// \p Path with symlinks resolved, or as it is if there is no such file.
std::string realPath(const llvm::Twine &Path);

/// The real path of the folder that holds \p Path, even if that is a link.
std::string realFolderOf(llvm::StringRef Path);

/// Whether \p Path is \p Folder or lies below it.
bool isWithin(llvm::StringRef Path, llvm::StringRef Folder);

/// Grows with the steps from \p File up to the folder that it shares with
/// \p Path, and then with the steps down.
size_t distance(llvm::StringRef Path, llvm::StringRef File);

/// Whether \p Folder holds many projects, and would take long to walk.
bool isCommonGround(llvm::StringRef Folder);

/// The top folder of the project that holds \p Folder: that of its repository,
/// or else the highest one nearby with a build file, a licence or a README.
std::string projectRoot(llvm::StringRef Folder);

/// The folders and links in \p Folder, sorted.
std::vector<std::string> foldersIn(llvm::StringRef Folder);

/// The regular files below \p Folder, sorted. Leaves out hidden folders and
/// whatever \p Skip takes. Links to folders are not followed, but are added to
/// \p Links.
std::vector<std::string>
filesBelow(llvm::StringRef Folder,
           llvm::function_ref<bool(llvm::StringRef Path, bool IsFolder)> Skip,
           std::vector<std::string> *Links = nullptr);

} // namespace cudatidy::nvcc
