#include "analysis/host/LaunchRecorder.h"
#include "analysis/host/LaunchLimits.h"

namespace cudatidy::host {

/// How often one site is recorded, and how many members of its arguments.
constexpr size_t MaxRecords = 6;
constexpr unsigned MaxMembers = 128;

static void forEachField(const CXXRecordDecl *Class,
                         llvm::function_ref<void(const FieldDecl *)> Visit) {
  if (!Class || !Class->hasDefinition() || Class->isUnion())
    return;
  for (const CXXBaseSpecifier &Base : Class->bases())
    forEachField(Base.getType()->getAsCXXRecordDecl(), Visit);
  llvm::for_each(Class->getDefinition()->fields(), Visit);
}

LaunchRecorder::Part LaunchRecorder::takeApart(const Path &P,
                                               const LaunchCall &Call,
                                               const ValueDecl *Holder, Value V,
                                               unsigned &Budget) {
  const QualType Type = Holder->getType();
  if (!V || Type->isArrayType() || Type->isFloatingType())
    return {Holder};
  // One that is null on only some paths was left so for a length of 0.
  if (Type->isPointerType() && !V->object() && !Call.IsOnlyPath &&
      P.Known.number(V))
    return {Holder};
  if (!Type->isRecordType())
    return {Holder, V};
  Part Result{Holder};
  forEachField(Type->getAsCXXRecordDecl(), [&](const FieldDecl *Field) {
    if (Budget == 0)
      return;
    --Budget;
    const Value Place = R.T.member(V, Field);
    Result.Members.push_back(takeApart(
        P, Call, Field,
        Field->getType()->isRecordType() ? Place : Mem.read(P, Place), Budget));
  });
  return Result;
}

std::vector<LaunchRecorder::Part>
LaunchRecorder::takeApart(const Path &P, const LaunchCall &Call) {
  std::vector<Part> Result;
  unsigned Budget = MaxMembers;
  if (Call.Kernel)
    for (auto [Index, Parameter] : llvm::enumerate(Call.Kernel->parameters()))
      Result.push_back(takeApart(
          P, Call, Parameter,
          Index < Call.Arguments.size() ? Call.Arguments[Index] : nullptr,
          Budget));
  return Result;
}

void LaunchRecorder::forEachScalar(
    const Path &P, const LaunchCall &Call,
    llvm::function_ref<void(const ValueDecl *, Value)> Visit) {
  std::vector<Part> Parts = takeApart(P, Call);
  for (size_t I = 0; I < Parts.size(); ++I) {
    if (Parts[I].Held)
      Visit(Parts[I].Holder, Parts[I].Held);
    llvm::append_range(Parts, std::exchange(Parts[I].Members, {}));
  }
}

static bool isDeviceBuffer(const Path &P, Value Address) {
  const Object *Pointee = Address->object();
  return Pointee && withoutOffset(Address) == Address->Root &&
         P.find(Address->Root) &&
         (Pointee->Family == api::Family::Device ||
          Pointee->Family == api::Family::Managed ||
          Pointee->Family == api::Family::Pinned);
}

LaunchValue LaunchRecorder::describe(const Path &P, const LaunchCall &Call,
                                     const Part &Given, const Scenario &Case,
                                     Launch &Result,
                                     std::vector<Value> &Buffers) {
  constexpr unsigned AllocationAlignment = 256;
  LaunchValue Described;
  for (const Part &Member : Given.Members)
    if (LaunchValue Inner = describe(P, Call, Member, Case, Result, Buffers);
        Inner.Integer || Inner.BlockAxis || Inner.Buffer ||
        !Inner.Members.empty())
      Described.Members.emplace_back(cast<FieldDecl>(Member.Holder),
                                     std::move(Inner));
  if (!Given.Held)
    return Described;
  if (!isDeviceBuffer(P, Given.Held)) {
    Described.Integer = Case.evaluate(Given.Held);
    if (const Range Values = Case.Known.rangeOf(Given.Held); !Values.empty())
      Described.Most = Values.high();
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      if (Given.Held == Call.Block[Axis] && !Given.Held->integer())
        Described.BlockAxis = Axis;
    return Described;
  }
  const Value Root = Given.Held->Root;
  Described.Buffer = llvm::find(Buffers, Root) - Buffers.begin();
  Described.Offset = Case.evaluate(R.T.subtract(Given.Held, Root));
  if (*Described.Buffer == Buffers.size()) {
    Buffers.push_back(Root);
    const Resource &State = *P.find(Root);
    Result.Buffers.push_back(
        {dyn_cast<Expr>(Root->object()->Made->Node),
         Case.evaluateSize(State.Bytes), AllocationAlignment,
         // A captured launch runs later, perhaps after a fill.
         !State.Filled && !R.LacksCode && P.Capturing == Path::Capture::Off,
         State.FilledBytes});
  }
  return Described;
}

static bool hasChoice(Value V) {
  return V->Is == Kind::Select || llvm::any_of(V->Operands, hasChoice);
}

void LaunchRecorder::record(const Path &P, const LaunchCall &Call) {
  ScenarioRequest Request{{Call.Block.begin(), Call.Block.end()},
                          {Call.Grid.begin(), Call.Grid.end()},
                          {Call.SharedBytes}};
  llvm::hash_code Key = llvm::hash_value(Call.Kernel);
  forEachScalar(P, Call, [&](const ValueDecl *, Value Held) {
    const bool IsBuffer = isDeviceBuffer(P, Held);
    if (IsBuffer)
      Request.Sizes.push_back(P.find(Held->Root)->Bytes);
    Request.Others.push_back(IsBuffer ? R.T.subtract(Held, Held->Root) : Held);
    Key = llvm::hash_combine(Key, Held, IsBuffer && P.find(Held->Root)->Filled);
  });
  Key = llvm::hash_combine(Key, ArrayRef(Call.Block), ArrayRef(Call.Grid),
                           Call.SharedBytes);
  SmallVector<size_t, 2> &Earlier = Recorded[Call.At];
  if (R.Quiet || Earlier.size() == MaxRecords ||
      llvm::is_contained(Earlier, static_cast<size_t>(Key)))
    return;
  Earlier.push_back(Key);

  const std::vector<Part> Parts = takeApart(P, Call);
  const std::vector<Scenario> Cases = scenariosFor(Request, P.Known);
  // A number that only clamps an unknown need never be reached.
  const bool IsClamped = llvm::any_of(
      llvm::concat<const Value>(Call.Block, Call.Grid), [&](Value Axis) {
        return Axis && hasChoice(Axis) &&
               llvm::any_of(Cases, [&](const Scenario &Case) {
                 const MaybeNumber Number = Case.evaluate(Axis);
                 return !Number || Number->IsTrial;
               });
      });
  for (const Scenario &Case : Cases) {
    Launch Result{Call.Kernel, cast<Expr>(Call.At->Node), Call.At->calls()};
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      Result.Grid[Axis] = Case.evaluate(Call.Grid[Axis]);
      Result.Block[Axis] = Case.evaluate(Call.Block[Axis]);
    }

    Result.SharedBytes = Case.evaluate(Call.SharedBytes);
    if (!checkLimits(R, Call, Result, !IsClamped && !R.LacksCode) ||
        !R.Unit.Code.definitionOf(Call.Kernel))
      continue;
    std::vector<Value> Buffers;
    for (const Part &Given : Parts)
      Result.Arguments.push_back(
          describe(P, Call, Given, Case, Result, Buffers));
    for (const auto &[Unknown, Number] : Case.Trials)
      if (std::pair Trial(nameOfValue(Unknown), Number);
          !Trial.first.empty() && !llvm::is_contained(Result.Trials, Trial))
        Result.Trials.push_back(std::move(Trial));
    std::vector<Launch> &List =
        R.IsRoot ? R.Facts.Launches : R.Unit.UnrootedLaunches;
    for (auto [Index, Buffer] : llvm::enumerate(Buffers))
      if (R.IsRoot && Result.Buffers[Index].IsUninitialized)
        Unfilleds.push_back({Buffer, Call.At, List.size(), Index});
    List.push_back(std::move(Result));
  }
}

void LaunchRecorder::readBack(Value Buffer, const Site *Writer,
                              const Stmt *Copy) {
  for (const Unfilled &Each : Unfilleds)
    if (Each.Buffer == Buffer && Each.Writer == Writer)
      R.Facts.Launches[Each.Launch].Buffers[Each.Index].ReadBack =
          dyn_cast<Expr>(Copy);
}

} // namespace cudatidy::host
