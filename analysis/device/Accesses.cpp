// Loads and stores: enters them in the trace, and follows unwritten values to
// the place where they are used.

#include "analysis/device/Interpreter.h"

namespace cudatidy::device {

Value Interpreter::load(const Value &Address, QualType Type, const Expr *At) {
  record(AccessKind::Read, Address, Type, At);
  Value Found = peek(Address, Type);
  if (Address.Region <= 0)
    return Found;
  if (Given.DataSample && Log.Regions[Address.Region].In == Space::Global &&
      Found.isUniform() && Type->isIntegerType() && sizeOf(Context, Type) > 1)
    return Value::known(*Given.DataSample);
  return std::move(Found).taintedBy(taintUnwritten(Address, Type, At));
}

void Interpreter::store(const Value &Address, QualType Type,
                        const Value &Stored, const Expr *At) {
  record(AccessKind::Write, Address, Type, At, Stored);
  poke(Address, Type, Stored);
}

/// A side with no expression is not a place that the user wrote.
void Interpreter::copy(const Value &To, const Value &From, QualType Type,
                       const Expr *ToAt, const Expr *FromAt) {
  record(AccessKind::Read, From, Type, FromAt);
  if (!To.isLocal())
    record(AccessKind::Write, To, Type, ToAt, digestOf(From, Type));
  else
    record(AccessKind::Write, To, Type, ToAt);
  const auto Leaves = leavesOf(Context, Type);
  if (!Leaves) {
    escape(From, false);
    return fill(To, Type, Value::vague());
  }
  for (const Leaf &Part : *Leaves) {
    const Value Source = advance(From, Part.Offset);
    poke(advance(To, Part.Offset), Part.Type,
         peek(Source, Part.Type)
             .taintedBy(Part.Offset == 0
                            ? taintUnwritten(Source, Part.Type, FromAt)
                            : Taints()));
    Steps += Source.Terms.width();
  }
  // Padding counts as written too.
  if (To.Region > 0 && Leaves->size() > 1)
    Heap.markWritten(To, sizeOf(Context, Type), Now.Running);
}

static unsigned alignmentOf(const ASTContext &Context, QualType Type,
                            const Expr *At) {
  const auto *Member = dyn_cast<MemberExpr>(At->IgnoreParenImpCasts());
  // A member may be packed, and a named object is never misaligned.
  if (!hasSize(Type) ||
      (Member && Context.getDeclAlign(Member->getMemberDecl()) <
                     Context.getTypeAlignInChars(Type)))
    return 1;
  return Context.getTypeAlignInChars(Type).getQuantity();
}

void Interpreter::record(AccessKind Kind, const Value &Address, QualType Type,
                         const Expr *At, const Value &Stored) {
  if (!At || !Now.isAlive() ||
      (Address.isLocal() && (unsigned(~Address.Region) >= Locals.size() ||
                             !Locals[~Address.Region].Bytes)))
    return;
  use(Address.Tainted, At, true);
  if (Address.Region >= 0 && Log.Regions[Address.Region].In == Space::Global)
    use(Stored.Tainted, At, false);
  if (Address.Region > 0)
    if (Region &Target = Log.Regions[Address.Region];
        std::exchange(Target.MayBeNull, false))
      report({FaultKind::UncheckedAllocation, {Target.Origin}, {}, At},
             Target.Origin);
  if (Address.IsVague || Address.Tainted != Taints())
    return;
  Access Made{here(At),
              Kind,
              Type.isVolatileQualified(),
              HoldsLock,
              IsRoundDoubtful,
              Address,
              sizeOf(Context, Type),
              1,
              Stored,
              Now.Running,
              unsigned(Log.Blocks.size() - 1),
              unsigned(Log.Syncs.size())};
  if (Address.isLocal())
    return recordLocal(std::move(Made));
  Made.Alignment = alignmentOf(Context, Type, At);
  Steps += 3 * Address.Terms.width();
  Log.Accesses.push_back(std::move(Made));
}

/// A local array cannot race, so only an access outside it is of interest.
void Interpreter::recordLocal(Access Made) {
  const Region &Array = Locals[~Made.Address.Region];
  const auto IsOutside = [&](Term Offset, Guard G) {
    return G != Never && Array.excludes(Offset, Made.Size);
  };
  if (Made.Address.isUniform()
          ? !Array.excludes(Made.Address.Terms[0], Made.Size)
          : zipWith(IsOutside, Made.Address.Terms, Made.Running) == false)
    return;
  Made.Address.Region = Heap.add(Array);
  Log.Accesses.push_back(std::move(Made));
}

/// Whether \p Thread is surely here, or is kept away by no more than a length.
bool Interpreter::isHere(unsigned Thread, bool AllowLengthGuard) const {
  const Guard G = Now.Running[Thread];
  return G == Always ||
         (AllowLengthGuard && G != Never && !Now.Running.isUniform() &&
          !Facts.has(G, Logic::OnVague) && !Facts.has(G, Logic::OnEquality));
}

Taints Interpreter::taintUnwritten(const Value &Address, QualType Type,
                                   const Expr *At) {
  if (!At || Address.Region <= 0 || !Heap.mayHaveUnwritten(Address.Region) ||
      Address.IsVague || !hasSize(Type) || Given.IsForBarriers)
    return {};
  const int64_t Size = sizeOf(Context, Type);
  Steps += 2 * Address.Terms.width();
  const bool IsUntouched = Heap.isUntouched(Address.Region);
  const Term None = Term::known(-1);
  const Lanes<Term> Missing = zipWith(
      [&](Term Offset) {
        if (!Offset.isKnown())
          return IsUntouched ? Offset : None;
        return Term::known(
            Heap.firstUnwritten(Address.Region, Offset.Number, Size)
                .value_or(-1));
      },
      Address.Terms);
  if (Missing == None)
    return {};
  Result.Misfits |=
      zipWith([&](Term T, Guard G) { return !(T == None) && G != Never; },
              Missing, Now.Running) != false;
  return Doubts.add(
      {FaultKind::UninitializedRead, here(At),
       Value::of(Missing).pointingInto(Address.Region), IsUntouched},
      Threads, [&](unsigned Thread) {
        return !(Missing[Thread] == None) && isHere(Thread, IsUntouched);
      });
}

/// A value leaves the block, or serves as an address.
void Interpreter::use(const Taints &Marks, const Stmt *At, bool AsAddress) {
  if (Marks == Taints())
    return;
  for (unsigned Thread = 0; Thread < Threads; ++Thread) {
    if (!Marks[Thread] || Now.Running[Thread] == Never)
      continue;
    const Suspects::Suspect &Cause = Doubts.causeOf(Marks[Thread]);
    if ((Cause.Kind == FaultKind::IndexOverflow
             ? AsAddress
             : isHere(Thread, Cause.IsHopeless)) &&
        isNew(Cause.Kind, Cause.Where.At))
      confirm(Marks[Thread], At);
  }
}

void Interpreter::confirm(Taint Mark, const Stmt *At) {
  const Suspects::Suspect &Cause = Doubts.causeOf(Mark);
  const unsigned Thread = Suspects::threadOf(Mark);
  Fault &Found = report({Cause.Kind, witness(Cause.Where, Thread), {}, At},
                        Cause.Where.At);
  Found.Amount = Cause.Detail.Terms[Thread].Number;
  if (Cause.Kind == FaultKind::UninitializedRead)
    explainUnwritten(Found, Cause.Detail.Region, Cause.Detail.Terms[Thread]);
}

/// Looks for a thread that would have written the byte, had it been there.
void Interpreter::explainUnwritten(Fault &Found, RegionId Id, Term Offset) {
  Found.Object = Log.Regions[Id].Name;
  Found.Element = Log.Regions[Id].nameOf(Offset);
  for (const Access &Made : Log.Accesses) {
    if (Made.Block + 1 != Log.Blocks.size() || Made.Address.Region != Id ||
        Made.Kind != AccessKind::Write)
      continue;
    Found.IsPartlyWritten |= Made.Where.At != Found.Main.At;
    for (unsigned Thread = 0; Thread < Threads; ++Thread) {
      const Term Start = Made.Address.Terms[Thread];
      if (Made.Running[Thread] != Never || !Start.isKnown() ||
          uint64_t(Offset.Number) - Start.Number >= uint64_t(Made.Size))
        continue;
      Found.Other = Log.witness(Made, Thread);
      blameExit(Found, Thread);
      return;
    }
  }
}

/// Turns \p Found into a harmful exit if \p Writer returned before a barrier.
void Interpreter::blameExit(Fault &Found, unsigned Writer) {
  for (const Parting &Left : Partings) {
    if (!Left.IsExit || Left.Gone[Writer] != Always)
      continue;
    for (const Fault &Exit : Result.Faults)
      if (Exit.Kind == FaultKind::ExitBeforeBarrier &&
          Exit.Other.At == Left.Where.At) {
        Found.Kind = FaultKind::HarmfulExit;
        Found.Related = std::exchange(Found.Main.At, Exit.Main.At);
        Found.Main.Calls = Exit.Main.Calls;
        Found.Other = witness(Left.Where, Writer);
        return;
      }
  }
}

} // namespace cudatidy::device
