#include "analysis/host/engine/MemorySpaces.h"
#include "analysis/host/engine/Ghosts.h"
#include "analysis/host/engine/MemberFacts.h"

namespace cudatidy::host {

using models::Role;
using models::Space;

bool isOnDevice(Value Address) {
  return Address->object() && models::isDeviceOnly(Address->object()->Family);
}

bool isSymbol(Value Address) {
  const ir::Variable *Variable =
      Address->object() ? Address->object()->Variable : nullptr;
  return Variable && Variable->IsOnDevice && !Variable->IsManaged;
}

void noteOnHost(Run &R, Value Address) {
  remembered(R, "on host", Address) = Address;
}

void noteOnDevice(Run &R, Value Address) {
  remembered(R, "on device", Address) = Address;
}

/// The side of an unknown \p Address, as far as where it was read from shows.
static std::optional<Space> sideBySource(Run &R, Value Address) {
  Address = withoutNull(Address->Root);
  if (Address->Root->Is != Kind::Initial)
    return std::nullopt;
  if (remembered(R, "on device", Address->Root))
    return Space::Device;
  if (remembered(R, "on host", Address->Root))
    return R.Unit.Traits.pinsMemory() ? std::nullopt
                                      : std::optional(Space::Host);
  const ir::Entity *Holder = holderAt((*Address->Root)[0]);
  const Supply *Known = Holder && R.Unit.Members && Holder->Of->isPointer()
                            ? R.Unit.Members->supplyOf(*Holder)
                            : nullptr;
  if (Known && models::isDeviceOnly(Known->Described.Family))
    return Space::Device;
  if (Known && models::isPageable(Known->Described.Family))
    return Space::Host;
  return std::nullopt;
}

bool isPageable(Run &R, const Path &P, Value Address) {
  const Object *Pointee = Address->object();
  const Resource *State = P.find(Address->Root);
  if (!Pointee || (State && State->Pinned))
    return false;
  if (Pointee->Family != models::Family::None)
    return models::isPageable(Pointee->Family);
  if (Pointee->Lives != Storage::Global)
    return true;
  // Any function may register a global, and outside CUDA its side is not
  // marked.
  const ir::Variable *Variable = Pointee->Variable;
  return Variable && R.Unit.Code.IsCuda && !R.Unit.Traits.pinsMemory() &&
         !Variable->IsOnDevice && !Variable->IsManaged &&
         Variable->Of->innermost()->Is != ir::Type::Unknown;
}

bool isPinned(const Path &P, Value Address) {
  const Resource *State = P.find(Address->Root);
  return Address->object() &&
         (Address->object()->Family == models::Family::Pinned ||
          (State && State->Registered));
}

bool isStreamOrdered(Value Address) {
  const Site *Made = Address->object() ? Address->object()->Made : nullptr;
  const ir::Function *Allocator = Made ? Made->Node->function() : nullptr;
  const models::Function *Api =
      Allocator ? Allocator->description().Api : nullptr;
  return Api && models::isLinearDeviceMemory(Api->Resource) &&
         Api->argument(Role::Stream);
}

std::optional<Space> requiredSpace(const Path &P, const ApiCall &Call,
                                   const models::Access &Use) {
  if (Use.In == Space::ByPointerMode) {
    const Resource *Handle =
        Call[Role::Handle] ? P.find(Call[Role::Handle]) : nullptr;
    const auto Mode = Handle ? P.Known.number(Handle->Mode) : std::nullopt;
    if (!Mode)
      return std::nullopt;
    return *Mode == models::DevicePointerMode ? Space::Device : Space::Host;
  }
  if (Use.In != Space::ByKind)
    return Use.In == Space::Any ? std::nullopt : std::optional(Use.In);
  const std::optional<int64_t> Kind = P.Known.number(Call[Role::Kind]);
  if (!Kind || *Kind < 0 || *Kind > 3)
    return std::nullopt;
  // The low bit of a kind is the target's side, and the next is the source's.
  return *Kind & (Use.Writes ? 1 : 2) ? Space::Device : Space::Host;
}

std::optional<SpaceError::Fault> wrongSide(Run &R, const Path &P,
                                           const ApiCall &Call,
                                           const models::Access &Use) {
  using Fault = SpaceError::Fault;
  const Value Address = Call.at(Use.Argument);
  if (!P.mayExist(Address->Root))
    return std::nullopt;
  const std::optional<Space> Side = requiredSpace(P, Call, Use);
  if (!Address->object()) {
    const std::optional<Space> Is =
        Side && Use.In == Space::ByKind ? sideBySource(R, Address) : Side;
    if (!Is || Is == Side)
      return std::nullopt;
    return Is == Space::Device ? Fault::DeviceOnHost : Fault::HostOnDevice;
  }
  if (Side == Space::Symbol)
    return isOnDevice(Address) || isPageable(R, P, Address)
               ? std::optional(Fault::AddressAsSymbol)
               : std::nullopt;
  if (isSymbol(Address))
    return Fault::SymbolAsAddress;
  if (Side == Space::Host && isOnDevice(Address))
    return Fault::DeviceOnHost;
  if (Side == Space::Device && isPageable(R, P, Address) &&
      (Use.In == Space::ByKind || !R.Unit.Traits.asksForPageableAccess()))
    return Fault::HostOnDevice;
  return std::nullopt;
}

bool mayInvolveHost(const Path &P, const ApiCall &Call) {
  return Call.Api.Accesses.size() < 2 ||
         llvm::any_of(
             Call.Api.Accesses,
             [&](const models::Access &Use) {
               const std::optional<Space> Side = requiredSpace(P, Call, Use);
               const Value Address = Call.at(Use.Argument);
               return Side ? *Side == Space::Host
                           : !Address || !isOnDevice(Address);
             });
}

// As "API synchronization behavior" in the runtime's manual has it.
bool isSynchronous(Run &R, const Path &P, const ApiCall &Call) {
  if (Call.Api.Blocks && mayInvolveHost(P, Call))
    return true;
  bool IsAllOnHost = Call.Api.Does == models::Effect::Copy;
  for (const models::Access &Use : Call.Api.Accesses) {
    const Value Address = Call.at(Use.Argument);
    if (!Address)
      return false;
    const bool IsPageable = isPageable(R, P, Address);
    // A result for the host is there when the call returns.
    if (Use.Writes &&
        ((Use.In == Space::ByPointerMode &&
          requiredSpace(P, Call, Use) != Space::Device) ||
         IsPageable || (Call.Api.BlocksIfPinned && isPinned(P, Address))))
      return true;
    IsAllOnHost &= IsPageable || isPinned(P, Address) ||
                   requiredSpace(P, Call, Use) == Space::Host;
  }
  return IsAllOnHost && Call.Api.Accesses.size() == 2;
}

} // namespace cudatidy::host
