// Finds a release that does not fit what it is given.

#include "analysis/host/checkers/Checkers.h"
#include "analysis/host/engine/Run.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudatidy::host {
namespace {

using models::Family;

class ReleaseChecker : public Checker {
public:
  void beginEntry() override { AcquiredInto.clear(); }

  void onAcquire(Path &, Value Id, Value Into) override {
    if (Into)
      AcquiredInto[Into] = Id;
  }

  void beforeRelease(Path &P, Value V, Family Releaser, const Site *At,
                     bool &IsVoid) override {
    if (V->Is == Kind::Undefined)
      checkUncreated(V, At);
    else if (!IsVoid && V->object())
      IsVoid = checkFit(P, V, Releaser, At);
  }

private:
  ///   cudaStream_t stream;
  ///   if (overlap) cudaStreamCreate(&stream);
  ///   cudaStreamDestroy(stream);
  void checkUncreated(Value V, const Site *At) {
    const Value Sibling = AcquiredInto.lookup((*V)[0]);
    if (Sibling && isInWholeFunction(At))
      R->report(R->Facts.UncreatedReleases, {R->subjectOf(Sibling), At}, At,
                Sibling->object()->Made);
  }

  /// Returns whether \p V is nothing that could be released.
  bool checkFit(Path &P, Value V, Family Releaser, const Site *At) {
    using Fault = WrongRelease::Fault;
    const Object &Pointee = *V->object();
    if (Releaser == Family::Custom || Pointee.Family == Family::Custom)
      return false;
    std::optional<Fault> Is;
    if (Pointee.Lives != Storage::Acquired)
      Is = Fault::NotAllocated;
    else if (!models::releases(Releaser, Pointee.Family))
      Is = Fault::Releaser;
    else if (V->Is == Kind::Offset && P.Known.truth((*V)[1]) == true)
      Is = Fault::Interior;
    // Whichever method made it, the destructor's way to release it is wrong.
    const llvm::SaveAndRestore Aloud(R->Quiet, false);
    if (Is)
      R->report(R->Facts.WrongReleases, {R->subjectOf(V), At, *Is}, At,
                Pointee.Made);
    else
      R->Facts.RightReleases.insert(At->Node);
    // What it holds is probably what was meant.
    if (Is == Fault::NotAllocated)
      R->Mem.escape(P, V);
    return Is == Fault::NotAllocated;
  }

  /// The resource that some path has put into a place.
  llvm::DenseMap<Value, Value> AcquiredInto;
};

} // namespace

void addReleaseChecker(Dispatcher &Events) { Events.add<ReleaseChecker>(); }

} // namespace cudatidy::host
