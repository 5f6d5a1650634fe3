#include "analysis/device/engine/Objects.h"

namespace cudatidy::device {

/// What CUDA promises of dynamic shared memory and of the device's `malloc`.
constexpr unsigned DynamicAlignment = 16;

Value Objects::newLocal(const ir::Type &Of, const ir::Variable *Name) {
  R.Now.keep(Locals.size());
  const bool IsNamedArray =
      Name && !Name->Name.empty() && Of.Is == ir::Type::Array;
  Locals.push_back({&Of, Name, IsNamedArray ? Of.knownSize() : std::nullopt});
  return Value::startOf(-RegionId(Locals.size()));
}

void Objects::release(unsigned Count) {
  CUDA_TIDY_ASSERT(Count <= Locals.size());
  Locals.resize(Count);
  R.Now.keep(Count);
}

/// Device code cannot name a variable of the host, so a compile error has taken
/// away the memory space of one that seems to be.
static bool hasLostItsSpace(const ir::Variable &Static) {
  return Static.Lives == ir::Storage::Global && !Static.IsOnDevice &&
         !Static.IsManaged && !Static.IsStaticLocal &&
         !Static.Of->innermost()->IsConst;
}

Value Objects::addressOf(const ir::Variable &Static) {
  CUDA_TIDY_ASSERT(!Static.isInFrame());
  if (Static.Of->isReference() || hasLostItsSpace(Static))
    return Value::vague();
  // All arrays of dynamic shared memory are one.
  const bool IsDynamic = Static.Lives == ir::Storage::DynamicShared;
  RegionId &Id = StaticRegions[IsDynamic ? nullptr : &Static];
  if (Id != 0)
    return Value::startOf(Id);
  Region New{isShared(Static) ? Space::Shared : Space::Global, &Static};
  New.Alignment = IsDynamic ? DynamicAlignment : Static.Alignment;
  if (!IsDynamic)
    New.Bytes = Static.Of->knownSize();
  // A launch that gives no size at all has a fault of its own.
  if (const Launch *From = R.Given.From;
      IsDynamic && From && R.Given.extent(From->SharedBytes) > 0) {
    New.Bytes = R.Given.extent(From->SharedBytes);
    New.IsSizeTrial = !From->SharedBytes.Exact;
  }
  Id = Contents.add(New, isShared(Static) ? std::optional<int64_t>(0)
                                          : std::nullopt);
  return Value::startOf(Id);
}

Value Objects::allocate(const ir::Node &At, const Value &Bytes) {
  return Value::startOf(
      Contents.add({Space::Heap, nullptr, 0, &At, Bytes.constant(), false,
                    DynamicAlignment}));
}

// Unknown pointers are taken to point into different buffers. Those that differ
// between threads share one region, in which they are the addresses.
Value Objects::asPointer(const Value &Unknown, Region IfNew) {
  const bool IsOne = Unknown.isUniform();
  RegionId &Id = PointedRegions[IsOne ? mix(Unknown.Terms[0].digest(), 0) : 0];
  if (Id == 0)
    Id = Contents.add(IfNew);
  R.Log.Regions[Id].MayAliasAny |= IfNew.MayAliasAny;
  if (IsOne)
    return Value::startOf(Id).taintedBy(Unknown.Tainted);
  return Value::of(zipWith([](Term T) { return Term::symbol(T.digest()); },
                           Unknown.Terms))
      .pointingInto(Id)
      .taintedBy(Unknown.Tainted);
}

/// The offset, if all the running threads have the same known one.
std::optional<int64_t> Objects::commonOffset(const Value &Address) const {
  if (Address.IsVague || Address.Terms.isUniform())
    return Address.constant();
  std::optional<int64_t> Common;
  for (unsigned Thread = 0; Thread < R.Threads; ++Thread) {
    const Term Offset = Address.Terms[Thread];
    if (R.Now.Running[Thread] == Never)
      continue;
    if (!Offset.isKnown() || Common.value_or(Offset.Number) != Offset.Number)
      return std::nullopt;
    Common = Offset.Number;
  }
  return Common;
}

/// Empty unless all threads read one number of a constant.
std::optional<Value> Objects::readConstant(const Value &Address,
                                           int64_t Size) const {
  const auto *Constant =
      dyn_cast_or_null<ir::Variable>(R.Log.Regions[Address.Region].Name);
  if (!Constant || Constant->Contents.empty())
    return std::nullopt;
  const std::optional<int64_t> Offset = commonOffset(Address);
  for (const ir::ConstantPart &Part : Constant->Contents)
    if (Part.Offset == Offset && Part.Of->size() == Size)
      return Value::known(Part.Number);
  return std::nullopt;
}

/// Whether an unknown index can be followed as a function of all the cells.
static bool canBeIndexed(const LocalObject &Object) {
  return !Object.cells().empty() &&
         Object.cells().size() <= budget::device::CellsBehindIndex &&
         llvm::all_of(Object.cells(), [](const LocalObject::Cell &C) {
           return C.Held.Region == 0;
         });
}

Value Objects::readLocal(const Value &Address, int64_t Size) {
  const LocalObject &Object = R.Now.object(Address.Region);
  if (const std::optional<int64_t> Offset = commonOffset(Address))
    return Object.read(*Offset, Size);
  if (!canBeIndexed(Object))
    return Value::vague();
  Value Found = Address;
  for (const LocalObject::Cell &C : Object.cells()) {
    Found = opaque(Size, {Found, C.Held});
    R.charge(Found);
  }
  Found.Tainted = {};
  return Found;
}

void Objects::writeLocal(const Value &Address, int64_t Size,
                         const Value &Stored) {
  LocalObject &Object = R.Now.change(Address.Region);
  if (const std::optional<int64_t> Offset = commonOffset(Address))
    return Object.write(*Offset, Size, Stored);
  if (!canBeIndexed(Object) || Stored.Region)
    return Object.fill(Value::vague());
  Object.forgetRest();
  for (LocalObject::Cell &C : Object.cells()) {
    C.Held = opaque(Size, {C.Held, Address, Stored});
    C.Held.Tainted = {};
    R.charge(C.Held);
  }
}

Value Objects::peek(const Value &Address, Slot What) {
  if (Address.Region == 0)
    return Value::vague();
  if (Address.Region > 0)
    if (std::optional<Value> Constant = readConstant(Address, What.Size))
      return std::move(*Constant);
  Value Found = Address.isLocal()
                    ? readLocal(Address, What.Size)
                    : Contents.read(Address, What.Size, R.Now.Running);
  if (!Address.isLocal())
    R.Steps += 2 * Found.Terms.width();
  if (!What.IsPointer || Found.Region || Found.isKnown() || Found.IsVague)
    return Found;
  Region Unknown;
  Unknown.MayAliasAny = Address.isLocal();
  return asPointer(Found, Unknown);
}

/// Other blocks may write global memory, so only pointers are kept there. In
/// shared memory, real numbers that differ between threads seldom steer code.
static bool isWorthKeeping(const Value &Stored, Slot What, Space In) {
  return Stored.Region != 0 ||
         (In == Space::Shared &&
          (!What.IsFloat || Stored.isUniform() || Stored.Tainted != Taints()));
}

void Objects::poke(const Value &Address, Slot What, const Value &Stored) {
  if (Address.isLocal())
    return writeLocal(Address, What.Size, Stored);
  if (Address.Region == 0)
    return Contents.havocAll();
  // The threads that are not run may store anything there.
  Contents.write(
      Address, What.Size, Stored, R.Now.Running,
      !R.Given.lacksThreads() &&
          isWorthKeeping(Stored, What, R.Log.Regions[Address.Region].In));
  R.Steps += 4 * R.Threads;
  // It may be read back as an unknown pointer.
  if (Stored.Region > 0 && R.Log.Regions[Stored.Region].In == Space::Shared)
    Contents.havoc(Stored.Region);
}

void Objects::fill(const Value &Address, const ir::Type &Of,
                   const Value &Whole) {
  if (!Of.isAggregate())
    return poke(Address, Of, Whole);
  if (const Local *Array = Address.isLocal() ? local(Address.Region) : nullptr;
      Array && Array->Bytes == Of.size() && Address.constant() == 0)
    return R.Now.change(Address.Region).fill(Whole);
  if (const auto Leaves = leavesOf(Of)) {
    const bool IsSame = Whole.IsVague || Whole.constant() == 0;
    for (const Leaf &Part : *Leaves)
      poke(advance(Address, Part.Offset), *Part.Of,
           IsSame ? Whole : opaque(Part.Offset, Whole));
  } else if (Address.Region > 0) {
    Contents.write(Address, Of.size(), Value::vague(), R.Now.Running, false);
  } else {
    poke(Address, Of, Value::vague());
  }
}

Value Objects::digestOf(const Value &Address, const ir::Type &Of) {
  const auto Leaves = leavesOf(Of);
  if (!Leaves)
    return Value::vague();
  SmallVector<Value> Parts;
  for (const Leaf &Part : *Leaves) {
    Parts.push_back(peek(advance(Address, Part.Offset), *Part.Of));
    R.charge(Parts.back());
  }
  return opaque(0, Parts);
}

void Objects::escapeLocal(RegionId Id, bool MayWrite, const ir::Node &At,
                          unsigned Depth) {
  const LocalObject Before = R.Now.object(Id);
  if (MayWrite)
    R.Now.change(Id).fill(Value::vague());
  bool HasVaguePart = Before.rest() && Before.rest()->IsVague;
  for (const LocalObject::Cell &C : Before.cells()) {
    HasVaguePart |= C.Held.IsVague;
    if (C.Held.Region && Depth < budget::device::EscapeDepth)
      escape(C.Held, true, At, Depth + 1);
    else if (C.Held.Region)
      R.notePointer(PointerEvent::Escape, std::max(C.Held.Region, 0), At);
  }
  if (HasVaguePart && local(Id) && mayHoldPointer(*local(Id)->Of))
    R.notePointer(PointerEvent::Escape, 0, At);
}

void Objects::escape(const Value &Pointer, bool MayWrite, const ir::Node &At,
                     unsigned Depth) {
  if (Pointer.isLocal())
    return escapeLocal(Pointer.Region, MayWrite, At, Depth);
  if (Pointer.Region == 0 && !(Pointer.IsVague && MayWrite))
    return;
  R.notePointer(MayWrite ? PointerEvent::Escape : PointerEvent::ConstEscape,
                Pointer.Region, At);
  if (Pointer.Region == 0) {
    Contents.havocAll();
  } else if (R.Log.Regions[Pointer.Region].In == Space::Shared) {
    Contents.escape(Pointer.Region);
    R.Lost.gap(At, "shared memory is handed to code that is not followed");
  } else if (MayWrite) {
    Contents.havoc(Pointer.Region);
    R.Lost.approximation(At, "a buffer is handed to code that is not followed");
  }
}

} // namespace cudatidy::device
