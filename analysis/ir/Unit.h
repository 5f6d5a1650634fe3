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
  /// The same for the functions that are written in one source or header.
  unsigned File = 0;
};

/// The other translation units of the project.
class Project {
public:
  virtual ~Project() = default;

  /// For a function that this unit does not define. Null if no definition is
  /// certain to be the one that would be linked.
  virtual const Body *bodyOf(const Function &Of) = 0;

  /// Whether the text of another unit names \p Named. That costs no parse.
  virtual bool isNamedElsewhere(const Entity &Named) = 0;
  struct Users {
    std::vector<const Function *> Functions;
    /// If not, there may be more.
    bool AreAll;
  };
  /// The functions of other units whose own code names \p Named.
  /// With \p OnlyWriters, units whose text only reads it are passed over.
  virtual Users usersOf(const Entity &Named, bool OnlyWriters) = 0;
  /// The functions that call this unit's, in units that the run does not check.
  virtual std::vector<const Function *> uncheckedCallers() = 0;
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
  /// The factor by which the user has raised the budgets for kernels.
  unsigned KernelEffort = 1;
  /// Null if this unit is all that is known.
  Project *Others = nullptr;
};

} // namespace cudatidy::ir
