#include "analysis/host/engine/Runtime.h"
#include "analysis/host/engine/Accesses.h"
#include "analysis/host/engine/Ghosts.h"
#include "analysis/host/engine/Launches.h"
#include "analysis/host/engine/MemorySpaces.h"
#include "analysis/host/engine/Resources.h"
#include "analysis/host/engine/Scripts.h"
#include "analysis/models/DataTypes.h"

namespace cudatidy::host {

using models::Effect;
using models::Family;
using models::Library;
using models::Role;

Value resolveStream(Run &R, Value Given) {
  if (Given && Given->integer() != 0)
    return Given;
  return R.T.integer(R.Unit.Code.HasPerThreadStreams ? models::PerThreadStream
                                                     : models::LegacyStream);
}

Value streamOf(Run &R, const Path &P, const ApiCall &Call) {
  if (Call.Api.Does != Effect::Compute || Call[Role::Stream] ||
      Call.Api.Status == Library::Runtime || Call.Api.Status == Library::Driver)
    return resolveStream(R, Call[Role::Stream]);
  const Resource *Handle =
      Call[Role::Handle] ? P.find(Call[Role::Handle]) : nullptr;
  return Handle && Handle->Stream ? Handle->Stream : R.unknown();
}

Value bytesOf(Run &R, const ApiCall &Call) {
  Value Bytes = Call[Role::Bytes];
  if (const Value Type = Call[Role::Kind]; Call.Api.Status == Library::Nccl &&
                                           Type && Type->integer() &&
                                           Call[Role::Count])
    if (const int64_t Each = models::bytesOfCollectiveType(Type->Number))
      Bytes = R.T.integer(Each);
  return Bytes && Call[Role::Count] ? R.T.multiply(Bytes, Call[Role::Count])
                                    : Bytes;
}

Object::Sizing sizingOf(const ApiCall &Call) {
  const Node *Size = Call.written(Call.Api.argument(Role::Bytes));
  const ir::SizeForm Form = Size ? Size->sizeForm() : ir::SizeForm::Unknown;
  if (Form == ir::SizeForm::WithSizeof)
    return Object::Sizing::WithSizeof;
  // A caller may have worked a parameter out in bytes.
  const bool IsCount =
      Form == ir::SizeForm::Count ||
      (Form == ir::SizeForm::ParameterCount && !Call.At->Caller);
  return IsCount && !Call[Role::Count] ? Object::Sizing::Count
                                       : Object::Sizing::Unknown;
}

const ir::Type *elementTypeOf(const Node *Argument) {
  const ir::Type *Pointer = Argument ? (*Argument)[0]->Of : nullptr;
  if (!Pointer || !Pointer->isPointer())
    return nullptr;
  return Pointer->Element->Is == ir::Type::Array ? Pointer->Element->Element
                                                 : Pointer->Element;
}

/// The resource that \p Call makes on every path, if it makes one.
static Value prepareResource(Run &R, const ApiCall &Call, Value Result) {
  const models::Function &Api = Call.Api;
  if (Api.Does != Effect::Acquire && Api.Does != Effect::Reallocate &&
      Api.Does != Effect::EndCapture)
    return nullptr;
  const std::optional<unsigned> Into = Api.argument(Role::New);
  // What an allocator of the user's returns need not be 0 for success.
  const bool ReturnsFailure =
      Api.Status != Library::None || !Into || Api.Resource != Family::Custom;
  const Value Outcome = Result->Is == Kind::Status ? (*Result)[0] : Result;
  const Value Id =
      createResource(R, Api.Resource, Api.Noun, Call.At,
                     ReturnsFailure ? R.T.negate(Outcome) : nullptr);
  Object &Made = *Id->object();
  Made.Sized = sizingOf(Call);
  Made.WorksOnHost = Api.WorksOnHost;
  if (const ir::Type *Pointer = elementTypeOf(Call.written(Into));
      Pointer && Pointer->isPointer())
    Made.Type = Pointer->Element;
  return Id;
}

/// An argument that the table says nothing of may be written through.
static void changeUndescribed(Run &R, Path &P, const ApiCall &Call) {
  for (const auto [Index, Argument] : llvm::enumerate(Call.Arguments)) {
    if (Call.Api.argument(Role::Kept) == Index)
      R.Mem.escape(P, Argument);
    // A kernel's arguments are given by reference, and only copied.
    if (Index >= Call.Api.argument(Role::FirstArgument).value_or(-1))
      break;
    if (!Call.uses(Index) || Call.accessTo(Index) ||
        llvm::is_contained(Call.Api.Arguments, Index))
      continue;
    R.Events.onClobber(P, Argument);
    if (Call.Api.KeepsMembers)
      R.Mem.forEachReachable(P, Argument, [&, Whole = Argument](Value Inner) {
        if (const Object *Held = Inner->object();
            Held && Inner != Whole &&
            (models::isPageable(Held->Family) ||
             Held->Family == Family::Handle))
          R.Mem.escape(P, Inner);
      });
    const ir::Type *Pointee = Index < Call.Callee->Parameters.size()
                                  ? Call.Callee->Parameters[Index]->Of->Element
                                  : nullptr;
    if (Pointee && !Pointee->IsConst &&
        (Pointee->Is != ir::Type::Record || Pointee->layout().IsComplete))
      R.Mem.overwrite(P, Argument);
  }
}

static const ir::Type &structFilledBy(const ApiCall &Call) {
  return *Call.Callee->Parameters[*Call.Api.argument(Role::New)]->Of->Element;
}

/// Where in the struct at \p Object the resource that \p Call makes is kept.
static Value placeInStruct(Run &R, Path &P, const ApiCall &Call, Value Object) {
  const ir::Type &Of = structFilledBy(Call);
  R.Mem.resetObject(P, Object, R.unknown());
  for (const ir::Field *Part : Of.layout().Fields)
    if (!Part->IsBase && Part->Name == Call.Api.NewField)
      return R.T.member(Object, Part);
  return R.T.member(Object, Slot::Pointer);
}

/// What the user's allocator puts in a struct may be given back through a
/// field. Unless just one field can hold it, it is not followed.
///
///   pool_alloc(&lease, bytes);
///   pool_free(lease.block);
static void shareWithField(Run &R, Path &P, const ApiCall &Call, Value Place) {
  const Value Object = Call[Role::New];
  SmallVector<const ir::Field *> Pointers;
  for (const ir::Field *Part : structFilledBy(Call).layout().Fields)
    if (Part->Of->Is == ir::Type::Pointer)
      Pointers.push_back(Part);
  if (Pointers.size() == 1)
    R.Mem.write(P, R.T.member(Object, Pointers.front()), R.Mem.read(P, Place));
  else
    R.Mem.invalidate(P, Object);
}

static void acquire(Run &R, Path &P, const ApiCall &Call) {
  Value Into = Call[Role::New];
  if (Into) {
    access(R, P, Into, true, Call.At->Node);
    if (Call.Api.FillsStruct)
      Into = placeInStruct(R, P, Call, Into);
  }
  Resource &State = hold(R, P, Call.Acquired, Into);
  State.Bytes = bytesOf(R, Call);
  State.Mode = Call[Role::Flags] ? Call[Role::Flags] : R.T.integer(0);
  State.Stream = R.T.integer(models::LegacyStream);
  if (models::belongsToContext(Call.Api.Resource))
    noteDevice(R, Call.Acquired, currentDevice(R, P));
  if (Call.Api.Zeroes)
    R.Mem.resetBuffer(P, Call.Acquired, R.T.integer(0));
  if (Into && Call.Api.FillsStruct && Call.Api.NewField.empty())
    shareWithField(R, P, Call, Into);
}

static void releaseArgument(Run &R, Path &P, const ApiCall &Call) {
  Value Old = Call[Role::Old];
  if (const Value Place = Call[Role::OldPlace]) {
    Old = R.Mem.read(P, Place);
    R.Mem.write(P, Place, R.T.integer(0));
  }
  if (!Old)
    return;
  // The user's releaser may be given the struct that their allocator filled.
  if (Call.Api.Resource == Family::Custom) {
    if (const Value Held = P.Memory.find(R.T.member(Old, Slot::Pointer)))
      Old = Held;
    else if (Old->object() && Old->object()->Lives != Storage::Acquired)
      return R.Mem.invalidate(P, Old);
  }
  if (Call.Api.Blocks && !isStreamOrdered(Old))
    R.Events.onWait(P, Wait{nullptr, false, Call.At});
  R.Events.onStorageEnd(P, Old, Call.At->Node);
  release(R, P, Old, Call.Api.Resource, Call.At);
}

static void writeBuffer(Run &R, Path &P, const ApiCall &Call, Value Address) {
  const bool Clears = Call.Api.Does == Effect::Fill && Call[Role::Value] &&
                      Call[Role::Value]->integer() == 0 && !Call.isQueued() &&
                      Address->Is != Kind::Offset;
  if (!Clears)
    return R.Mem.overwrite(P, Address);
  R.Mem.forEachReachable(P, Address, [&](Value Inner) {
    if (Inner != Address)
      R.Mem.escape(P, Inner);
  });
  R.Mem.resetBuffer(P, Address, R.T.integer(0));
}

static void transfer(Run &R, Path &P, const ApiCall &Call) {
  const bool Waits = Call.isQueued() && isSynchronous(R, P, Call);
  for (const models::Access &Use : Call.Api.Accesses) {
    const Value Address = Call.at(Use.Argument);
    if (Address && Use.Writes)
      writeBuffer(R, P, Call, Address);
    else if (Address)
      // The pointers in it now have a copy that is not followed.
      R.Mem.forEachReachable(P, Address, [&](Value Inner) {
        if (Inner != Address && Inner->object())
          R.Mem.escape(P, Inner, Ownership::Lent);
      });
  }
  // Each launch of a graph allocates anew at the addresses that it gave out.
  if (Call.Api.Does == Effect::Compute && Call.Api.Accesses.empty())
    for (Resource &State : P.Resources)
      if (!State.Id->object())
        State.ReleasedAt = nullptr;
  if (Waits)
    R.Events.onWait(P, Wait{streamOf(R, P, Call), false, Call.At});
}

static void synchronize(Run &R, Path &P, const ApiCall &Call) {
  const Effect Does = Call.Api.Does;
  // Whoever looks at the answer to a query waits for it, or acts on it.
  if (Does == Effect::Query && Call.At->Node->usage() != ir::Usage::Used)
    return;
  if (Does == Effect::Reset)
    for (Resource &State : P.Resources)
      if (State.Id->object() &&
          models::belongsToContext(State.Id->object()->Family))
        State.Owner = Ownership::HandedOn;
  const Value Event = Call[Role::Event];
  const bool IsForAll = Does == Effect::Reset || Does == Effect::WaitForDevice;
  R.Events.onWait(P, Wait{IsForAll ? nullptr
                          : Event  ? Event
                                   : streamOf(R, P, Call),
                          Event != nullptr, Call.At});
}

static void configure(Run &R, Path &P, const ApiCall &Call) {
  const Value Handle = Call[Role::Handle], Data = Call[Role::Data];
  const Effect Does = Call.Api.Does;
  if (Does == Effect::BeginCapture) {
    P.Capturing =
        Handle ? Path::Capture::ToGivenGraph : Path::Capture::ToNewGraph;
  } else if (Does == Effect::Pin && Data && Data->object()) {
    P.record(Data->Root).Pinned = P.record(Data->Root).Registered = true;
  } else if (Does == Effect::Pin && Data) {
    R.Mem.escapeAliases(P, Data);
  } else if (Does == Effect::Alias && Data && Call[Role::New]) {
    R.Events.onClobber(P, Data);
    R.Mem.write(P, Call[Role::New], R.unknown());
  } else if (Does == Effect::Callback && Data) {
    R.Mem.invalidate(P, Data, Ownership::Lent);
  } else if (Does == Effect::SetDevice) {
    setCurrentDevice(R, P,
                     Call[Role::Device] ? Call[Role::Device] : R.unknown());
  } else if (Does == Effect::GetDevice && Data) {
    R.Mem.write(P, Data, currentDevice(R, P), Call.At->Node);
  } else if (Does == Effect::SetStream && Handle) {
    P.record(Handle).Stream = streamOf(R, P, Call);
  } else if (Does == Effect::SetPointerMode && Handle) {
    P.record(Handle).Mode = Call[Role::Value];
  }
}

/// Returns the call's result, which is \p Result unless it has another.
static Value takeEffect(Run &R, Path &P, const ApiCall &Call, Value Result) {
  switch (Call.Api.Does) {
  case Effect::Reallocate:
    // The old block lives on if this fails, so it is followed no further.
    if (const Value Old = Call[Role::Old])
      R.Mem.escape(P, Old);
    acquire(R, P, Call);
    R.Mem.resetBuffer(P, Call.Acquired, R.unknown());
    return Call.Acquired;
  case Effect::EndCapture:
    acquire(R, P, Call);
    if (std::exchange(P.Capturing, Path::Capture::Off) !=
        Path::Capture::ToNewGraph)
      R.Mem.escape(P, Call.Acquired);
    break;
  case Effect::Acquire:
    acquire(R, P, Call);
    return Call[Role::New] ? Result : Call.Acquired;
  case Effect::Release:
    releaseArgument(R, P, Call);
    break;
  case Effect::Launch:
    launchThroughApi(R, P, Call);
    break;
  case Effect::WaitForDevice:
  case Effect::Wait:
  case Effect::Query:
  case Effect::Reset:
    synchronize(R, P, Call);
    break;
  case Effect::Check:
    // It stops the program, or throws, on a failure.
    for (const Value Argument : Call.Arguments)
      if (Argument->Is == Kind::Status && P.Known.allows(R.T.negate(Argument)))
        P.Known.assume(Argument, false);
    return Result->Is == Kind::Status ? R.T.integer(0) : Result;
  default:
    if (Call.transfers())
      transfer(R, P, Call);
    else
      configure(R, P, Call);
  }
  return Result;
}

static void exitProgram(Run &R, Path &P, const ApiCall &Call) {
  const Value Code = Call[Role::Value];
  if (!Code)
    return;
  R.inspect(P, Code);
  // A code that nothing is known of is most likely that of a failure.
  const Range Codes = P.Known.rangeOf(Code);
  P.Doomed = P.Failing || !Codes.contains(0) || Codes.high() == Highest ||
             !P.Known.assume(Code, false);
  R.Events.onExit(P, Exit{Call.At->Node, true, false});
}

/// A checking macro may name its argument again to word a failure. Gives the
/// status of the first call if \p At is such a second one, else null.
static Value earlierStatus(Run &R, const Site *At, Value Result) {
  if (At->Node->Is != Op::Call || At->Node->Number == 0)
    return nullptr;
  const auto [First, Status] = R.MacroArgument;
  if (First && First->Node != At->Node && First->Function == At->Function &&
      First->Node->Number == At->Node->Number)
    return Status;
  R.MacroArgument = {At, Result};
  return nullptr;
}

void invokeApi(Run &R, const Call &Made, const models::Function &Api,
               Paths &All) {
  if (Api.Does == Effect::Model)
    return invokeScript(R, Made, Api, All);
  ApiCall Call{Api, Made.Callee, R.here(Made.Node), Made.Written, {}, R.now()};
  Call.IsOnlyPath = All.size() == 1;
  const bool HasStatus = Api.Status != Library::None;
  const Value Unknown = HasStatus ? R.T.status(R.T.symbol()) : R.T.symbol();
  Call.Acquired = prepareResource(R, Call, Unknown);
  const Value Earlier = earlierStatus(R, Call.At, Unknown);
  const bool IsQuery = Api.Does == Effect::Query;
  if (HasStatus)
    R.Statuses[Unknown] = {Call.At, Call.Time,
                           Api.Status == Library::Runtime && !IsQuery &&
                               !Call.readsLastError(),
                           IsQuery};

  for (Path &P : All) {
    Call.Arguments = P.pop(Made.Count);
    if (Made.HasObject)
      P.pop();
    if (Earlier && P.Known.truth(Earlier) == true) {
      P.push(Earlier);
      continue;
    }
    if (Api.Does == Effect::Exit) {
      exitProgram(R, P, Call);
      continue;
    }
    // A checking function may take its status by reference.
    for (auto [Argument, Parameter] :
         llvm::zip(Call.Arguments, Made.Callee->Parameters))
      if (Api.Does == Effect::Check && Parameter->Of->isReference())
        Argument = R.Mem.read(P, Argument);
    for (const Value Argument : Call.Arguments)
      R.inspect(P, Argument);
    R.Events.beforeCall(P, Call);
    changeUndescribed(R, P, Call);
    Value Result = takeEffect(R, P, Call, Unknown);
    R.Events.afterCall(P, Call, Result);
    if (R.MacroArgument.first == Call.At && Call.readsLastError())
      R.MacroArgument.second = Result;
    if (Made.Result)
      R.Mem.resetObject(P, Made.Result, R.unknown());
    P.push(Made.Result ? Made.Result : Result);
  }
  if (Api.Does == Effect::Exit)
    All.clear();
}

} // namespace cudatidy::host
