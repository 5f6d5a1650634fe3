#include "analysis/symbolic/Assumptions.h"
#include "analysis/Budgets.h"
#include "analysis/symbolic/Object.h"

namespace cudatidy::symbolic {

static auto positionOf(const std::vector<Assumptions::Fact> &Facts, Value Key) {
  return llvm::partition_point(Facts,
                               [&](const Assumptions::Fact &Each) {
                                 return Each.first->Id < Key->Id;
                               }) -
         Facts.begin();
}

const Range *Assumptions::find(Value Key) const {
  const auto At = Facts.begin() + positionOf(Facts, Key);
  if (At != Facts.end() && At->first == Key)
    return &At->second;
  if (Key->Is == Kind::Select || Key->is(Operator::Or))
    for (const Fact &Each : Open)
      if (Each.first == Key)
        return &Each.second;
  return nullptr;
}

void Assumptions::noteChange() {
  static thread_local uint64_t Changes = 0;
  Version = ++Changes;
}

static Range rangeOfOperation(Value V, const Range &A, const Range &B) {
  const auto Which = static_cast<Operator>(V->Number);
  if (A.empty() || B.empty())
    return {};
  if (A.single() && B.single())
    if (const auto Result = computeExactly(Which, A.low(), B.low()))
      return Range::only(*Result);
  const bool Natural = A.low() >= 0 && B.low() >= 0;
  switch (Which) {
  case Operator::Minimum:
    return {std::min(A.low(), B.low()), std::min(A.high(), B.high())};
  case Operator::Maximum:
    return {std::max(A.low(), B.low()), std::max(A.high(), B.high())};
  case Operator::Multiply:
    return Natural ? Range(A.low() && B.low(), Highest) : Range();
  case Operator::Divide:
    return Natural && B.high() ? Range(A.low() / B.high(), A.high()) : Range();
  case Operator::Remainder:
    return Natural && B.high() ? Range(0, B.high() - 1) : Range();
  case Operator::And:
    return A.single() == 0 || B.single() == 0 ? Range::only(0)
           : Natural ? Range(0, std::min(A.high(), B.high()))
                     : Range();
  case Operator::Or:
    return A.contains(0) && B.contains(0) ? Range() : Range::nonZero();
  default:
    return {};
  }
}

Range Assumptions::rangeOfParts(Value V) const {
  switch (V->Is) {
  case Kind::Integer:
    return Range::only(V->Number);
  case Kind::Symbol:
    return {V->Number, V->Upper};
  case Kind::Affine:
    return remembered((*V)[0]).scaled(V->Upper, Range::only(V->Number));
  case Kind::Sum: {
    Range Total = Range::only(0);
    for (size_t I = 0; I < V->Operands.size(); I += 2)
      Total = remembered((*V)[I]).scaled((*V)[I + 1]->Number, Total);
    return Total;
  }
  case Kind::Operation:
    return !V->isIntegerOperation()
               ? Range()
               : rangeOfOperation(V, remembered((*V)[0]), remembered((*V)[1]));
  case Kind::Test: {
    const Range &Tested = remembered((*V)[0]);
    if (Tested.empty())
      return Range::only(1);
    return {V->Number <= Tested.low() && Tested.high() <= V->Upper,
            llvm::any_of(Tested.parts(), [&](Range::Interval Part) {
              return std::max(Part.first, V->Number) <=
                     std::min(Part.second, V->Upper);
            })};
  }
  case Kind::Select:
    if (const std::optional<bool> Holds = truth((*V)[0]))
      return remembered((*V)[*Holds ? 1 : 2]);
    return remembered((*V)[1]) | remembered((*V)[2]);
  case Kind::Status:
    return remembered((*V)[0]);
  case Kind::Object: {
    const Value Exists = V->object()->Exists;
    const std::optional<bool> Holds = Exists ? truth(Exists) : true;
    return {Holds == true, Holds == false ? 0 : Highest};
  }
  case Kind::Function:
  case Kind::Member:
  case Kind::Offset:
    return {1, Highest};
  default:
    return {};
  }
}

// Joined values share their parts many times over.
const Range &Assumptions::remembered(Value V) const {
  if (V->LastVersion == Version)
    return V->LastRange;
  V->LastRange = rangeOfParts(V);
  if (const Range *Known = V->integer() ? nullptr : find(V))
    V->LastRange = V->LastRange & *Known;
  V->LastVersion = Version;
  return V->LastRange;
}

std::optional<bool> Assumptions::truth(Value V) const {
  const Range &Values = remembered(V);
  if (!Values.contains(0))
    return true;
  return Values.single() ? std::optional(false) : std::nullopt;
}

Value Assumptions::resolve(Value V) const {
  while (V->Is == Kind::Select) {
    const std::optional<bool> Holds = truth((*V)[0]);
    if (!Holds)
      break;
    V = (*V)[*Holds ? 1 : 2];
  }
  return V;
}

void Assumptions::keepOpen(Value V, const Range &Within) {
  llvm::erase_if(Open, [&](const Fact &Each) { return Each.first == V; });
  // What a join has left makes room before what the code itself has tested.
  if (Open.size() == budget::host::OpenFacts) {
    const auto Large = llvm::find_if(Open, [](const Fact &Each) {
      return Each.first->Size > budget::host::WrittenTestSize;
    });
    Open.erase(Large == Open.end() ? Open.begin() : Large);
    ++Losses;
  }
  Open.emplace_back(V, Within);
  noteChange();
}

bool Assumptions::narrowChoice(Value V, const Range &Within) {
  if (V->Is == Kind::Select) {
    const std::optional<bool> Holds = truth((*V)[0]);
    for (const bool Side : {true, false})
      if (Holds == Side || (remembered((*V)[Side ? 2 : 1]) & Within).empty())
        return narrow((*V)[0], Range::only(Side)) &&
               narrow((*V)[Side ? 1 : 2], Within);
  } else {
    if (Within.single() == 0)
      return narrow((*V)[0], Within) && narrow((*V)[1], Within);
    for (const int Side : {0, 1})
      if (number((*V)[Side]) == 0)
        return narrow((*V)[1 - Side], Within);
  }
  keepOpen(V, Within);
  return true;
}

bool Assumptions::narrow(Value V, const Range &Within) {
  const Range &Before = remembered(V);
  const Range After = Before & Within;
  if (After.empty() || After == Before)
    return !After.empty();
  if (V->Is == Kind::Test) {
    const Range Tested(V->Number, V->Upper);
    return narrow((*V)[0], After.contains(1) ? Tested : ~Tested);
  }
  if (V->Is == Kind::Status)
    return narrow((*V)[0], After);
  if (V->Is == Kind::Object && V->object()->Exists &&
      (After.single() == 0 || !After.contains(0)))
    return narrow(V->object()->Exists, Range::only(!After.contains(0)));
  if (V->Is == Kind::Select || V->is(Operator::Or))
    return narrowChoice(V, After);
  if (V->is(Operator::And) && !After.contains(0) &&
      !(narrow((*V)[0], Range::nonZero()) && narrow((*V)[1], Range::nonZero())))
    return false;
  const auto At = Facts.begin() + positionOf(Facts, V);
  if (At != Facts.end() && At->first == V)
    At->second = After;
  else
    Facts.emplace(At, V, After);
  News |= V->ownBit();
  // The oldest unknown that no variable holds is mostly a status long checked.
  if (Facts.size() > budget::host::Facts) {
    const auto Oldest = llvm::find_if(Facts, [&](const Fact &Each) {
      return Each.first != V && Each.first->Is == Kind::Symbol &&
             !Each.first->Name;
    });
    if (Oldest != Facts.end())
      Facts.erase(Oldest);
  }
  noteChange();
  return true;
}

bool Assumptions::revisitOpen() {
  for (size_t Before = 0; !Open.empty() && Before != Facts.size();) {
    Before = Facts.size();
    const uint64_t Changed = std::exchange(News, 0);
    noteChange();
    for (const auto &[Choice, Allowed] : std::exchange(Open, {}))
      if (!(Choice->Mentions & (Changed | News)))
        keepOpen(Choice, Allowed);
      else if (!narrow(Choice, Allowed))
        return false;
  }
  return true;
}

bool Assumptions::restrict(Value V, const Range &Within, unsigned Probes) {
  const auto Earlier =
      llvm::to_vector<budget::host::OpenFacts>(llvm::make_first_range(Open));
  const uint64_t Former = Version;
  const size_t Known = Facts.size();
  if (!narrow(V, Within))
    return false;
  if (Version == Former)
    return true;
  if (Facts.size() == Known)
    News |= V->Mentions;
  if (!revisitOpen())
    return false;
  // A new open choice may clash with the others whichever way it goes.
  const auto New = llvm::find_if(Open, [&](const Fact &Each) {
    return Each.first->Is == Kind::Select &&
           !llvm::is_contained(Earlier, Each.first);
  });
  if (Probes == 0 || New == Open.end())
    return true;
  const Value Gate = (*New->first)[0];
  for (const bool Side : {true, false})
    if (!Assumptions(*this).restrict(Gate, Range::only(Side), Probes - 1))
      return restrict(Gate, Range::only(!Side), Probes - 1);
  return true;
}

bool Assumptions::allows(Value Condition) const {
  const std::optional<bool> Holds = truth(Condition);
  return Holds ? *Holds : Assumptions(*this).assume(Condition, true);
}

Value Assumptions::gateAgainst(const Assumptions &Other, Terms &T,
                               Value &Key) const {
  for (const auto &[Term, Here] : facts()) {
    const Range *There = Other.find(Term);
    if (There && !(Here == *There) && (Here & *There).empty()) {
      Key = Term;
      return Here.parts().size() <= There->parts().size()
                 ? T.test(Term, Here)
                 : T.negate(T.test(Term, *There));
    }
  }
  return T.truthOf(T.symbol(0, 1));
}

/// What holds here and is not known on \p Other, as one condition. The newest
/// facts are kept first.
Value Assumptions::beyond(const Assumptions &Other, Value Except, Terms &T,
                          bool &IsWhole) const {
  Value Result = T.integer(1);
  for (const std::vector<Fact> *List : {&Facts, &Open})
    for (const auto &[Term, Here] : llvm::reverse(*List)) {
      const Range *There = Other.find(Term);
      if (Term == Except || (There && (*There & Here) == *There))
        continue;
      if (Result->Size + Term->Size < budget::host::OpenFactSize / 2)
        Result = T.both(T.test(Term, Here), Result);
      else
        IsWhole = false;
    }
  return Result;
}

// What holds on only one side is not lost, but kept as "if the gate is open,
// these facts, else those". A later test of any of them then decides the gate,
// and with it every value that was joined.
Value Assumptions::join(const Assumptions &Other, Terms &T) {
  Value Key = nullptr;
  const Value Gate = gateAgainst(Other, T, Key);
  bool IsWhole = true;
  const Value Either = T.select(Gate, beyond(Other, Key, T, IsWhole),
                                Other.beyond(*this, Key, T, IsWhole));
  Losses = std::max(Losses, Other.Losses) + !IsWhole;
  for (std::vector<Fact> *List : {&Facts, &Open}) {
    for (auto &[Term, Here] : *List)
      if (const Range *There = Other.find(Term); !There || !(*There == Here))
        Here = There ? Here | *There : Range();
    llvm::erase_if(*List, [](const Fact &Each) { return Each.second.isAll(); });
  }
  noteChange();
  narrow(Either, Range::nonZero());
  return Gate;
}

} // namespace cudatidy::symbolic
