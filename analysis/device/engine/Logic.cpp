// Builds decision diagrams and searches them for a possible case.

#include "analysis/device/engine/Logic.h"
#include "analysis/device/engine/Value.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/MathExtras.h"

namespace cudatidy::device {

/// The limit on work keeps each of the three within 21 bits.
static uint64_t pack(uint64_t A, uint64_t B, uint64_t C = 0) {
  CUDA_TIDY_ASSERT(llvm::isUInt<21>(A | B | C));
  return C << 42 | B << 21 | A;
}

Logic::Memo::Entry &Logic::Memo::placeFor(uint64_t Key) {
  constexpr unsigned Bits = 14;
  if (Entries.empty())
    Entries.resize(1 << Bits);
  return Entries[Key * 0x9E3779B97F4A7C15 >> (64 - Bits)];
}

Guard Logic::test(uint64_t Symbol, int64_t Bound, uint8_t Traits) {
  if (isExhausted())
    return Never;
  ++Work;
  if (const auto Known = Bounds.find(Symbol);
      Known != Bounds.end() && !(Traits & OnVague)) {
    const auto [Least, Most] = Known->second;
    if (Bound < Least || (Bound > Most && (Traits & OnEquality)))
      return Never;
    if (Bound >= Most && !(Traits & OnEquality))
      return Always;
  }
  auto [Entry, IsNew] = KnownTests.try_emplace(mix(mix(Symbol, Traits), Bound));
  if (IsNew) {
    Tests.push_back({Symbol, Bound, Traits, Guard(2 * Nodes.size())});
    Entry->second = Tests.back().Alone;
    Nodes.push_back({unsigned(Tests.size() - 1), Never, Always, Traits});
  }
  return Entry->second;
}

void Logic::confine(uint64_t Symbol, int64_t Least, int64_t Most) {
  Bounds.try_emplace(Symbol, Least, Most);
}

Guard Logic::node(unsigned Test, Guard IfFalse, Guard IfTrue) {
  CUDA_TIDY_ASSERT(topOf(IfFalse) < Test && topOf(IfTrue) < Test);
  if (IfFalse == IfTrue)
    return IfTrue;
  if (IfFalse == Never && IfTrue == Always)
    return Tests[Test].Alone;
  if (IfFalse & 1)
    return negate(node(Test, negate(IfFalse), negate(IfTrue)));
  auto [Entry, IsNew] =
      KnownNodes.try_emplace(pack(Test, IfFalse, IfTrue), 2 * Nodes.size());
  if (IsNew)
    Nodes.push_back({Test, IfFalse, IfTrue,
                     uint8_t(Tests[Test].Traits | Nodes[IfFalse / 2].Traits |
                             Nodes[IfTrue / 2].Traits)});
  return Entry->second;
}

Guard Logic::follow(Guard G, unsigned Test, bool Outcome) const {
  const Node &Top = Nodes[G / 2];
  if (Top.Test != Test)
    return G;
  return (Outcome ? Top.IfTrue : Top.IfFalse) ^ (G & 1);
}

Guard Logic::conjoin(Guard A, Guard B) {
  if (A == negate(B) || isExhausted())
    return Never;
  if (topOf(A) < topOf(B))
    std::swap(A, B);
  const unsigned Top = topOf(A);
  // Adding a new test to a path is by far the commonest case.
  if (A / 2 == Tests[Top].Alone / 2 && topOf(B) < Top) {
    ++Work;
    return A & 1 ? node(Top, B, Never) : node(Top, Never, B);
  }
  const uint64_t Key = pack(A, B);
  Memo::Entry &Known = Conjoined.placeFor(Key);
  if (Known.Key == Key)
    return Known.Result;
  ++Work;
  const Guard IfFalse = both(follow(A, Top, false), follow(B, Top, false));
  const Guard IfTrue = both(follow(A, Top, true), follow(B, Top, true));
  Known = {Key, node(Top, IfFalse, IfTrue)};
  return Known.Result;
}

Guards Logic::both(const Guards &A, const Guards &B) {
  if (A == Always)
    return B;
  return zipWith([this](Guard X, Guard Y) { return both(X, Y); }, A, B);
}

Guards Logic::either(const Guards &A, const Guards &B) {
  return zipWith([this](Guard X, Guard Y) { return either(X, Y); }, A, B);
}

// Coudert and Madre's "restrict".
Guard Logic::simplify(Guard G, Guard Given) {
  if (isDecided(G) || isDecided(Given) || isExhausted())
    return G;
  if (G / 2 == Given / 2)
    return G == Given ? Always : Never;
  const uint64_t Key = pack(G, Given);
  Memo::Entry &Known = Simplified.placeFor(Key);
  if (Known.Key == Key)
    return Known.Result;
  ++Work;
  const unsigned Top = std::max(topOf(G), topOf(Given));
  const Guard No = follow(Given, Top, false), Yes = follow(Given, Top, true);
  Guard Result = Never;
  if (topOf(G) != Top) {
    Result = simplify(G, either(No, Yes));
  } else if (No == Never || Yes == Never) {
    Result = simplify(follow(G, Top, No == Never), either(No, Yes));
  } else {
    const Guard IfFalse = simplify(follow(G, Top, false), No);
    Result = node(Top, IfFalse, simplify(follow(G, Top, true), Yes));
  }
  Known = {Key, Result};
  return Result;
}

void Logic::releaseReserve() {
  if (isExhausted())
    Conjoined = Simplified = Memo();
  MostWork = budget::device::Decisions;
}

void Logic::assume(Guard G) {
  if (!has(G, OnVague) && isPossible(G))
    Assumed = both(Assumed, G);
}

/// Whether the last outcome on the path agrees with those on the same unknown.
bool Logic::isConsistent(const Path &Taken) const {
  const uint64_t Symbol = Tests[Taken.back().first].Symbol;
  int64_t Least = INT64_MIN, Most = INT64_MAX;
  llvm::SmallVector<int64_t> Excluded;
  for (auto [Index, Outcome] : Taken) {
    const Test &Made = Tests[Index];
    if (Made.Symbol != Symbol)
      continue;
    if (Outcome)
      Most = std::min(Most, Made.Bound);
    if (!(Made.Traits & OnEquality)) {
      if (!Outcome && Made.Bound < INT64_MAX)
        Least = std::max(Least, Made.Bound + 1);
    } else if (Outcome) {
      Least = std::max(Least, Made.Bound);
    } else {
      Excluded.push_back(Made.Bound);
    }
  }
  while (Least < Most && llvm::is_contained(Excluded, Least))
    ++Least;
  return Least <= Most && !llvm::is_contained(Excluded, Least);
}

bool Logic::search(Guard G, bool AllowEqualities) {
  Path Taken;
  int Tries = budget::device::SearchTries;
  const bool Found = search(G, AllowEqualities, Taken, Tries);
  Work += budget::device::SearchTries - Tries;
  return Found && !isExhausted();
}

bool Logic::search(Guard G, bool AllowEqualities, Path &Taken,
                   int &Tries) const {
  if (isDecided(G) || --Tries < 0)
    return G == Always;
  const unsigned Top = topOf(G);
  for (const bool Outcome : {false, true}) {
    if (Outcome && !AllowEqualities && (Tests[Top].Traits & OnEquality))
      break;
    Taken.emplace_back(Top, Outcome);
    const bool Found =
        isConsistent(Taken) &&
        search(follow(G, Top, Outcome), AllowEqualities, Taken, Tries);
    Taken.pop_back();
    if (Found)
      return true;
  }
  return false;
}

void Logic::forEachTest(Guard G,
                        llvm::function_ref<void(const Test &)> Visit) const {
  llvm::SmallDenseSet<unsigned, 16> Seen{0};
  for (llvm::SmallVector<Guard> Pending{G}; !Pending.empty();) {
    const unsigned Index = Pending.pop_back_val() / 2;
    if (!Seen.insert(Index).second)
      continue;
    Visit(Tests[Nodes[Index].Test]);
    Pending.append({Nodes[Index].IfFalse, Nodes[Index].IfTrue});
  }
}

std::set<uint64_t> Logic::symbolsOf(Guard G) const {
  std::set<uint64_t> Symbols;
  forEachTest(G, [&](const Test &Each) { Symbols.insert(Each.Symbol); });
  return Symbols;
}

uint64_t Logic::fingerprintOf(Guard G) const {
  uint64_t Sum = 0;
  forEachTest(G,
              [&](const Test &Each) { Sum += mix(Each.Symbol, Each.Bound); });
  return Sum;
}

// The guard is kept in the low bits of its symbol, and a hash in the others.
constexpr uint64_t GuardBits = (1 << 24) - 1;

uint64_t Logic::symbolOf(Guard G) {
  return (mix(G, GuardBits) & ~GuardBits) | G << 1 | 1;
}

std::optional<Guard> Logic::guardOf(uint64_t Symbol) const {
  const Guard G = (Symbol & GuardBits) >> 1;
  if (G / 2 < Nodes.size() && symbolOf(G) == Symbol)
    return G;
  return std::nullopt;
}

} // namespace cudatidy::device
