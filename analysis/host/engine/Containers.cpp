#include "analysis/host/engine/Containers.h"
#include "analysis/host/engine/Accesses.h"
#include "analysis/host/engine/MemorySpaces.h"
#include "analysis/host/engine/Objects.h"
#include "analysis/host/engine/StandardModels.h"

namespace cudatidy::host {

using models::Class;
using models::Model;

static const ir::Type &elementOf(const ir::Type &Container) {
  return *Container.layout().Arguments[0];
}

static Value elementsOf(Run &R, const Path &P, Value Container,
                        const ir::Type &Of) {
  return Of.Standard == Class::Vector
             ? R.Mem.read(P, R.T.member(Container, Slot::Pointer))
             : Container;
}

static Value lengthOf(Run &R, const Path &P, Value Container,
                      const ir::Type &Of) {
  return Of.Standard == Class::Vector
             ? R.Mem.read(P, R.T.member(Container, Slot::Length))
             : R.T.integer(Of.Length.value_or(0));
}

static Value bytesFor(Run &R, Value Count, const ir::Type &Container) {
  return R.T.multiply(Count, R.T.integer(elementOf(Container).size()));
}

/// A null \p Length is unknown.
static void setLength(Run &R, Path &P, Value Vector, const ir::Type &Of,
                      Value Length) {
  R.Mem.write(P, R.T.member(Vector, Slot::Length),
              Length ? Length : R.T.symbol(0));
  if (const Value Elements = elementsOf(R, P, Vector, Of); Elements->object())
    P.record(Elements).Bytes = Length ? bytesFor(R, Length, Of) : nullptr;
}

bool constructVector(Run &R, const Call &Made, const ir::Type &Of, Paths &All) {
  // Another allocator may give any kind of memory.
  const ir::Type *Allocator = Of.layout().Arguments[1];
  if (!Allocator || !Allocator->IsDefaultPolicy)
    return false;
  Terms &T = R.T;
  const ir::Function &Constructor = *Made.Callee;
  const bool HasLength =
      Made.Count > 0 && Constructor.Parameters[0]->Of->isInteger();
  const bool IsRange =
      Made.Count > 1 && Constructor.Parameters[0]->Of->isPointer();
  const Value Elements = R.create(Storage::Owned);
  for (Path &P : All) {
    const SmallVector<Value, 8> Given = popValues(R, P, Made);
    const Value Vector = P.operand(0);
    if (Constructor.IsMoveConstructor) {
      R.Mem.copy(P, Vector, Given[0], Made.Node);
      R.Mem.resetObject(P, Given[0], R.unknown());
      continue;
    }
    if (IsRange)
      R.Events.onAccess(P, Given[0], false, Made.Node);
    for (const Value Source : Given)
      R.Mem.forEachReachable(P, Source, [&](Value Inner) {
        if ((!IsRange || Inner != Source) && Inner->object() &&
            Inner->object()->Lives == Storage::Acquired)
          R.Mem.escape(P, Inner);
      });
    R.Mem.resetObject(P, Vector, R.unknown());
    R.Mem.write(P, T.member(Vector, Slot::Pointer), Elements);
    setLength(R, P, Vector, Of,
              HasLength       ? Given[0]
              : Given.empty() ? T.integer(0)
                              : nullptr);
    const bool IsZeroed = HasLength && elementOf(Of).isScalar() &&
                          (Made.Count < 3 || Given[1]->integer() == 0);
    R.Mem.resetBuffer(P, Elements, IsZeroed ? T.integer(0) : R.unknown());
    // The destructors of elements are not followed.
    if (elementOf(Of).layout().NeedsDestruction)
      P.record(Elements).Owner = Ownership::HandedOn;
  }
  return true;
}

/// Whether \p Of has a destructor, but is copied and moved member by member:
///
///   struct Page { void *data; ~Page() { cudaFree(data); } };
static bool isCopiedShallowly(const ir::Type &Of) {
  const ir::Layout &Whole = Of.layout();
  return Whole.IsUserCode && Whole.Destructor &&
         Whole.Destructor->IsUserProvided &&
         llvm::all_of(Whole.Fields,
                      [](const ir::Field *Each) {
                        return Each->Of->layout().IsTriviallyCopyable;
                      }) &&
         llvm::none_of(Of.methods(), [](const ir::Function *Each) {
           return Each->IsUserProvided &&
                  (Each->IsCopyConstructor || Each->IsMoveConstructor);
         });
}

// Such a copy has its destructor in Slot::Deleter, which a smart pointer's
// deleter never is.
static void destroyCopiesIn(Run &R, const Node *At, Paths &All,
                            llvm::function_ref<ArrayRef<Cell>(Path &)> Cells) {
  auto IsCopy = [](const Cell &Each) {
    return Each.Place->is(Slot::Deleter) && Each.Held->function() &&
           Each.Held->function()->Does == ir::Function::Role::Destructor;
  };
  auto HasCopy = [&](Path &P) { return llvm::any_of(Cells(P), IsCopy); };
  while (llvm::any_of(All, HasCopy))
    forEachGroup(
        All,
        [&](Path &P) -> Value {
          if (!HasCopy(P))
            return nullptr;
          const Cell Found = *llvm::find_if(Cells(P), IsCopy);
          P.Memory.set(Found.Place, R.T.integer(0));
          P.push((*Found.Place)[0]);
          return Found.Held;
        },
        [&](Value Destructor, Paths &Some) {
          if (Destructor)
            destroy(R, *Destructor->function()->Class, At, Some);
        });
}

void destroyCopies(Run &R, const Node *At, Paths &All) {
  destroyCopiesIn(R, At, All, [](Path &P) { return P.Memory.all(); });
}

void destroyVector(Run &R, const Node *At, Paths &All) {
  destroyCopiesIn(R, At, All, [&](Path &P) {
    return P.Memory.under(
        R.Mem.read(P, R.T.member(P.operand(0), Slot::Pointer))->Root);
  });
  for (Path &P : All) {
    const Value Place = R.T.member(P.pop(), Slot::Pointer);
    R.Events.onStorageEnd(P, R.Mem.read(P, Place), At);
    R.Mem.write(P, Place, R.T.integer(0));
  }
}

static void appendElement(Run &R, const Call &Made, const ir::Type &Of,
                          Path &P) {
  Terms &T = R.T;
  const ir::Type &Element = elementOf(Of);
  const SmallVector<Value, 8> Given = popValues(R, P, Made);
  const Value Vector = P.pop(), Length = lengthOf(R, P, Vector, Of);
  const Value Place =
      T.offset(elementsOf(R, P, Vector, Of), bytesFor(R, Length, Of));
  const bool IsElement =
      Given.size() == 1 &&
      Element.Canonical == parameterType(*Made.Callee, 0).Canonical;
  const bool IsCopy = IsElement && Element.layout().IsTriviallyCopyable;
  for (const Value Each : Given)
    R.inspect(P, Each);
  if (IsCopy && Element.isAggregate()) {
    R.Mem.copy(P, Place, Given[0], Made.Node);
  } else if (IsElement && isCopiedShallowly(Element)) {
    noteShallowCopy(R, P, Given[0], Made.Node);
    R.Mem.copy(P, Place, Given[0], Made.Node);
    P.Memory.set(T.member(Place, Slot::Deleter),
                 T.function(Element.layout().Destructor));
  } else if (IsCopy) {
    R.Mem.write(P, Place, Given[0], Made.Node);
  } else {
    for (const Value Each : Given)
      R.Mem.invalidate(P, Each);
    R.Mem.resetObject(P, Place, R.unknown());
  }
  setLength(R, P, Vector, Of, nullptr);
  const Value Count = T.member(Vector, Slot::Length);
  if (R.RecordsChanges)
    R.Changes.push_back({Count, T.integer(1), false});
  R.Mem.write(P, Count, T.add(Length, T.integer(1)));
  P.push(Place);
}

/// What is done through an iterator is not followed.
static void iterate(Run &R, Path &P, Value Elements) {
  for (const Cell &Held : llvm::to_vector(P.Memory.under(Elements->Root)))
    if (isInBuffer(Held.Place, Elements))
      R.Mem.escape(P, Held.Held);
  if (!Elements->object())
    R.Mem.escape(P, Elements);
  R.Mem.resetBuffer(P, Elements, R.unknown());
}

bool invokeContainer(Run &R, const Call &Made, const ir::Type &Of, Model Does,
                     Paths &All) {
  if (Does == Model::Assign || Does == Model::IsSet)
    return false;
  Terms &T = R.T;
  for (Path &P : All) {
    if (Does == Model::Append) {
      appendElement(R, Made, Of, P);
      continue;
    }
    const SmallVector<Value, 8> Given = popValues(R, P, Made);
    const Value Container = P.pop(), Length = lengthOf(R, P, Container, Of);
    const Value Elements = elementsOf(R, P, Container, Of);
    Value Result = R.unknown();
    switch (Does) {
    case Model::Get:
      if (const ir::Type *Allocator = Of.layout().Arguments[1];
          Allocator && Allocator->IsDefaultPolicy && !Elements->object())
        noteOnHost(R, Elements);
      Result = Elements;
      break;
    case Model::Element:
    case Model::Back:
      Result = T.offset(
          Elements,
          bytesFor(R,
                   Given.empty() ? T.subtract(Length, T.integer(1)) : Given[0],
                   Of));
      break;
    case Model::Size:
      Result = Length;
      break;
    case Model::Empty:
      Result = T.less(Length, T.integer(1));
      break;
    case Model::Clear:
      R.Mem.resetBuffer(P, Elements, R.unknown());
      setLength(R, P, Container, Of, T.integer(0));
      break;
    case Model::Resize:
      R.Mem.overwrite(P, Elements);
      setLength(R, P, Container, Of, Given[0]);
      break;
    case Model::Iterate:
      iterate(R, P, Elements);
      if (Made.Result)
        R.Mem.resetObject(P, Result = Made.Result, R.unknown());
      break;
    default:
      if (Elements->object())
        P.record(Elements->Root).Bytes = nullptr;
    }
    P.push(R.bounded(P, Result));
  }
  return true;
}

} // namespace cudatidy::host
