// What the host engine hands the device engine: kernel launches in numbers.

#pragma once

#include "analysis/Inputs.h"
#include <array>
#include <memory>

namespace cudatidy {

/// A number that the host computes.
struct LaunchNumber {
  /// Empty unless it is the same for every input.
  std::optional<int64_t> Exact;
  /// How it follows from the inputs.
  Formula Of = 0;

  /// \p Tried may be null.
  std::optional<int64_t> under(const Trial *Tried) const {
    return Tried && !Exact ? (*Tried)[Of] : Exact;
  }
};

/// An allocation that a kernel's arguments point into.
struct LaunchBuffer {
  /// The call that allocated it.
  const ir::Node *Origin = nullptr;
  LaunchNumber Bytes;
  /// Its size follows from the same inputs as the grid, so the two can be held
  /// against each other. Nothing says that a made-up length is within what a
  /// buffer of a fixed size was made for.
  bool IsTiedToGrid = true;
  /// It is a tensor's, whose size a library computes from a shape.
  bool IsTensor = false;
  /// The start is a multiple of this.
  unsigned Alignment = 1;
  /// Before this launch, nothing has written any of it from FilledBytes on.
  bool IsUninitialized = false;
  int64_t FilledBytes = 0;
  /// For an uninitialized buffer, a copy that reads all of it after this
  /// launch, with no other write between. Origin, if it is returned.
  const ir::Node *ReadBack = nullptr;
};

/// An argument, or one member of it: a number, a pointer or a struct.
struct LaunchValue {
  LaunchNumber Integer; ///< Also 0 for a null pointer.

  /// No launch passes a larger number than this.
  int64_t Most = INT64_MAX;
  /// It is the block's size along this axis, whatever that is.
  std::optional<unsigned> BlockAxis;
  /// An index into Launch::Buffers, and the bytes from that buffer's start.
  std::optional<unsigned> Buffer;
  LaunchNumber Offset;
  /// It is in an array, as each size of a tensor accessor is, so the kernel
  /// need not read it.
  bool IsElement = false;
  /// The known members and base classes of a struct or closure, or the elements
  /// of a short array.
  std::vector<std::pair<const ir::Field *, LaunchValue>> Members;
};

/// One way in which a kernel is launched. A launch in the source gives several
/// if its callers or its branches make its numbers differ.
struct Launch {
  const ir::Function *Kernel = nullptr;
  const ir::Node *Site = nullptr;
  /// The calls that lead to Site, innermost first.
  std::vector<const ir::Node *> Calls;
  std::array<LaunchNumber, 3> Grid, Block;
  LaunchNumber SharedBytes;
  /// The cluster's shape, if the launch settles it. The kernel's own attribute
  /// counts for more.
  std::optional<std::array<unsigned, 3>> Cluster;
  std::vector<LaunchValue> Arguments; ///< One for each parameter.
  std::vector<LaunchBuffer> Buffers;
  std::shared_ptr<const InputSpace> Space;
  /// The inputs that shape the launch or size its buffers. Those of BlockAxes
  /// are themselves a block's size, and those of RoundedUp are divided,
  /// rounding up, to give the grid.
  InputSet Lengths = 0, BlockAxes = 0, RoundedUp = 0;

  /// Empty if it is not known.
  std::optional<std::array<unsigned, 3>> clusterShape() const;
  InputSet inputsOfShape() const;
  /// Whether the device accepts its block, or both that and its grid, as far as
  /// they are known.
  bool hasLegalBlock(const Trial &Tried) const;
  bool hasLegalShape(const Trial &Tried) const;
  double threadsUnder(const Trial &Tried) const;
  /// Whether its threads and buffers are few enough for some GPU.
  bool isPlausible(const Trial &Tried) const;
  /// Visits each argument and each member of one.
  void forEachValue(llvm::function_ref<void(const LaunchValue &)> Visit) const;
  /// Equal for launches that the device engine cannot tell apart. Without
  /// \p WithFormulas, that is while the inputs stay unknown.
  llvm::hash_code hash(bool WithFormulas) const;
};

/// Keeps the first of the launches that the device engine cannot tell apart.
void removeRepeats(std::vector<Launch> &All);

/// Prints its numbers, a line each.
void print(const Launch &Printed, raw_ostream &Out);

} // namespace cudatidy
