#include "analysis/host/engine/SmartPointers.h"
#include "analysis/host/engine/Calls.h"
#include "analysis/host/engine/Objects.h"
#include "analysis/host/engine/Resources.h"
#include "analysis/host/engine/StandardModels.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudatidy::host {

using models::Model;

static bool isShared(const ir::Type &Of) {
  return Of.Standard == models::Class::SharedPtr;
}

static const ir::Type &ownedBy(const ir::Type &Of) {
  return *Of.layout().Arguments[0];
}

/// Pops the address of a unique_ptr or a control block, and deletes its object.
/// A null \p Deleter is the standard one.
static void runDeleter(Run &R, const ir::Type *Deleter, const ir::Type &Element,
                       const Node *At, Paths &All) {
  const llvm::SaveAndRestore Tidying(R.InDestructor, R.InDestructor + 1);
  const bool IsDefault = !Deleter || Deleter->IsDefaultPolicy;
  Paths Owning, Others;
  for (Path &P : All) {
    const Value Owner = P.pop(), Place = R.T.member(Owner, Slot::Pointer);
    const Value Pointer = R.Mem.read(P, Place);
    const Value Held = R.T.member(Owner, Slot::Deleter);
    const bool Owns = Pointer->object() && P.mayExist(Pointer->Root);
    if (Owns && !IsDefault)
      P.push(Deleter->isAggregate() ? Held : R.Mem.read(P, Held));
    if (Owns)
      P.push(Pointer);
    else
      R.Mem.escape(P, Pointer);
    R.Mem.write(P, Place, R.T.integer(0));
    P.Overwrote = false;
    (Owns ? Owning : Others).push_back(std::move(P));
  }
  if (IsDefault) {
    deleteObject(R, *Element.innermost(), Element.Is == ir::Type::Array, At,
                 Owning);
  } else if (invokeObject(R, *Deleter->withoutReference(), {At, nullptr, 1},
                          Owning)) {
    for (Path &P : Owning)
      R.inspect(P, P.pop());
  } else {
    for (Path &P : Owning)
      R.Mem.escape(P, P.pop(2)[1]);
  }
  All = std::move(Others);
  append(All, Owning);
}

void releaseOwned(Run &R, const ir::Type &Of, const Node *At, Paths &All) {
  if (!isShared(Of))
    return runDeleter(R, Of.layout().Arguments[1], ownedBy(Of), At, All);
  Terms &T = R.T;
  forEachGroup(
      All,
      [&](Path &P) -> Value {
        const Value Owner = P.pop();
        const Value Control = R.Mem.read(P, T.member(Owner, Slot::Control));
        const Value Count = T.member(Control, Slot::Length);
        const auto Owners = R.Mem.read(P, Count)->integer();
        const Resource *State = P.find(Control);
        const bool IsFollowed = Owners && R.SharedOwners.contains(Control) &&
                                (!State || State->Owner == Ownership::Ours);
        if (IsFollowed)
          R.Mem.write(P, Count, T.integer(*Owners - 1));
        else
          R.Mem.invalidateMembers(P, Owner);
        for (const Slot Part : {Slot::Pointer, Slot::Control})
          R.Mem.write(P, T.member(Owner, Part), T.integer(0));
        return IsFollowed && Owners == 1 ? Control : nullptr;
      },
      [&](Value Control, Paths &Last) {
        if (!Control)
          return;
        pushAll(Last, Control);
        const auto [Deleter, Element] = R.SharedOwners.lookup(Control);
        runDeleter(R, Deleter, *Element, At, Last);
      });
}

static void addOwner(Run &R, Path &P, Value Owner, Value Control) {
  R.Mem.write(P, R.T.member(Owner, Slot::Control), Control);
  if (!Control->object())
    return;
  const Value Count = R.T.member(Control, Slot::Length);
  R.Mem.write(P, Count, R.T.add(R.Mem.read(P, Count), R.T.integer(1)));
}

/// Makes \p Owner the first owner of the new block \p Control.
static void beginSharing(Run &R, Path &P, Value Owner, Value Control,
                         Value Pointer) {
  R.Mem.write(P, R.T.member(Control, Slot::Pointer), Pointer);
  R.Mem.write(P, R.T.member(Control, Slot::Length), R.T.integer(0));
  addOwner(R, P, Owner, Control);
}

/// Pops an owner, a pointer and perhaps a deleter, and leaves the owner.
static void adopt(Run &R, const Call &Made, const ir::Type &Of, Paths &All) {
  Terms &T = R.T;
  const ir::Type *Deleter =
      Made.Count == 2 ? &parameterType(*Made.Callee, 1) : nullptr;
  const Value Control =
      isShared(Of) && Made.Count > 0 ? R.create(Storage::Owned) : nullptr;
  if (Control)
    R.SharedOwners[Control] = {Deleter,
                               ownedBy(Of).Is == ir::Type::Array
                                   ? &ownedBy(Of)
                                   : parameterType(*Made.Callee, 0).Element};
  for (Path &P : All) {
    const SmallVector<Value, 8> Given = popValues(R, P, Made);
    const Value Owner = P.operand(0);
    const Value Pointer = Given.empty() ? T.integer(0) : Given[0];
    R.Mem.write(P, T.member(Owner, Slot::Pointer), Pointer, Made.Node);
    if (Control)
      beginSharing(R, P, Owner, Control, Pointer);
    else if (isShared(Of))
      addOwner(R, P, Owner, T.integer(0));
    if (!Deleter)
      continue;
    const Value Held = T.member(Control ? Control : Owner, Slot::Deleter);
    if (Deleter->isAggregate())
      R.Mem.copy(P, Held, Given[1]);
    else
      R.Mem.write(P, Held, Given[1]);
  }
}

/// Pops an owner and another of the same class, and leaves the first.
static void transferOwner(Run &R, const Call &Made, const ir::Type &Of,
                          Paths &All) {
  const bool Moves = Made.Callee->Parameters[0]->Of->IsRValueReference;
  for (Path &P : All) {
    const Value From = P.pop(), To = P.operand(0);
    R.Mem.copy(P, To, From, Made.Node);
    if (!Moves) {
      addOwner(R, P, To, R.Mem.read(P, R.T.member(From, Slot::Control)));
      continue;
    }
    R.Mem.write(P, R.T.member(From, Slot::Pointer), R.T.integer(0));
    if (isShared(Of))
      R.Mem.write(P, R.T.member(From, Slot::Control), R.T.integer(0));
  }
}

namespace {
/// What a constructor, `reset` or an assignment takes its object from.
enum class Source : uint8_t { Unknown, Pointer, Owner };
} // namespace

static Source sourceOf(const Call &Made, const ir::Type &Of) {
  const ir::Type *Deleter = Of.layout().Arguments[1];
  if (Made.Count > 2 || (Deleter && Deleter->isReference()))
    return Source::Unknown;
  if (Made.Count == 0 || parameterType(*Made.Callee, 0).isPointer())
    return Source::Pointer;
  return Made.Count == 1 &&
                 parameterType(*Made.Callee, 0).Standard == Of.Standard
             ? Source::Owner
             : Source::Unknown;
}

bool constructOwner(Run &R, const Call &Made, const ir::Type &Of, Paths &All) {
  const Source From = sourceOf(Made, Of);
  if (From == Source::Pointer) {
    for (Path &P : All)
      R.Mem.resetObject(P, P.operand(Made.Count), R.unknown());
    adopt(R, Made, Of, All);
  } else if (From == Source::Owner) {
    transferOwner(R, Made, Of, All);
  }
  return From != Source::Unknown;
}

static bool replaceOwned(Run &R, const Call &Made, const ir::Type &Of,
                         Paths &All) {
  const Source From = sourceOf(Made, Of);
  if (From == Source::Unknown)
    return false;
  for (Path &P : All)
    P.push(P.operand(Made.Count));
  releaseOwned(R, Of, Made.Node, All);
  (From == Source::Pointer ? adopt : transferOwner)(R, Made, Of, All);
  return true;
}

bool invokeOwner(Run &R, const Call &Made, const ir::Type &Of, Model Does,
                 Paths &All) {
  if (Does == Model::Reset || Does == Model::Assign)
    return replaceOwned(R, Made, Of, All);
  if (!llvm::is_contained(
          {Model::Get, Model::Element, Model::IsSet, Model::Release}, Does))
    return false;
  Terms &T = R.T;
  const Value Each = T.integer(ownedBy(Of).innermost()->size());
  for (Path &P : All) {
    const SmallVector<Value, 8> Given = popValues(R, P, Made);
    const Value Place = T.member(P.pop(), Slot::Pointer);
    const Value Pointer = R.Mem.read(P, Place);
    P.push(Does == Model::IsSet ? T.truthOf(Pointer)
           : Given.empty() ? Pointer
                           : T.offset(Pointer, T.multiply(Given[0], Each)));
    if (Does == Model::Release)
      R.Mem.write(P, Place, T.integer(0));
  }
  return true;
}

/// The constructor that \p Maker calls, if only one can be meant and it takes
/// no argument by a reference that would need a conversion.
static const ir::Function *constructorOf(const ir::Type &Class,
                                         const ir::Function &Maker) {
  const size_t Count = Maker.Parameters.size();
  const auto Fitting =
      llvm::filter_to_vector(Class.methods(), [&](const ir::Function *Each) {
        return Each->Does == ir::Function::Role::Constructor &&
               !Each->IsCopyConstructor && !Each->IsMoveConstructor &&
               Each->RequiredArguments <= Count &&
               Each->Parameters.size() >= Count;
      });
  if (Fitting.size() != 1 || Fitting[0]->Parameters.size() != Count ||
      !Fitting[0]->body())
    return nullptr;
  for (unsigned I = 0; I < Count; ++I)
    if (!Fitting[0]->Parameters[I]->Of->isScalar() ||
        !parameterType(Maker, I).isScalar())
      return nullptr;
  return Fitting[0];
}

bool makeOwner(Run &R, const Call &Made, Paths &All) {
  const ir::Type &Of = *Made.Callee->Of;
  if (!Made.Result || !Of.layout().Arguments[0])
    return false;
  const ir::Type &Element = ownedBy(Of);
  const bool IsArray = Element.Is == ir::Type::Array;
  const ir::Function *Constructor = constructorOf(Element, *Made.Callee);
  if (IsArray ? Made.Count != 1 || Element.layout().NeedsDestruction
              : !Constructor)
    return false;

  Terms &T = R.T;
  const auto Family = IsArray ? models::Family::NewArray : models::Family::New;
  const Value Built = createResource(R, Family, models::nounFor(Family),
                                     R.here(Made.Node), nullptr);
  Built->object()->Sized = Object::Sizing::WithSizeof;
  const Value Control = isShared(Of) ? R.create(Storage::Owned) : nullptr;
  if (Control)
    R.SharedOwners[Control] = {nullptr, &Element};
  for (Path &P : All) {
    const SmallVector<Value, 8> Given = popValues(R, P, Made);
    R.Mem.resetObject(P, Made.Result, R.unknown());
    Resource &State = hold(R, P, Built, T.member(Made.Result, Slot::Pointer));
    if (IsArray)
      State.Bytes =
          T.multiply(Given[0], T.integer(Element.innermost()->size()));
    if (Control)
      beginSharing(R, P, Made.Result, Control, Built);
    P.push(Built);
    if (!IsArray)
      llvm::append_range(P.Stack, Given);
  }
  if (!IsArray)
    buildOnHeap(Built, All, [&] {
      invoke(R, {Made.Node, Constructor, Made.Count, true}, All);
    });
  for (Path &P : All) {
    if (!IsArray)
      setDynamicType(R, P, Built, *Constructor);
    P.operand(0) = Made.Result;
  }
  return true;
}

} // namespace cudatidy::host
