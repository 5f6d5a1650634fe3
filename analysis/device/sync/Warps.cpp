#include "analysis/device/sync/Warps.h"

namespace cudatidy::device {

using models::DeviceOp;

Value Warps::callWithMask(DeviceOp Op, const CallSite &Call) {
  return call(Op, Call.withoutFirst(), WarpSize, Call.input(0));
}

Value Warps::callOnTile(DeviceOp Op, const CallSite &Call, unsigned Size) {
  return call(Op, Call, Size, std::nullopt);
}

Value Warps::call(DeviceOp Op, const CallSite &Call, unsigned Width,
                  std::optional<Value> Mask) {
  CUDA_TIDY_ASSERT(models::isWarpOperation(Op));
  Sync Made = Order.describe(Sync::WarpOperation, Call.At, Width);
  Made.Op = Op;
  Made.Mask = std::move(Mask);
  if (Made.Mask && !Made.Mask->isKnown())
    R.Lost.approximation(Call.At, "the mask is not known, so it is not judged");
  Value Result;
  if (!Call.Arguments.empty()) {
    ++R.Exchanges;
    if (Op == DeviceOp::Match || R.Given.lacksThreads())
      Result = Unknown.call(DeviceOp::Opaque, Call);
    else if (models::isShuffle(Op) && Call.Arguments.size() > 1)
      Result = Call.give(shuffle(Made, Call));
    else
      Result = Call.give(vote(Made, Call.input(0)));
  }
  Order.record(std::move(Made));
  return Result;
}

/// The thread from which \p Thread takes its value.
static unsigned sourceOf(DeviceOp Op, unsigned Thread, int64_t Operand,
                         unsigned Width) {
  const unsigned Lane = Thread % Width, First = Thread - Lane;
  const unsigned By = uint64_t(Operand) % WarpSize;
  switch (Op) {
  case DeviceOp::ShuffleIndex:
    return First + By % Width;
  case DeviceOp::ShuffleUp:
    return Lane >= By ? Thread - By : Thread;
  case DeviceOp::ShuffleDown:
    return Lane + By < Width ? Thread + By : Thread;
  default:
    return (Thread ^ By) < First + Width ? Thread ^ By : Thread;
  }
}

Value Warps::shuffle(Sync &Made, const CallSite &Call) {
  const Value Input = Call.input(0), Operand = Call.input(1);
  const std::optional<int64_t> Width =
      Call.Arguments.size() > 2 ? Call.input(2).constant() : Made.Width;
  Made.ShuffleWidth = Width;
  if (Width && !isValidShuffleWidth(*Width))
    return Value::vague();
  if (!Width || !Operand.isKnown()) {
    R.Lost.approximation(Call.At, "it is not known which lanes are read");
    return Input.isUniform() ? Input : Value::vague(Input.Region);
  }

  const unsigned Threads = R.Threads;
  const auto Sources = Lanes<unsigned>::generate(Threads, [&](unsigned Thread) {
    return sourceOf(Made.Op, Thread, Operand.Terms[Thread].Number, *Width);
  });
  auto Gather = [&](const auto &From) {
    auto At = [&](unsigned Source) {
      return From[std::min(Source, Threads - 1)];
    };
    return From.isUniform() ? From : zipWith(At, Sources);
  };
  Value Result = Input;
  Result.Terms = Gather(Input.Terms);
  Result.Tainted = Gather(Input.Tainted);
  Result.IsExchanged = Made.Op == DeviceOp::ShuffleXor;
  R.Steps += 2 * Threads;
  const Guards &Running = Made.Running;
  const bool NamesAll = !Made.Mask || Made.Mask->constant() == UINT32_MAX;
  if (NamesAll && Running.isUniform() && Threads % WarpSize == 0)
    return Result;
  Made.MayLackSources = Made.Mask.has_value();
  const Value Lane = Value::of(zipWith(
      [](unsigned Source) { return Term::known(Source % WarpSize); }, Sources));
  return std::move(Result).taintedBy(R.Log.Deferred.add(
      {TaintSource::AbsentLane, Made.Where, Lane}, Threads,
      [&](unsigned Thread) {
        // A tile of a short block makes a mask of the lanes that there are.
        if (Sources[Thread] >= Threads)
          return Running[Thread] == Always && Made.Mask.has_value();
        return Running[Thread] == Always &&
               (Running[Sources[Thread]] == Never ||
                (Made.names(Thread, Thread) &&
                 !Made.names(Thread, Sources[Thread])));
      }));
}

/// The result of a vote or a reduction, as \p Caller sees it.
Term Warps::tally(const Sync &Made, const Value &Input, unsigned Caller) const {
  const unsigned First = Caller - Caller % Made.Width;
  uint64_t Hash = unsigned(Made.Op), Ayes = 0, Voters = 0;
  bool IsKnown = Made.Op != DeviceOp::Reduce;
  for (unsigned Thread = First;
       Thread < std::min(First + Made.Width, R.Threads); ++Thread) {
    const Guard Here = Made.Running[Thread];
    if (Here == Never || !Made.names(Caller, Thread))
      continue;
    const Term Cast = Input.Terms[Thread];
    IsKnown &= Cast.isKnown() && Here == Made.Running[Caller];
    Hash = mix(Hash, Cast.digest());
    Voters |= uint64_t(1) << (Thread - First);
    Ayes |= uint64_t(Cast.Number != 0) << (Thread - First);
  }
  if (!IsKnown)
    return Term::symbol(Hash);
  if (Made.Op == DeviceOp::Ballot)
    return Term::known(int64_t(Ayes));
  return Term::known(Made.Op == DeviceOp::All ? Ayes == Voters : Ayes != 0);
}

/// Gives all the lanes that act together one result.
Value Warps::vote(const Sync &Made, const Value &Input) {
  if (Input.IsVague ||
      (Made.Mask && !Made.Mask->isKnown() && !Input.isUniform()))
    return Value::vague();
  Term Last{};
  std::optional<unsigned> LastCaller;
  R.Steps += 2 * R.Threads;
  return Value::of(Lanes<Term>::generate(R.Threads, [&](unsigned Thread) {
    const bool IsSame = LastCaller &&
                        *LastCaller / Made.Width == Thread / Made.Width &&
                        Made.maskOf(*LastCaller) == Made.maskOf(Thread);
    if (!IsSame && Made.Running[Thread] != Never) {
      Last = tally(Made, Input, Thread);
      LastCaller = Thread;
    }
    return Last;
  }));
}

} // namespace cudatidy::device
