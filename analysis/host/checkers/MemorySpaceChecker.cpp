// Finds memory that is used from the side that cannot reach it.

#include "analysis/host/checkers/Checkers.h"
#include "analysis/host/engine/MemberFacts.h"
#include "analysis/host/engine/MemorySpaces.h"
#include "analysis/host/engine/Tensors.h"

namespace cudatidy::host {
namespace {

using Fault = SpaceError::Fault;
using models::Space;

class MemorySpaceChecker : public Checker {
public:
  void onAccess(Path &P, Value Address, bool, const Node *Where) override {
    const Object *Pointee = Address->object();
    if (!Pointee || Pointee->isInFrame())
      return;
    // A function for both sides may only ever run on the device.
    if (isSymbol(Address) && !Pointee->Type->IsConst &&
        !R->frame().Function->RunsOnDevice)
      R->report(R->Facts.SpaceErrors,
                {R->subjectOf(Address), R->here(Where), Fault::SymbolAsAddress},
                R->here(Where));
    // So may one that no host code is seen to call:
    //   __host__ __device__ int used() { return *deviceCount; }
    if (!isOnDevice(Address) || !P.mayExist(Address->Root) ||
        R->Entry.Defined->RunsOnDevice)
      return;
    // The program does not get past this, so nothing stored here is missed.
    P.record(Address->Root).Owner = Ownership::HandedOn;
    const Site *At = R->here(Where);
    R->report(R->Facts.SpaceErrors,
              {R->subjectOf(Address), At, Fault::DeviceOnHost},
              Pointee->Made->seenWith(At));
  }

  void beforeCall(Path &P, const ApiCall &Call) override {
    if (!Call.hasAllAccessed())
      return;
    for (const models::Access &Use : Call.Api.Accesses)
      if (const std::optional<Fault> Is = wrongSide(*R, P, Call, Use))
        report(P, Call, Use, *Is);
  }

  void onLaunch(Path &P, const LaunchCall &Call) override {
    for (const LaunchPart *Each : Call.Scalars) {
      const Value Address = Each->Held;
      if (!Each->Use.Certain || !P.mayExist(Address->Root))
        continue;
      if (isSymbol(Address) ||
          ((isPageable(*R, P, Address) || isHostTensor(P, Address)) &&
           !R->Unit.Traits.asksForPageableAccess()))
        R->report(
            R->Facts.SpaceErrors,
            {R->subjectOf(Address), Call.At,
             isSymbol(Address) ? Fault::SymbolAsAddress : Fault::HostOnDevice,
             Call.Kernel, Each->Use.Certain},
            Call.At, Call.At->Caller);
    }
  }

private:
  /// Options that name no device make a tensor on the host. One that the caller
  /// brings from there may be pinned.
  ///   at::Tensor sums = at::zeros({n}, at::kFloat);
  static bool isHostTensor(const Path &P, Value Address) {
    const Tensor *Known = tensorAt(Address);
    const Resource *State = P.find(Address->Root);
    return Known && Known->Space && State && !State->Pinned &&
           !Known->MayBeShared && Address->object()->Lives == Storage::Owned &&
           P.Known.number(Known->Space) == models::HostSpace;
  }

  /// The kind of copy that both pointers of \p Call call for.
  std::optional<models::CopyKind> rightKind(const Path &P,
                                            const ApiCall &Call) const {
    if (Call.Api.Accesses.size() != 2)
      return std::nullopt;
    int Kind = 0;
    for (const models::Access &Use : Call.Api.Accesses) {
      const Value Address = Call.at(Use.Argument);
      if (Use.In == Space::Symbol || isOnDevice(Address))
        Kind |= Use.Writes ? 1 : 2;
      else if (!isPageable(*R, P, Address) && !isPinned(P, Address))
        return std::nullopt;
    }
    return static_cast<models::CopyKind>(Kind);
  }

  void report(const Path &P, const ApiCall &Call, const models::Access &Use,
              Fault Is) {
    SpaceError Found{R->subjectOf(Call.at(Use.Argument)), Call.At, Is,
                     Call.Callee};
    if (Use.In == Space::ByKind && Is != Fault::SymbolAsAddress) {
      Found.Is = Fault::CopyKind;
      Found.IsOnDevice = Is == Fault::DeviceOnHost;
      Found.Detail = Call.written(Call.Api.argument(models::Role::Kind));
      Found.RightKind = rightKind(P, Call);
    }
    Found.Used = blamed(Call.At, formerHolderOf(Call.at(Use.Argument)));
    R->report(R->Facts.SpaceErrors, Found, Found.Used, Found.Used->Caller);
  }

  /// A function that takes the pointer from \p Holder itself is wrong whoever
  /// calls it, so its callers are left out of \p At.
  const Site *blamed(const Site *At, const ir::Entity *Holder) const {
    if (!At || !Holder || !R->Unit.Members)
      return At;
    const bool NamesIt =
        R->Unit.Members->mentionsIn(*At->Function).Named.contains(Holder);
    return R->Unit.siteOf(At->Node, At->Function,
                          NamesIt ? nullptr : blamed(At->Caller, Holder));
  }
};

} // namespace

void addMemorySpaceChecker(Dispatcher &Events) {
  Events.add<MemorySpaceChecker>();
}

} // namespace cudatidy::host
