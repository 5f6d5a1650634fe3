// Shuffles, votes and the masks that go with them.

#include "analysis/device/Interpreter.h"

namespace cudatidy::device {

using api::DeviceOp;

struct Interpreter::WarpCall {
  DeviceOp Op;
  const Expr *At;
  Value Mask;
  /// The lanes that act together: a warp, or a tile of one.
  unsigned Width;
  bool IsOnTile;

  /// All lanes, if the mask is not known.
  uint32_t maskOf(unsigned Thread) const {
    return Mask.IsVague || !Mask.Terms[Thread].isKnown()
               ? UINT32_MAX
               : uint32_t(Mask.Terms[Thread].Number);
  }
  bool names(unsigned Thread, unsigned Other) const {
    return maskOf(Thread) >> Other % WarpSize & 1;
  }
};

Value Interpreter::callInWarp(DeviceOp Op, const Expr *At, Arguments Passed,
                              std::optional<unsigned> TileSize) {
  if (Op == DeviceOp::ActiveMask)
    return Value::vague();
  WarpCall Call{Op, At, Value::known(UINT32_MAX), TileSize.value_or(WarpSize),
                TileSize.has_value()};
  if (!TileSize && !Passed.empty())
    Call.Mask = inputOf(Passed.consume_front());
  if (!TileSize && Call.Mask.isKnown())
    checkMask(Call);
  // Only a barrier is promised to order memory, but no lane gets past any of
  // these before the others have come, and much sound code counts on that.
  order(At, Call.Width);
  Result.HasWarpBarrier |= Op == DeviceOp::WarpBarrier;
  if (Passed.empty())
    return {};
  ++Exchanges;
  if (Op <= DeviceOp::ShuffleXor && Passed.size() > 1)
    return resultOf(At, shuffle(Call, Passed));
  if (Op == DeviceOp::Match)
    return callUnknown(DeviceOp::Opaque, nullptr, At, Passed);
  return resultOf(At, vote(Call, inputOf(Passed[0])));
}

void Interpreter::checkMask(const WarpCall &Call) {
  auto Describe = [&](FaultKind Kind, unsigned Thread) {
    Fault Found{Kind, witness(here(Call.At), Thread)};
    Found.Amount = Call.maskOf(Thread);
    return Found;
  };
  if (Call.Mask.constant() != UINT32_MAX)
    for (unsigned Thread = 0; Thread < Threads; ++Thread)
      if (isHere(Thread) && !Call.names(Thread, Thread) &&
          isNew(FaultKind::MaskOmitsCaller, Call.At))
        report(Describe(FaultKind::MaskOmitsCaller, Thread), Call.At);
  if (Now.Running.isUniform())
    return;
  // Lanes may meet in the same operation in both arms of a branch.
  llvm::erase_if(Missed, [&](const MissedCall &Earlier) {
    const bool IsTwin = Earlier.Op == Call.Op &&
                        Now.Running[Earlier.Absent] != Never &&
                        Facts.both(Now.Running[Earlier.Absent],
                                   Earlier.Running[Earlier.Absent]) == Never &&
                        Facts.both(Now.Running[Earlier.Present],
                                   Earlier.Running[Earlier.Present]) == Never;
    if (IsTwin)
      Reported.insert({unsigned(FaultKind::AbsentLane), Call.At});
    return IsTwin;
  });
  for (const Parting &Left : Partings)
    for (unsigned Begin = 0; Begin < Threads && !Left.IsExit && !Left.IsIdle &&
                             isNew(FaultKind::AbsentLane, Call.At);
         Begin += WarpSize) {
      const auto Pair =
          findParted(Left.Gone, Begin, std::min(Begin + WarpSize, Threads));
      if (!Pair || !Call.names(Pair->first, Pair->second))
        continue;
      // Lanes that divide by an unknown may well come to one result.
      const Guard Here = Now.Running[Pair->first];
      const Guard There = Left.Gone[Pair->second];
      if (!isDecided(Here) && !isDecided(There) &&
          !Facts.has(There, Logic::OnData) &&
          Facts.symbolsOf(Here) != Facts.symbolsOf(There))
        continue;
      Fault Found = Describe(FaultKind::AbsentLane, Pair->first);
      Found.Other = witness(Left.Where, Pair->second);
      Missed.push_back(
          {Call.Op, Now.Running, Pair->first, Pair->second, std::move(Found)});
      Reported.insert({unsigned(FaultKind::AbsentLane), Call.At});
    }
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

Value Interpreter::shuffle(const WarpCall &Call, Arguments Passed) {
  const Value Input = inputOf(Passed[0]), Operand = inputOf(Passed[1]);
  const std::optional<int64_t> Width =
      Passed.size() > 2 ? inputOf(Passed[2]).constant() : Call.Width;
  if (Width && (!llvm::isPowerOf2_64(*Width) || *Width > WarpSize)) {
    if (llvm::is_contained(Now.Running, Always) &&
        isNew(FaultKind::BadWidth, Call.At))
      report({FaultKind::BadWidth, witness(here(Call.At), 0)}, Call.At).Amount =
          *Width;
    return Value::vague();
  }
  if (!Width || !Operand.isKnown())
    return Input.isUniform() ? Input : Value::vague(Input.Region);

  const auto Sources = Lanes<unsigned>::generate(Threads, [&](unsigned Thread) {
    return sourceOf(Call.Op, Thread, Operand.Terms[Thread].Number, *Width);
  });
  auto Gather = [&](const auto &From) {
    return From.isUniform() ? From
                            : zipWith(
                                  [&](unsigned Source) {
                                    return From[std::min(Source, Threads - 1)];
                                  },
                                  Sources);
  };
  Value Made = Input;
  Made.Terms = Gather(Input.Terms);
  Made.Tainted = Gather(Input.Tainted);
  Made.IsExchanged = Call.Op == DeviceOp::ShuffleXor;
  Steps += 2 * Threads;
  if (Call.IsOnTile || (Now.Running.isUniform() && Threads % WarpSize == 0))
    return Made;
  Result.HasLengthGuard |= !llvm::all_of(Now.Running, isDecided);
  const Value Lane = Value::of(zipWith(
      [](unsigned Source) { return Term::known(Source % WarpSize); }, Sources));
  return std::move(Made).taintedBy(Doubts.add(
      {FaultKind::AbsentSource, here(Call.At), Lane}, Threads,
      [&](unsigned Thread) {
        return isHere(Thread) && (Sources[Thread] >= Threads ||
                                  Now.Running[Sources[Thread]] == Never);
      }));
}

/// Gives all the lanes that act together one result.
Value Interpreter::vote(const WarpCall &Call, const Value &Input) {
  if (Input.IsVague)
    return Value::vague();
  const bool IsReduction = Call.Op == DeviceOp::Reduce;
  auto Tally = [&](unsigned Caller) {
    const unsigned First = Caller - Caller % Call.Width;
    uint64_t Hash = unsigned(Call.Op), Ayes = 0, Voters = 0;
    bool IsKnown = !IsReduction;
    for (unsigned Thread = First;
         Thread < std::min(First + Call.Width, Threads); ++Thread) {
      const Guard Here = Now.Running[Thread];
      if (Here == Never || !Call.names(Caller, Thread))
        continue;
      const Term Cast = Input.Terms[Thread];
      IsKnown &= Cast.isKnown() && Here == Now.Running[Caller];
      Hash = mix(Hash, Cast.digest());
      Voters |= uint64_t(1) << (Thread - First);
      Ayes |= uint64_t(Cast.Number != 0) << (Thread - First);
    }
    if (!IsKnown)
      return Term::symbol(Hash);
    if (Call.Op == DeviceOp::Ballot)
      return Term::known(int64_t(Ayes));
    return Term::known(Call.Op == DeviceOp::All ? Ayes == Voters : Ayes != 0);
  };
  if (!Call.Mask.isKnown() && !Input.isUniform())
    return Value::vague();
  Term Last{};
  std::optional<unsigned> LastCaller;
  Steps += 2 * Threads;
  return Value::of(Lanes<Term>::generate(Threads, [&](unsigned Thread) {
    const bool IsSame = LastCaller &&
                        *LastCaller / Call.Width == Thread / Call.Width &&
                        Call.maskOf(*LastCaller) == Call.maskOf(Thread);
    if (!IsSame && Now.Running[Thread] != Never) {
      Last = Tally(Thread);
      LastCaller = Thread;
    }
    return Last;
  }));
}

} // namespace cudatidy::device
