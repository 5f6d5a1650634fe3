// The record of a run: who touched which memory, and what ordered them.

#pragma once

#include "analysis/device/Fault.h"
#include "analysis/device/Logic.h"
#include "analysis/device/Value.h"

namespace cudatidy::device {

enum class Space : uint8_t {
  Local,
  Shared,
  Global,
  Heap, ///< From an allocation in device code.
};

/// An object, or whatever one pointer points into.
struct Region {
  Space In = Space::Global;
  const ValueDecl *Name = nullptr;
  /// Where Name points, if it is a pointer.
  int64_t NameOffset = 0;
  /// The call that allocated it.
  const Expr *Origin = nullptr;
  std::optional<int64_t> Bytes;
  bool IsSizeTrial = false;
  /// Divides the address of its start. Zero if the start is not known.
  unsigned Alignment = 0;
  bool MayBeNull = false;

  bool excludes(Term Offset, int64_t Size) const {
    // Addresses in shared memory have 32 bits.
    const int64_t At =
        In == Space::Shared ? int32_t(Offset.Number) : Offset.Number;
    return Bytes && Offset.isKnown() && (At < 0 || At > *Bytes - Size);
  }

  /// Spells the part at \p Offset, such as `tile[2][0]`, or gives "".
  std::string nameOf(Term Offset) const;
};

enum class AccessKind : uint8_t { Read, Write, Atomic };

/// A place in the code, with the calls that led there.
struct Place {
  const Stmt *At = nullptr;
  unsigned Caller = 0; ///< An index into Trace::Calls; 0 in the kernel itself.
};

/// One execution of a load or store by all the threads that reach it.
struct Access {
  Place Where;
  AccessKind Kind;
  bool IsVolatile;
  /// A lock may be held, so it cannot be shown to race.
  bool IsLocked;
  /// It is in a round of a loop that only some unknown bound allows.
  bool IsInDoubtfulRound;
  Value Address;
  int64_t Size;
  unsigned Alignment;
  Value Stored;
  Guards Running;
  unsigned Block; ///< An index into Trace::Blocks.
  unsigned Syncs; ///< How many synchronizations came before it.
};

/// Orders the accesses before it and after it, within each group of Width
/// consecutive threads.
struct Sync {
  static constexpr unsigned WholeBlock = 1 << 20;
  const Stmt *At;
  Guards Running;
  unsigned Width;
};

struct Trace {
  Triple Shape{1, 1, 1};
  /// The blocks that were run, in order.
  std::vector<std::optional<Triple>> Blocks;
  std::vector<Region> Regions{Region{}};
  std::vector<Place> Calls{Place{}};
  std::vector<Access> Accesses;
  std::vector<Sync> Syncs;
  /// The statements that the whole block began together, each with the number
  /// of accesses before it. A barrier could stand there.
  std::vector<std::pair<Place, unsigned>> Meetings;
  /// Blocks may order their accesses by some means.
  bool BlocksCooperate = false;

  unsigned threads() const { return Shape[0] * Shape[1] * Shape[2]; }
  Triple indexOf(unsigned Thread) const;
  Witness witness(Place Where, unsigned Thread, unsigned Block) const;
  Witness witness(const Access &Made, unsigned Thread) const;
};

} // namespace cudatidy::device
