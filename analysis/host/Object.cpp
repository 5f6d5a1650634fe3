#include "analysis/host/Object.h"

namespace cudatidy::host {

/// The place that holds the pointer \p Root, or null.
static Value placeBehind(Value Root) {
  if (Root->Is == Kind::Initial || Root->Is == Kind::Undefined)
    return (*Root)[0];
  return Root->object() ? Root->object()->Holder : nullptr;
}

static const VarDecl *variableAt(Value Place) {
  return Place->object() && Place == Place->Root ? Place->object()->Variable
                                                 : nullptr;
}

std::string nameOfPlace(Value Place) {
  Place = withoutOffset(Place);
  if (const VarDecl *Variable = variableAt(Place))
    return Variable->getNameAsString();
  if (Place->Is != Kind::Member)
    return nameOfValue(Place);
  const NamedDecl *Field = Place->declaration();
  if (!Field)
    return nameOfPlace((*Place)[0]);
  // One step is enough to know it by, and linked structures have no end.
  const VarDecl *Outer = variableAt((*Place)[0]);
  if (Outer && Field->getIdentifier() && Field->getAccess() != AS_private &&
      Field->getAccess() != AS_protected)
    return (Outer->getName() + "." + Field->getName()).str();
  return Field->getNameAsString();
}

std::string nameOfValue(Value V) {
  if (V->object() && V->object()->Variable)
    return nameOfPlace(V);
  if (const Value Place = placeBehind(V->Root))
    return nameOfPlace(Place);
  return V->Root->Name ? V->Root->Name->getNameAsString() : "";
}

const NamedDecl *holderOf(Value Place) {
  while (Place) {
    if (const NamedDecl *Field = Place->declaration())
      return Field;
    if (const VarDecl *Variable = variableAt(Place))
      return Variable->getCanonicalDecl();
    Place = Place == Place->Root ? placeBehind(Place) : (*Place)[0];
  }
  return nullptr;
}

static bool compareShapes(Value A, Value B, bool ByIndex) {
  auto IndexOf = [](Value Place) {
    return Place->Is == Kind::Offset ? (*Place)[1]->integer() : 0;
  };
  if (ByIndex && IndexOf(A) && IndexOf(B) && IndexOf(A) != IndexOf(B))
    return false;
  A = withoutOffset(A);
  B = withoutOffset(B);
  if (A->Is != Kind::Member || B->Is != Kind::Member)
    return A == B;
  return A->Ref == B->Ref && A->Number == B->Number &&
         compareShapes((*A)[0], (*B)[0], ByIndex);
}

bool haveSameShape(Value A, Value B) { return compareShapes(A, B, false); }

bool mayAlias(Value A, Value B) { return compareShapes(A, B, true); }

bool isInBuffer(Value Place, Value Start) {
  while (Place != Start && Place != Place->Root)
    Place = (*Place)[0];
  return Place == Start;
}

Value indexedArray(Value Place) {
  Value Array = nullptr;
  for (; Place != Place->Root; Place = (*Place)[0])
    if (Place->Is == Kind::Offset && !(*Place)[1]->integer())
      Array = (*Place)[0];
  return Array;
}

} // namespace cudatidy::host
