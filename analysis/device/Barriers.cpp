// Barriers, groups of threads and block collectives.

#include "analysis/device/Interpreter.h"

namespace cudatidy::device {

using api::DeviceOp;

constexpr unsigned WholeGrid = 2 * Sync::WholeBlock;

/// A running thread and one of \p Gone, between \p Begin and \p End, that can
/// be in those two places at once. A few from each end are tried.
std::optional<std::pair<unsigned, unsigned>>
Interpreter::findParted(const Guards &Gone, unsigned Begin, unsigned End) {
  constexpr size_t FromEachEnd = 3;
  auto Candidates = [&](const Guards &Of) {
    SmallVector<unsigned, 32> Found;
    for (unsigned Thread = Begin; Thread < End; ++Thread)
      if (Of[Thread] != Never &&
          (Found.empty() || Of[Found.back()] != Of[Thread]))
        Found.push_back(Thread);
    if (Found.size() > 2 * FromEachEnd)
      Found.erase(Found.begin() + FromEachEnd, Found.end() - FromEachEnd);
    return Found;
  };
  Steps += End - Begin;
  const auto Absent = Candidates(Gone);
  for (const unsigned Here : Candidates(Now.Running))
    for (const unsigned There : Absent)
      if (Gone[Here] != Gone[There] &&
          Facts.isPossible(Facts.both(Now.Running[Here], Gone[There])))
        return std::pair(Here, There);
  return std::nullopt;
}

void Interpreter::barrier(const Expr *At) {
  order(At, Sync::WholeBlock);
  Result.HasBlockBarrier = true;
  if (Now.Running.isUniform())
    return;
  for (const Parting &Left : Partings) {
    const FaultKind Kind = Left.IsExit ? FaultKind::ExitBeforeBarrier
                                       : FaultKind::DivergentBarrier;
    if (!isNew(Kind, Left.Where.At))
      continue;
    if (const auto Pair = findParted(Left.Gone, 0, Threads))
      report({Kind, witness(here(At), Pair->first),
              witness(Left.Where, Pair->second)},
             Left.Where.At);
  }
}

void Interpreter::order(const Stmt *At, unsigned Width) {
  if (Now.isAlive())
    Log.Syncs.push_back({At, Now.Running, Width});
}

void Interpreter::orderEverything(const Stmt *At) {
  Log.Syncs.push_back({At, Always, Sync::WholeBlock});
  Log.BlocksCooperate = true;
  Heap.blurAll();
}

/// A group is held as the number of consecutive threads that it spans.
Value Interpreter::widthOf(QualType Group, const Value &Held) {
  const std::optional<api::ThreadGroup> Known = api::threadGroupOf(Group);
  switch (Known ? Known->Kind : api::ThreadGroup::Active) {
  case api::ThreadGroup::Tile:
    return Value::known(Known->TileSize);
  case api::ThreadGroup::Block:
    return Value::known(Sync::WholeBlock);
  case api::ThreadGroup::Grid:
    return Value::known(WholeGrid + Known->IsCluster);
  case api::ThreadGroup::Generic:
    return Held;
  case api::ThreadGroup::Active:
    break;
  }
  return Value::vague();
}

Value Interpreter::groupQuery(DeviceOp Op, unsigned Width) {
  const Value Size = Value::known(Width < Sync::WholeBlock ? Width : Threads);
  if (Op == DeviceOp::GroupIndexInParent || Op == DeviceOp::GroupCountInParent)
    return calculate(BO_Div,
                     Op == DeviceOp::GroupIndexInParent
                         ? threadNumbers()
                         : Value::known(Threads + Width - 1),
                     Size, {});
  const bool IsRank = Op == DeviceOp::GroupRank;
  if (Width < WholeGrid)
    return IsRank ? calculate(BO_Rem, threadNumbers(), Size, {}) : Size;
  if (Width > WholeGrid)
    return Value::vague();
  Value Blocks = Value::known(!IsRank);
  for (const unsigned Axis : {2, 1, 0})
    Blocks = add(multiply(Blocks, coordinate(DeviceOp::GridSize, Axis)),
                 IsRank ? coordinate(DeviceOp::BlockIndex, Axis) : Value());
  return addScaled(IsRank ? threadNumbers() : Value(), Blocks, Threads);
}

Value Interpreter::callOnGroup(DeviceOp Op, const Expr *At, Arguments Passed) {
  const Argument &Group = Passed[0];
  const QualType Type =
      Group.Source && !Group.Source->getType()->isPointerType()
          ? Group.Source->IgnoreParenBaseCasts()->getType()
          : Group.Type;
  const Value Held = widthOf(
      Type, Group.IsAddress ? peek(Group.Held, Group.Type) : Group.Held);
  if (Op == DeviceOp::Partition)
    return widthOf(At->getType(),
                   Passed.size() > 1 ? inputOf(Passed[1]) : Value::vague());
  if (Op >= DeviceOp::ThreadIndex)
    return vectorOf(At->getType(),
                    {coordinate(Op, 0), coordinate(Op, 1), coordinate(Op, 2)});
  const auto Width = unsigned(Held.constant().value_or(0));
  const bool IsQuery = Op > DeviceOp::GroupBarrier;
  if (Width == 0 || (!IsQuery && Op != DeviceOp::GroupBarrier &&
                     (Width > WarpSize || Op == DeviceOp::Identity))) {
    const std::optional<api::ThreadGroup> Known = api::threadGroupOf(Type);
    const bool InWarp = Known && Known->Kind == api::ThreadGroup::Active;
    return callUnknown(IsQuery  ? DeviceOp::Opaque
                       : InWarp ? DeviceOp::UnmodelledInWarp
                                : DeviceOp::Unmodelled,
                       nullptr, At, Passed.drop_front());
  }
  if (IsQuery)
    return groupQuery(Op, Width);
  if (Op != DeviceOp::GroupBarrier)
    return callInWarp(Op, At, Passed.drop_front(), Width);
  Result.HasWarpBarrier |= Width <= WarpSize;
  if (Width < Sync::WholeBlock)
    order(At, Width);
  else
    barrier(At);
  if (Width >= WholeGrid) {
    Log.BlocksCooperate = true;
    Heap.blurGlobal();
  }
  return {};
}

/// Some thread writes the collective's storage, all wait, and others read it.
/// The object is held as the address of that storage.
Value Interpreter::callCollective(const FunctionDecl *Callee, const Expr *At,
                                  Arguments Passed) {
  if (isa<CXXConstructorDecl>(Callee))
    return Passed.empty() ? Value::vague() : Passed[0].Held;
  const Value Storage = peek(Passed[0].Held, Passed[0].Type);
  auto Touch = [&](AccessKind Kind, unsigned Only) {
    if (Storage.Region <= 0 || Threads <= WarpSize)
      return;
    const Guards Before = Now.Running;
    Now.Running = Guards::generate(Threads, [&](unsigned Thread) {
      return Thread == Only ? Before[Thread] : Never;
    });
    record(Kind, Storage, Context.CharTy, At);
    Now.Running = Before;
  };
  Touch(AccessKind::Write, 0);
  barrier(At);
  Touch(AccessKind::Read, Threads - 1);
  escape(Storage, true);
  return callUnknown(DeviceOp::Opaque, nullptr, At, Passed.drop_front());
}

/// A warp moves a whole tile, of which only the first element is followed.
Value Interpreter::callOnMatrix(DeviceOp Op, const Expr *At, Arguments Passed) {
  const bool IsLoad = Op == DeviceOp::MatrixLoad;
  order(At, WarpSize);
  if (Passed.size() > 1 && Passed[IsLoad].Type->isPointerType())
    record(IsLoad ? AccessKind::Read : AccessKind::Write, Passed[IsLoad].Held,
           Passed[IsLoad].Type->getPointeeType(), At);
  return callUnknown(DeviceOp::UnmodelledInWarp, nullptr, At, Passed);
}

} // namespace cudatidy::device
