// What a finding says beyond its text. A clang-tidy diagnostic has no place for
// that, so a check leaves it here, for the tools that can show it.

#pragma once

#include "checks/Severity.h"
#include <string>
#include <vector>

namespace cudatidy {

/// One thread's access to one element of a buffer.
struct ElementAccess {
  /// Its number in the block, with x running fastest.
  unsigned Thread = 0;
  int64_t Element = 0;
  bool Writes = false;
  /// It is the later access of a race, or the overrun, and not the earlier.
  bool IsAtWarning = false;
  /// The messages name it. The others are those of threads beside it.
  bool IsWitness = false;
};

/// Which threads touch which elements, around a race or an overrun.
struct Footprint {
  /// The element at fault, such as `tile[2][0]`.
  std::string Name;
  /// In elements. 0 if it is not known.
  int64_t Length = 0;
  /// Empty if there is nothing to draw.
  std::vector<ElementAccess> Accesses;
};

struct Details {
  Severity Level = Severity::Medium;
  /// The messages that are steps of the program, in the order in which it takes
  /// them. 0 is the warning, and 1 its first note.
  std::vector<unsigned> Flow;
  Footprint Touched;
};

/// Tells a finding from the others. File is a real path.
struct FindingKey {
  llvm::StringRef Check, File;
  unsigned Line;
  llvm::StringRef Message;
};

/// Both may be called from any thread. To recall(), the message may have more
/// text around it and another case, as clangd gives it.
void remember(const FindingKey &Key, Details Said);
Details recall(const FindingKey &Key);

} // namespace cudatidy
