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
#include "driver/lint/PreprocessorLog.h"
#include "driver/lint/Workplace.h"

namespace cudatidy::lint {

class Precompiled {
public:
  Precompiled(const clang::CompilerInvocation &Plain, Workplace &Place);

  /// The plain invocation, starting from the last layer.
  clang::CompilerInvocation invocation() const;

  size_t size() const { return Layers.size(); }

  /// The file as it looks while system headers count as empty.
  const PreprocessorLog &sketch() const { return Sketch; }

  /// Takes out the headers that \p Users shows to have been moved wrongly.
  /// Returns whether there were any.
  bool takeOutMisplaced(const PreprocessorLog &Users);

  bool isPutOff() const { return IsPutOff; }

private:
  bool addLayer(llvm::ArrayRef<std::string> Headers);
  void addMovedHeaders();
  bool isShadowed(const Layer &Candidate) const;

  const clang::CompilerInvocation &Plain;
  Workplace &Place;
  PreprocessorLog Sketch;
  std::vector<Layer> Layers;
  std::vector<std::string> Moved;
  bool IsInUsersOrder = false;
  /// The last layer was put off. One that is built without it would be of no
  /// use to the files that have it.
  bool IsPutOff = false;
};

} // namespace cudatidy::lint
