// A translation unit as the engines see it.

#pragma once

#include "analysis/ir/Node.h"
#include <vector>

namespace cudatidy::ir {

/// Makes the parts of the IR that are made only when they are asked for.
class Source {
public:
  virtual ~Source() = default;

  virtual const Layout &layoutOf(const Type &Of) = 0;
  virtual ArrayRef<const Function *> methodsOf(const Type &Of) = 0;
  virtual const Body *bodyOf(const Function &Of) = 0;
  virtual const Description &descriptionOf(const Function &Of) = 0;
  /// The type as the user would write it.
  virtual std::string spellingOf(const Type &Of) = 0;
};

/// A function that the user defined, and what is known of its callers.
struct Definition {
  const Function *Defined;
  /// Some function of this unit calls, launches or names it.
  bool IsUsed = false;
  /// Nothing that can be seen stands for all its callers, so it must pay its
  /// own debts.
  bool IsRoot = false;
  /// A compile error may have taken a caller away.
  bool MayLackCallers = false;
};

struct Unit {
  /// With methods, lambdas and instantiations. A template is listed as written
  /// only if nothing instantiates it.
  std::vector<Definition> Functions;
  /// The instances of kernel templates for which there was no room.
  std::vector<const Function *> LeftOut;
  /// It is CUDA and not plain C or C++, so each variable's side is marked.
  bool IsCuda = false;
  bool HasPerThreadStreams = false;
};

} // namespace cudatidy::ir
