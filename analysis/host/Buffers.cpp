#include "analysis/host/Buffers.h"
#include "analysis/host/Sizes.h"

namespace cudatidy::host {

using api::Family;
using api::Role;
using api::Space;
using Sizing = Object::Sizing;

static bool isOnDevice(Value Address) {
  const Object *Pointee = Address->object();
  return Pointee && (Pointee->Family == Family::Device ||
                     Pointee->Family == Family::Collective);
}

static bool isSymbol(Value Address) {
  const Object *Pointee = Address->object();
  return Pointee && Pointee->Variable && livesOnDevice(Pointee->Variable) &&
         !isManaged(Pointee->Variable);
}

bool Buffers::isPageable(const Path &P, Value Address) const {
  const Object *Pointee = Address->object();
  const Resource *State = P.find(Address->Root);
  if (!Pointee || (State && State->Pinned))
    return false;
  if (Pointee->Lives == Storage::Acquired)
    return Pointee->Family <= Family::NewArray;
  if (Pointee->Lives != Storage::Global)
    return true;
  // Any function may register a global, and outside CUDA its side is not
  // marked.
  const VarDecl *Variable = Pointee->Variable;
  return Variable && R.Unit.Context.getLangOpts().CUDA &&
         !R.Unit.Functions.pinsMemory() && !livesOnDevice(Variable) &&
         !isManaged(Variable) && !Variable->getType()->isDependentType();
}

Value Buffers::bytesOf(const ApiCall &Call) {
  const Value Bytes = Call[Role::Bytes];
  return Bytes && Call[Role::Count] ? R.T.multiply(Bytes, Call[Role::Count])
                                    : Bytes;
}

Sizing Buffers::sizingOf(const ApiCall &Call) {
  const Expr *Size = Call.written(Call.Api.argument(Role::Bytes));
  if (!Size)
    return Sizing::Unknown;
  const SizeSpelling Spelling =
      spellingOf(Size, Call.At->Function, R.Unit.Uses);
  if (!Spelling.Sizeofs.empty())
    return Sizing::WithSizeof;
  // A caller may have worked a parameter out in bytes.
  return Spelling.IsOpaque || Spelling.Literal != 1 || Call[Role::Count] ||
                 (Spelling.HasParameter && Call.At->Caller)
             ? Sizing::Unknown
             : Sizing::Count;
}

void Buffers::allocate(Value Id, const ApiCall &Call) {
  Id->object()->Sized = sizingOf(Call);
  if (const Expr *Into = Call.written(Call.Api.argument(Role::New)))
    if (const QualType Pointer = elementTypeOf(Into); !Pointer.isNull())
      Id->object()->Type = Pointer->getPointeeType();
}

void Buffers::hostAccess(Path &P, Value Address, const Stmt *Node) {
  // A function for both sides may only ever run on the device.
  if (isSymbol(Address) && !Address->object()->Type.isConstQualified() &&
      !runsOnDevice(R.frame().Function))
    R.report(R.Facts.SpaceErrors,
             {R.subjectOf(Address), R.here(Node),
              SpaceError::Fault::SymbolAsAddress},
             R.here(Node));
  if (!isOnDevice(Address) || !P.mayExist(Address->Root))
    return;
  // The program does not get past this, so nothing stored here is missed.
  P.record(Address->Root).Owner = Ownership::HandedOn;
  const Site *At = R.here(Node);
  R.report(R.Facts.SpaceErrors,
           {R.subjectOf(Address), At, SpaceError::Fault::DeviceOnHost},
           Address->object()->Made->seenWith(At));
}

/// The side on which \p Use must point, if that is known.
std::optional<Space> Buffers::required(const Path &P, const ApiCall &Call,
                                       const api::Access &Use) const {
  if (Use.In == Space::ByPointerMode) {
    const Resource *Handle =
        Call[Role::Handle] ? P.find(Call[Role::Handle]) : nullptr;
    const auto Mode = Handle ? P.Known.number(Handle->Mode) : std::nullopt;
    if (!Mode)
      return std::nullopt;
    return *Mode == api::DevicePointerMode ? Space::Device : Space::Host;
  }
  if (Use.In != Space::ByKind)
    return Use.In == Space::Any ? std::nullopt : std::optional(Use.In);
  const std::optional<int64_t> Kind = P.Known.number(Call[Role::Kind]);
  if (!Kind || *Kind < 0 || *Kind > 3)
    return std::nullopt;
  // The low bit of a kind is the target's side, and the next is the source's.
  return *Kind & (Use.Writes ? 1 : 2) ? Space::Device : Space::Host;
}

std::optional<api::CopyKind> Buffers::rightKind(const Path &P,
                                                const ApiCall &Call) const {
  int Kind = 0;
  for (const api::Access &Use : Call.Api.Accesses) {
    const Value Address = Call.at(Use.Argument);
    if (Use.In == Space::Symbol || isOnDevice(Address))
      Kind |= Use.Writes ? 1 : 2;
    else if (!isPageable(P, Address) &&
             !(Address->object() &&
               Address->object()->Family == Family::Pinned))
      return std::nullopt;
  }
  if (Call.Api.Accesses.size() != 2)
    return std::nullopt;
  return static_cast<api::CopyKind>(Kind);
}

bool Buffers::checkSpace(Path &P, const ApiCall &Call, const api::Access &Use) {
  using Fault = SpaceError::Fault;
  const Value Address = Call.at(Use.Argument);
  const std::optional<Space> Side = required(P, Call, Use);
  std::optional<Fault> Is;
  if (Side == Space::Symbol) {
    if (isOnDevice(Address) || isPageable(P, Address))
      Is = Fault::AddressAsSymbol;
  } else if (isSymbol(Address)) {
    Is = Fault::SymbolAsAddress;
  } else if (Side == Space::Host && isOnDevice(Address)) {
    Is = Fault::DeviceOnHost;
  } else if (Side == Space::Device && isPageable(P, Address) &&
             !(R.Unit.Functions.asksForPageableAccess() &&
               Use.In != Space::ByKind)) {
    Is = Fault::HostOnDevice;
  }
  if (!Is || !P.mayExist(Address->Root))
    return true;
  SpaceError Found{R.subjectOf(Address), Call.At, *Is, Call.Callee};
  if (Use.In == Space::ByKind && *Is != Fault::SymbolAsAddress) {
    Found.Is = Fault::CopyKind;
    Found.IsOnDevice = *Is == Fault::DeviceOnHost;
    Found.Detail = Call.written(Call.Api.argument(Role::Kind));
    Found.RightKind = rightKind(P, Call);
  }
  R.report(R.Facts.SpaceErrors, Found, Call.At, Call.At->Caller);
  return false;
}

Value Buffers::capacityOf(const Path &P, Value Root) {
  const Object *Whole = Root->object();
  if (Whole->Variable) {
    const auto Bytes = sizeInBytes(Whole->Type, R.Unit.Context);
    return Bytes && !Whole->Type->isReferenceType() ? R.T.integer(*Bytes)
                                                    : nullptr;
  }
  const Resource *State = P.find(Root);
  return State && State->Bytes ? P.Known.resolve(State->Bytes) : nullptr;
}

/// Whether \p Excess is positive whenever the unknowns of \p Capacity are.
static bool growsWith(Value Excess, Value Capacity) {
  const auto CoreOf = [](Value V) {
    return V->Is == Kind::Affine ? (*V)[0] : V;
  };
  return !Excess->integer() && CoreOf(Excess) == CoreOf(Capacity) &&
         (Excess->Is != Kind::Affine ||
          (Excess->Upper > 0 && Excess->Number >= 0)) &&
         (Capacity->Is != Kind::Affine || Capacity->Upper > 0);
}

void Buffers::checkSize(Path &P, const ApiCall &Call, const api::Access &Use) {
  const Value Address = Call.at(Use.Argument), Bytes = bytesOf(Call);
  if (!Bytes || !Address->object() || withoutOffset(Address) != Address->Root ||
      !P.mayExist(Address->Root) || P.Known.number(Bytes) == 0)
    return;
  const Object &Whole = *Address->object();
  const Value Capacity = capacityOf(P, Address->Root);
  // A length that a branch has shown to be 0 is one that nobody passes.
  if (!Capacity || (!Capacity->integer() &&
                    !P.Known.allows(R.T.less(R.T.integer(0), Capacity))))
    return;
  Value End = R.T.add(R.T.subtract(Address, Address->Root), Bytes);
  if (Use.In == Space::Symbol && Call[Role::Offset])
    End = R.T.add(End, Call[Role::Offset]);
  const Value Excess = R.T.subtract(End, Capacity);
  const Expr *Pointer = Call.written(Use.Argument);
  SizeError Found{
      R.subjectOf(Address),       Call.At,
      SizeError::Fault::TooLarge, Pointer ? elementTypeOf(Pointer) : QualType(),
      P.Known.number(End),        P.Known.number(Capacity)};
  const Range Excesses = P.Known.rangeOf(Excess);
  if (Excesses.empty() ||
      (Excesses.low() <= 0 && !growsWith(Excess, Capacity))) {
    const int64_t Each = Found.Element.isNull() ? 1 : R.sizeOf(Found.Element);
    if (Each == 1 || Capacity != R.T.multiply(End, R.T.integer(Each)) ||
        (Whole.Lives == Storage::Acquired &&
         Whole.Sized != Sizing::WithSizeof) ||
        sizingOf(Call) != Sizing::Count)
      return;
    Found.Is = SizeError::Fault::MissingSizeof;
  }
  R.report(R.Facts.SizeErrors, Found, Call.At, Call.At->Caller);
}

void Buffers::check(Path &P, const ApiCall &Call) {
  for (const api::Access &Use : Call.Api.Accesses)
    if (!Call.at(Use.Argument))
      return;
  for (const api::Access &Use : Call.Api.Accesses)
    if (checkSpace(P, Call, Use))
      checkSize(P, Call, Use);
}

void Buffers::kernelAccess(Path &P, Value Address, const PointerUse &Use,
                           ArrayRef<Value> Numbers, const FunctionDecl *Kernel,
                           const Site *At) {
  using Fault = SpaceError::Fault;
  const Object *Pointee = Address->object();
  if (!Use.Certain || !Pointee || !P.mayExist(Address->Root))
    return;
  if (isSymbol(Address) ||
      (isPageable(P, Address) && !R.Unit.Functions.asksForPageableAccess()))
    R.report(R.Facts.SpaceErrors,
             {R.subjectOf(Address), At,
              isSymbol(Address) ? Fault::SymbolAsAddress : Fault::HostOnDevice,
              Kernel, Use.Certain},
             At, At->Caller);
  // The kernel is told the same number as the allocator was.
  const Value Capacity = capacityOf(P, Address->Root);
  if (Pointee->Sized == Sizing::Count && !Pointee->Type.isNull() &&
      R.sizeOf(Pointee->Type) > 1 && llvm::is_contained(Numbers, Capacity))
    R.report(R.Facts.SizeErrors,
             {R.subjectOf(Address), Pointee->Made,
              SizeError::Fault::MissingSizeof, Pointee->Type},
             Pointee->Made, Pointee->Made->Caller);
}

bool Buffers::mayInvolveHost(const Path &P, const ApiCall &Call) {
  return Call.Api.Accesses.size() < 2 ||
         llvm::any_of(
             Call.Api.Accesses,
             [&](const api::Access &Use) {
               const std::optional<Space> Side = required(P, Call, Use);
               const Value Address = Call.at(Use.Argument);
               return Side ? *Side == Space::Host
                           : !Address || !isOnDevice(Address);
             });
}

} // namespace cudatidy::host
