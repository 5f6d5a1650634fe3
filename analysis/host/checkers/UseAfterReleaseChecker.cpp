// Finds the use, or the second release, of what has been released.

#include "analysis/host/checkers/Checkers.h"
#include "analysis/host/engine/Runtime.h"

namespace cudatidy::host {
namespace {

class UseAfterReleaseChecker : public Checker {
public:
  void onAccess(Path &P, Value Address, bool, const Node *At) override {
    if (!Address->object() || !Address->object()->isInFrame())
      use(P, Address->Root, At);
  }

  void beforeCall(Path &P, const ApiCall &Call) override {
    for (const auto [Index, Argument] : llvm::enumerate(Call.Arguments))
      if (Call.uses(Index))
        use(P, Argument, Call.At->Node);
    // A library's handle works on the stream that it was last given.
    if (Call.transfers() && Call.isQueued())
      use(P, streamOf(*R, P, Call), Call.At->Node);
  }

  void onLaunch(Path &P, const LaunchCall &Call) override {
    use(P, Call.Stream, Call.At->Node);
    for (const LaunchPart *Each : Call.Scalars)
      if (Each->Use.Certain)
        use(P, Each->Held, Call.At->Node);
  }

  void beforeUnseenCall(Path &P, const Call &Made,
                        ArrayRef<Value> Operands) override {
    if (Made.HasObject)
      use(P, Operands.front(), Made.Node);
  }

  void beforeRelease(Path &P, Value V, models::Family, const Site *At,
                     bool &IsVoid) override {
    IsVoid |= use(P, V, At->Node, true);
  }

private:
  /// The running loop that began after \p Born, and in an earlier round of
  /// which the time was \p Earlier.
  const ActiveLoop *loopBetween(unsigned Born, unsigned Earlier) const {
    for (const ActiveLoop &Loop : R->Loops)
      if (Born < Loop.Started && Loop.Started < Earlier &&
          Earlier < Loop.RoundStarted)
        return &Loop;
    return nullptr;
  }

  /// Returns whether \p V was already released.
  bool use(Path &P, Value V, const Node *Used, bool IsRelease = false) {
    Resource *State = P.find(V);
    if (!State || !State->ReleasedAt)
      State = P.find(V->Root);
    if (!State || !State->ReleasedAt || !P.mayExist(State->Id) ||
        (State->ReleasedIf && P.Known.truth(State->ReleasedIf) != true))
      return false;
    const Site *At = R->here(Used);
    const Object *Pointee = V->object();
    const ActiveLoop *Loop =
        loopBetween(Pointee ? Pointee->Born : 0, State->ReleaseTime);
    // Only the first bad use is reported.
    const Site *Released = std::exchange(State->ReleasedAt, nullptr);
    State->ReleasedIf = nullptr;
    State->Owner = Ownership::HandedOn;
    if (!Loop && !isInWholeFunction(At->seenWith(Released)))
      R->note(Shortfall::Veto, "missing code may acquire it again", Used);
    // if (size) { check(cudaFree(data)); size = 0; }   and ~Buffer() the same
    else if (IsRelease && !Pointee && P.Failing && R->InDestructor &&
             Released->Node == Used)
      R->note(Shortfall::Veto, "the first release may be what has failed",
              Used);
    else
      R->report(R->Facts.UsesAfterRelease,
                {R->subjectOf(V), Released, At, IsRelease,
                 Loop ? Loop->At : nullptr,
                 Pointee ? Pointee->Copied : nullptr},
                Loop ? Released->seenWith(Loop->At) : At->seenWith(Released),
                Released);
    return true;
  }
};

} // namespace

void addUseAfterReleaseChecker(Dispatcher &Events) {
  Events.add<UseAfterReleaseChecker>();
}

} // namespace cudatidy::host
