#include "analysis/device/plan/InputSearch.h"
#include "analysis/device/engine/Grid.h"
#include "analysis/device/engine/TracePrinter.h"
#include "analysis/device/plan/OpenLaunches.h"
#include "analysis/device/plan/Trials.h"

namespace cudatidy::device {

std::optional<RunSetup> TrialRunner::setUp(const Launch &From, Trial Tried,
                                           Purpose For) const {
  const std::optional<Triple> Block = blockOf(From, &Tried);
  if (!Block || isSpent())
    return std::nullopt;
  RunSetup Given{{From.Kernel, &From, *Block}, For};
  Given.Tried = std::make_shared<const Trial>(std::move(Tried));
  Given.MostSteps = budget::inputs::StepsPerRun;
  return Given;
}

std::optional<RunRecord>
TrialRunner::run(const std::optional<RunSetup> &Given) {
  if (!Given)
    return std::nullopt;
  RunRecord Record = runGrid(*Given, Code);
  Steps += Record.spent();
  // The other runs would not get to the kernel's first access either.
  if (Record.Log.End == Ending::CutOff && Record.Log.Accesses.empty() &&
      Record.Log.Reaches.empty())
    Steps += budget::inputs::StepsPerTemplate;
  if (raw_ostream *Out =
          Printer ? Printer->streamFor(DumpKind::Trace, *Given->Function)
                  : nullptr)
    printRun(*Out, *Printer, *Given, Record.Log);
  if (Record.Log.LacksCode || Record.Log.End == Ending::Trapped)
    return std::nullopt;
  return Record;
}

/// The host gives large inputs to the instance with the wider index, by a test
/// that may not be in sight:
///   if (fitsInt(input)) copy<int><<<...>>>(); else copy<int64_t><<<...>>>();
static bool hasWiderInstance(const ir::Function &Kernel,
                             ArrayRef<const ir::Function *> Instances) {
  return llvm::any_of(Instances, [&](const ir::Function *Other) {
    return llvm::any_of(llvm::zip(Kernel.Parameters, Other->Parameters),
                        [](auto Both) {
                          const ir::Type &Own = *std::get<0>(Both)->Of;
                          const ir::Type &Its = *std::get<1>(Both)->Of;
                          return Own.isInteger() && Own.Bits == 32 &&
                                 Its.isInteger() && Its.Bits == 64;
                        });
  });
}

/// Keeps one fault of a kind for a kernel: the first whose input counts.
static void keepBest(std::optional<Fault> New, std::vector<Fault> &Found) {
  if (!New)
    return;
  const auto Old = llvm::find_if(
      Found, [&](const Fault &Each) { return Each.Kind == New->Kind; });
  if (Old == Found.end())
    Found.push_back(std::move(*New));
  else if (Old->isLatent() && !New->isLatent())
    *Old = std::move(*New);
}

void InputSearch::search(const ir::Function &Kernel,
                         ArrayRef<const Launch *> Launches, Coverage &Judged) {
  if (!Kernel.IsKernel)
    return;
  auto IsSettled = [&](FaultKind Kind) {
    return llvm::any_of(Found, [&](const Fault &Each) {
      return Each.Kind == Kind && !Each.isLatent();
    });
  };
  std::vector<Launch> Open;
  SmallVector<const Launch *> Chosen =
      llvm::filter_to_vector(Launches, [](const Launch *From) {
        return !From->Space->Inputs.empty() && !hasNoBlock(*From);
      });
  if (Launches.empty() && !IsUsed) {
    Open = openLaunches(Kernel, Code.of(Kernel));
    llvm::append_range(Chosen, llvm::make_pointer_range(Open));
  }
  if (Chosen.empty())
    return;
  if (++Searched > budget::inputs::Instances || Runs.isSpent())
    return Judged.record(Shortfall::Approximation, Kernel.Loc,
                         "other instances stand for this one in the search "
                         "for an input that breaks it");
  const bool IsForSmallSizes = hasWiderInstance(Kernel, Instances);
  if (IsForSmallSizes)
    Judged.record(Shortfall::Veto, Kernel.Loc,
                  "large sizes are taken to go to the instance with 64 bits");
  for (const Launch *From :
       ArrayRef(Chosen).take_front(budget::inputs::Launches)) {
    if (Runs.isSpent())
      break;
    if (From->Site && !IsSettled(FaultKind::OutOfBounds))
      keepBest(searchRaggedSizes(*From, Runs), Found);
    if (From->Site && !IsSettled(FaultKind::Misaligned))
      keepBest(searchOddSizes(*From, Runs), Found);
    if (From->Site && !IsSettled(FaultKind::UninitializedRead))
      keepBest(searchLongTables(*From, Runs), Found);
    if (IsForSmallSizes || IsSettled(FaultKind::IndexOverflow))
      continue;
    auto [Wraps, Wide] = searchLargeSizes(*From, Runs);
    WideProduct = WideProduct ? WideProduct : Wide;
    if (Wraps && !From->Site) {
      Wraps->Under.From = nullptr;
      Wraps->Under.IsBlockGuessed = true;
    }
    keepBest(std::move(Wraps), Found);
  }
  if (Runs.isSpent() || Chosen.size() > budget::inputs::Launches)
    Judged.record(Shortfall::Approximation, Kernel.Loc,
                  "the search for an input that breaks it was cut short");
}

static bool isLatentWrap(const Fault &Each) {
  return Each.Kind == FaultKind::IndexOverflow && Each.isLatent() &&
         Each.Under.From;
}

bool InputSearch::isNarrow() const {
  return !WideProduct && llvm::any_of(Found, isLatentWrap);
}

void InputSearch::expectLargeSizes(const ir::Node &Elsewhere) {
  const Launch &From = *llvm::find_if(Found, isLatentWrap)->Under.From;
  keepBest(searchLargeSizes(From, Runs, &Elsewhere).Wrap, Found);
}

//   const int64_t row = blockIdx.x;    // In the kernels beside it.
//   const int row = blockIdx.x;    out[row * width + t] = x;
void holdToWideIndexes(llvm::MutableArrayRef<InputSearch> All) {
  const auto Wide = llvm::filter_to_vector(
      llvm::map_range(All, std::mem_fn(&InputSearch::wideProduct)),
      [](const ir::Node *Product) { return Product != nullptr; });
  if (llvm::count_if(All, std::mem_fn(&InputSearch::isNarrow)) >
      std::ptrdiff_t(Wide.size()))
    return;
  for (InputSearch &Each : All)
    if (Each.isNarrow())
      Each.expectLargeSizes(*Wide.front());
}

} // namespace cudatidy::device
