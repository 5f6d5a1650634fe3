#include "analysis/host/engine/Objects.h"
#include "analysis/host/engine/Calls.h"
#include "analysis/host/engine/Expressions.h"
#include "analysis/host/engine/Resources.h"
#include "analysis/host/engine/StandardModels.h"
#include "analysis/host/engine/Statements.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudatidy::host {

using models::Family;

Value define(Run &R, const Node &Definition, Paths &All) {
  const ir::Variable &Variable = *Definition.variable();
  const Value Place = R.objectFor(Variable);
  R.Scopes.begin(Place);
  auto Initialize = [&] {
    if (!Variable.IsAlias)
      return discard(R, Definition[0], All);
    evaluate(R, *Definition[0], All);
    for (Path &P : All)
      R.Mem.write(P, Place, P.pop(), &Definition);
  };
  if (Definition.Is == Op::Define && !Definition.has(ir::ExtendsTemporaries))
    R.Scopes.inScope(&Definition, All, Initialize);
  else
    Initialize();
  R.Scopes.markAlive(Place, All);
  // The function that the attribute names releases what the variable holds.
  if (Variable.HasCleanup)
    for (Path &P : All) {
      R.Mem.escape(P, Place);
      R.Mem.share(P, Place);
    }
  return Place;
}

void buildOnHeap(Value Block, Paths &All, llvm::function_ref<void()> Build) {
  for (Path &P : All)
    P.record(Block).IsBeingBuilt = true;
  Build();
  for (Path &P : All)
    P.record(Block).IsBeingBuilt = false;
}

void evaluateAllocate(Run &R, const Node &New, Paths &All) {
  Terms &T = R.T;
  const Family Of = New.has(ir::IsArray) ? Family::NewArray : Family::New;
  const Value Block = createResource(
      R, Of, models::nounFor(Of), R.here(&New),
      New.has(ir::MayGiveNull) ? T.truthOf(T.symbol(0, 1)) : nullptr);
  Block->object()->Sized = Object::Sizing::WithSizeof;
  if (New[0])
    evaluate(R, *New[0], All);
  else
    pushAll(All, T.integer(1));
  const std::optional<int64_t> Each = New.Of->Element->knownSize();
  for (Path &P : All) {
    const Value Length = P.pop();
    P.push(Block);
    hold(R, P, Block).Bytes = Each && (New[0] || !New.has(ir::IsArray))
                                  ? T.multiply(Length, T.integer(*Each))
                                  : nullptr;
  }
  if (!New[1])
    return;
  const Value Alias = R.objectFor(*New.variable());
  R.Scopes.begin(Alias);
  for (Path &P : All)
    P.Memory.set(Alias, Block);
  buildOnHeap(Block, All, [&] { discard(R, New[1], All); });
  for (Path &P : All)
    R.Mem.erase(P, Alias);
}

Value baseAddress(Run &R, Value Address, const ir::Field &Base) {
  if (Base.SharesAddress || Address->integer())
    return Address;
  return Address->is(Slot::Derived) ? (*Address)[0]
                                    : R.T.member(Address, &Base);
}

void setDynamicType(Run &R, Path &P, Value Address,
                    const ir::Function &Constructor) {
  if (Constructor.Class->layout().IsPolymorphic)
    R.Mem.write(P, R.T.member(withoutBases(Address), Slot::DynamicType),
                R.T.function(&Constructor));
}

Value constructorAt(Run &R, const Path &P, Value Address) {
  const Value Held =
      P.Memory.find(R.T.member(withoutBases(Address), Slot::DynamicType));
  return Held && Held->function() ? Held : nullptr;
}

static void destroyParts(Run &R, const ir::Layout &Whole, const Node *At,
                         Paths &All) {
  for (const ir::Field *Part : llvm::reverse(Whole.Fields)) {
    if (Whole.IsUnion || !Part->Of->layout().NeedsDestruction)
      continue;
    for (Path &P : All)
      P.push(Part->IsBase ? baseAddress(R, P.operand(0), *Part)
                          : R.T.member(P.operand(0), Part));
    destroy(R, *Part->Of, At, All);
  }
}

void destroy(Run &R, const ir::Type &Of, const Node *At, Paths &All) {
  const llvm::SaveAndRestore Deeper(R.Nesting, R.Nesting + 1);
  const llvm::SaveAndRestore Tidying(R.InDestructor, R.InDestructor + 1);
  if (All.empty() || !R.step(All) || destroyModel(R, Of, At, All))
    return;
  const ir::Layout &Whole = Of.layout();
  const ir::Function *Destructor = Whole.Destructor;
  if (!Destructor || !Whole.IsUserCode) {
    for (Path &P : All)
      if (const Value Address = P.pop(); Whole.NeedsDestruction) {
        if (Of.Is == ir::Type::Record)
          R.Mem.invalidateMembers(P, Address);
        else
          R.Mem.invalidate(P, Address);
        if (Destructor && Destructor->description().MayWaitForDevice)
          R.Events.onUnseenCode(P, Destructor);
      }
    return;
  }
  if (Destructor->IsUserProvided) {
    for (Path &P : All)
      P.push(P.operand(0));
    invoke(R, {At, Destructor, 0, true}, All);
    popAll(All);
  }
  destroyParts(R, Whole, At, All);
  popAll(All);
}

/// Runs the destructors that `delete` of the pointer on the stack runs, for the
/// paths on which \p Constructor, which may be null, built its object.
static void destroyPointee(Run &R, const ir::Type &Of, bool IsArray,
                           Value Constructor, const Node *At, Paths &All) {
  const bool IsExact = Of.layout().HasSize && !IsArray &&
                       (Constructor || !Of.layout().IsPolymorphic);
  for (Path &P : All) {
    const Value Address =
        Constructor ? withoutBases(P.operand(0)) : P.operand(0);
    if (IsExact) {
      const Resource *State = P.find(Address);
      P.push(State && State->ReleasedAt ? R.T.symbol(1) : Address);
      continue;
    }
    for (const Cell &Each : llvm::to_vector(P.Memory.under(Address->Root)))
      R.Mem.escape(P, Each.Held);
  }
  if (IsExact)
    destroy(R, Constructor ? *Constructor->function()->Class : Of, At, All);
}

void deleteObject(Run &R, const ir::Type &Of, bool IsArray, const Node *At,
                  Paths &All) {
  if (!Of.layout().HasSize || Of.layout().NeedsDestruction) {
    for (Path &P : All)
      P.push(P.operand(0));
    Paths Null = split(R, All);
    forEachGroup(
        All, [&](Path &P) { return constructorAt(R, P, P.operand(0)); },
        [&](Value Constructor, Paths &Some) {
          destroyPointee(R, Of, IsArray, Constructor, At, Some);
        });
    append(All, Null);
  }
  const Site *Here = R.here(At);
  for (Path &P : All) {
    const Value Pointer = P.pop();
    R.Events.onStorageEnd(P, Pointer, At);
    // A class may bring its own `operator delete`.
    const Object *Block = Pointer->object();
    const bool IsOwn = Of.layout().IsComplete && Block &&
                       Block->Family != Family::None &&
                       !models::isPageable(Block->Family);
    release(R, P, Pointer,
            IsOwn     ? Family::Custom
            : IsArray ? Family::NewArray
                      : Family::New,
            Here);
  }
}

} // namespace cudatidy::host
