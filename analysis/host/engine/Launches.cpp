#include "analysis/host/engine/Launches.h"
#include "analysis/Budgets.h"
#include "analysis/host/engine/Expressions.h"
#include "analysis/host/engine/Runtime.h"

namespace cudatidy::host {

using models::Role;

/// The three axes of the `dim3` at \p Address.
static std::array<Value, 3> shapeAt(Run &R, const Path &P, Value Address,
                                    const ir::Type &Of) {
  std::array<Value, 3> Shape{};
  if (Address && Of.IsDim3)
    for (auto [Axis, Field] : llvm::zip(Shape, Of.layout().Fields))
      Axis = R.Mem.read(P, R.T.member(Address, Field));
  return Shape;
}

namespace {

/// Takes the arguments of a launch apart, down to their scalars.
struct ArgumentSplitter {
  LaunchPart split(const ir::Entity *Holder, Value V, int64_t Offset) {
    const ir::Type &Of = *Holder->Of;
    LaunchPart Result{Holder};
    if (!V || Of.Is == ir::Type::Array || Of.Is == ir::Type::Float ||
        Of.Is == ir::Type::Opaque)
      return Result;
    // One that is null on only some paths was left so for a length of 0.
    if (Of.isPointer() && !V->object() && !Call.IsOnlyPath && P.Known.number(V))
      return Result;
    if (Of.Is != ir::Type::Record) {
      Result.Held = V;
      Result.Use.Escapes = true;
      if (Call.Effects && Result.isPointer())
        Result.Use = Call.Effects->of(Parameter, Offset);
      return Result;
    }
    for (const ir::Field *Part : Of.layout().Fields) {
      if (Budget == 0 || Of.layout().IsUnion)
        break;
      --Budget;
      const Value Place = Part->SharesAddress ? V : R.T.member(V, Part);
      Result.Members.push_back(
          split(Part, Part->Of->isAggregate() ? Place : R.Mem.read(P, Place),
                Offset + Part->Offset));
    }
    return Result;
  }

  Run &R;
  const Path &P;
  const LaunchCall &Call;
  unsigned Parameter = 0;
  unsigned Budget = budget::host::LaunchMembers;
};

} // namespace

static void listScalars(LaunchCall &Call) {
  SmallVector<const LaunchPart *, 16> Pending(
      llvm::make_pointer_range(Call.Parts));
  for (size_t I = 0; I < Pending.size(); ++I) {
    if (Pending[I]->Held)
      Call.Scalars.push_back(Pending[I]);
    llvm::append_range(Pending, llvm::make_pointer_range(Pending[I]->Members));
  }
}

static void launch(Run &R, Path &P, LaunchCall Call) {
  Call.Stream = resolveStream(R, Call.Stream);
  if (Call.Kernel) {
    if (Call.Kernel->body())
      Call.Effects = &R.Unit.EffectsOf(*Call.Kernel);
    ArgumentSplitter Splitter{R, P, Call};
    for (const auto [Index, Parameter] :
         llvm::enumerate(Call.Kernel->Parameters)) {
      Splitter.Parameter = Index;
      Call.Parts.push_back(Splitter.split(
          Parameter,
          Index < Call.Arguments.size() ? Call.Arguments[Index] : nullptr, 0));
    }
    listScalars(Call);
  }
  R.Events.onLaunch(P, Call);
  for (const LaunchPart *Each : Call.Scalars)
    if (Each->isPointer() && Each->Held->object() && Each->Use.mayWrite())
      R.Mem.overwrite(P, Each->Held);
}

void evaluateLaunch(Run &R, const Node &E, Paths &All) {
  if (E.function())
    pushAll(All, R.T.function(E.function()));
  else
    evaluate(R, *E.callee(), All);
  const ArrayRef<const Node *> Shape = E.configuration();
  for (const Node *Part : llvm::concat<const Node *const>(Shape, E.arguments()))
    if (Part)
      evaluate(R, *(*Part)[0], All);
    else
      pushAll(All, R.T.integer(0));
  const unsigned Time = R.now();
  for (Path &P : All) {
    LaunchCall Call{R.here(&E), Time};
    Call.Arguments = P.pop(E.arguments().size());
    const SmallVector<Value, 8> Given = P.pop(Shape.size());
    Call.Kernel = P.pop()->function();
    if (Shape[0] && Shape[1]) {
      Call.Grid = shapeAt(R, P, Given[0], *Shape[0]->Of);
      Call.Block = shapeAt(R, P, Given[1], *Shape[1]->Of);
    }
    Call.IsOnlyPath = All.size() == 1;
    Call.SharedBytes = Given[2];
    Call.Stream = Given[3];
    launch(R, P, std::move(Call));
    P.push(R.Start);
  }
}

static void readConfiguration(Run &R, const Path &P, Value Config,
                              const ir::Type &Of, LaunchCall &Call) {
  for (const ir::Field *Part : Of.layout().Fields) {
    const Value Place = R.T.member(Config, Part);
    if (Part->Name == models::GridField)
      Call.Grid = shapeAt(R, P, Place, *Part->Of);
    else if (Part->Name == models::BlockField)
      Call.Block = shapeAt(R, P, Place, *Part->Of);
    else if (Part->Name == models::SharedBytesField)
      Call.SharedBytes = R.Mem.read(P, Place);
    else if (Part->Name == models::StreamField)
      Call.Stream = R.Mem.read(P, Place);
  }
}

void launchThroughApi(Run &R, Path &P, const ApiCall &Through) {
  auto TypeOf = [&](Role Which) -> const ir::Type & {
    return *Through.Callee->Parameters[*Through.Api.argument(Which)]->Of;
  };
  LaunchCall Call{Through.At, Through.Time};
  Call.IsOnlyPath = Through.IsOnlyPath;
  Call.HasStatus = true;
  if (const Value Kernel = Through[Role::Kernel])
    Call.Kernel = Kernel->function();
  if (const Value Config = Through[Role::Config]) {
    readConfiguration(R, P, Config, *TypeOf(Role::Config).Element, Call);
  } else if (Through[Role::Block]) {
    Call.Grid = shapeAt(R, P, Through[Role::Grid], TypeOf(Role::Grid));
    Call.Block = shapeAt(R, P, Through[Role::Block], TypeOf(Role::Block));
    Call.SharedBytes = Through[Role::Bytes];
    Call.Stream = Through[Role::Stream];
  }

  // Either way, each argument is given by its address.
  const Value List = Through[Role::Arguments];
  const std::optional<unsigned> First =
      Through.Api.argument(Role::FirstArgument);
  for (unsigned I = 0; Call.Kernel && I < Call.Kernel->Parameters.size(); ++I) {
    const Value Address =
        First ? Through.at(*First + I)
        : List
            ? R.Mem.read(P, R.T.offset(List, R.T.integer(I * sizeof(void *))))
            : nullptr;
    if (!Address)
      break;
    Call.Arguments.push_back(Call.Kernel->Parameters[I]->Of->isAggregate()
                                 ? Address
                                 : R.Mem.read(P, Address));
  }
  if (!Call.Kernel)
    for (const Value Argument : Through.Arguments)
      R.Events.onClobber(P, Argument);
  launch(R, P, std::move(Call));
}

} // namespace cudatidy::host
