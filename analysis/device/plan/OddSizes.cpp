// A launcher that computes the size of dynamic shared memory takes every size
// that its formula gives. Tables that follow one another there may then start
// at addresses that do not suit them:
//   extern __shared__ float weights[];
//   double *sums = reinterpret_cast<double *>(weights + count);

#include "analysis/device/checkers/Checkers.h"
#include "analysis/device/plan/InputSearch.h"
#include "analysis/device/plan/Trials.h"

namespace cudatidy::device {

static std::optional<Fault> findMisaligned(const Launch &From, Trial Tried,
                                           TrialRunner &Runs) {
  const auto Given = Runs.setUp(From, std::move(Tried), Purpose::Footprint);
  std::optional<RunRecord> Record = Runs.run(Given);
  if (!Given || !Record)
    return std::nullopt;
  Inspection Run{Record->Log, Record->Facts, Record->Lost, Record->Steps};
  checkBounds(Run);
  for (Fault &Each : Run.Found)
    if (const auto *Named = dyn_cast_or_null<ir::Variable>(Each.Object);
        Each.Kind == FaultKind::Misaligned && Named &&
        Named->Lives == ir::Storage::DynamicShared) {
      Each.Under = *Given;
      return Each;
    }
  return std::nullopt;
}

std::optional<Fault> searchOddSizes(const Launch &From, TrialRunner &Runs) {
  constexpr int64_t WidestAccess = 16, WidestVector = 8, OtherLengths = 64;
  const InputSpace &Space = *From.Space;
  const InputSet Sizes = Space.Code.inputsOf(From.SharedBytes.Of) &
                         Space.where(&Input::IsChosen) & ~From.BlockAxes;
  if (!Sizes)
    return std::nullopt;
  // Of each row, the first size that gives an odd number of bytes is run.
  static constexpr int64_t Rows[][5] = {{96, 256, 768, 24, 8},
                                        {33, 34, 5, 6, 1}};
  for (const auto &Row : Rows)
    for (const int64_t Size : Row) {
      Numbers Values = roundLengths(From, OtherLengths);
      Space.assign(Values, Sizes, Size);
      const Trial Tried = Space.evaluate(std::move(Values));
      if (From.SharedBytes.under(&Tried).value_or(0) % WidestAccess == 0 ||
          !From.hasLegalShape(Tried) || !Space.surelyAccepts(Tried, Sizes))
        continue;
      std::optional<Fault> Found = findMisaligned(From, Tried, Runs);
      if (!Found)
        break;
      // A kernel that reads vectors may take whole ones for granted.
      const bool MayBeGranted =
          Size % WidestVector != 0 && !Found->Main.At->Of->isScalar();
      Found->Input = Space.witness(
          Tried, Sizes, MayBeGranted ? Intent::Unstated : Intent::ComputedSize);
      return Found;
    }
  return std::nullopt;
}

} // namespace cudatidy::device
