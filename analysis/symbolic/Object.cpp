#include "analysis/symbolic/Object.h"

namespace cudatidy::symbolic {

/// The place that holds the pointer \p Root, or null.
static Value placeBehind(Value Root) {
  if (Root->Is == Kind::Initial || Root->Is == Kind::Undefined)
    return (*Root)[0];
  return Root->object() ? Root->object()->Holder : nullptr;
}

static const ir::Variable *variableAt(Value Place) {
  return Place->object() && Place == Place->Root ? Place->object()->Variable
                                                 : nullptr;
}

std::string nameOfPlace(Value Place) {
  Place = withoutOffset(Place);
  if (const ir::Variable *Variable = variableAt(Place))
    return Variable->Name.str();
  if (Place->Is != Kind::Member)
    return nameOfValue(Place);
  const ir::Entity *Field = Place->entity();
  // A library's own members, such as those of a tuple, mean nothing to users.
  if (!Field || Place->isBaseClass() ||
      (Place->field() && Field->Name.starts_with("_") &&
       !Place->field()->Parent->layout().IsUserCode))
    return nameOfPlace((*Place)[0]);
  // One step is enough to know it by, and linked structures have no end.
  const ir::Variable *Outer = variableAt(withoutBases((*Place)[0]));
  if (Outer && Place->field() && !Field->Name.empty() &&
      Place->field()->IsPublic)
    return (Outer->Name + "." + Field->Name).str();
  return Field->Name.str();
}

std::string nameOfValue(Value V) {
  if (V->object() && V->object()->Variable)
    return nameOfPlace(V);
  if (const Value Place = placeBehind(withoutNull(V->Root)->Root))
    return nameOfPlace(Place);
  return V->Root->Name ? V->Root->Name->Name.str() : "";
}

const ir::Entity *holderOf(Value Place) {
  while (Place) {
    if (Place->entity() && !Place->isBaseClass())
      return Place->entity();
    if (const ir::Variable *Variable = variableAt(Place))
      return Variable;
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

} // namespace cudatidy::symbolic
