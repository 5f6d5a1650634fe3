#include "analysis/device/checkers/Wraps.h"

namespace cudatidy::device {

static bool isPlausible(const Trace &Log, const Reach &Made, unsigned Thread) {
  const Term Moved = Made.Index.Terms[Thread], At = Made.Address.Terms[Thread];
  const std::optional<int64_t> Bytes = Log.Regions[Made.Address.Region].Bytes;
  // A pointer is often set before the test that keeps its thread from using it.
  const int64_t Most = Bytes && Made.Index.Tainted[Thread]
                           ? *Bytes * 2
                           : budget::inputs::MostBytes;
  return (Made.Index.IsVague || !Moved.isKnown() ||
          std::abs(double(Moved.Number)) * double(Made.Stride) <=
              double(Most)) &&
         (Made.Address.IsVague || !At.isKnown() || At.Number <= Most);
}

Wraps findWraps(const RunRecord &Record) {
  const Trace &Log = Record.Log;
  Wraps Found;
  Found.WideProduct = Log.WideProduct;
  llvm::DenseMap<const ir::Node *, const ir::Node *> WidenedAt;
  for (const auto &[At, Marks] : Log.Widenings)
    for (const Taint Mark : Marks)
      if (Mark)
        WidenedAt.try_emplace(Log.Deferred.sourceOf(Mark).Where.At, At);
  llvm::DenseSet<SourceLocation> Seen;
  llvm::DenseSet<const ir::Node *> InFirstBlock;
  int64_t LargestIndex = 0;
  for (const Reach &Made : Log.Reaches)
    for (unsigned Thread = Log.threads(); Thread-- > 0;) {
      const Guard When = Made.Running[Thread];
      if (When == Never)
        continue;
      Found.IsPlausible &= isPlausible(Log, Made, Thread);
      const Taint Mark = Made.Index.Tainted[Thread];
      if (const Term Index = Made.Index.Terms[Thread]; Mark || Index.isKnown())
        LargestIndex = std::max(
            LargestIndex,
            Index.isKnown() && !Made.Index.IsVague ? Index.Number : INT64_MAX);
      // A test of a number that is not known may be one of the size.
      if (!Mark || Record.Facts.has(When, Logic::OnVague))
        continue;
      const TaintSource &Source = Log.Deferred.sourceOf(Mark);
      const unsigned Owner = DeferredFaults::threadOf(Mark);
      const int64_t Number = Source.Detail.Terms[Owner].Number;
      Found.IsPlausible &= Number <= budget::inputs::MostBytes;
      if (Made.Block + 1 == Log.Blocks.size())
        InFirstBlock.insert(Source.Where.At);
      if (!Seen.insert(Source.Where.At->Loc).second)
        continue;
      Found.Buffers.push_back(Log.Regions[Made.Address.Region].Origin);
      Fault Wrapped{FaultKind::IndexOverflow,
                    Log.witness(Source.Where, Owner, Made.Block),
                    {},
                    Made.At};
      Wrapped.Amount = Number;
      const bool GoesFirst =
          !Found.Widened && (Found.Widened = WidenedAt.lookup(Source.Where.At));
      Found.Faults.insert(GoesFirst ? Found.Faults.begin() : Found.Faults.end(),
                          std::move(Wrapped));
    }
  constexpr int64_t FarLarger = 64;
  // What wraps in the first block too is made of sizes alone, which may be
  // small by their nature.
  Found.DoesResultFit = !Found.Faults.empty() &&
                        !InFirstBlock.contains(Found.Faults.front().Main.At) &&
                        Found.Faults.front().Amount / FarLarger > LargestIndex;
  return Found;
}

} // namespace cudatidy::device
