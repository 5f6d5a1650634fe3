#include "analysis/symbolic/Term.h"
#include "analysis/symbolic/Object.h"
#include <numeric>

namespace cudatidy::symbolic {

unsigned Terms::ByContent::getHashValue(Value V) {
  constexpr uint64_t Odd = 0x9E3779B97F4A7C15;
  uint64_t Hash =
      (static_cast<uint64_t>(V->Is) * Odd + V->Number) * Odd + V->Upper;
  for (const Value Operand : V->Operands)
    Hash = Hash * Odd + Operand->Id;
  return llvm::DenseMapInfo<uint64_t>::getHashValue(
      Hash * Odd + reinterpret_cast<uintptr_t>(V->Ref));
}

bool Terms::ByContent::isEqual(Value A, Value B) {
  if (A == B || B == getEmptyKey() || B == getTombstoneKey())
    return A == B;
  return std::tie(A->Is, A->Number, A->Upper, A->Ref, A->Operands) ==
         std::tie(B->Is, B->Number, B->Upper, B->Ref, B->Operands);
}

void forEachTerm(Value V, llvm::function_ref<bool(Value)> Visit) {
  if (Visit(V))
    for (const Value Operand : V->Operands)
      forEachTerm(Operand, Visit);
}

Value Terms::make(Kind Is, llvm::ArrayRef<Value> Operands, int64_t Number,
                  int64_t Upper, const void *Ref) {
  Term Wanted;
  Wanted.Is = Is;
  Wanted.Number = Number;
  Wanted.Upper = Upper;
  Wanted.Ref = Ref;
  Wanted.Operands = Operands;
  const bool IsShared = Is != Kind::Symbol && Is != Kind::Status;
  if (IsShared)
    if (const auto Known = All.find(&Wanted); Known != All.end())
      return *Known;

  Term *Made = new (Owned.Allocate()) Term(Wanted);
  Made->Id = Count++;
  Made->Operands = Operands.copy(Arena);
  Made->Root =
      Is == Kind::Member || Is == Kind::Offset ? Operands[0]->Root : Made;
  Made->HasStatus = Is == Kind::Status;
  // What is known of an object may follow from any condition of its existence.
  if (Is == Kind::Object)
    Made->Mentions = -1;
  else if (Is != Kind::Integer && Is != Kind::Test && Is != Kind::Select)
    Made->Mentions = Made->ownBit();
  for (const Value Operand : Operands) {
    if (Is != Kind::Initial)
      Made->Mentions |= Operand->Mentions;
    Made->HasStatus |= Operand->HasStatus;
    Made->Size = std::min(Made->Size + Operand->Size, 10000);
  }
  if (IsShared)
    All.insert(Made);
  return Made;
}

Value Terms::symbol(int64_t Low, int64_t High) {
  return make(Kind::Symbol, {}, Low, High);
}

Value Terms::status(Value Inner) { return make(Kind::Status, {Inner}); }

Value Terms::offset(Value Base, Value Bytes) {
  if (Base->Is == Kind::Offset)
    return offset((*Base)[0], add((*Base)[1], Bytes));
  if (Base->Is == Kind::Integer && Bytes->Is == Kind::Integer)
    return add(Base, Bytes);
  return Bytes->integer() == 0 ? Base : make(Kind::Offset, {Base, Bytes});
}

Value Terms::rebase(Value Place, Value From, Value To) {
  if (Place == From || Place == Place->Root)
    return To;
  const Value Base = rebase((*Place)[0], From, To);
  if (Place->Is == Kind::Offset)
    return offset(Base, (*Place)[1]);
  return make(Kind::Member, {Base}, Place->Number, 0, Place->Ref);
}

namespace {

/// A constant plus multiples of terms that are not sums.
struct Linear {
  int64_t Constant = 0;
  llvm::SmallVector<std::pair<Value, int64_t>, 4> Parts;
  bool Overflowed = false;

  int64_t times(int64_t A, int64_t B) {
    int64_t Result = 0;
    Overflowed |= llvm::MulOverflow(A, B, Result) || Result == Lowest;
    return Result;
  }
  void increase(int64_t &Total, int64_t By) {
    Overflowed |= llvm::AddOverflow(Total, By, Total) || Total == Lowest;
  }

  void add(Value V, int64_t Factor) {
    if (V->Is == Kind::Integer || V->Is == Kind::Affine) {
      increase(Constant, times(V->Number, Factor));
      if (V->Is == Kind::Affine)
        add((*V)[0], times(V->Upper, Factor));
    } else if (V->Is == Kind::Sum) {
      for (size_t I = 0; I < V->Operands.size(); I += 2)
        add((*V)[I], times((*V)[I + 1]->Number, Factor));
    } else {
      auto *At = llvm::partition_point(
          Parts, [&](const auto &Part) { return Part.first->Id < V->Id; });
      if (At == Parts.end() || At->first != V)
        At = Parts.insert(At, {V, 0});
      increase(At->second, Factor);
      if (At->second == 0)
        Parts.erase(At);
    }
  }
};

} // namespace

static bool isAddress(Value V) { return V != V->Root || V->Is == Kind::Object; }

Value Terms::add(Value A, Value B, int64_t Factor) {
  if (Factor == 1 && isAddress(A) != isAddress(B))
    return isAddress(A) ? offset(A, B) : offset(B, A);
  if (Factor == -1 && A->Is == Kind::Offset && B->Root == A->Root)
    return add(add((*A)[0], B, -1), (*A)[1]);
  if (Factor == -1 && B->Is == Kind::Offset && B->Root == A->Root)
    return add(add(A, (*B)[0], -1), (*B)[1], -1);
  if (isAddress(A) && !isAddress(B) && B != A->Root)
    return offset(A, add(integer(0), B, Factor));

  Linear Total;
  Total.add(A, 1);
  Total.add(B, Factor);
  if (Total.Overflowed)
    return symbol();
  if (Total.Parts.empty())
    return integer(Total.Constant);
  int64_t Scale = 0;
  for (auto [Part, Multiple] : Total.Parts)
    Scale = std::gcd(Scale, Multiple);
  if (Total.Parts.front().second < 0)
    Scale = -Scale;
  Value Core = Total.Parts.front().first;
  if (Total.Parts.size() > 1) {
    llvm::SmallVector<Value, 8> Operands;
    for (auto [Part, Multiple] : Total.Parts)
      Operands.append({Part, integer(Multiple / Scale)});
    Core = make(Kind::Sum, Operands);
  }
  if (Scale == 1 && Total.Constant == 0)
    return Core;
  return make(Kind::Affine, {Core}, Total.Constant, Scale);
}

std::optional<int64_t> computeExactly(Operator Which, int64_t A, int64_t B) {
  int64_t Product = 0;
  const bool Divides = B != 0 && A != Lowest;
  switch (Which) {
  case Operator::Multiply:
    return llvm::MulOverflow(A, B, Product) ? std::nullopt
                                            : std::optional(Product);
  case Operator::Divide:
    return Divides ? std::optional(A / B) : std::nullopt;
  case Operator::Remainder:
    return Divides ? std::optional(A % B) : std::nullopt;
  case Operator::ShiftLeft:
    return B >= 0 && B < 63
               ? computeExactly(Operator::Multiply, A, int64_t{1} << B)
               : std::nullopt;
  case Operator::ShiftRight:
    return A >= 0 && B >= 0 && B < 64 ? std::optional(A >> B) : std::nullopt;
  case Operator::And:
    return A & B;
  case Operator::Or:
    return A | B;
  case Operator::Xor:
    return A ^ B;
  case Operator::Minimum:
    return std::min(A, B);
  case Operator::Maximum:
    return std::max(A, B);
  case Operator::CommonDivisor:
    return A > 0 && B > 0 ? std::optional(std::gcd(A, B)) : std::nullopt;
  case Operator::Ratio:
    return Divides && A % B == 0 ? std::optional(A / B) : std::nullopt;
  default:
    return std::nullopt;
  }
}

Value Terms::apply(Operator Which, Value A, Value B) {
  if (A->integer() && B->integer())
    if (const auto Result = computeExactly(Which, A->Number, B->Number))
      return integer(*Result);
  const bool Commutes =
      llvm::is_contained({Operator::Multiply, Operator::And, Operator::Or,
                          Operator::Xor, Operator::Minimum, Operator::Maximum},
                         Which);
  if (Commutes && (A->integer() || (!B->integer() && B->Id < A->Id)))
    std::swap(A, B);
  if (const std::optional<int64_t> Number = B->integer()) {
    const bool IsShift = *Number >= 0 && *Number < 62;
    if (Which == Operator::Multiply)
      return add(integer(0), A, *Number);
    if (Which == Operator::ShiftLeft && IsShift)
      return add(integer(0), A, int64_t{1} << *Number);
    if (Which == Operator::ShiftRight && IsShift)
      return apply(Operator::Divide, A, integer(int64_t{1} << *Number));
    if ((Which == Operator::Or && *Number == 0) ||
        (Which == Operator::Divide && *Number == 1) ||
        (Which == Operator::And && *Number == 1 && A->Is == Kind::Test))
      return A;
    if (Which == Operator::Divide && *Number > 0 && A->Is == Kind::Affine &&
        A->Upper % *Number == 0 && A->Number % *Number == 0)
      return add(integer(A->Number / *Number), (*A)[0], A->Upper / *Number);
  }
  // Constant factors move outwards, so that `n * 4 * m` is `m * n * 4`.
  if (Which == Operator::Multiply)
    for (auto [Scaled, Other] : {std::pair(A, B), std::pair(B, A)})
      if (Scaled->Is == Kind::Affine && Scaled->Number == 0)
        return add(integer(0), multiply((*Scaled)[0], Other), Scaled->Upper);
  return make(Kind::Operation, {A, B}, static_cast<int>(Which));
}

Value Terms::test(Value V, int64_t Low, int64_t High) {
  if (Low > High || V->Is == Kind::Integer)
    return integer(Low <= V->Number && V->Number <= High);
  if (V->Is == Kind::Test) {
    const bool IfFalse = Low <= 0 && 0 <= High, IfTrue = Low <= 1 && 1 <= High;
    if (IfFalse == IfTrue)
      return integer(IfTrue);
    if (IfTrue)
      return V;
    if (V->Number == 0 && V->Upper == 0 && (*V)[0]->Is == Kind::Test)
      return (*V)[0];
    return make(Kind::Test, {V});
  }
  if (V->Is != Kind::Affine)
    return make(Kind::Test, {V}, Low, High);
  const Range Shifted = Range(Low, High).scaled(1, Range::only(-V->Number));
  const Range Upright = Shifted.scaled(V->Upper < 0 ? -1 : 1, Range::only(0));
  const int64_t Scale = std::abs(V->Upper);
  return test((*V)[0],
              Upright.low() == Lowest
                  ? Lowest
                  : llvm::divideCeilSigned(Upright.low(), Scale),
              Upright.high() == Highest
                  ? Highest
                  : llvm::divideFloorSigned(Upright.high(), Scale));
}

Value Terms::test(Value V, const Range &Within) {
  if (Within.empty())
    return integer(0);
  Value Result = Within.low() == Lowest && Within.high() == Highest
                     ? integer(1)
                     : test(V, Within.low(), Within.high());
  for (auto [Before, After] :
       llvm::zip(Within.parts(), Within.parts().drop_front()))
    Result = both(Result, negate(test(V, Before.second + 1, After.first - 1)));
  return Result;
}

Value Terms::equal(Value A, Value B) {
  if (A->integer())
    std::swap(A, B);
  if (const std::optional<int64_t> Number = B->integer())
    return test(A, *Number, *Number);
  if (A->Root == B->Root || !(isAddress(A) || isAddress(B)))
    return A->Is == Kind::Function && B->Is == Kind::Function
               ? integer(A == B)
               : negate(subtract(A, B));
  // What was made here is nothing that was there before.
  for (auto [Made, Other] :
       {std::pair(A->Root, B->Root), std::pair(B->Root, A->Root)}) {
    const Value Since = Other->Is == Kind::Initial ? (*Other)[1] : Other;
    if (Made->object() && (Other->object() ||
                           (Since->Is == Kind::Symbol && Since->Id < Made->Id &&
                            Made->object()->Lives != Storage::Global)))
      return integer(0);
  }
  return truthOf(A->Id < B->Id ? opaque({A, B}) : opaque({B, A}));
}

Value Terms::select(Value Condition, Value IfTrue, Value IfFalse) {
  Condition = truthOf(Condition);
  if (Condition->integer() || IfTrue == IfFalse)
    return Condition->Number ? IfTrue : IfFalse;
  if (IfTrue->integer() == 1 && IfFalse->integer() == 0)
    return Condition;
  if (IfTrue->integer() == 0 && IfFalse->integer() == 1)
    return negate(Condition);
  return make(Kind::Select, {Condition, IfTrue, IfFalse});
}

} // namespace cudatidy::symbolic
