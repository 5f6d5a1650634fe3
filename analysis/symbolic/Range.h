// Sets of integers, as sorted intervals.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include <limits>
#include <optional>

namespace cudatidy::symbolic {

/// These two stand for the infinities.
constexpr int64_t Lowest = std::numeric_limits<int64_t>::min();
constexpr int64_t Highest = std::numeric_limits<int64_t>::max();

class Range {
public:
  using Interval = std::pair<int64_t, int64_t>;

  /// Every integer.
  Range() : Range(Lowest, Highest) {}
  Range(int64_t Low, int64_t High) {
    if (Low <= High)
      Parts.emplace_back(Low, High);
  }
  // SmallVector's own copy goes through two calls, for one or two intervals.
  Range(const Range &Other) { *this = Other; }
  Range &operator=(const Range &Other) {
    Parts.resize_for_overwrite(Other.Parts.size());
    for (auto [Own, Given] : llvm::zip_first(Parts, Other.Parts))
      Own = Given;
    return *this;
  }
  static Range only(int64_t Number) { return {Number, Number}; }
  static Range nonZero() { return ~only(0); }

  bool empty() const { return Parts.empty(); }
  bool isAll() const { return *this == Range(); }
  bool contains(int64_t Number) const {
    return llvm::any_of(Parts, [&](Interval Part) {
      return Part.first <= Number && Number <= Part.second;
    });
  }
  std::optional<int64_t> single() const {
    return !empty() && low() == high() ? std::optional(low()) : std::nullopt;
  }
  /// The ends of a range that is not empty.
  int64_t low() const { return Parts.front().first; }
  int64_t high() const { return Parts.back().second; }
  llvm::ArrayRef<Interval> parts() const { return Parts; }

  Range operator~() const;
  Range operator&(const Range &Other) const;
  Range operator|(const Range &Other) const;
  bool operator==(const Range &Other) const { return Parts == Other.Parts; }

  /// A range that holds `x * Factor + y` for each x of this and y of \p Added.
  Range scaled(int64_t Factor, const Range &Added) const;

private:
  llvm::SmallVector<Interval, 2> Parts;
};

} // namespace cudatidy::symbolic
