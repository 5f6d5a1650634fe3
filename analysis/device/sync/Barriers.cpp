#include "analysis/device/sync/Barriers.h"

namespace cudatidy::device {

Sync Barriers::describe(Sync::Kind Is, const ir::Node &At,
                        unsigned Width) const {
  CUDA_TIDY_ASSERT(Width > 0);
  Sync Made{Is, R.here(At), R.block(), R.Now.Running, Width};
  Made.Assumed = R.Facts.assumed();
  if (Is != Sync::Presumed && !Made.Running.isUniform())
    Made.Parted = R.Parted;
  return Made;
}

void Barriers::record(Sync Made) {
  if (R.isTracing())
    R.Log.Syncs.push_back(std::move(Made));
}

void Barriers::blockBarrier(const ir::Node &At) {
  record(describe(Sync::BlockBarrier, At, Sync::WholeBlock));
}

void Barriers::gridBarrier(const ir::Node &At) {
  blockBarrier(At);
  R.Log.BlocksCooperate = true;
  R.Lost.approximation(At, "blocks wait for one another here, so races between "
                           "them are not sought");
  Contents.forgetUnwrittenInGlobal();
}

void Barriers::presume(const ir::Node &At, unsigned Width) {
  record(describe(Sync::Presumed, At, Width));
}

void Barriers::presumeEverything(const ir::Node &At) {
  Sync Made = describe(Sync::Presumed, At, Sync::WholeBlock);
  Made.Running = Always;
  record(std::move(Made));
  R.Log.BlocksCooperate = true;
  Contents.havocAll();
}

} // namespace cudatidy::device
