// The part of the interpreter that evaluates `new` and `delete`.

#include "analysis/host/Interpreter.h"

namespace cudatidy::host {

using api::Family;

/// `new` frees the block itself if the constructor throws.
void Interpreter::buildOnHeap(Value Block, Paths &All,
                              llvm::function_ref<void()> Build) {
  if (!Block->object()) {
    Build();
    return;
  }
  for (Path &P : All)
    P.record(Block).IsBeingBuilt = true;
  Build();
  for (Path &P : All)
    P.record(Block).IsBeingBuilt = false;
}

void Interpreter::evaluateNew(const CXXNewExpr *New, Paths &All) {
  const QualType Type = New->getAllocatedType();
  const FunctionDecl *Allocator = New->getOperatorNew();
  // Where a class or a placement decides, the memory may be of any kind.
  const bool IsPlain =
      Allocator ? Allocator->isReplaceableGlobalAllocationFunction() &&
                      !R.Unit.Code.definitionOf(Allocator)
                : New->getNumPlacementArgs() == 0;
  for (const Expr *Placement : New->placement_arguments()) {
    value(Placement, All);
    for (Path &P : All)
      Mem.surrender(P, P.pop());
  }
  const Family Of = New->isArray() ? Family::NewArray : Family::New;
  const Value Made = IsPlain
                         ? Cuda.Lives.create(Of, api::nounFor(Of), R.here(New),
                                             New->getNumPlacementArgs()
                                                 ? T.truthOf(T.symbol(0, 1))
                                                 : nullptr)
                         : T.symbol(1);
  const Expr *Count = New->getArraySize().value_or(nullptr);
  Count ? value(Count, All) : pushAll(All, T.integer(1));
  const std::optional<int64_t> Each = sizeInBytes(Type, R.Unit.Context);
  for (Path &P : All) {
    const Value Length = P.pop();
    P.push(Made);
    if (IsPlain)
      Cuda.Lives.hold(P, Made).Bytes =
          Each && (Count || !New->isArray())
              ? T.multiply(Length, T.integer(*Each))
              : nullptr;
  }
  if (IsPlain)
    Made->object()->Sized = Object::Sizing::WithSizeof;
  if (New->getInitializer() && !New->isArray())
    buildOnHeap(Made, All,
                [&] { initialize(Made, Type, New->getInitializer(), All); });
  else if (Type.isDestructedType() || Type->isDependentType())
    for (Path &P : All)
      Mem.resetBuffer(P, Made, R.unknown());
}

void Interpreter::deleteObject(QualType Type, bool IsArray, const Stmt *At,
                               Paths &All) {
  const CXXRecordDecl *Class =
      Type.isNull() ? nullptr : Type->getAsCXXRecordDecl();
  const bool IsKnown = !Type.isNull() && !Type->isDependentType() &&
                       (!Class || Class->hasDefinition());
  Paths Null;
  if (!IsKnown || Type.isDestructedType()) {
    for (Path &P : All)
      P.push(P.Stack.back());
    Null = split(All);
    forEachGroup(
        All,
        [&](Path &P) {
          return P.Memory.find(T.member(P.Stack.back(), Slot::DynamicType));
        },
        [&](Value Constructor, Paths &Some) {
          const auto *Built = dyn_cast_or_null<CXXConstructorDecl>(
              Constructor ? Constructor->declaration() : nullptr);
          const bool IsExact = IsKnown && !IsArray &&
                               (Built || !Class || !Class->isPolymorphic());
          for (Path &P : Some) {
            const Value Address = P.Stack.back();
            const Resource *State = P.find(Address);
            if (IsExact && !(State && State->ReleasedAt))
              P.push(Address);
            else
              P.push(T.symbol(1));
            if (!IsExact)
              for (const Cell &Each :
                   llvm::to_vector(P.Memory.under(Address->Root)))
                Mem.escape(P, Each.Held);
          }
          if (IsExact)
            destroy(Built
                        ? R.Unit.Context.getCanonicalTagType(Built->getParent())
                        : Type,
                    At, Some);
          else
            popAll(Some);
        });
  }
  append(All, Null);
  const Site *Here = R.here(At);
  for (Path &P : All) {
    const Value Pointer = P.pop();
    Cuda.Queues.hostRelease(P, Pointer, At);
    // A class may bring its own `operator delete`.
    const bool IsOwn = Class && Class->hasDefinition() && Pointer->object() &&
                       Pointer->object()->Family > Family::NewArray;
    Cuda.Lives.release(P, Pointer,
                       IsOwn     ? Family::Custom
                       : IsArray ? Family::NewArray
                                 : Family::New,
                       Here);
  }
}

} // namespace cudatidy::host
