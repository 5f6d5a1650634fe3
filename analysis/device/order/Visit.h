// What the replay and the models of barriers say to one another.

#pragma once

#include "analysis/device/order/Cohorts.h"

namespace cudatidy::device {

/// What a thread knows to be over (Lamport's vector clock, with a further part
/// for copies).
struct Clock {
  /// By cohort: each of its threads has got to the event before this number.
  std::vector<unsigned> Events;
  /// By mbarrier: so many of its phases have ended.
  std::vector<unsigned> Phases;

  static unsigned at(ArrayRef<unsigned> Part, unsigned Index) {
    return Index < Part.size() ? Part[Index] : 0;
  }
  static void raise(std::vector<unsigned> &Part, unsigned Index, unsigned To) {
    Part.resize(std::max<size_t>(Part.size(), Index + 1));
    Part[Index] = std::max(Part[Index], To);
  }
  void join(const Clock &Other) {
    for (const auto [Index, Count] : llvm::enumerate(Other.Events))
      raise(Events, Index, Count);
    for (const auto [Index, Count] : llvm::enumerate(Other.Phases))
      raise(Phases, Index, Count);
  }
};

/// One cohort's part in one event.
struct Part {
  unsigned Cohort;
  unsigned Event; ///< An index into Trace::Syncs.
};

/// A cohort comes to an event. It comes again for as long as that blocks it.
struct Visit {
  Part Is;
  const Sync &Made;
  Cohort Who;
  Clock &Known;

  bool knowsOf(Part Earlier) const {
    return Clock::at(Known.Events, Earlier.Cohort) > Earlier.Event;
  }
  /// Adds to \p Gathered all that the cohort has done and knows.
  void publishTo(Clock &Gathered) const {
    Gathered.join(Known);
    Clock::raise(Gathered.Events, Is.Cohort, Is.Event + 1);
  }
  std::optional<int64_t> numberIn(const Value &Operand) const {
    const Term Own = Operand.Terms[Who.First];
    return !Operand.IsVague && Own.isKnown() && llvm::isUInt<32>(Own.Number)
               ? std::optional(Own.Number)
               : std::nullopt;
  }
};

/// A breach of a barrier's rules. FaultKind says what the members mean.
struct Breach {
  FaultKind Kind;
  Part Main;
  std::optional<Part> Other;
  int64_t Amount = 0, Actual = 0;
};

struct Reply {
  enum Kind : uint8_t {
    Passes,
    /// It passes, and its clock has moved on.
    Learns,
    Blocks,
    /// The barrier's state or an operand is not known.
    Unknown,
  } Is;
  std::optional<Breach> Breaks;

  Reply(Kind Is) : Is(Is) {}
  Reply(Breach Found) : Is(Unknown), Breaks(Found) {}
};

} // namespace cudatidy::device
