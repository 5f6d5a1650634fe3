#include "analysis/host/engine/EntryState.h"
#include "analysis/Budgets.h"
#include "analysis/host/engine/Ghosts.h"
#include "analysis/host/engine/MemberFacts.h"
#include "analysis/host/engine/Objects.h"
#include "llvm/ADT/SetVector.h"

namespace cudatidy::host {
namespace {

class Filler {
public:
  Filler(Run &R, Path &P) : R(R), P(P), Facts(*R.Unit.Members) {}

  void run();

private:
  void gatherMentions();
  /// \p Pointers is how many more may be followed from \p Address.
  void fillObject(Value Address, const ir::Type &Of, unsigned Pointers);
  void fill(Value Place, const ir::Entity &Holder, unsigned Pointers);
  void give(Value Place, const ir::Entity &Holder, const Supply &Known);

  Run &R;
  Path &P;
  MemberFacts &Facts;
  Value This = nullptr;
  llvm::SmallPtrSet<const ir::Entity *, 32> Named;
  llvm::SmallSetVector<const ir::Variable *, 8> Globals;
};

} // namespace

void Filler::gatherMentions() {
  llvm::SmallSetVector<const ir::Function *, 16> Reached;
  Reached.insert(R.Entry.Defined);
  for (size_t Next = 0;
       Next < std::min(Reached.size(), budget::host::MentioningFunctions);
       ++Next) {
    const ir::Function &Each = *Reached[Next];
    if (!Each.RunsOnHost || !Each.body())
      continue;
    Named.insert_range(Facts.mentionsIn(Each).Named);
    Globals.insert_range(Facts.mentionsIn(Each).Globals);
    Reached.insert_range(Each.body()->Uses);
  }
}

void Filler::give(Value Place, const ir::Entity &Holder, const Supply &Known) {
  const Value Id = R.create(Storage::Acquired, Known.Described.Type);
  Object &Made = *Id->object();
  Made.Family = Known.Described.Family;
  Made.Noun = Known.Described.Noun;
  Made.Made = Made.Stored = Known.Described.Made;
  Made.WorksOnHost = Known.Described.WorksOnHost;
  Made.Sized = Known.Described.Sized;
  Made.Exists = R.T.truthOf(R.T.symbol(0, 1));
  Made.Holder = Place;
  Made.FoundIn = &Holder;
  if (Known.Device)
    noteDevice(R, Id, R.T.integer(*Known.Device));
  Value Bytes = nullptr;
  if (Known.Bytes) {
    Bytes = R.T.integer(Known.Bytes->Factor);
    for (const ir::Field *Count : Known.Bytes->Members)
      Bytes =
          R.T.multiply(Bytes, R.Mem.read(P, R.T.member((*Place)[0], Count)));
  }
  const bool IsOurs = Place->field() && (*Place)[0] == This &&
                      Facts.mustKeep(R.Entry, *Place->field());
  P.Memory.set(Place, Id);
  P.Memory.set(R.T.member(Id, Slot::BufferDefault), R.Start);
  Resource &State = P.record(Id);
  State.Owner = IsOurs ? Ownership::Ours : Ownership::HandedOn;
  State.Bytes = Bytes;
  State.Mode = Known.Flags ? R.T.integer(Known.Flags) : nullptr;
}

void Filler::fill(Value Place, const ir::Entity &Holder, unsigned Pointers) {
  const ir::Type &Of = *Holder.Of;
  if (Of.Is == ir::Type::Record)
    return fillObject(Place, Of, Pointers);
  if (!Of.isPointer() || Of.Element->Is == ir::Type::Code)
    return;
  // What a pointer to one of the user's classes leads to is worth more than how
  // it was allocated.
  if (!Of.Element->layout().Fields.empty() && Of.Element->layout().IsUserCode) {
    if (Pointers)
      fillObject(R.Mem.read(P, Place), *Of.Element, Pointers - 1);
  } else if (const Supply *Known = Facts.supplyOf(Holder)) {
    give(Place, Holder, *Known);
  } else if (const auto Some =
                 Place->field() && (*Place)[0] == This
                     ? Facts.overwrittenBy(*R.Entry.Defined, *Place->field())
                     : std::nullopt) {
    give(Place, Holder, *Some);
  }
}

void Filler::fillObject(Value Address, const ir::Type &Of, unsigned Pointers) {
  const ir::Layout &Whole = Of.layout();
  if (Of.Standard == models::Class::UniquePtr && Whole.Arguments[0] && Pointers)
    return fillObject(R.Mem.read(P, R.T.member(Address, Slot::Pointer)),
                      *Whole.Arguments[0], Pointers - 1);
  if (!Whole.IsUserCode || Whole.IsUnion)
    return;
  for (const ir::Field *Each : Whole.Fields)
    if (Each->IsBase)
      fillObject(baseAddress(R, Address, *Each), *Each->Of, Pointers);
    else if (Named.contains(Each) &&
             P.Resources.size() < budget::host::AssumedResources)
      fill(R.T.member(Address, Each), *Each, Pointers);
}

void Filler::run() {
  constexpr unsigned Pointers = 1;
  const ir::Function &Entry = *R.Entry.Defined;
  gatherMentions();
  if (Entry.hasObject() && Entry.Does != ir::Function::Role::Constructor)
    fillObject(This = P.Stack.front(), *Entry.Class, Pointers);
  for (const auto [Parameter, Given] : llvm::zip_equal(
           Entry.Parameters, llvm::drop_begin(P.Stack, Entry.hasObject())))
    fillObject(Given,
               Parameter->Of->Element ? *Parameter->Of->Element
                                      : *Parameter->Of,
               Pointers);
  for (const ir::Variable *Each : Globals)
    if (!Each->IsOnDevice && !Each->IsManaged && !Each->IsStaticLocal &&
        (Each->Of->isPointer() || Each->Of->layout().IsUserCode) &&
        P.Resources.size() < budget::host::AssumedResources)
      fill(R.objectFor(*Each), *Each, Pointers);
}

// A program begins with none.
void assumeMemberFacts(Run &R, Path &P) {
  if (R.Unit.Members && !R.Entry.Defined->IsMain)
    Filler(R, P).run();
}

} // namespace cudatidy::host
