#include "checks/Finding.h"

namespace cudatidy {

Finding &Finding::add(Message Said) {
  if (Said.Loc.isValid() || Messages.empty())
    Messages.push_back(std::move(Said));
  return *this;
}

Finding &Finding::note(SourceLocation Loc, const Twine &Text,
                       ArrayRef<FixItHint> Fix) {
  return add({Loc, Text.str(), {Fix.begin(), Fix.end()}});
}

Finding &Finding::step(const ir::Site *At, const Twine &Text) {
  return add({At->place(), Text.str(), {}, Role::Step, At->Caller, At});
}

Finding &Finding::endsAt(const ir::Site *At) {
  Last = At;
  return *this;
}

Finding &Finding::earlier(SourceLocation Loc, const Twine &Text) {
  return add({Loc, Text.str(), {}, Role::Earlier});
}

Finding &Finding::enteredAt(SourceLocation Loc, const Twine &Text) {
  return add({Loc, Text.str(), {}, Role::Entry});
}

Finding &Finding::calledFrom(ArrayRef<const ir::Node *> Calls) {
  for (const ir::Node *Call : Calls)
    if (Call)
      enteredAt(Call->Loc, "reached from here");
  return *this;
}

Finding &Finding::fix(ArrayRef<FixItHint> Fix) {
  llvm::append_range(Messages.front().Fix, Fix);
  return *this;
}

Finding &Finding::causedBy(SourceLocation Loc) {
  Cause = Loc;
  return *this;
}

Finding &Finding::rated(Severity Given) {
  Level = Given;
  return *this;
}

Finding &Finding::atMost(Severity Limit) {
  Ceiling = std::min(Ceiling, Limit);
  return *this;
}

Finding &Finding::touching(Footprint Elements) {
  Touched = std::move(Elements);
  return *this;
}

} // namespace cudatidy
