// What an expression is worth in each thread of a block.
//
// Thread indexes are numbers, but parameters and data are unknown. Each unknown
// is given a large random number, and integer arithmetic is simply carried out
// on those numbers (random interpretation: Gulwani and Necula, POPL 2003). Any
// other operation hashes its operands. Two results are then equal, bar a
// negligible chance, only if they are equal whatever the unknowns are:
//
//   row * n + col      thread 0: 0*N + 0    thread 1: 0*N + 1   never equal
//   in[blockIdx.x]     thread 0: H(in, 0)   thread 1: H(in, 0)  always equal
//   in[threadIdx.x]    thread 0: H(in, 0)   thread 1: H(in, 4)  may differ
//
// So "the same for the block", "for the warp" or "for a lane" need no rules.

#pragma once

#include "analysis/device/engine/Lanes.h"
#include "analysis/models/Cuda.h"
#include <cstdint>

namespace cudatidy::device {

using models::WarpSize;

/// An odd 48-bit hash. The spare bits keep small multiples of it exact.
inline uint64_t mix(uint64_t A, uint64_t B) {
  uint64_t Hash = ((A ^ (A >> 31)) + 1) * 0x9E3779B97F4A7C15 + B;
  Hash = (Hash ^ (Hash >> 29)) * 0xBF58476D1CE4E5B9;
  Hash = (Hash ^ (Hash >> 32)) * 0x94D049BB133111EB;
  return Hash >> 16 | 1;
}

/// One thread's value: the sum of three parts.
struct Term {
  int64_t Number;  ///< The known part; the bits of a floating-point number.
  uint64_t Symbol; ///< The unknown part, other than Data.
  uint64_t Data;   ///< The part that was read from memory and may be anything.

  static Term known(int64_t Number) { return {Number, 0, 0}; }
  static Term symbol(uint64_t Symbol) { return {0, Symbol, 0}; }

  bool isKnown() const { return (Symbol | Data) == 0; }
  uint64_t unknownPart() const { return Symbol + Data; }
  uint64_t digest() const { return Number + Symbol + Data; }

  bool operator==(const Term &Other) const {
    return Number == Other.Number && Symbol == Other.Symbol &&
           Data == Other.Data;
  }
  Term operator+(const Term &Other) const {
    return {int64_t(uint64_t(Number) + Other.Number), Symbol + Other.Symbol,
            Data + Other.Data};
  }
  Term operator-(const Term &Other) const {
    return {int64_t(uint64_t(Number) - Other.Number), Symbol - Other.Symbol,
            Data - Other.Data};
  }
  Term operator*(const Term &Other) const {
    const uint64_t Known = uint64_t(Number) * Other.Number;
    const uint64_t NoData = (Number + Symbol) * (Other.Number + Other.Symbol);
    return {int64_t(Known), NoData - Known, digest() * Other.digest() - NoData};
  }
};

/// Marks a value that is a fault only if it is used, such as one read from
/// unwritten memory. Zero is none; DeferredFaults explains the others.
using Taint = uint32_t;
using Taints = Lanes<Taint>;

inline Taints eitherTaint(const Taints &A, const Taints &B) {
  if (B == Taints())
    return A;
  return zipWith([](Taint X, Taint Y) { return X ? X : Y; }, A, B);
}

/// What a pointer points into: if positive a region of memory, if negative a
/// local object. Zero is for numbers and stray pointers.
using RegionId = int;

/// Tracks counts that are rounded by hand. This one is a multiple of 256, which
/// its terms do not show, so no test of it can split a block of 256 threads:
///   int padded = n + 256 - n % 256;
enum class Rounding : uint8_t {
  None,
  Rest,    ///< Made from what is left of a count after whole warps or blocks.
  Possible ///< Such a rest joined with a count.
};

/// The rounding of a value that is made from two.
inline Rounding eitherRounding(Rounding A, Rounding B) {
  return A == Rounding::None || B == Rounding::Possible ? B : A;
}

struct Value {
  Lanes<Term> Terms; ///< For a pointer, the bytes from its region's start.
  Taints Tainted;
  RegionId Region = 0;
  /// Divides the unknown part of every term. Zero if all are known.
  uint32_t Multiple = 0;
  /// Not even known to be equal or to differ between threads. Terms is
  /// meaningless, and no finding may rest on the value.
  bool IsVague = false;
  /// Comes straight from an exchange between lanes.
  bool IsExchanged = false;
  Rounding Rounded = Rounding::None;

  static Value known(int64_t Number) { return {Term::known(Number)}; }
  static Value symbol(uint64_t Symbol) { return of(Term::symbol(Symbol)); }
  static Value startOf(RegionId Region) { return {{}, {}, Region}; }
  static Value vague(RegionId Region = 0) { return {{}, {}, Region, 1, true}; }

  static Value of(Lanes<Term> Terms, uint64_t Multiple = 1) {
    const bool IsKnown = std::all_of(Terms.begin(), Terms.end(),
                                     [](const Term &T) { return T.isKnown(); });
    const bool Fits = Multiple > 0 && Multiple <= UINT32_MAX;
    return {
        std::move(Terms), {}, 0, IsKnown ? 0 : uint32_t(Fits ? Multiple : 1)};
  }

  bool isKnown() const { return Multiple == 0; }
  bool isUniform() const { return !IsVague && Terms.isUniform(); }
  bool isLocal() const { return Region < 0; }

  /// The number that every thread holds, if there is one.
  std::optional<int64_t> constant() const {
    if (!isKnown() || !isUniform())
      return std::nullopt;
    return Terms[0].Number;
  }

  Value pointingInto(RegionId Target) && {
    Region = Target;
    return std::move(*this);
  }
  Value taintedBy(const Taints &More) && {
    Tainted = eitherTaint(Tainted, More);
    return std::move(*this);
  }

  bool operator==(const Value &Other) const {
    return Region == Other.Region && IsVague == Other.IsVague &&
           Terms == Other.Terms && Tainted == Other.Tainted;
  }
};

} // namespace cudatidy::device
