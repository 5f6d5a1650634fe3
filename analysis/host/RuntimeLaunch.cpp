// The part of Runtime that launches kernels.

#include "analysis/host/Runtime.h"

namespace cudatidy::host {

using api::Role;

std::array<Value, 3> Runtime::shapeAt(const Path &P, Value Address,
                                      QualType Type) {
  std::array<Value, 3> Shape{};
  if (Address && api::isDim3(Type))
    for (auto [Axis, Field] :
         llvm::zip(Shape, Type->getAsRecordDecl()->fields()))
      Axis = Mem.read(P, R.T.member(Address, Field));
  return Shape;
}

void Runtime::launch(Path &P, LaunchCall Call) {
  const FunctionDecl *Definition = R.Unit.Code.definitionOf(Call.Kernel);
  if (Definition)
    Call.Kernel = Definition;
  Call.Stream = Queues.resolve(Call.Stream);
  Lives.use(P, Call.Stream, Call.At->Node);
  Results.relyOn(P, Call.Stream, Call.At->Node, false);
  Recorder.record(P, Call);

  Work Queued{{Call.Time, nullptr, Call.At}, {Call.Stream}};
  Queued.Kernel = Call.Kernel;
  SmallVector<std::pair<Value, PointerUse>, 8> Pointers;
  const KernelUse Unseen;
  const KernelUse &Uses = Definition ? R.Unit.Kernels.of(Definition) : Unseen;
  Queued.Prints = Uses.Prints;
  Recorder.forEachScalar(P, Call, [&](const ValueDecl *Holder, Value Held) {
    const QualType Pointee = Holder->getType()->getPointeeType();
    PointerUse Use = Uses.Pointers.lookup(Holder);
    // A member may be reached in ways that the summary does not follow.
    Use.Escapes |= Uses.LacksCode;
    Use.Escapes |= isa<FieldDecl>(Holder) && !Pointee.isNull() &&
                   !Pointee.isConstQualified();
    if (!Pointee.isNull())
      Pointers.emplace_back(Held, Use);
    else if (!Held->object())
      Queued.Numbers.push_back(Held);
  });
  // A buffer that the kernel only reads stays as it is.
  SmallVector<std::pair<Value, bool>, 8> Unfilled;
  for (auto [Address, Use] : Pointers) {
    if (Use.Certain)
      Lives.use(P, Address, Call.At->Node);
    Spaces.kernelAccess(P, Address, Use, Queued.Numbers, Call.Kernel, Call.At);
    if (Use.Certain)
      Queued.Touches.push_back({Address, nullptr, Use.Reads || Use.Atomic,
                                Use.Writes || Use.Atomic,
                                Use.Atomic && !Use.Reads && !Use.Writes});
    if (const Resource *State = P.find(Address->Root); State && !State->Filled)
      Unfilled.emplace_back(Address->Root, !Definition || Use.mayWrite());
  }
  for (const Value Argument : Call.Arguments) {
    Mem.forEachReachable(P, Argument, [&](Value Address) {
      Results.relyOn(P, Address, Call.At->Node, false);
    });
    markFilled(P, Argument);
  }
  for (auto [Buffer, MayWrite] : Unfilled)
    if (!llvm::is_contained(Unfilled, std::pair(Buffer, true)))
      P.record(Buffer).Filled = false;
    else if (R.Loops.empty())
      P.record(Buffer).OnlyWriter = Call.At;
  for (auto [Address, Use] : Pointers)
    if (Address->object() && (!Definition || Use.mayWrite()))
      Mem.overwrite(P, Address);

  Queues.enqueue(P, std::move(Queued));
  Results.launch(P, Call.At);
  Owed.launch(P, Call.At, Call.Time,
              Call.Kernel ? Call.Kernel->getNameAsString() : "", Call.Stream,
              Call.HasStatus);
}

void Runtime::launchThroughApi(Path &P, const ApiCall &Call) {
  auto TypeOf = [&](Role Which) {
    return Call.Callee->getParamDecl(*Call.Api.argument(Which))->getType();
  };
  LaunchCall Launched{Call.At, Call.Time};
  Launched.IsOnlyPath = Call.IsOnlyPath;
  Launched.HasStatus = true;
  if (const Value Kernel = Call[Role::Kernel])
    Launched.Kernel = dyn_cast_or_null<FunctionDecl>(Kernel->declaration());
  if (const Value Config = Call[Role::Config]) {
    using api::LaunchField;
    for (const LaunchField Which :
         {LaunchField::Grid, LaunchField::Block, LaunchField::SharedBytes,
          LaunchField::Stream}) {
      const FieldDecl *Field =
          api::launchField(TypeOf(Role::Config)->getPointeeType(), Which);
      if (!Field)
        return;
      const Value Place = R.T.member(Config, Field);
      if (Which <= LaunchField::Block)
        (Which == LaunchField::Grid ? Launched.Grid : Launched.Block) =
            shapeAt(P, Place, Field->getType());
      else
        (Which == LaunchField::Stream ? Launched.Stream
                                      : Launched.SharedBytes) =
            Mem.read(P, Place);
    }
  } else {
    Launched.Grid = shapeAt(P, Call[Role::Grid], TypeOf(Role::Grid));
    Launched.Block = shapeAt(P, Call[Role::Block], TypeOf(Role::Block));
    Launched.SharedBytes = Call[Role::Bytes];
    Launched.Stream = Call[Role::Stream];
  }

  // Either way, each argument is given by its address.
  const Value List = Call[Role::Arguments];
  const std::optional<unsigned> First = Call.Api.argument(Role::FirstArgument);
  const int64_t Stride = R.sizeOf(R.Unit.Context.VoidPtrTy);
  for (unsigned I = 0; Launched.Kernel && I < Launched.Kernel->getNumParams();
       ++I) {
    const Value Address =
        First  ? Call.at(*First + I)
        : List ? Mem.read(P, R.T.offset(List, R.T.integer(I * Stride)))
               : nullptr;
    if (!Address)
      break;
    const bool IsStruct =
        Launched.Kernel->getParamDecl(I)->getType()->isRecordType();
    Launched.Arguments.push_back(IsStruct ? Address : Mem.read(P, Address));
  }
  if (!Launched.Kernel)
    for (const Value Argument : Call.Arguments)
      markFilled(P, Argument);
  launch(P, std::move(Launched));
}

} // namespace cudatidy::host
