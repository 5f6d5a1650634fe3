// Gathers the fixes that can be made to one state of the files.

#pragma once

#include "driver/report/Report.h"
#include "clang/Tooling/Core/Replacement.h"
#include <map>

namespace cudatidy::fix {

class EditSet {
public:
  /// Takes all of \p Edits, or none if one collides with an edit taken before.
  /// A fix that several findings share is made once, and counts for each.
  bool add(const report::Fix &Edits);

  /// The edits of each file, by its name.
  std::map<std::string, clang::tooling::Replacements> byFile() const;

private:
  struct Taken {
    const report::Edit *Edit;
    const report::Fix *Owner;
  };
  using Key = std::pair<llvm::StringRef, unsigned>;

  bool collides(const report::Edit &With) const;

  /// By file and offset. The fixes must outlive this.
  std::map<Key, Taken> ByOffset;
};

} // namespace cudatidy::fix
