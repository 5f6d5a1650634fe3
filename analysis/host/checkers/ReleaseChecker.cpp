// Finds a release that does not fit what it is given.

#include "analysis/host/checkers/Checkers.h"
#include "analysis/host/engine/MemberFacts.h"
#include "analysis/host/engine/Run.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudatidy::host {
namespace {

using models::Family;

class ReleaseChecker : public Checker {
public:
  void beginEntry() override {
    AcquiredInto.clear();
    PlaceOf.clear();
    Unset.clear();
    Emptied.clear();
  }
  void endEntry(bool) override;
  void onAcquire(Path &P, Value Id, Value Into) override {
    // The engine cannot tell which elements a loop has filled:
    //   for (int d = 0; d < devices; ++d) cudaStreamCreate(&streams[d * 5]);
    const bool IsElement = Into && Into->object() &&
                           Into->object()->Lives == Storage::Acquired &&
                           !Into->field();
    if (Into)
      PlaceOf[Id] = {Into, P.Known.losses()};
    if (Into && !(IsElement && !R->Loops.empty()))
      AcquiredInto[Into] = {Id, P.Known.losses()};
  }

  void beforeRelease(Path &P, Value V, Family Releaser, const Site *At,
                     bool &IsVoid) override {
    if (V->Is == Kind::Undefined)
      checkUncreated(P, V, At);
    else if (!IsVoid && V->object())
      IsVoid = checkFit(P, V, Releaser, At);
  }

private:
  ///   cudaStream_t stream;
  ///   if (overlap) cudaStreamCreate(&stream);
  ///   cudaStreamDestroy(stream);
  void checkUncreated(const Path &P, Value V, const Site *At) {
    const auto [Sibling, Losses] = AcquiredInto.lookup((*V)[0]);
    if (Sibling && P.Known.losses() > Losses)
      R->note(Shortfall::Veto,
              "this may not have been created, but the test that rules that "
              "out may have been forgotten",
              At->Node);
    else if (Sibling && isInWholeFunction(At))
      R->report(R->Facts.UncreatedReleases, {R->subjectOf(Sibling), At}, At,
                Sibling->object()->Made);
    else if ((*V)[0]->field() && R->InDestructor && !P.Failing &&
             isInWholeFunction(At))
      Unset.emplace_back((*V)[0], At);
  }

  /// Whether another path has put into the same place what \p Releaser is for,
  /// and \p P may have forgotten the test that tells the two apart:
  ///   if (pinned) cudaMallocHost(&data, n); else data = malloc(n);
  ///   if (pinned) cudaFreeHost(data); else free(data);
  bool mayBeOtherPaths(const Path &P, Value Id, Family Releaser) const {
    const auto Own = PlaceOf.lookup(Id);
    return Own.first && P.Known.losses() > Own.second &&
           llvm::any_of(PlaceOf, [&](const auto &Other) {
             return Other.second.first == Own.first &&
                    models::releases(Releaser, Other.first->object()->Family);
           });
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
    // From a member, an offset may lead back to the start:
    //   delete (Node *)((char *)link - offsetof(Node, link));
    else if (V->Is == Kind::Offset && P.Known.truth((*V)[1]) == true &&
             ((*V)[0]->Is != Kind::Member ||
              P.Known.rangeOf((*V)[1]).low() > 0))
      Is = Fault::Interior;
    if (Is == Fault::Releaser && mayBeOtherPaths(P, V->Root, Releaser)) {
      R->note(Shortfall::Veto,
              "this may be the wrong release, but the test that rules that out "
              "may have been forgotten",
              At->Node);
      return false;
    }
    // Whichever method made it, the destructor's way to release it is wrong.
    const llvm::SaveAndRestore Aloud(R->Quiet, false);
    if (Is)
      R->report(R->Facts.WrongReleases, {R->subjectOf(V), At, *Is}, At,
                Pointee.Made);
    else
      R->Facts.RightReleases.insert(At->Node);
    if (Pointee.Holder)
      Emptied.insert(Pointee.Holder->Root);
    // What it holds is probably what was meant.
    if (Is == Fault::NotAllocated)
      R->Mem.escape(P, V);
    return Is == Fault::NotAllocated;
  }

  /// The resource that some path has put into a place, and how many facts that
  /// path had lost by then.
  llvm::DenseMap<Value, std::pair<Value, unsigned>> AcquiredInto;
  /// The reverse, for every path: each resource's place, and that count.
  llvm::DenseMap<Value, std::pair<Value, unsigned>> PlaceOf;
  /// The members that a destructor releases though nothing has set them, and
  /// the objects of which some path releases a member that is set.
  std::vector<std::pair<Value, const Site *>> Unset;
  llvm::DenseSet<Value> Emptied;
};

// A destructor that releases only what another constructor would have made:
//
//   Bath(int kind) : kind(kind) { cudaMalloc(&one, n); }
//   ~Bath() { cudaFree(kind == 5 ? one : other); }
//   bath = new Bath(3);
void ReleaseChecker::endEntry(bool) {
  MemberFacts *Members = R->Unit.Members;
  for (const auto &[Place, At] : Unset) {
    const ir::Field &Member = *Place->field();
    if (!Members || !Place->object() ||
        Place->object()->Lives == Storage::Global ||
        Emptied.contains(Place->Root) || !Members->isSetOnlyAtBirth(Member))
      continue;
    if (const Supply *Known = Members->supplyOf(Member)) {
      const Object &Made = Known->Described;
      R->report(R->Facts.UncreatedReleases,
                {{Member.Name.str(), Made.Noun, Made.Family, Made.Made}, At},
                At, Made.Made);
    }
  }
}

} // namespace

void addReleaseChecker(Dispatcher &Events) { Events.add<ReleaseChecker>(); }

} // namespace cudatidy::host
