// A block's place in its cluster, and its view of the others' shared memory.

#pragma once

#include "analysis/device/engine/Coordinates.h"
#include "analysis/device/engine/Objects.h"

namespace cudatidy::device {

class Clusters {
public:
  Clusters(Run &R, Objects &Things) : R(R), Things(Things) {}

  Value rank();
  /// The blocks that it has.
  Value size();
  /// Where \p Pointer would lead in the block with \p Rank.
  Value map(const Value &Pointer, const Value &Rank);

private:
  Run &R;
  Objects &Things;
};

/// The shape of the clusters in which \p Given runs, if it is known.
std::optional<Triple> clusterOf(const RunSetup &Given);

} // namespace cudatidy::device
