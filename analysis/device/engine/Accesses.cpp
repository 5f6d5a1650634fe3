#include "analysis/device/engine/Accesses.h"

namespace cudatidy::device {

Value Accesses::load(const Value &Address, Slot What, const ir::Node &At) {
  record(AccessKind::Read, Address, What, At);
  Value Found = Things.peek(Address, What);
  if (Address.Region <= 0)
    return Found;
  if (R.Given.DataSample && R.Log.Regions[Address.Region].In == Space::Global &&
      Found.isUniform() && !Found.isKnown() && What.IsCount)
    return Value::known(*R.Given.DataSample);
  return std::move(Found).taintedBy(taintUnwritten(Address, What, At));
}

void Accesses::store(const Value &Address, Slot What, const Value &Stored,
                     const ir::Node &At) {
  record(AccessKind::Write, Address, What, At, Stored);
  noteStoredPointer(Address, What, Stored, At);
  Things.poke(Address, What, Stored);
}

void Accesses::initialize(const Value &Address, const ir::Type &Of,
                          const Value &Whole, const ir::Node &At) {
  if (!Address.isLocal()) {
    noteImplicitWrite(Address, At);
    noteStoredPointer(Address, Of, Whole, At);
  }
  Things.fill(Address, Of, Whole);
}

void Accesses::noteImplicitWrite(const Value &Address, const ir::Node &At) {
  if (!Address.isLocal())
    R.notePointer(PointerEvent::ImplicitWrite, Address.Region, At);
}

/// A probe keeps no contents of memory, so a pointer that goes there escapes.
void Accesses::noteStoredPointer(const Value &Address, Slot What,
                                 const Value &Stored, const ir::Node &At) {
  if (R.Given.isProbe() && !Address.isLocal() &&
      (What.IsPointer || Stored.Region))
    Things.escape(Stored, true, At);
}

void Accesses::copy(const Side &To, const Side &From, const ir::Type &Of,
                    bool Initializes) {
  record(AccessKind::Read, From.Address, From.What, From.At);
  if (Initializes)
    noteImplicitWrite(To.Address, To.At);
  else
    record(AccessKind::Write, To.Address, To.What, To.At,
           To.Address.isLocal() ? Value::vague()
                                : Things.digestOf(From.Address, Of));
  const auto Leaves = leavesOf(Of);
  if (!Leaves) {
    R.Lost.approximation(From.At, "the object has too many parts to be copied");
    if (From.Address.isLocal())
      Things.escape(From.Address, false, From.At);
    return Things.fill(To.Address, Of, Value::vague());
  }
  for (const Leaf &Part : *Leaves) {
    const Value Source = advance(From.Address, Part.Offset);
    const Value Target = advance(To.Address, Part.Offset);
    // Members after the first are often left unset on purpose.
    const Value Held =
        Things.peek(Source, *Part.Of)
            .taintedBy(Part.Offset == 0
                           ? taintUnwritten(Source, *Part.Of, From.At)
                           : Taints());
    noteStoredPointer(Target, *Part.Of, Held, To.At);
    Things.poke(Target, *Part.Of, Held);
    R.Steps += Source.Terms.width();
  }
  // Padding counts as written too.
  if (To.Address.Region > 0 && Leaves->size() > 1)
    Things.memory().markWritten(To.Address, Of.size(), R.Now.Running);
}

bool Accesses::leavesArray(const Value &Address, int64_t Size,
                           const Region &Array) const {
  if (Address.isUniform())
    return Array.excludes(Address.Terms[0], Size);
  auto IsOutside = [&](Term Offset, Guard G) {
    return G != Never && Array.excludes(Offset, Size);
  };
  return zipWith(IsOutside, Address.Terms, R.Now.Running) != false;
}

void Accesses::recordUnplaced(AccessKind Kind, const Value &Address,
                              const ir::Node &At) {
  if (Address.isLocal())
    return;
  R.notePointer(PointerEvent::UnplacedAccess, Address.Region, At, Kind);
  const bool MayBeShared =
      Address.Region == 0
          ? !R.Code.of(*R.Given.Function).SharedVariables.empty()
          : R.Log.Regions[Address.Region].In == Space::Shared;
  if (Address.IsVague && MayBeShared)
    R.Lost.gap(At, "an address that may be in shared memory is not followed");
  else
    R.Lost.approximation(At, "the address is not followed");
}

void Accesses::record(AccessKind Kind, const Value &Address, Slot What,
                      const ir::Node &At, const Value &Stored) {
  const Objects::Local *Array =
      Address.isLocal() ? Things.local(Address.Region) : nullptr;
  if ((Address.isLocal() && !(Array && Array->Bytes)) || !R.isTracing() ||
      R.Given.For == Purpose::Extremes)
    return;
  use(Address.Tainted, At, true);
  if (!Array && R.Log.Regions[Address.Region].In == Space::Global)
    use(Stored.Tainted, At, false);
  if (Address.IsVague || Address.Tainted != Taints())
    return recordUnplaced(Kind, Address, At);
  RegionId Id = Address.Region;
  if (Array) {
    // A local array cannot race, so only an access outside it is of interest.
    const Region Bounds{Space::Local, Array->Name, 0, nullptr, Array->Bytes};
    if (!leavesArray(Address, What.Size, Bounds))
      return;
    Id = Things.memory().add(Bounds);
  } else {
    R.Steps += 3 * Address.Terms.width();
  }
  R.Log.Accesses.push_back(
      {R.here(At), Kind, What.IsVolatile, R.HoldsLock, R.IsRoundDoubtful,
       Value(Address).pointingInto(Id), What.Size, Array ? 1 : What.Alignment,
       Stored, R.Now.Running, R.block(), unsigned(R.Log.Syncs.size()),
       What.Async, What.AtomicIn, R.IsSpinning});
  // Threads that wait for a flag may be ordered in ways that no barrier shows.
  R.Log.HasUnseenSignals |= R.IsSpinning && R.Log.Accesses.back().isLook();
  R.Log.BlocksCooperate |=
      Kind != AccessKind::Atomic && What.AtomicIn == Scope::Device;
}

Taints Accesses::taintUnwritten(const Value &Address, Slot What,
                                const ir::Node &At) {
  const Memory &Contents = Things.memory();
  if (Address.Region <= 0 || !Contents.mayHaveUnwritten(Address.Region) ||
      Address.IsVague || !What.HasSize || R.Given.For != Purpose::Faults)
    return {};
  R.Steps += 2 * Address.Terms.width();
  const bool IsUntouched = Contents.isUntouched(Address.Region);
  const Term None = Term::known(-1);
  const Lanes<Term> Missing = zipWith(
      [&](Term Offset) {
        if (!Offset.isKnown())
          return IsUntouched ? Offset : None;
        return Term::known(
            Contents.firstUnwritten(Address.Region, Offset.Number, What.Size)
                .value_or(-1));
      },
      Address.Terms);
  if (Missing == None)
    return {};
  R.Log.ReadsUnwritten |=
      zipWith([&](Term T, Guard G) { return !(T == None) && G != Never; },
              Missing, R.Now.Running) != false;
  return R.Log.Deferred.add(
      {TaintSource::UnwrittenMemory, R.here(At),
       Value::of(Missing).pointingInto(Address.Region), IsUntouched},
      R.Threads, [&](unsigned Thread) {
        return !(Missing[Thread] == None) &&
               isPresent(R.Facts, R.Now.Running, Thread, IsUntouched);
      });
}

// Only an update asks, and the operand of an `asm`. A variable that is set on
// some paths counts as set.
//   float sums[4];
//   for (int k = 0; k < n; ++k) sums[k % 4] += in[k];
Taints Accesses::taintUnset(const Value &Address, Slot What,
                            const ir::Node &At) {
  const Objects::Local *Own =
      Address.isLocal() ? Things.local(Address.Region) : nullptr;
  const std::optional<int64_t> Offset = Address.constant();
  if (!Own || !Own->Name || Own->MayBeSet || !Offset ||
      Own->Name->Lives != ir::Storage::Local ||
      !(Own->Of->innermost()->isArithmetic() ||
        (Own->Of->innermost()->layout().IsUserCode &&
         !Own->Of->innermost()->layout().IsUnion)) ||
      !What.HasSize || R.Given.For != Purpose::Faults || *Offset < 0 ||
      *Offset >= Own->Of->knownSize() ||
      R.Now.object(Address.Region).has(*Offset, What.Size))
    return {};
  return R.Log.Deferred.add({TaintSource::UnwrittenMemory, R.here(At),
                             Value(Address).pointingInto(Things.memory().add(
                                 {Space::Local, Own->Name})),
                             true},
                            R.Threads, [&](unsigned Thread) {
                              return R.Now.Running[Thread] != Never;
                            });
}

void Accesses::use(const Taints &Marks, const ir::Node &At, bool IsAddress) {
  if (Marks == Taints() || !R.isTracing())
    return;
  std::vector<Parting> Exited;
  llvm::copy_if(R.Parted, std::back_inserter(Exited),
                std::mem_fn(&Parting::IsExit));
  R.Log.TaintUses.push_back(
      {&At, Marks, IsAddress, R.Now.Running, std::move(Exited), R.block(),
       unsigned(R.Log.Accesses.size()), unsigned(R.Log.Syncs.size())});
}

} // namespace cudatidy::device
