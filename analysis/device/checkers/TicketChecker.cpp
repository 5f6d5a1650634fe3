// The block that draws the last ticket takes the work of all others to be done:
//   partial[blockIdx.x] = sum;
//   __threadfence();
//   __syncthreads();
//   if (t == 0) isLast = atomicInc(&done, gridDim.x) == gridDim.x - 1;
// That holds only if each write is ordered before its block's ticket: by a
// barrier if another warp makes it, and by a fence.

#include "analysis/device/checkers/Checkers.h"
#include "llvm/ADT/SetOperations.h"

namespace cudatidy::device {
namespace {

class TicketChecker {
public:
  TicketChecker(Inspection &Run, const Access &Ticket, unsigned Drawer)
      : Run(Run), Log(Run.Log), Ticket(Ticket), Drawer(Drawer) {}

  void check();

private:
  bool dependsOnTicket(Guard When) const;
  const Access *useOf(const Access &Write) const;
  bool comesBetween(const Access &Write,
                    llvm::function_ref<bool(const Sync &)> Holds) const;

  Inspection &Run;
  const Trace &Log;
  const Access &Ticket;
  const unsigned Drawer;
};

} // namespace

/// The one thread of its block that updates a global counter and looks at the
/// result.
static std::optional<unsigned> drawerOf(const Trace &Log, const Access &Made) {
  if (Made.Kind != AccessKind::Atomic || !Made.isLook() || Made.IsInSpin ||
      Made.IsLocked || Made.AtomicIn != Scope::Device ||
      Made.Running.isUniform() ||
      Log.Regions[Made.Address.Region].In != Space::Global ||
      llvm::count(Made.Running, Never) + 1 != Log.threads())
    return std::nullopt;
  return llvm::find_if(Made.Running, [](Guard G) { return G != Never; }) -
         Made.Running.begin();
}

bool TicketChecker::dependsOnTicket(Guard When) const {
  return When != Never && !Run.Facts.has(When, Logic::OnVague) &&
         !llvm::set_is_subset(Run.Facts.symbolsOf(When),
                              Run.Facts.symbolsOf(Ticket.Running[Drawer]));
}

/// What only some blocks take from the buffer of \p Write after the ticket. An
/// address that comes of the ticket is a place in a queue of work.
const Access *TicketChecker::useOf(const Access &Write) const {
  for (const Access *Use = &Ticket + 1;
       Use != Log.Accesses.data() + Log.Accesses.size() &&
       Use->Block == Ticket.Block;
       ++Use) {
    ++Run.Steps;
    if (Use->Where.At == Ticket.Where.At)
      return nullptr;
    if (Use->Address.Region == Write.Address.Region &&
        Use->Kind != AccessKind::Write &&
        Use->Address.Terms[Drawer].isKnown() &&
        dependsOnTicket(Use->Running[Drawer]))
      return Use;
  }
  return nullptr;
}

bool TicketChecker::comesBetween(
    const Access &Write, llvm::function_ref<bool(const Sync &)> Holds) const {
  return llvm::any_of(
      ArrayRef(Log.Syncs).slice(Write.Syncs, Ticket.Syncs - Write.Syncs),
      [&](const Sync &Made) {
        return (Made.Is == Sync::Presumed && Made.holdsBlock()) ||
               Made.isSignal() || Holds(Made);
      });
}

void TicketChecker::check() {
  for (const Access &Write : ArrayRef(Log.Accesses.data(), &Ticket)) {
    if (Write.Block != Ticket.Block || Write.Kind == AccessKind::Read ||
        Write.Address.Region == Ticket.Address.Region ||
        Log.Regions[Write.Address.Region].In != Space::Global)
      continue;
    const bool IsFenced = comesBetween(
        Write, [](const Sync &Made) { return Made.Is == Sync::Fence; });
    const bool IsAwaited = comesBetween(Write, std::mem_fn(&Sync::holdsBlock));
    unsigned Writer = Log.threads() - 1;
    while (Writer > 0 && Write.Running[Writer] == Never)
      --Writer;
    const bool IsLate = !IsAwaited && Writer / WarpSize != Drawer / WarpSize;
    // A fence shows that the ticket is a signal. With none, only a test for one
    // certain ticket does.
    const Access *Use = IsFenced && !IsLate ? nullptr : useOf(Write);
    if (!Use ||
        (!IsFenced && (Write.mayBeFlag() ||
                       !Run.Facts.isSelective(Run.Facts.simplify(
                           Use->Running[Drawer], Ticket.Running[Drawer])))))
      continue;
    Run.Found.push_back(
        {IsLate ? FaultKind::EarlyTicket : FaultKind::UnfencedTicket,
         Log.witness(Ticket, Drawer), Log.witness(Write, Writer), Use->Where.At,
         Log.Regions[Write.Address.Region].Name});
    return;
  }
}

void checkTickets(Inspection &Run) {
  llvm::DenseSet<const ir::Node *> Done;
  for (const Access &Made : Run.Log.Accesses)
    if (const std::optional<unsigned> Drawer = drawerOf(Run.Log, Made);
        Drawer && Done.insert(Made.Where.At).second)
      TicketChecker(Run, Made, *Drawer).check();
}

} // namespace cudatidy::device
