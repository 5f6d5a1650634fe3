// Completes the notes of a finding with the calls and branches that lead from
// the entry to each of its steps, and puts the steps in order.

#pragma once

#include "checks/Finding.h"

namespace cudatidy {

/// The branches and loops around \p At in its function, innermost first, each
/// with the number of the operand that holds it.
SmallVector<std::pair<const ir::Node *, size_t>>
controlAround(const ir::Site &At);

class Story {
public:
  Story(const Finding &Found, const Program &Code);

  ArrayRef<Finding::Message> messages() const { return Messages; }

  /// See Details::Flow.
  std::vector<unsigned> flow() const;

private:
  void tellWayTo(const ir::Site *At, StringRef OfCall);
  void tell(Finding::Message Said);
  std::pair<FileID, unsigned> lineOf(SourceLocation Loc) const;
  SmallVector<unsigned> offsetsOf(const Finding::Message &Step) const;

  const Finding &Found;
  const Program &Code;
  std::vector<Finding::Message> Messages;
  llvm::DenseSet<const ir::Site *> Followed;
  /// A line that a step already shows needs no other, as when one macro holds a
  /// test, a call and a throw.
  llvm::DenseSet<std::pair<FileID, unsigned>> Shown;
};

} // namespace cudatidy
