// What the host engine hands the device engine: kernel launches in numbers.

#pragma once

#include "analysis/ir/Node.h"
#include <array>

namespace cudatidy {

/// A number that the host computes.
struct LaunchNumber {
  int64_t Value = 0;
  /// It rests on a trial value for something that only a run can tell. All the
  /// numbers of one launch rest on the same trial values, so they agree with
  /// one another, but the program may never pass them.
  bool IsTrial = false;
};

/// Empty if nothing is known.
using MaybeNumber = std::optional<LaunchNumber>;

/// An allocation that a kernel's arguments point into.
struct LaunchBuffer {
  /// The call that allocated it.
  const ir::Node *Origin = nullptr;
  MaybeNumber Bytes;
  /// The start is a multiple of this.
  unsigned Alignment = 1;
  /// Before this launch, nothing has written any of it from FilledBytes on.
  bool IsUninitialized = false;
  int64_t FilledBytes = 0;
  /// For an uninitialized buffer, a copy that reads all of it after this
  /// launch, with no other write between.
  const ir::Node *ReadBack = nullptr;
};

/// An argument, or one member of it: a number, a pointer or a struct.
struct LaunchValue {
  MaybeNumber Integer; ///< Also 0 for a null pointer.
  /// No launch passes a larger number than this.
  int64_t Most = INT64_MAX;
  /// It is the block's size along this axis, whatever that is.
  std::optional<unsigned> BlockAxis;
  /// An index into Launch::Buffers, and the bytes from that buffer's start.
  std::optional<unsigned> Buffer;
  MaybeNumber Offset;
  /// The known members and base classes of a struct or closure.
  std::vector<std::pair<const ir::Field *, LaunchValue>> Members;
};

/// One way in which a kernel is launched. A launch in the source gives several
/// if its callers, its branches or the trial values make its numbers differ.
struct Launch {
  const ir::Function *Kernel = nullptr;
  const ir::Node *Site = nullptr;
  /// The calls that lead to Site, innermost first.
  std::vector<const ir::Node *> Calls;
  std::array<MaybeNumber, 3> Grid, Block;
  MaybeNumber SharedBytes;
  std::vector<LaunchValue> Arguments; ///< One for each parameter.
  std::vector<LaunchBuffer> Buffers;
  /// The trial values by name, such as {"n", 1000}, for a witness.
  std::vector<std::pair<std::string, int64_t>> Trials;
};

/// Keeps the first of the launches that the device engine cannot tell apart.
void removeRepeats(std::vector<Launch> &All);

/// Prints its numbers, a line each.
void print(const Launch &Printed, raw_ostream &Out);

} // namespace cudatidy
