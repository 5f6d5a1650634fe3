// The interpreter's model of vector and array.
//
// An array is its elements. A vector points to them with Slot::Pointer, and
// counts them in Slot::Length.

#include "analysis/host/Interpreter.h"

namespace cudatidy::host {

using api::Class;
using api::Model;

Value Interpreter::elementsOf(const Path &P, Value Container, QualType Type) {
  return api::classOf(Type) == Class::Vector
             ? Mem.read(P, T.member(Container, Slot::Pointer))
             : Container;
}

Value Interpreter::lengthOf(const Path &P, Value Container, QualType Type) {
  if (const auto *Array = R.Unit.Context.getAsConstantArrayType(Type))
    return T.integer(Array->getSExtSize());
  if (api::classOf(Type) == Class::Array)
    return T.integer(api::lengthOf(Type).value_or(0));
  return Mem.read(P, T.member(Container, Slot::Length));
}

/// A null \p Length is unknown.
void Interpreter::setLength(Path &P, Value Vector, QualType Type,
                            Value Length) {
  Mem.write(P, T.member(Vector, Slot::Length), Length ? Length : T.symbol(0));
  if (const Value Elements = elementsOf(P, Vector, Type); Elements->object())
    P.record(Elements).Bytes =
        Length ? T.multiply(Length,
                            T.integer(R.sizeOf(api::typeArgument(Type, 0))))
               : nullptr;
}

bool Interpreter::constructVector(const Call &Made, QualType Type, Paths &All) {
  // Another allocator may give any kind of memory.
  if (!api::isDefaultPolicy(api::typeArgument(Type, 1)))
    return false;
  const auto *Constructor = cast<CXXConstructorDecl>(Made.Callee);
  const QualType Element = api::typeArgument(Type, 0);
  const bool HasLength =
      Made.Count > 0 &&
      Constructor->getParamDecl(0)->getType()->isIntegerType();
  const Value Elements = R.create(Storage::Owned);
  for (Path &P : All) {
    const SmallVector<Value, 8> Given = popValues(P, Made);
    const Value Vector = P.Stack.back();
    if (Constructor->isMoveConstructor()) {
      Mem.copy(P, Vector, Given[0], Made.Node);
      Mem.resetObject(P, Given[0], R.unknown());
      continue;
    }
    const bool IsRange =
        Given.size() > 1 &&
        Constructor->getParamDecl(0)->getType()->isPointerType();
    if (IsRange)
      Cuda.access(P, Given[0], false, Made.Node);
    for (const Value Source : Given)
      Mem.forEachReachable(P, Source, [&](Value Inner) {
        if ((!IsRange || Inner != Source) && Inner->object() &&
            Inner->object()->Lives == Storage::Acquired)
          Mem.escape(P, Inner);
      });
    Mem.resetObject(P, Vector, R.unknown());
    Mem.write(P, T.member(Vector, Slot::Pointer), Elements);
    setLength(P, Vector, Type,
              HasLength       ? Given[0]
              : Given.empty() ? T.integer(0)
                              : nullptr);
    const bool IsZeroed = HasLength && Element->isScalarType() &&
                          (Made.Count < 3 || Given[1]->integer() == 0);
    Mem.resetBuffer(P, Elements, IsZeroed ? T.integer(0) : R.unknown());
    // The destructors of elements are not followed.
    if (Element.isDestructedType())
      P.record(Elements).Owner = Ownership::HandedOn;
  }
  return true;
}

void Interpreter::appendElement(const Call &Made, QualType Type, Path &P) {
  const QualType Element = api::typeArgument(Type, 0);
  const SmallVector<Value, 8> Given = popValues(P, Made);
  const Value Vector = P.pop(), Length = lengthOf(P, Vector, Type);
  const Value Elements = elementsOf(P, Vector, Type);
  const Value Place =
      T.offset(Elements, T.multiply(Length, T.integer(R.sizeOf(Element))));
  const bool IsCopy =
      Given.size() == 1 && Element.isTriviallyCopyableType(R.Unit.Context) &&
      ASTContext::hasSameUnqualifiedType(
          Element,
          Made.Callee->getParamDecl(0)->getType().getNonReferenceType());
  for (const Value Each : Given)
    Cuda.Results.read(P, Each);
  if (IsCopy && Element->isRecordType()) {
    Mem.copy(P, Place, Given[0], Made.Node);
  } else if (IsCopy) {
    Mem.write(P, Place, Given[0], Made.Node);
  } else {
    for (const Value Each : Given)
      Mem.surrender(P, Each);
    Mem.resetObject(P, Place, R.unknown());
  }
  setLength(P, Vector, Type, nullptr);
  const Value Count = T.member(Vector, Slot::Length);
  noteChange(Count, R.Unit.Context.IntTy, T.integer(1));
  Mem.write(P, Count, T.add(Length, T.integer(1)));
  P.push(Place);
}

bool Interpreter::invokeContainer(const Call &Made, QualType Type, Model Does,
                                  Paths &All) {
  if (Does == Model::Assign || Does == Model::IsSet)
    return false;
  const Value Each = T.integer(R.sizeOf(api::typeArgument(Type, 0)));
  for (Path &P : All) {
    if (Does == Model::Append) {
      appendElement(Made, Type, P);
      continue;
    }
    const SmallVector<Value, 8> Given = popValues(P, Made);
    const Value Container = P.pop(), Length = lengthOf(P, Container, Type);
    const Value Elements = elementsOf(P, Container, Type);
    Value Result = R.unknown();
    switch (Does) {
    case Model::Get:
      Result = Elements;
      break;
    case Model::Element:
    case Model::Back:
      Result = T.offset(
          Elements, T.multiply(Given.empty() ? T.subtract(Length, T.integer(1))
                                             : Given[0],
                               Each));
      break;
    case Model::Size:
      Result = Length;
      break;
    case Model::Empty:
      Result = T.less(Length, T.integer(1));
      break;
    case Model::Clear:
      Mem.resetBuffer(P, Elements, R.unknown());
      setLength(P, Container, Type, T.integer(0));
      break;
    case Model::Resize:
      Mem.overwrite(P, Elements);
      setLength(P, Container, Type, Given[0]);
      break;
    case Model::Iterate:
      // What is done through an iterator is not followed.
      for (const Cell &Held : llvm::to_vector(P.Memory.under(Elements->Root)))
        if (isInBuffer(Held.Place, Elements))
          Mem.escape(P, Held.Held);
      if (!Elements->object())
        Mem.escape(P, Elements);
      Mem.resetBuffer(P, Elements, R.unknown());
      if (Made.Result)
        Mem.resetObject(P, Result = Made.Result, R.unknown());
      break;
    default:
      if (Elements->object())
        P.record(Elements->Root).Bytes = nullptr;
    }
    P.push(bounded(P, Result));
  }
  return true;
}

} // namespace cudatidy::host
