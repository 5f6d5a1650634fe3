// A launcher that sizes dynamic shared memory for a table of any length means
// the table to be longer than the block at times. One pass does not fill it:
//   if (threadIdx.x < count) table[threadIdx.x] = in[threadIdx.x];
//   __syncthreads();
//   for (int k = 0; k < count; ++k) sum += table[k];

#include "analysis/device/plan/InputSearch.h"
#include "analysis/device/plan/Outcome.h"
#include "analysis/device/plan/Trials.h"

namespace cudatidy::device {

/// The reads of dynamic shared memory that nothing has written.
static std::optional<std::vector<Fault>>
unwrittenReads(const Launch &From, const Trial &Tried, TrialRunner &Runs) {
  const auto Given = Runs.setUp(From, Tried, Purpose::Faults);
  std::optional<RunRecord> Record = Runs.run(Given);
  if (!Given || !Record || Record->Log.End != Ending::Finished)
    return std::nullopt;
  std::vector<Fault> Faults = Outcome(std::move(*Record), *Given).Faults;
  llvm::erase_if(Faults, [](const Fault &Each) {
    const auto *Named = dyn_cast_or_null<ir::Variable>(Each.Object);
    return Each.Kind != FaultKind::UninitializedRead || !Named ||
           Named->Lives != ir::Storage::DynamicShared;
  });
  return Faults;
}

std::optional<Fault> searchLongTables(const Launch &From, TrialRunner &Runs) {
  constexpr int64_t OtherLengths = 64;
  const InputSpace &Space = *From.Space;
  const InputSet Length =
      Space.Code.inputsOf(From.SharedBytes.Of) & Space.where(&Input::IsChosen);
  const std::optional<Triple> Block = blockOf(From, nullptr);
  if (!Block || !llvm::has_single_bit(Length))
    return std::nullopt;
  auto ReadsUnder = [&](int64_t Number, Trial &Tried) {
    Numbers Values = roundLengths(From, OtherLengths);
    Space.assign(Values, Length, Number);
    Tried = Space.evaluate(std::move(Values));
    return From.hasLegalShape(Tried) && Space.surelyAccepts(Tried, Length) &&
                   From.SharedBytes.under(&Tried).value_or(INT64_MAX) <=
                       models::MaxSharedWithoutOptIn
               ? unwrittenReads(From, Tried, Runs)
               : std::nullopt;
  };
  Trial Long, Short;
  auto Faults = ReadsUnder(2 * threadsIn(*Block), Long);
  if (!Faults || Faults->empty())
    return std::nullopt;
  // A table that is not filled even when it is short is a matter of its own.
  if (const auto Others = ReadsUnder(WarpSize / 4, Short);
      !Others || !Others->empty())
    return std::nullopt;
  Fault &Found = Faults->front();
  Found.Input = Space.witness(Long, Length, Intent::ComputedSize);
  return std::move(Found);
}

} // namespace cudatidy::device
