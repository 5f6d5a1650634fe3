#include "analysis/host/checkers/InputTracker.h"
#include "analysis/host/engine/Tensors.h"

namespace cudatidy::host {

static Value coreOf(Value V) { return V->Is == Kind::Affine ? (*V)[0] : V; }

static bool isInteger(const ir::Type *Of, unsigned Bits) {
  return Of && Of->Is == ir::Type::Integer && Of->Bits == Bits;
}

ArrayRef<Narrowing> InputTracker::narrowingsOf(Value V) const {
  const auto Found = ByCore.find(coreOf(V));
  return Found == ByCore.end() ? ArrayRef<Narrowing>() : Found->second;
}

Narrowing *InputTracker::find(Value Held) {
  if (const auto Found = ByCore.find(coreOf(Held)); Found != ByCore.end())
    for (Narrowing &Each : Found->second)
      if (Each.Held == Held)
        return &Each;
  return nullptr;
}

void InputTracker::onArithmetic(const Node &At, Value Left, Value Right,
                                Value Result) {
  if (Result->integer() || Result->HasStatus)
    return;
  const bool Converts = At.Is == Op::Convert;
  if (isInteger(At.Of, 32) &&
      (Converts ? isInteger(At.Source, 64)
                : At.operation() == ir::Operation::Multiply)) {
    if (!find(Result))
      ByCore[coreOf(Result)].push_back({Result, &At, R->T.age()});
  } else if (isInteger(At.Of, 64) && Converts) {
    if (isInteger(At.Source, 32))
      forEachTerm(Left, [&](Value Part) {
        if (Narrowing *Source = find(Part); Source && !Source->IsWidenedWhole) {
          Source->Widened = &At;
          Source->IsWidenedWhole = Part == Left;
          // A conversion that is not written has the place of its operand.
          Source->IsMeantWide = Part == Left && At.Loc != At[0]->Loc;
        }
        return !Part->isInput();
      });
  } else if (isInteger(At.Of, 64)) {
    for (const unsigned Side : {0, 1})
      if (Narrowing *Source = find(Side ? Right : Left);
          Source && Source->Widened == At[Side])
        Source->IsMeantWide |=
            Source->IsWidenedWhole && !(Side ? Left : Right)->integer();
  }
}

void InputTracker::onStore(Path &, Value, Value New, const Node *Store) {
  if (Narrowing *Source = find(New); Source && Source->IsWidenedWhole &&
                                     Store->Is == Op::Store &&
                                     Source->Widened == (*Store)[1])
    Source->IsMeantWide = true;
  if (const auto Found = ByCore.find(coreOf(New)); Found != ByCore.end() &&
                                                   Store->Is == Op::Store &&
                                                   isInteger(Store->Of, 64))
    for (Narrowing &Each : Found->second)
      Each.IsKeptWide |= Each.IsWidenedWhole;
}

/// The function that gave \p V and could not be followed, or null.
static const ir::Function *calleeOf(Value V) {
  if (V->Is == Kind::Initial)
    return dyn_cast_or_null<ir::Function>((*V)[0]->entity());
  if (V->is(Operator::Opaque))
    for (const Value Operand : V->Operands)
      if (Operand->function())
        return Operand->function();
  return nullptr;
}

// A parameter, what it leads to, and what a function tells of that:
//   n    params->rows    input.size(0)    atoi(argv[1])
// But not what a function makes of a number, which may be clamped:
//   blocksFor(n)
bool InputTracker::comesFromCaller(Value V, const Path &P) const {
  V = V->Root;
  if (V->Is == Kind::Initial)
    return comesFromCaller((*V)[0], P);
  if (V->Is == Kind::Symbol) {
    const Value This = R->Frames.front().This;
    return V->IsReportedSize ||
           llvm::is_contained(R->Entry.Defined->Parameters, V->Name) ||
           (This && R->Mem.read(P, This) == V);
  }
  const ir::Function *Callee = calleeOf(V);
  if (!Callee)
    return false;
  bool HasSource = false;
  for (const auto [Index, Operand] : llvm::enumerate(V->Operands)) {
    if (Operand->integer() || Operand->function())
      continue;
    const size_t Position = Index - Callee->hasObject();
    if (Position < Callee->Parameters.size() &&
        Callee->Parameters[Position]->Of->isArithmetic())
      return false;
    HasSource |= comesFromCaller(Operand, P);
  }
  return HasSource;
}

/// The variable, member or function whose type \p V has, or null.
static const ir::Entity *declarationOf(Value V) {
  if (const ir::Function *Callee = calleeOf(V))
    return Callee;
  if (V->Is != Kind::Initial)
    return V->Name;
  const Value Place = withoutOffset((*V)[0]);
  return Place->Is == Kind::Member ? Place->entity()
         : Place->Name             ? Place->Name
                                   : holderOf(Place);
}

static const ir::Type *numberTypeOf(const ir::Entity *Declared) {
  const ir::Type *Of = Declared ? Declared->Of : nullptr;
  while (Of && Of->Element)
    Of = Of->Element;
  return Of && Of->isArithmetic() ? Of : nullptr;
}

/// As the user would ask for it, such as `input.sizes[1]` or `atoi(argv[2])`.
static std::string nameOf(Value V) {
  const ir::Function *Callee = calleeOf(V);
  if (Callee && !V->isInput()) {
    const std::string First = nameOf((*V)[0]);
    if (!Callee->hasObject())
      return (Callee->Name + "(" + First + ")").str();
    const Value Axis = Callee->Parameters.empty() ? nullptr : (*V)[1];
    return (First + (First.empty() ? "" : ".") + Callee->Name + "(" +
            (Axis && Axis->integer() ? std::to_string(Axis->Number) : "") + ")")
        .str();
  }
  const ir::Entity *Declared = declarationOf(V);
  if (V->Is != Kind::Initial || !Declared)
    return nameOfValue(V);
  const Value Place = (*V)[0];
  std::string Name = Declared->Name.str() + (Callee ? "()" : "");
  if (const ir::Type *Of = Declared->Of;
      Of->Is == ir::Type::Array ||
      (Of->isPointer() && Place->Is == Kind::Offset))
    if (const auto Offset =
            Place->Is == Kind::Offset ? (*Place)[1]->integer() : 0)
      Name += "[" + std::to_string(*Offset / Of->Element->size()) + "]";
  const std::string Owner =
      withoutOffset(Place)->Is == Kind::Member ? nameOf(Place->Root) : "";
  return Owner.empty() ? Name : Owner + "." + Name;
}

Input InputTracker::describe(Value V, const Path &P,
                             const Assumptions &Known) const {
  const ir::Entity *Declared = declarationOf(V);
  const ir::Type *Of = numberTypeOf(Declared);
  Input Made{nameOf(V), Known.rangeOf(V)};
  // A choice that only clamps it is no test: rows = min(rows, INT_MAX)
  const Range Tested = P.Known.rangeOf(V);
  Made.IsBounded =
      !Tested.empty() && Tested.high() != Highest &&
      !(Tested.high() == INT32_MAX && remembered(*R, LimitedByLibrary, V));
  const bool IsLength =
      Of ? (Of->Is == ir::Type::Integer && !Of->IsEnum && Of->Bits >= 32)
         : !Declared;
  const bool IsCallers = comesFromCaller(V, P);
  Made.IsChosen = IsCallers && IsLength;
  Made.IsFlag = IsCallers && !IsLength;
  Made.IsWide = isInteger(Of, 64) &&
                llvm::is_contained(R->Entry.Defined->Parameters, V->Name);
  if (Of && Of->isInteger() && Of->Bits < 64)
    Made.Allowed = Made.Allowed &
                   Range(Lowest, (int64_t{1} << (Of->Bits - Of->IsSigned)) - 1);
  return Made;
}

} // namespace cudatidy::host
