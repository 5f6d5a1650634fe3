// Finds and reads a compile database.

#pragma once

#include "clang/Tooling/CompilationDatabase.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"
#include <map>

namespace cudatidy::project {

struct Database {
  std::string Path; ///< Empty if there is none.

  /// The commands for each C, C++ and CUDA file, by its real path.
  std::map<std::string, std::vector<clang::tooling::CompileCommand>> Commands;

  /// If the database was copied or moved with its project, and so describes the
  /// files of another tree, the top of that tree.
  std::string OtherTree;

  bool listsFileWithin(llvm::StringRef Folder) const;
};

class Databases {
public:
  /// With \p Search off, only `-p` gives a database.
  explicit Databases(bool Search) : Search(Search) {}

  /// The database of `-p`, or else the nearest in \p Folder, its build folders
  /// and its parents.
  llvm::Expected<const Database &> around(llvm::StringRef Folder);

private:
  llvm::Expected<const Database &> read(llvm::StringRef Path);
  llvm::Expected<const Database &> search(llvm::StringRef Folder);

  bool Search;
  Database None;
  llvm::StringMap<Database> ByPath;
  llvm::StringMap<const Database *> ByFolder;
  llvm::StringSet<> PassedOver;
};

} // namespace cudatidy::project
