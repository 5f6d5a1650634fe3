#include "analysis/device/sync/Clusters.h"

namespace cudatidy::device {

std::optional<Triple> clusterOf(const RunSetup &Given) {
  if (Given.isProbe())
    return std::nullopt;
  return Given.From ? Given.From->clusterShape()
                    : Launch{Given.Function}.clusterShape();
}

Value Clusters::rank() {
  if (const std::optional<unsigned> Known = R.Log.rankInCluster(R.block()))
    return Value::known(*Known);
  return Value::symbol(mix(R.symbolFor(this), R.block()));
}

Value Clusters::size() {
  return R.Log.Cluster ? Value::known(threadsIn(*R.Log.Cluster))
                       : Value::symbol(R.symbolFor(&R.Log.Cluster));
}

Value Clusters::map(const Value &Pointer, const Value &Rank) {
  if (R.Log.isAloneInCluster())
    return Pointer;
  R.Log.HasUnseenSignals = true;
  return Rank == rank() ? Pointer : Things.window().inBlock(Pointer, Rank);
}

} // namespace cudatidy::device
