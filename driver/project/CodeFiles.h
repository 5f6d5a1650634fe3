// Lists the sources and headers in a folder.

#pragma once

#include "llvm/ADT/StringRef.h"
#include <set>
#include <string>

namespace cudatidy::project {

/// Real paths.
using FileSet = std::set<std::string>;

struct CodeFiles {
  FileSet Own;
  /// Those behind a link to a folder outside the project, which may be a whole
  /// toolkit or another project.
  FileSet Foreign;
};

enum class Excluded { Skip, Keep };

/// The code below \p Folder that is not ignored.
CodeFiles codeBelow(llvm::StringRef Folder, Excluded Rule = Excluded::Skip);

} // namespace cudatidy::project
