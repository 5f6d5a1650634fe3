// Finds the lengths that fill a launch exactly, and one between them that its
// launcher lets through as well.

#pragma once

#include "analysis/Launch.h"

namespace cudatidy::device {

/// Launches that differ in one length.
struct Series {
  unsigned Length;
  /// RoundedGrid, or TestedMultiple if the length steers only loops. With
  /// GuardedLength, the grid is rounded down.
  Intent Why;
  /// Three whole lengths, Period apart.
  std::array<Trial, 3> Whole;
  /// It is Part more than the second of those.
  Trial Ragged;
  int64_t Period, Part;
  /// How many periods the third has.
  int64_t Periods;
  /// The share of the last block's threads that Ragged has work for.
  double Busy;
};

/// One for each length that has a period, and of which the kernel is told.
std::vector<Series> seriesOf(const Launch &From);

/// \p Base with another number for one input, if the launcher accepts that.
std::optional<Trial> admitLength(const Launch &From, Numbers Base,
                                 unsigned Length, int64_t Number);

} // namespace cudatidy::device
