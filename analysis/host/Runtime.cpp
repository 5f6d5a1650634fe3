#include "analysis/host/Runtime.h"

namespace cudatidy::host {

using api::Effect;
using api::Family;
using api::Library;
using api::Role;

Runtime::Outcome Runtime::prepare(const ApiCall &Call) {
  const api::Function &Api = Call.Api;
  Outcome Made{R.T.symbol()};
  if (Api.Status != Library::None)
    Made.Result = R.T.status(Made.Result);
  if (Api.Does != Effect::Acquire && Api.Does != Effect::Reallocate &&
      Api.Does != Effect::EndCapture)
    return Made;
  const std::optional<unsigned> Into = Api.argument(Role::New);
  StringRef Noun = api::nounFor(Api.Resource);
  if (Api.Resource == Family::Handle)
    Noun = api::nounFor(
        Call.Callee->getParamDecl(*Into)->getType()->getPointeeType());
  // What an allocator of the user's returns need not be 0 for success.
  const bool ReturnsFailure =
      Api.Status != Library::None || !Into || Api.Resource != Family::Custom;
  const Value Outcome =
      Made.Result->Is == Kind::Status ? (*Made.Result)[0] : Made.Result;
  Made.Acquired = Lives.create(Api.Resource, Noun, Call.At,
                               ReturnsFailure ? R.T.negate(Outcome) : nullptr);
  Spaces.allocate(Made.Acquired, Call);
  return Made;
}

void Runtime::markFilled(Path &P, Value V) {
  Mem.forEachReachable(P, V, [&](Value Address) {
    if (Resource *State = P.find(Address->Root)) {
      State->Filled = true;
      State->OnlyWriter = nullptr;
    } else if (!Address->object()) {
      // It may be any of the elements that its index allows.
      for (const Value Alias : Mem.aliasesOf(P, Address))
        P.record(Alias->Root).Filled = true;
    }
  });
}

/// Every argument must be live. One that the table says nothing of may be
/// written through.
void Runtime::useArguments(Path &P, const ApiCall &Call) {
  for (auto [Index, Argument] : llvm::enumerate(Call.Arguments)) {
    Results.read(P, Argument);
    const auto Position = static_cast<unsigned>(Index);
    if (Call.Api.Does == Effect::Print ||
        Call.Api.argument(Role::Old) == Position ||
        (Call.Api.Does == Effect::None &&
         Call.Api.argument(Role::Data) == Position))
      continue;
    Lives.use(P, Argument, Call.At->Node);
    if (Call.Api.argument(Role::New) == Position)
      continue;
    const api::Access *Use = llvm::find_if(Call.Api.Accesses, [&](auto &Each) {
      return Each.Argument == Position;
    });
    const bool IsAccess = Use != Call.Api.Accesses.end();
    Results.relyOn(P, Argument, Call.At->Node, IsAccess && Use->Writes);
    if (IsAccess || llvm::is_contained(Call.Api.Arguments, Position))
      continue;
    markFilled(P, Argument);
    const QualType Type = Index < Call.Callee->getNumParams()
                              ? Call.Callee->getParamDecl(Index)->getType()
                              : QualType();
    const QualType Pointee = Type.isNull() ? Type : Type->getPointeeType();
    if (!Pointee.isNull() && !Pointee.isConstQualified() &&
        (!Pointee->isIncompleteType() || Pointee->isVoidType()))
      Mem.overwrite(P, Argument);
  }
}

Value Runtime::streamOf(const Path &P, const ApiCall &Call) {
  if (Call.Api.Does != Effect::Compute || Call[Role::Stream] ||
      Call.Api.Status == Library::Runtime || Call.Api.Status == Library::Driver)
    return Queues.resolve(Call[Role::Stream]);
  const Resource *Handle =
      Call[Role::Handle] ? P.find(Call[Role::Handle]) : nullptr;
  return Handle && Handle->Stream ? Handle->Stream : R.unknown();
}

Value Runtime::acquire(Path &P, const ApiCall &Call, const Outcome &Made) {
  Value Into = Call[Role::New];
  if (Into) {
    const ParmVarDecl *Parameter =
        Call.Callee->getParamDecl(*Call.Api.argument(Role::New));
    if (const FieldDecl *Address =
            api::addressField(Parameter->getType()->getPointeeType()))
      Into = R.T.member(Into, Address);
    access(P, Into, true, Call.At->Node);
  }
  Resource &State = Lives.hold(P, Made.Acquired, Into);
  State.Bytes = Spaces.bytesOf(Call);
  State.Mode = Call[Role::Flags] ? Call[Role::Flags] : R.T.integer(0);
  State.Stream = R.T.integer(api::LegacyStream);
  if (Call.Api.Zeroes)
    Mem.resetBuffer(P, Made.Acquired, R.T.integer(0));
  // Stream-ordered memory is not there before its stream gets to it.
  if (Call[Role::Stream] && Call.Api.Resource == Family::Device)
    Queues.enqueue(P, {{Call.Time, nullptr, Call.At},
                       {streamOf(P, Call)},
                       {},
                       {{Made.Acquired, Spaces.bytesOf(Call), false, true}}});
  return Into ? Made.Result : Made.Acquired;
}

void Runtime::release(Path &P, const ApiCall &Call) {
  Value Old = Call[Role::Old];
  if (const Value Place = Call[Role::OldPlace]) {
    Old = Mem.read(P, Place);
    Mem.write(P, Place, R.T.integer(0));
  }
  if (!Old)
    return;
  if (Call.Api.Blocks)
    Queues.wait(P, nullptr, false, Call.At);
  Queues.hostRelease(P, Old, Call.At->Node);
  if (const Resource *State = P.find(Old);
      State && Call[Role::Stream] && Call.Api.Resource == Family::Device)
    Queues.enqueue(P, {{Call.Time, nullptr, Call.At},
                       {streamOf(P, Call)},
                       {},
                       {{Old, State->Bytes, false, true}}});
  Lives.release(P, Old, Call.Api.Resource, Call.At);
}

void Runtime::order(Path &P, const ApiCall &Call) {
  const Value Event = Call[Role::Event];
  switch (Call.Api.Does) {
  case Effect::Query:
    // Whoever looks at the answer waits for it, or acts on it.
    if (R.Unit.Uses.of(Call.At->Node, Call.At->Function) != Usage::Used)
      break;
    [[fallthrough]];
  case Effect::Wait:
    Queues.wait(P, Event ? Event : streamOf(P, Call), Event, Call.At);
    break;
  case Effect::RecordEvent:
    if (Event)
      Queues.recordEvent(P, Call);
    break;
  case Effect::WaitForEvent:
    if (Event)
      Queues.waitForEvent(P, streamOf(P, Call), Event);
    break;
  case Effect::ElapsedTime:
    for (const Value Each : {Call[Role::LaterEvent], Event})
      if (Each)
        Queues.elapsedTime(P, Each, Call.At);
    break;
  case Effect::Callback:
    if (const Value Data = Call[Role::Data]) {
      Work Queued{{Call.Time, nullptr, Call.At},
                  {streamOf(P, Call)},
                  {},
                  {{Data, nullptr, false, false}}};
      Queued.IsCallback = true;
      Queues.enqueue(P, std::move(Queued));
      Mem.surrender(P, Data, Ownership::Lent);
    }
    break;
  case Effect::Reset:
    Lives.resetDevice(P);
    Results.clearLastError(P);
    [[fallthrough]];
  default:
    Queues.wait(P, nullptr, false, Call.At);
  }
}

void Runtime::configure(Path &P, const ApiCall &Call) {
  const Value Handle = Call[Role::Handle], Data = Call[Role::Data];
  switch (Call.Api.Does) {
  case Effect::BeginCapture:
    P.Capturing =
        Handle ? Path::Capture::ToGivenGraph : Path::Capture::ToNewGraph;
    break;
  case Effect::Pin:
    if (Data && Data->object())
      P.record(Data->Root).Pinned = P.record(Data->Root).Registered = true;
    else if (Data)
      Mem.escapeAliases(P, Data);
    break;
  case Effect::Alias:
    if (Data && Call[Role::New]) {
      markFilled(P, Data);
      Mem.write(P, Call[Role::New], R.unknown());
    }
    break;
  case Effect::SetAttribute:
    if (const Value Kernel = Call[Role::Kernel];
        Kernel && P.Known.number(Call[Role::Kind])
                          .value_or(api::MaxDynamicSharedAttribute) ==
                      api::MaxDynamicSharedAttribute)
      R.Unit.OptedIn.insert(
          dyn_cast_or_null<FunctionDecl>(Kernel->declaration()));
    break;
  default:
    if (Handle && Call.Api.Does == Effect::SetStream)
      P.record(Handle).Stream = streamOf(P, Call);
    else if (Handle)
      P.record(Handle).Mode = Call[Role::Value];
  }
}

Value Runtime::call(Path &P, const ApiCall &Call, const Outcome &Made) {
  const api::Function &Api = Call.Api;
  Value Result = Made.Result;
  useArguments(P, Call);
  switch (Api.Does) {
  case Effect::Reallocate:
    // The old block lives on if this fails, so it is followed no further.
    if (const Value Old = Call[Role::Old])
      Mem.escape(P, Old);
    Result = acquire(P, Call, Made);
    Mem.resetBuffer(P, Made.Acquired, R.unknown());
    break;
  case Effect::EndCapture:
    acquire(P, Call, Made);
    if (std::exchange(P.Capturing, Path::Capture::Off) !=
        Path::Capture::ToNewGraph)
      Mem.escape(P, Made.Acquired);
    break;
  case Effect::Acquire:
    Result = acquire(P, Call, Made);
    break;
  case Effect::Release:
    release(P, Call);
    break;
  case Effect::None:
  case Effect::Copy:
  case Effect::Fill:
  case Effect::Compute:
    transfer(P, Call);
    break;
  case Effect::Launch:
    launchThroughApi(P, Call);
    break;
  case Effect::TakeLastError:
  case Effect::PeekLastError: {
    const bool Clears = Api.Does == Effect::TakeLastError;
    Result = R.T.status(Results.lastError(P, Call.At, (*Result)[0], Clears));
    Owed.readLastError(P, Call.At, Clears);
    break;
  }
  case Effect::WaitForDevice:
  case Effect::Wait:
  case Effect::Query:
  case Effect::RecordEvent:
  case Effect::WaitForEvent:
  case Effect::ElapsedTime:
  case Effect::Callback:
  case Effect::Reset:
    order(P, Call);
    break;
  case Effect::BeginCapture:
  case Effect::Pin:
  case Effect::Alias:
  case Effect::SetAttribute:
  case Effect::SetPointerMode:
  case Effect::SetStream:
    configure(P, Call);
    break;
  case Effect::Check:
    // It stops the program, or throws, on a failure.
    for (const Value Argument : Call.Arguments)
      if (Argument->Is == Kind::Status && P.Known.allows(R.T.negate(Argument)))
        P.Known.assume(Argument, false);
    return Result->Is == Kind::Status ? R.T.integer(0) : Result;
  case Effect::Print:
  case Effect::Exit:
    break;
  }
  if (Api.Status == Library::None)
    return Result;
  Owed.runtimeCall(P, Call.At);
  const api::Access *Written = llvm::find_if(
      Api.Accesses, [](const api::Access &Use) { return Use.Writes; });
  Results.produce(P, Result, Call.At, Call.Time, Api,
                  Written != Api.Accesses.end() ? Call.at(Written->Argument)
                                                : Made.Acquired);
  return Result;
}

void Runtime::access(Path &P, Value Address, bool Writes, const Stmt *Node) {
  const Object *Whole = Address->object();
  if (!P.Unread.empty())
    Results.relyOn(P, Address, Node, Writes);
  if (Whole && Whole->Lives <= Storage::Temporary && P.InFlight.empty())
    return;
  Lives.use(P, Address->Root, Node);
  Spaces.hostAccess(P, Address, Node);
  // A flag that is polled is meant to be shared.
  if (const auto *E = dyn_cast<Expr>(Node);
      !E || !E->getType().isVolatileQualified())
    Queues.hostAccess(P, Address, Writes, Node);
  if (Resource *State = Writes ? P.find(Address->Root) : nullptr) {
    State->Filled = true;
    State->OnlyWriter = nullptr;
  }
}

/// A status that is dropped stays dropped unless what follows is plainly there
/// to check: it is named so, and is given nothing but a message or a place.
static bool looksLikeErrorCheck(const FunctionDecl *Callee) {
  const StringRef Name = Callee ? api::plainName(Callee) : "";
  return (Name.contains_insensitive("check") ||
          Name.contains_insensitive("err")) &&
         llvm::all_of(Callee->parameters(), [](const ParmVarDecl *Each) {
           const QualType Type = Each->getType();
           return Type->isIntegerType() || Type->isReferenceType() ||
                  (Type->isPointerType() &&
                   Type->getPointeeType()->isCharType());
         });
}

void Runtime::unseenCode(Path &P, const FunctionDecl *Callee) {
  Owed.waive(P);
  Results.forget(P, looksLikeErrorCheck(Callee));
  P.InFlight.clear();
  P.LastWait = R.now();
}

void Runtime::end(Path &P, const Stmt *Node, bool EndsProgram, bool Unwound) {
  if (EndsProgram && !P.Doomed) {
    Queues.endProgram(P, Node);
    Lives.endProgram(P, Node, Unwound);
  }
  const QualType Returned = R.frame().Function->getReturnType();
  Results.end(P,
              !EndsProgram && (Returned->isVoidType() ||
                               (api::statusLibrary(Returned) != Library::None &&
                                P.Known.truth(P.Stack.back()) == false)));
  Owed.end(P, !EndsProgram);
}

} // namespace cudatidy::host
