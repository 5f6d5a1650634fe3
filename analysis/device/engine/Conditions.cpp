// Brings comparisons into one form, so that equal ones are recognised.

#include "analysis/device/engine/Conditions.h"
#include <numeric>

namespace cudatidy::device {

static Guard decided(bool Holds) { return Holds ? Always : Never; }

/// `X == 0` or `X < 0`, where \p Multiple divides the unknown part of \p X.
static Guard testSign(Logic &Facts, Term X, int64_t Multiple, bool IsEquality) {
  auto Holds = [=](int64_t N) { return IsEquality ? N == 0 : N < 0; };
  const auto Unknown = int64_t(X.unknownPart());
  if (Unknown == 0)
    return decided(Holds(X.Number));
  // Dividing makes `thread < 64 * n` one and the same test for 64 threads.
  const int64_t Whole = llvm::divideFloorSigned(X.Number, Multiple);
  if (IsEquality && Whole * Multiple != X.Number)
    return Never;
  const uint64_t Symbol = llvm::AbsoluteValue(Unknown) / Multiple;
  if (const std::optional<Guard> G = Facts.guardOf(Symbol)) {
    const bool IfSet = Holds(Unknown > 0 ? Whole + 1 : Whole - 1);
    if (IfSet == Holds(Whole))
      return decided(IfSet);
    return IfSet ? *G : negate(*G);
  }
  const bool IsFlag = IsEquality && Whole == 0;
  const uint8_t Traits = X.Data ? Logic::OnData : IsFlag ? 0 : Logic::OnCount;
  if (IsEquality)
    return Facts.test(Symbol, Unknown > 0 ? ~Whole + 1ULL : Whole,
                      Traits | Logic::OnEquality);
  return Unknown > 0 ? Facts.test(Symbol, ~Whole, Traits)
                     : negate(Facts.test(Symbol, Whole, Traits));
}

static Guard testReals(Logic &Facts, Term X, Term Y, bool IsEquality) {
  // The sign of an unknown difference, whichever way round it is asked for.
  const bool IsSwapped = X.digest() > Y.digest();
  const uint64_t Difference =
      IsSwapped ? -mix(Y.digest(), X.digest()) : mix(X.digest(), Y.digest());
  return testSign(Facts,
                  X.Data || Y.Data ? Term{0, 0, Difference}
                                   : Term::symbol(Difference),
                  1, IsEquality);
}

bool comparesRoundedCount(const Value &A, const Value &B) {
  return eitherRounding(A.Rounded, B.Rounded) == Rounding::Possible &&
         !(A.isUniform() && B.isUniform());
}

Condition compare(Logic &Facts, Predicate Which, const Value &A, const Value &B,
                  NumberType Type) {
  if (Which == Predicate::Greater)
    return compare(Facts, Predicate::Less, B, A, Type);
  if (Which == Predicate::LessOrEqual)
    return compare(Facts, Predicate::GreaterOrEqual, B, A, Type);
  const Taints Tainted = eitherTaint(A.Tainted, B.Tainted);
  if (A.IsVague || B.IsVague || comparesRoundedCount(A, B))
    return {Facts.vague(), Tainted};
  const bool IsEquality = symbolic::isEquality(Which);
  const bool IsNegated =
      Which == Predicate::NotEqual || Which == Predicate::GreaterOrEqual;
  const int64_t Multiple = std::max(std::gcd(A.Multiple, B.Multiple), 1U);
  auto Test = [&](Term X, Term Y) {
    if (X.isKnown() && Y.isKnown())
      return decided(symbolic::holds(Which, X.Number, Y.Number, Type));
    const Guard Holds = Type.IsFloat
                            ? testReals(Facts, X, Y, IsEquality)
                            : testSign(Facts, X - Y, Multiple, IsEquality);
    return IsNegated ? negate(Holds) : Holds;
  };
  return {zipWith(Test, A.Terms, B.Terms), Tainted};
}

void confine(Logic &Facts, const Value &Clamped, Operation By, int64_t Bound) {
  if (!Clamped.isUniform() || Clamped.isKnown() || !llvm::isInt<32>(Bound) ||
      !llvm::isInt<32>(Clamped.Terms[0].Number))
    return;
  const auto Unknown = int64_t(Clamped.Terms[0].unknownPart());
  const int64_t Rest = Bound - Clamped.Terms[0].Number;
  const int64_t Limit = Unknown > 0 ? Rest : -Rest;
  const bool IsCeiling = (By == Operation::Minimum) == (Unknown > 0);
  Facts.confine(llvm::AbsoluteValue(Unknown), IsCeiling ? INT64_MIN : Limit,
                IsCeiling ? Limit : INT64_MAX);
}

static Term termOf(Guard G) {
  return isDecided(G) ? Term::known(G) : Term::symbol(Logic::symbolOf(G));
}

static std::optional<Guard> guardOf(const Logic &Facts, Term T) {
  if (T.isKnown() && uint64_t(T.Number) <= 1)
    return Guard(T.Number);
  return T.Number || T.Data ? std::nullopt : Facts.guardOf(T.Symbol);
}

static bool isVague(const Logic &Facts, const Guards &All) {
  return llvm::any_of(All,
                      [&](Guard G) { return Facts.has(G, Logic::OnVague); });
}

Value valueOf(const Logic &Facts, const Condition &C) {
  return (isVague(Facts, C.Holds) ? Value::vague()
                                  : Value::of(zipWith(termOf, C.Holds)))
      .taintedBy(C.Tainted);
}

/// Where the choice is open, the untainted side may be the one that is taken.
static Taints chooseTaints(const Condition &C, const Value &A, const Value &B) {
  if (A.Tainted == B.Tainted && C.Tainted == Taints())
    return A.Tainted;
  return zipWith(
      [](Guard G, Taint OfTest, Taint X, Taint Y) {
        if (isDecided(G))
          return G == Always ? X : Y;
        return X && Y ? X : OfTest;
      },
      C.Holds, C.Tainted, A.Tainted, B.Tainted);
}

/// Whether \p Count is chosen just where it is a multiple like \p Other, as in
/// `n % 256 ? (n / 256 + 1) * 256 : n`.
static bool isChosenIfWhole(Logic &Facts, const Guards &Chosen,
                            const Value &Count, const Value &Other) {
  if (Other.isKnown() || Other.Multiple % WarpSize != 0 ||
      Count.Multiple != 1 || !Count.isUniform() || Count.Region)
    return false;
  const Value Rest =
      calculate(Operation::Remainder, Count, Value::known(Other.Multiple));
  return compare(Facts, Predicate::Equal, Rest, Value::known(0), {}).Holds ==
         Chosen;
}

static Value roundDown(const Value &Count, int64_t To) {
  return multiply(calculate(Operation::Divide, Count, Value::known(To)),
                  Value::known(To));
}

/// Lanes that each keep the better of their own and a partner's value end up
/// with equal values, by tests that look different:
///   int other = __shfl_xor_sync(~0u, best, step);
///   if (other > best) best = other;
static bool mayConverge(const Condition &C, const Value &A, const Value &B) {
  return (A.IsExchanged || B.IsExchanged) && !isDecided(C.Holds);
}

/// Sees a clamp in a choice of \p Open where \p Chosen holds, else \p Bound:
///   if (count > 32) count = 32;
static void confineChoice(Logic &Facts, const Value &Result, Guard Chosen,
                          const Value &Open, const Value &Bound) {
  const std::optional<int64_t> Limit = Bound.constant();
  if (!Limit || Open.isKnown() || !Open.isUniform() || !Facts.isOneTest(Chosen))
    return;
  for (const auto &[Within, By] :
       {std::pair(Predicate::LessOrEqual, Operation::Minimum),
        {Predicate::GreaterOrEqual, Operation::Maximum}})
    if (!Facts.isPossible(
            Facts.both(
                Chosen,
                negate(compare(Facts, Within, Open, Bound, {}).Holds[0])),
            Always))
      return confine(Facts, Result, By, *Limit);
}

Value choose(Logic &Facts, const Condition &C, const Value &A, const Value &B) {
  if (C.Holds == Always || A == B)
    return A;
  if (C.Holds == Never)
    return B;
  const RegionId Region = A.Region == B.Region ? A.Region : 0;
  if (A.IsVague || B.IsVague || A.Region != B.Region || mayConverge(C, A, B) ||
      isVague(Facts, C.Holds))
    return Value::vague(Region).taintedBy(chooseTaints(C, A, B));
  if (isChosenIfWhole(Facts, C.Holds, A, B))
    return choose(Facts, C, roundDown(A, B.Multiple), B);
  if (B.Multiple == 1 && isChosenIfWhole(Facts, negate(C.Holds), B, A))
    return choose(Facts, C, A, roundDown(B, A.Multiple));

  uint64_t Multiple = std::gcd(A.Multiple, B.Multiple);
  auto Pick = [&](Guard G, Term X, Term Y) {
    if (isDecided(G) || X == Y)
      return G == Never ? Y : X;
    if (Multiple != 1)
      Multiple = std::gcd(Multiple, llvm::AbsoluteValue((X - Y).Number));
    if (const std::optional<Guard> IfSo = guardOf(Facts, X))
      if (const std::optional<Guard> IfNot = guardOf(Facts, Y))
        return termOf(
            Facts.either(Facts.both(G, *IfSo), Facts.both(negate(G), *IfNot)));
    return Y + termOf(G) * (X - Y);
  };
  Lanes<Term> Terms = zipWith(Pick, C.Holds, A.Terms, B.Terms);
  Value Result = Value::of(std::move(Terms), Multiple);
  Result.Rounded = eitherRounding(A.Rounded, B.Rounded);
  if (C.Holds.isUniform() && !Region) {
    confineChoice(Facts, Result, C.Holds[0], A, B);
    confineChoice(Facts, Result, negate(C.Holds[0]), B, A);
  }
  return std::move(Result).pointingInto(Region).taintedBy(
      chooseTaints(C, A, B));
}

} // namespace cudatidy::device
