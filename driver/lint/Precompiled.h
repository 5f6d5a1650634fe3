// Gives a file its system headers precompiled.
//
// The headers are moved ahead of the user's code, into a chain of layers: the
// CUDA runtime, each of the Cores, other libraries, the rest of C++. The
// order makes it likely that files share the costly ones. The move is right
// unless a macro passes between the user's code and a header that really comes
// after it, so each layer lists its macros, and such a header stays where it
// is.

#pragma once

#include "driver/lint/Layer.h"
#include "driver/lint/Outline.h"

namespace cudatidy::lint {

/// What the parses of one job work with.
struct Workplace {
  const cache::Store &Cache;
  cache::Snapshot &Now;
  cache::Recorder &Files;
};

class Precompiled {
public:
  Precompiled(const clang::CompilerInvocation &Plain, Workplace &Place);

  /// The plain invocation, starting from the last layer.
  clang::CompilerInvocation invocation() const;

  /// Takes out the headers that \p Users shows to have been moved wrongly.
  /// Returns whether there were any.
  bool takeOutMisplaced(const Outline &Users);

private:
  bool addLayer(llvm::ArrayRef<std::string> Headers);
  void addMovedHeaders();
  bool isShadowed(const Layer &Candidate) const;

  const clang::CompilerInvocation &Plain;
  Workplace &Place;
  std::vector<Layer> Layers;
  std::vector<std::string> Moved;
  bool IsInUsersOrder = false;
};

} // namespace cudatidy::lint
