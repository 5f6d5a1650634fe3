// A warning and its story. Its text is never read as a format.

#pragma once

#include "analysis/Analysis.h"
#include "analysis/ir/Site.h"
#include "checks/Details.h"

namespace cudatidy {

class Finding {
public:
  Finding(SourceLocation Loc, const Twine &Text) { note(Loc, Text); }

  /// The calls and branches that lead from the entry to \p At, and to each
  /// step(), become notes too.
  Finding(const ir::Site *At, const Twine &Text) { step(At, Text); }

  /// Adds a note, unless \p Loc is invalid. A fix on a note needs judgement.
  Finding &note(SourceLocation Loc, const Twine &Text,
                ArrayRef<FixItHint> Fix = {});

  /// Adds a note on something that host code does on its way.
  Finding &step(const ir::Site *At, const Twine &Text);

  /// Says that the program comes to \p At last, although it is not last in the
  /// text, as in a later round of a loop.
  Finding &endsAt(const ir::Site *At);

  /// Adds a note on something that happens just before the fault.
  Finding &earlier(SourceLocation Loc, const Twine &Text);

  /// Adds a note on the call or launch that leads to all that was told so far.
  Finding &enteredAt(SourceLocation Loc, const Twine &Text);

  /// Adds a note at each call that leads to the fault, innermost first.
  Finding &calledFrom(ArrayRef<const ir::Node *> Calls);

  /// Attaches a fix that is safe to apply unseen.
  Finding &fix(ArrayRef<FixItHint> Fix);

  /// Of the findings with one cause only the first is shown. The default cause
  /// is the place of the warning.
  Finding &causedBy(SourceLocation Loc);

  /// Gives it another severity than its check's usual one.
  Finding &rated(Severity Given);

  /// Lowers its severity to \p Limit.
  Finding &atMost(Severity Limit);

  Finding &touching(Footprint Elements);

private:
  friend class CudaCheck;
  friend class Story;

  enum class Role : uint8_t { Aside, Entry, Earlier, Step };
  struct Message {
    SourceLocation Loc;
    std::string Text;
    SmallVector<FixItHint, 0> Fix;
    Role Is = Role::Aside;
    /// Of a Step: the call of its function, or null in the entry.
    const ir::Site *Caller = nullptr;
    /// Of a Step that is no branch.
    const ir::Site *At = nullptr;
  };
  Finding &add(Message Said);

  SmallVector<Message, 4> Messages;
  SourceLocation Cause;
  const ir::Site *Last = nullptr;
  std::optional<Severity> Level;
  Severity Ceiling = Severity::High;
  Footprint Touched;
};

} // namespace cudatidy
