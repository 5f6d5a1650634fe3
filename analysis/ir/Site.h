// A place in the code, with the calls that led there.

#pragma once

#include "analysis/ir/Node.h"
#include <vector>

namespace cudatidy::ir {

/// Equal sites are one object.
struct Site {
  const ir::Node *Node;
  /// The function in which Node stands.
  const ir::Function *Function;
  /// The call of that function, or null where the analysis began.
  const Site *Caller;

  unsigned depth() const { return Caller ? Caller->depth() + 1 : 0; }
  SourceLocation place() const { return Node->Loc; }

  /// This site, or the call at \p Depth that led to it.
  const Site *seenFrom(unsigned Depth) const {
    return depth() > Depth ? Caller->seenFrom(Depth) : this;
  }

  /// The depth of the innermost call that holds both sites.
  unsigned depthSharedWith(const Site *Other) const {
    unsigned Depth = std::min(depth(), Other->depth());
    while (Depth > 0 &&
           (seenFrom(Depth)->Caller != Other->seenFrom(Depth)->Caller ||
            seenFrom(Depth)->Function != Other->seenFrom(Depth)->Function))
      --Depth;
    return Depth;
  }

  /// This site as the innermost function that also reaches \p Other sees it.
  const Site *seenWith(const Site *Other) const {
    return seenFrom(depthSharedWith(Other));
  }

  /// The calls that led here, innermost first.
  std::vector<const ir::Node *> calls() const {
    std::vector<const ir::Node *> Result;
    for (const Site *Call = Caller; Call; Call = Call->Caller)
      Result.push_back(Call->Node);
    return Result;
  }
};

} // namespace cudatidy::ir
