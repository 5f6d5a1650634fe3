#include "analysis/host/state/Memory.h"
#include "analysis/host/engine/Run.h"

namespace cudatidy::host {

Memory::Memory(Run &R) : R(R), T(R.T) {}

Value Memory::undefined() const { return T.undefined(R.Start); }

/// Whether \p Place is a member of the object at \p Outer, or within one.
static bool isInObject(Value Place, Value Outer) {
  for (; Place != Place->Root; Place = (*Place)[0])
    if ((*Place)[0] == Outer)
      return Place->Is == Kind::Member && !Place->is(Slot::BufferDefault);
  return false;
}

static bool isDefault(Value Place) {
  return Place->is(Slot::ObjectDefault) || Place->is(Slot::BufferDefault);
}

static bool holdsLiveResource(const Path &P, const Cell &Each) {
  const Object *Pointee = Each.Held->object();
  if (!Pointee || !Pointee->isOnHeap())
    return false;
  const Resource *State = P.find(Each.Held->Root);
  return !State || !State->ReleasedAt;
}

std::pair<Value, Value> Memory::defaultFor(const Path &P, Value Place) const {
  const ArrayRef<Cell> Written = P.Memory.under(Place->Root);
  auto Find = [&](Value Outer, Slot Which) -> Value {
    for (const Cell &Each : Written)
      if (Each.Place->is(Which) && (*Each.Place)[0] == Outer)
        return Each.Held;
    return nullptr;
  };
  bool IsMember = false;
  for (Value Outer = Place;; Outer = (*Outer)[0]) {
    Value Default = IsMember ? Find(Outer, Slot::ObjectDefault) : nullptr;
    if (Default || (Default = Find(Outer, Slot::BufferDefault)))
      return {Default, Outer};
    if (Outer == Outer->Root)
      break;
    IsMember = Outer->Is == Kind::Member;
  }
  const Object *Whole = Place->object();
  const bool StartsEmpty =
      Whole && (Whole->isInFrame() || Whole->Family == models::Family::Heap ||
                Whole->Family == models::Family::New);
  return {StartsEmpty ? undefined() : R.Start, Place->Root};
}

Value Memory::constantAt(Value Place) const {
  const Object *Whole = Place->object();
  if (!Whole || !Whole->Variable || Whole->Variable->Contents.empty())
    return nullptr;
  int64_t Offset = 0;
  for (; Place != Place->Root; Place = (*Place)[0]) {
    if (!Place->field())
      return nullptr;
    Offset += Place->field()->Offset;
  }
  for (const ir::ConstantPart &Part : Whole->Variable->Contents)
    if (Part.Offset == Offset && Part.Of->isInteger())
      return T.integer(Part.Number);
  return nullptr;
}

Value Memory::read(const Path &P, Value Place) const {
  if (const Value Held = P.Memory.find(Place))
    return P.Known.resolve(Held);
  auto [Default, Outer] = defaultFor(P, Place);
  if (Default->is(Operator::CopyOf)) {
    Place = T.rebase(Place, Outer, (*Default)[0]);
    Default = (*Default)[1];
  }
  if (const Value Constant = constantAt(Place))
    return Constant;
  if (Default->Is == Kind::Symbol)
    return T.initial(Place, Default);
  // An unknown index may name an element that has been written.
  if (indexedArray(Place))
    return T.initial(Place, R.Start);
  return Default->Is == Kind::Undefined ? T.undefined(Place) : Default;
}

/// A resource takes its name from the field, or else the variable of the
/// outermost scope, that first holds it.
static bool isBetterName(Value Place, unsigned Depth, const Object &Named) {
  const ir::Entity *New = holderOf(Place), *Old = holderOf(Named.Holder);
  const Object *Whole = Place->object(), *Earlier = Named.Holder->object();
  if (!New || !Old)
    return New;
  if (Whole && (Whole->Lives == Storage::Temporary ||
                (Whole->Lives == Storage::Local && Depth > Named.Depth)))
    return false;
  if (Depth != Named.Depth || isa<ir::Field>(New) || isa<ir::Field>(Old))
    return Depth < Named.Depth || (isa<ir::Field>(New) && !isa<ir::Field>(Old));
  // A container outlasts the variable that fills it, and a macro's says
  // nothing.
  return Whole && Earlier && Earlier->Variable &&
         (Whole->isOnHeap() || Old->Loc.isMacroID());
}

void Memory::name(Value V, Value Place, const ir::Node *Node) {
  Object *Named = V->object();
  const Object *Whole = Place->object();
  if (V->Is == Kind::Symbol && !V->Name && Whole && Place == Place->Root)
    V->Name = Whole->Variable;
  if (!Named || !Named->isOnHeap() || V != V->Root)
    return;
  const unsigned Depth = Whole ? Whole->Depth : 0;
  if (Named->Holder && !isBetterName(Place, Depth, *Named))
    return;
  // Names lead from younger objects to older ones, and so never in a circle.
  for (Value Outer = Place->Root; Outer;) {
    if (Outer == V)
      return;
    const Value Behind = Outer->Is == Kind::Initial ? (*Outer)[0]
                         : Outer->object()          ? Outer->object()->Holder
                                                    : nullptr;
    Outer = Behind ? Behind->Root : nullptr;
  }
  Named->Holder = Place;
  Named->Depth = Depth;
  if (Whole && Whole->Lives == Storage::Local && Place == Place->Root)
    Named->Local = Place;
  if (Node)
    Named->Stored = R.here(Node);
}

/// A flag that is forgotten may be the one that says what its object owns.
void Memory::disownBeside(Path &P, ArrayRef<Cell> Forgotten) {
  for (const Cell &Gone : Forgotten)
    if (const ir::Field *Field = Gone.Place->field();
        Field && Field->Of->Is == ir::Type::Bool)
      for (const Cell &Each : llvm::to_vector(P.Memory.under(Gone.Place->Root)))
        if (isInObject(Each.Place, (*Gone.Place)[0]) &&
            holdsLiveResource(P, Each))
          escape(P, Each.Held);
}

void Memory::forgetAliases(Path &P, Value Place, Value Array) {
  disownBeside(P, P.Memory.take(Place->Root, [&](const Cell &Each) {
    if (isDefault(Each.Place))
      return Each.Held->Is != Kind::Symbol && isInBuffer(Each.Place, Array);
    return Each.Place != Place && mayAlias(Each.Place, Place) &&
           !holdsLiveResource(P, Each);
  }));
  // An element that has been released must not be read again as it first was:
  //   for (int k = 0; k < 64; ++k) { free(rows[k]); rows[k] = nullptr; }
  auto IsFromArray = [&](const Resource &Each) {
    return Each.Id->Is == Kind::Initial && isInBuffer((*Each.Id)[0], Array);
  };
  if (defaultFor(P, Array).first->Is == Kind::Symbol &&
      llvm::none_of(P.Resources, IsFromArray))
    return;
  // The elements now stand for formulas, and may not take every value.
  R.unknown()->IsBlurred = true;
  P.Memory.set(T.member(Array, Slot::BufferDefault), R.unknown());
}

void Memory::write(Path &P, Value Place, Value V, const ir::Node *Node) {
  if (const Value Array = indexedArray(Place))
    forgetAliases(P, Place, Array);
  if (const Value Old = P.Memory.find(Place); Old && Old != V && Old->object())
    P.MayHaveLeaked = P.Overwrote = true;
  // An element that is read at an unknown index and stored may be any of them.
  if (Place != Place->Root || !Place->object())
    escapeAliases(P, V);
  P.Memory.set(Place, V);
  name(V, Place, Node);
  // The shape of a list that the path did not build is not known, so neither is
  // whether a node that is linked into it is ever lost:
  //
  //   while (last->next) last = last->next;
  //   last->next = node;
  if (const ir::Field *Link = Place->field();
      Link && !Place->object() && V->object() && Link->Of->isPointer() &&
      Link->Of->Element->Canonical == Link->Parent->Canonical)
    escape(P, V);
  if (const Resource *Whole = V->object() ? P.find(Place->Root) : nullptr;
      Whole && Whole->Owner != Ownership::Ours)
    escape(P, V, Whole->Owner);
}

void Memory::reset(Path &P, Value Place, Slot Which, Value Default) {
  for (const Cell &Gone : P.Memory.take(Place->Root, [&](const Cell &Each) {
         return Which == Slot::ObjectDefault ? isInObject(Each.Place, Place)
                                             : isInBuffer(Each.Place, Place);
       }))
    if (Gone.Held->object())
      P.MayHaveLeaked = P.Overwrote = true;
  P.Memory.set(T.member(Place, Which), Default);
}

void Memory::resetObject(Path &P, Value Place, Value Default) {
  if (const Value Array = indexedArray(Place))
    forgetAliases(P, Place, Array);
  reset(P, Place, Slot::ObjectDefault, Default);
}

void Memory::resetBuffer(Path &P, Value Address, Value Default) {
  reset(P, withoutOffset(Address), Slot::BufferDefault, Default);
}

void Memory::copy(Path &P, Value To, Value From, const ir::Node *Node) {
  if (To == From)
    return;
  SmallVector<Cell, 8> Members;
  for (const Cell &Each : P.Memory.under(From->Root))
    if (isInObject(Each.Place, From) &&
        !(isDefault(Each.Place) && (*Each.Place)[0] == From))
      Members.push_back(Each);
  auto [Default, Outer] = defaultFor(P, T.member(From, Slot::Pointer));
  if (Default->is(Operator::CopyOf))
    Default = T.apply(Operator::CopyOf, T.rebase(From, Outer, (*Default)[0]),
                      (*Default)[1]);
  else if (Default->Is == Kind::Symbol || indexedArray(From))
    Default = T.apply(Operator::CopyOf, From,
                      Default->Is == Kind::Symbol ? Default : R.Start);
  resetObject(P, To, Default);
  for (const Cell &Each : Members)
    write(P, T.rebase(Each.Place, From, To), Each.Held, Node);
}

/// Whether a member of another class than \p Of is written at \p Object.
static bool isSliced(const Path &P, const ir::Type &Of, Value Object) {
  return llvm::any_of(P.Memory.under(Object->Root), [&](const Cell &Each) {
    Value Part = Each.Place;
    while (Part != Part->Root && (*Part)[0] != Object)
      Part = (*Part)[0];
    const auto *Field = dyn_cast_or_null<ir::Field>(Part->entity());
    return Field && Field->Parent->Canonical != Of.Canonical &&
           ir::pathToBase(*Field->Parent, Of);
  });
}

void Memory::copyAs(Path &P, const ir::Type &Of, Value To, Value From,
                    const ir::Node *Node) {
  if (!isSliced(P, Of, To) && !isSliced(P, Of, From))
    return copy(P, To, From, Node);
  for (const ir::Field *Part : Of.layout().Fields) {
    if (Part->SharesAddress)
      copyAs(P, *Part->Of, To, From, Node);
    else if (Part->Of->isAggregate())
      copy(P, T.member(To, Part), T.member(From, Part), Node);
    else
      write(P, T.member(To, Part), read(P, T.member(From, Part)), Node);
  }
}

void Memory::overwrite(Path &P, Value Address) {
  if (Address->integer())
    return;
  const Value Start = withoutOffset(Address);
  disownBeside(P, P.Memory.take(Start->Root, [&](const Cell &Each) {
    return isInBuffer(Each.Place, Start) && !holdsLiveResource(P, Each);
  }));
  P.Memory.set(T.member(Start, Slot::BufferDefault), R.unknown());
}

void Memory::erase(Path &P, Value Root) {
  for (const Cell &Gone : P.Memory.take(Root, [](auto &) { return true; }))
    P.MayHaveLeaked |= Gone.Held->object() != nullptr;
}

void Memory::forEachReachable(const Path &P, Value V,
                              llvm::function_ref<void(Value)> Visit) const {
  llvm::SmallSetVector<Value, 8> Found;
  Found.insert(V);
  for (size_t I = 0; I < Found.size(); ++I) {
    const Value Address = Found[I];
    if (Address->integer())
      continue;
    for (const Cell &Each : P.Memory.under(Address->Root))
      if (!isDefault(Each.Place) &&
          isInBuffer(Each.Place, withoutOffset(Address)))
        Found.insert(Each.Held);
  }
  for (const Value Address : Found)
    if (!Address->integer())
      Visit(Address);
}

SmallVector<Value, 4> Memory::aliasesOf(const Path &P, Value V) const {
  SmallVector<Value, 4> Candidates;
  for (Value Root = V->Root; Root->Is == Kind::Initial; Root = (*Root)[0]->Root)
    for (const Cell &Each : P.Memory.under((*Root)[0]->Root))
      if (Each.Held->object() && Each.Place != (*Root)[0] &&
          mayAlias(Each.Place, (*Root)[0]))
        Candidates.push_back(Each.Held);
  return Candidates;
}

void Memory::escapeAliases(Path &P, Value V) {
  for (const Value Alias : aliasesOf(P, V))
    if (P.record(Alias->Root).Owner != Ownership::HandedOn)
      escape(P, Alias);
}

void Memory::escape(Path &P, Value V, Ownership How) {
  forEachReachable(P, V, [&](Value Address) {
    R.Events.onEscape(P, Address);
    const Object *Pointee = Address->object();
    if (!Pointee) {
      escapeAliases(P, Address);
      return;
    }
    if (const Value Array = indexedArray(Address); Array && Address == V)
      escape(P, Array, How);
    Resource &State = P.record(Address->Root);
    State.Pinned = true;
    if (Pointee->isOnHeap())
      State.Owner = weaker(State.Owner, How);
  });
}

void Memory::invalidate(Path &P, Value V, Ownership How) {
  escape(P, V, How);
  forEachReachable(P, V, [&](Value Address) {
    const Object *Pointee = Address->object();
    // The pointer to it is forgotten below, but the program still has it.
    if (Pointee && Pointee->isOnHeap() && Address->Root != V->Root)
      P.record(Address->Root).Owner = Ownership::HandedOn;
    if (Pointee && Pointee->Family == models::Family::Handle) {
      Resource &State = P.record(Address->Root);
      State.Mode = State.Stream = nullptr;
    } else if (Pointee || Address == V ||
               !P.Memory.under(Address->Root).empty()) {
      resetBuffer(P, Address, R.unknown());
      if (Pointee && Pointee->Lives == Storage::Owned)
        P.record(Address->Root).Bytes = nullptr;
    }
  });
}

void Memory::invalidateMembers(Path &P, Value Place) {
  SmallVector<Value, 8> Held;
  for (const Cell &Each : P.Memory.under(Place->Root))
    if (!isDefault(Each.Place) && isInObject(Each.Place, Place))
      Held.push_back(Each.Held);
  for (const Value V : Held)
    invalidate(P, V);
  if (const Value Array = indexedArray(Place))
    escape(P, Array);
  resetObject(P, Place, R.unknown());
}

void Memory::share(Path &P, Value V) {
  forEachReachable(P, V, [&](Value Address) {
    if (Address->object() && Address->object()->isInFrame())
      P.record(Address->Root).Owner = Ownership::HandedOn;
  });
}

} // namespace cudatidy::host
