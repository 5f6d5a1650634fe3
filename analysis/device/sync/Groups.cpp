// A group's type does not always say what it is: a `thread_group` may be a
// block or a tile, and a `thread_block_tile<4>` may be cut from either. So an
// object of such a class holds its description, packed into a number.

#include "analysis/device/sync/Groups.h"

namespace cudatidy::device {

using models::DeviceOp;
using models::ThreadGroup;

constexpr unsigned FieldBits = 12;

static Value pack(ThreadGroup Group) {
  int64_t Bits = 0;
  for (const unsigned Field : {unsigned(Group.Kind), Group.TileSize,
                               unsigned(Group.Parent), Group.ParentSize})
    Bits = Bits << FieldBits | Field;
  return Value::known(Bits);
}

static ThreadGroup unpack(const Value &Held) {
  const std::optional<int64_t> Bits = Held.constant();
  if (Bits.value_or(0) == 0)
    return {ThreadGroup::Generic};
  auto Field = [&](unsigned Index) {
    return unsigned(
        symbolic::wrap(*Bits >> Index * FieldBits, {FieldBits, false}));
  };
  return {ThreadGroup::Extent(Field(3)), Field(2),
          ThreadGroup::Extent(Field(1)), Field(0)};
}

/// What a type says, with the blanks filled from the value \p Held.
static ThreadGroup complete(ThreadGroup OfType, ThreadGroup Held) {
  const bool LacksParent = OfType.Kind == ThreadGroup::Tile &&
                           OfType.Parent == ThreadGroup::Generic &&
                           Held.Kind == ThreadGroup::Tile &&
                           Held.TileSize == OfType.TileSize;
  return OfType.Kind == ThreadGroup::Generic || LacksParent ? Held : OfType;
}

/// Generic if nothing is known of the first argument.
static ThreadGroup firstGroupOf(const CallSite &Call) {
  if (Call.Arguments.empty() || !Call.Arguments[0].Of->Group)
    return {ThreadGroup::Generic};
  const Argument &First = Call.Arguments[0];
  return complete(*First.Of->Group,
                  unpack(First.IsAddress
                             ? Call.Things.peek(First.Held, *First.Of)
                             : First.Held));
}

std::optional<Value> Groups::call(const models::DeviceBuiltin &Does,
                                  const CallSite &Call) {
  if (Call.Gives.Group)
    return make(Does.Op, Call);
  if (!Does.TakesGroup)
    return std::nullopt;
  if (Does.StaticGroup)
    return callOn(*Does.StaticGroup, Does.Op,
                  Call.At.has(ir::HasObject) ? Call.withoutFirst() : Call);
  if (Call.Arguments.empty())
    return std::nullopt;
  return callOn(firstGroupOf(Call), Does.Op, Call.withoutFirst());
}

std::optional<Groups::Member> Groups::memberOf(const CallSite &Call) {
  const ThreadGroup Group = firstGroupOf(Call);
  if (Group.Kind != ThreadGroup::Block && Group.Kind != ThreadGroup::Tile)
    return std::nullopt;
  const std::optional<Value> Rank = number(Group, DeviceOp::GroupRank),
                             Size = number(Group, DeviceOp::GroupSize);
  if (!Rank || !Size || Size->constant() <= 0)
    return std::nullopt;
  return Member{*Rank, Size->constant().value_or(1)};
}

void Groups::synchronize(const CallSite &Call) {
  callOn(firstGroupOf(Call), DeviceOp::GroupBarrier,
         {Call.Things,
          Call.Traced,
          Call.At,
          Call.Callee,
          {},
          Call.Gives,
          Call.Result});
}

Value Groups::make(DeviceOp Op, const CallSite &Call) {
  ThreadGroup From = firstGroupOf(Call);
  if (Op == DeviceOp::Partition) {
    const int64_t Size = Call.Arguments.size() > 1
                             ? Call.input(1).constant().value_or(0)
                             : Call.Gives.Group->TileSize;
    // The tiles of some lanes of a warp are not consecutive threads.
    const bool IsRegular =
        From.Kind == ThreadGroup::Block || From.Kind == ThreadGroup::Tile;
    From = IsRegular && Size > 0 && Size <= MaxThreadsPerBlock
               ? ThreadGroup{ThreadGroup::Tile, unsigned(Size), From.Kind,
                             From.TileSize}
               : ThreadGroup{ThreadGroup::Generic};
  }
  return pack(complete(*Call.Gives.Group, From));
}

Value Groups::callOn(ThreadGroup Group, DeviceOp Op, const CallSite &Call) {
  const bool IsBlock = Group.Kind == ThreadGroup::Block;
  const bool IsGrid = Group.Kind == ThreadGroup::Grid;
  if (models::isGroupVector(Op) && (IsBlock || IsGrid))
    return Call.giveVector(
        {along(Group, Op, 0), along(Group, Op, 1), along(Group, Op, 2)});
  if (models::isGroupVector(Op) || models::isGroupNumber(Op)) {
    std::optional<Value> Known = number(Group, Op);
    return Known ? std::move(*Known) : Unknown.call(DeviceOp::Opaque, Call);
  }
  const bool IsTile = Group.Kind == ThreadGroup::Tile;
  if (Op == DeviceOp::GroupBarrier) {
    if (IsTile)
      return Warp.callOnTile(DeviceOp::WarpBarrier, Call, Group.TileSize);
    if (IsBlock) {
      Order.blockBarrier(Call.At);
      return {};
    }
    if (IsGrid) {
      Order.gridBarrier(Call.At);
      return {};
    }
    if (Group.Kind == ThreadGroup::Cluster) {
      Order.clusterBarrier(Call.At);
      return {};
    }
  }
  if (models::isWarpOperation(Op) && IsTile && Group.TileSize <= WarpSize)
    return Warp.callOnTile(Op, Call, Group.TileSize);
  return Unknown.call(Group.Kind == ThreadGroup::Active
                          ? DeviceOp::UnmodelledInWarp
                          : DeviceOp::Unmodelled,
                      Call);
}

/// Empty if it is not known.
std::optional<Value> Groups::number(ThreadGroup Group, DeviceOp Op) {
  const bool IsRank = Op == DeviceOp::GroupRank;
  const bool IsOwn = IsRank || Op == DeviceOp::GroupSize;
  if (Group.Kind == ThreadGroup::Block && IsOwn)
    return IsRank ? Where.threadRank() : Where.threadCount();
  if (Group.Kind == ThreadGroup::Grid) {
    const Value Blocks = IsRank || Op == DeviceOp::GroupBlockRank
                             ? Where.blockRank()
                             : Where.blockCount();
    return IsOwn ? add(multiply(Blocks, Where.threadCount()),
                       IsRank ? Where.threadRank() : Value())
                 : Blocks;
  }
  if (Group.Kind != ThreadGroup::Tile)
    return std::nullopt;
  const Value Size = Value::known(Group.TileSize);
  if (IsOwn)
    return IsRank ? calculate(Operation::Remainder, Where.threadRank(), Size)
                  : Size;
  const bool IsIndex = Op == DeviceOp::GroupIndexInParent;
  const std::optional<Value> InParent =
      number({Group.Parent, Group.ParentSize},
             IsIndex ? DeviceOp::GroupRank : DeviceOp::GroupSize);
  if (!InParent)
    return std::nullopt;
  return calculate(Operation::Divide,
                   advance(*InParent, IsIndex ? 0 : Group.TileSize - 1), Size);
}

/// \p Group is the block or the grid.
Value Groups::along(ThreadGroup Group, DeviceOp Op, unsigned Axis) {
  const bool IsGrid = Group.Kind == ThreadGroup::Grid;
  auto Of = [&](DeviceOp Coordinate) { return Where.along(Coordinate, Axis); };
  switch (Op) {
  case DeviceOp::GroupThreadIndex:
    return add(IsGrid
                   ? multiply(Of(DeviceOp::BlockIndex), Of(DeviceOp::BlockSize))
                   : Value(),
               Of(DeviceOp::ThreadIndex));
  case DeviceOp::GroupThreadShape:
    return multiply(IsGrid ? Of(DeviceOp::GridSize) : Value::known(1),
                    Of(DeviceOp::BlockSize));
  case DeviceOp::GroupBlockIndex:
    return Of(DeviceOp::BlockIndex);
  default:
    return Of(IsGrid ? DeviceOp::GridSize : DeviceOp::BlockSize);
  }
}

} // namespace cudatidy::device
