// Turns the source of a tainted value into a fault where the value is used.

#include "analysis/device/checkers/Divergence.h"

namespace cudatidy::device {

static FaultKind faultOf(TaintSource::Kind Is) {
  switch (Is) {
  case TaintSource::UnwrittenMemory:
    return FaultKind::UninitializedRead;
  case TaintSource::AbsentLane:
    return FaultKind::AbsentSource;
  case TaintSource::UndefinedResult:
    return FaultKind::UndefinedResult;
  case TaintSource::WrappedNumber:
    break;
  }
  return FaultKind::IndexOverflow;
}

/// Turns \p Found into a harmful exit if \p Writer returned before a barrier:
///   if (i >= n) return;
///   tile[t] = in[i];
///   __syncthreads();
///   out[i] = tile[t + 1];
static void blameExit(Inspection &Run, const TaintUse &Use, unsigned Writer,
                      Fault &Found) {
  const Trace &Log = Run.Log;
  for (const Parting &Left : Use.Exited) {
    if (Left.Gone[Writer] != Always)
      continue;
    for (const Sync &Made : ArrayRef(Log.Syncs).take_front(Use.Syncs)) {
      auto IsMissedFor = [&](const Parting &Then) {
        return Then.IsExit && Then.Where.At == Left.Where.At &&
               findParted(Run, Made, Then, 0, Log.threads());
      };
      if (Made.Is != Sync::BlockBarrier ||
          llvm::none_of(Made.Parted, IsMissedFor))
        continue;
      Found.Kind = FaultKind::HarmfulExit;
      Found.Related = std::exchange(Found.Main.At, Made.Where.At);
      Found.Main.Calls = Log.witness(Made.Where, Writer, Made.Block).Calls;
      Found.Other = Log.witness(Left.Where, Writer, Use.Block);
      return;
    }
  }
}

/// Looks for a thread that would have written the byte, had it been there.
static void explainUnwritten(Inspection &Run, const TaintUse &Use, RegionId Id,
                             Term Offset, Fault &Found) {
  const Trace &Log = Run.Log;
  Found.Object = Log.Regions[Id].Name;
  Found.Element = Log.Regions[Id].nameOf(Offset);
  for (const Access &Made : ArrayRef(Log.Accesses).take_front(Use.Accesses)) {
    if (Made.Block != Use.Block || Made.Address.Region != Id ||
        Made.Kind != AccessKind::Write)
      continue;
    Found.IsPartlyWritten |= Made.Where.At != Found.Main.At;
    for (unsigned Thread = 0; Thread < Log.threads(); ++Thread) {
      const Term Start = Made.Address.Terms[Thread];
      if (Made.Running[Thread] != Never || !Start.isKnown() ||
          uint64_t(Offset.Number) - Start.Number >= uint64_t(Made.Size))
        continue;
      Found.Other = Log.witness(Made, Thread);
      return blameExit(Run, Use, Thread, Found);
    }
  }
}

static Fault confirm(Inspection &Run, const TaintUse &Use, Taint Mark) {
  const TaintSource &Source = Run.Log.Deferred.sourceOf(Mark);
  const unsigned Thread = DeferredFaults::threadOf(Mark);
  const Term Detail = Source.Detail.Terms[Thread];
  Fault Found{faultOf(Source.Is),
              Run.Log.witness(Source.Where, Thread, Use.Block),
              {},
              Use.At};
  Found.Amount = Detail.Number;
  if (Source.Is == TaintSource::UnwrittenMemory)
    explainUnwritten(Run, Use, Source.Detail.Region, Detail, Found);
  return Found;
}

void checkDeferredFaults(Inspection &Run) {
  std::set<std::pair<TaintSource::Kind, const ir::Node *>> Reported;
  for (const TaintUse &Use : Run.Log.TaintUses)
    for (unsigned Thread = 0; Thread < Run.Log.threads(); ++Thread) {
      const Taint Mark = Use.Marks[Thread];
      if (!Mark || Use.Running[Thread] == Never)
        continue;
      const TaintSource &Source = Run.Log.Deferred.sourceOf(Mark);
      // A wrapped number that is only stored may be a hash.
      const bool Counts =
          Source.Is == TaintSource::WrappedNumber
              ? Use.IsAddress
              : isPresent(Run.Facts, Use.Running, Thread,
                          Source.IsObjectUntouched ||
                              Source.Is == TaintSource::UndefinedResult);
      if (Counts && Reported.emplace(Source.Is, Source.Where.At).second)
        Run.Found.push_back(confirm(Run, Use, Mark));
    }
}

} // namespace cudatidy::device
