// Chooses which instances of a kernel template are analysed. The choice looks
// at no other bodies than those it takes, so a parser need not make the rest.

#pragma once

#include "analysis/syntax/UserCode.h"

namespace cudatidy {

/// Functions together with all of the user's code that they lead to.
class Reach {
public:
  explicit Reach(const UserCode &Code) : Code(Code) {}

  void add(const FunctionDecl *Function);
  bool contains(const FunctionDecl *Function) const {
    return Seen.contains(Function);
  }
  size_t nodes() const { return Nodes; }

private:
  const UserCode &Code;
  llvm::DenseSet<const FunctionDecl *> Seen;
  size_t Nodes = 0;
};

struct Instances {
  /// The first, the last, the middle one and so on, since neighbours are alike.
  std::vector<const FunctionDecl *> Taken;
  std::vector<const FunctionDecl *> LeftOut;
};

/// Takes instances of \p Kernel until they add up to a certain size. \p Prepare
/// is called on each before its body is looked at.
Instances
sampleInstances(const FunctionTemplateDecl *Kernel, const UserCode &Code,
                llvm::function_ref<void(FunctionDecl *)> Prepare = nullptr);

} // namespace cudatidy
