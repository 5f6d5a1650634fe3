// Gathers the fixes that can be made to one state of the files.

#pragma once

#include "driver/report/Workspace.h"
#include "clang/Tooling/Core/Replacement.h"
#include <map>

namespace cudatidy::fix {

/// All that some fixes do to one file.
struct Change {
  std::string Original;
  clang::tooling::Replacements Edits;
  size_t Fixes = 0; ///< Of findings whose fix begins in this file.

  std::string result() const;
};

/// By the files' names.
using Changes = std::map<std::string, Change>;

/// Adds \p Later, which was made to the result of \p Earlier.
void append(Changes &Earlier, Changes Later);

class EditSet {
public:
  /// Takes all of \p Edits, or none if one collides with an edit taken before.
  /// A fix that several findings share is made once, and counts for each.
  bool add(const report::Fix &Edits);

  bool empty() const { return ByOffset.empty(); }

  /// Makes the edits in \p Files.
  Changes applyTo(report::Workspace &Files) const;

private:
  struct Taken {
    const report::Edit *Edit;
    const report::Fix *Owner;
  };
  using Key = std::pair<llvm::StringRef, unsigned>;

  bool collides(const report::Edit &With) const;

  /// By file and offset. The fixes must outlive this.
  std::map<Key, Taken> ByOffset;
  std::map<llvm::StringRef, size_t> FixesByFile;
};

} // namespace cudatidy::fix
