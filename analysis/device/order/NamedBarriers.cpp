#include "analysis/device/order/NamedBarriers.h"
#include "llvm/ADT/Sequence.h"

namespace cudatidy::device {

void NamedBarriers::complete(Barrier &Of) {
  Of.Earlier = std::exchange(Of.Arrivals, {});
  Of.Released = std::exchange(Of.Gathered, {});
  Of.Arrived = 0;
  ++Of.Uses;
}

// Which use an arrival counts for must not be left to chance, so it has to come
// after all those of the use before (Sharma, Bauer and Aiken, PLDI 2015).
std::optional<Breach> NamedBarriers::check(const Barrier &Of, const Visit &By,
                                           int64_t Count) const {
  if (!Of.Arrivals.empty() && Of.Expected != Count)
    return Breach{FaultKind::CountsDisagree, By.Is, Of.Arrivals.front(), Count,
                  Of.Expected};
  for (const Part Each : Of.Arrivals)
    if (Each.Cohort == By.Is.Cohort)
      return Breach{FaultKind::EarlyArrival, By.Is, Each};
  for (const Part Each : Of.Earlier)
    if (Threads.All[Each.Cohort].First / WarpSize != By.Who.First / WarpSize &&
        !By.knowsOf(Each))
      return Breach{FaultKind::EarlyArrival, By.Is, Each};
  return std::nullopt;
}

Reply NamedBarriers::visit(const Visit &By) {
  if (const auto Own = Waiting.find(By.Is.Cohort); Own != Waiting.end()) {
    const auto [Of, Use] = Own->second;
    if (Of->Uses == Use)
      return Reply::Blocks;
    By.Known.join(Of->Released);
    Waiting.erase(Own);
    return Reply::Learns;
  }
  const std::optional<int64_t> Id = By.numberIn(By.Made.Says.Object);
  const std::optional<int64_t> Given = By.numberIn(By.Made.Says.Count);
  if (!Id || !Given || Forgotten.count(*Id))
    return Reply::Unknown;
  // A warp counts as 32 threads, also the last one of a ragged block.
  const auto All = int64_t(llvm::alignTo(Log.threads(), WarpSize));
  const int64_t Count = *Given ? *Given : All;
  Barrier &Of = ById[*Id];
  if (const std::optional<Breach> Found = check(Of, By, Count))
    return *Found;
  Of.Expected = Count;
  Of.Arrived +=
      By.Who.Size + (By.Who.First == All - WarpSize ? All - Log.threads() : 0);
  Of.Arrivals.push_back(By.Is);
  By.publishTo(Of.Gathered);
  const bool Waits = By.Made.Is != Sync::NamedArrive;
  if (Waits)
    Waiting[By.Is.Cohort] = {&Of, Of.Uses};
  if (Of.Arrived >= Count)
    complete(Of);
  return Waits ? visit(By) : Reply::Passes;
}

bool NamedBarriers::releaseExited(
    llvm::function_ref<bool(unsigned)> HasExited) {
  for (Barrier &Of : llvm::make_second_range(ById)) {
    auto IsAccountedFor = [&](unsigned Cohort) {
      return HasExited(Cohort) || llvm::any_of(Of.Arrivals, [&](Part Each) {
               return Each.Cohort == Cohort;
             });
    };
    if (!Of.Arrivals.empty() &&
        Of.Expected == int64_t(llvm::alignTo(Log.threads(), WarpSize)) &&
        llvm::all_of(llvm::seq<unsigned>(Threads.All.size()), IsAccountedFor)) {
      complete(Of);
      return true;
    }
  }
  return false;
}

Breach NamedBarriers::explain(Part Waiter) const {
  const Barrier &Of = *Waiting.at(Waiter.Cohort).first;
  return {FaultKind::MissingArrivals, Waiter, std::nullopt, Of.Expected,
          Of.Arrived};
}

void NamedBarriers::forget() {
  Waiting.clear();
  ById.clear();
  for (const unsigned Index : Threads.Events)
    if (const Sync &Made = Log.Syncs[Index]; Made.Is == Sync::NamedArrive)
      for (const Term Id : Made.Says.Object.Terms)
        Forgotten.insert(Id.Number);
}

} // namespace cudatidy::device
