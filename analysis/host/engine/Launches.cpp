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
    if (!V || Of.Is == ir::Type::Float || Of.Is == ir::Type::Opaque)
      return Result;
    if (Of.Is == ir::Type::Array)
      return splitArray(Holder, V);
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

  /// The numbers that the path has stored in a short array count as members:
  ///   shape.extents[0] = rows;
  LaunchPart splitArray(const ir::Entity *Holder, Value Address) {
    const ir::Type &Of = *Holder->Of;
    LaunchPart Result{Holder};
    if (!Of.Element->isInteger() || Of.Length > budget::host::LaunchElements)
      return Result;
    for (int64_t Index = 0; Index < Of.Length; ++Index) {
      const int64_t Offset = Index * Of.Element->size();
      const Value Held =
          R.Mem.read(P, R.T.offset(Address, R.T.integer(Offset)));
      if (Held->Is == Kind::Initial)
        continue;
      auto *Element = new (R.Facts.Arena) ir::Field;
      Element->Name = Holder->Name;
      Element->Of = Of.Element;
      Element->Parent = &Of;
      Element->Offset = Offset;
      Result.Members.push_back(split(Element, Held, 0));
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

namespace {

/// A struct in memory, whose members are read by name.
struct StructAt {
  Run &R;
  const Path &P;
  Value Address;
  const ir::Type *Of;

  StructAt operator[](StringRef Name) const {
    if (const ir::Field *Part = Of ? ir::memberNamed(*Of, Name) : nullptr)
      return {R, P, R.T.member(Address, Part), Part->Of};
    return {R, P, nullptr, nullptr};
  }
  Value read() const { return Of ? R.Mem.read(P, Address) : nullptr; }
  std::optional<int64_t> number() const {
    return Of ? P.Known.number(read()) : std::nullopt;
  }
  std::array<Value, 3> shape() const {
    return Of ? shapeAt(R, P, Address, *Of) : std::array<Value, 3>{};
  }
};

} // namespace

static void readAttribute(const StructAt &Attribute, LaunchCall &Call) {
  const std::optional<int64_t> Kind =
      Attribute[models::AttributeKindField].number();
  const StructAt Given = Attribute[models::AttributeValueField];
  if (Kind == models::DependentAttribute)
    Call.IsDependent = Given[models::DependentField].number() > 0;
  if (Kind && Kind != models::ClusterAttribute)
    return;
  std::array<unsigned, 3> Shape{};
  for (auto [Size, Axis] : llvm::zip(Shape, ArrayRef<StringRef>{"x", "y", "z"}))
    Size = std::clamp<int64_t>(
        Given[models::ClusterField][Axis].number().value_or(0), 0, UINT8_MAX);
  Call.Cluster = Kind && !llvm::is_contained(Shape, 0) ? std::optional(Shape)
                                                       : std::nullopt;
}

static void readConfiguration(const StructAt &Config, LaunchCall &Call) {
  constexpr int64_t MostAttributes = 16;
  Call.Grid = Config[models::GridField].shape();
  Call.Block = Config[models::BlockField].shape();
  Call.SharedBytes = Config[models::SharedBytesField].read();
  Call.Stream = Config[models::StreamField].read();
  const StructAt List = Config[models::AttributesField];
  const int64_t Count =
      Config[models::AttributeCountField].number().value_or(INT64_MAX);
  if (Count > MostAttributes || !List.Of || !List.Of->isPointer()) {
    Call.Cluster.reset();
    return;
  }
  Terms &T = Config.R.T;
  for (int64_t Index = 0; Index < Count; ++Index)
    readAttribute(
        {Config.R, Config.P,
         T.offset(List.read(), T.integer(Index * List.Of->Element->size())),
         List.Of->Element},
        Call);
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
    readConfiguration({R, P, Config, TypeOf(Role::Config).Element}, Call);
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
