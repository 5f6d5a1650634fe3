#include "analysis/device/engine/Interpreter.h"
#include "analysis/device/ptx/Registers.h"

namespace cudatidy::device {

using ptx::Op;

/// The bytes of a row of `ldmatrix`, and the least that a bulk copy moves.
constexpr int64_t Chunk = 16;
constexpr unsigned WarpgroupSize = 4 * WarpSize;

static Slot alignedSlot(int64_t Bytes, unsigned Alignment) {
  Slot Made(Bytes);
  Made.Alignment = Alignment;
  return Made;
}

/// That of a load, a store or an atomic.
static Slot slotOf(const Step &S) {
  const SmallVector<ptx::ScalarType, 2> Types = S.Does.types();
  const unsigned Bytes =
      llvm::bit_floor(std::max(Types.empty() ? 1 : Types.back().Bits / 8, 1U) *
                      std::max(S.Does.countAfter('v'), 1U));
  Slot Made = alignedSlot(Bytes, Bytes);
  Made.IsFloat =
      Types.empty() || !Types.back().isInteger() || S.Does.countAfter('v') > 1;
  Made.IsVolatile = S.Does.has("volatile") || S.Does.has("mmio");
  if (S.Does.Does == Op::Atomic || S.Does.Does == Op::Reduce ||
      S.Does.has("relaxed") || S.Does.has("acquire") || S.Does.has("release"))
    Made.AtomicIn = S.Does.has("cta") ? Scope::Block : Scope::Device;
  return Made;
}

static void accessMemory(const Step &S) {
  const Op Does = S.Does.Does;
  const bool HasResult = Does == Op::Load || Does == Op::Atomic;
  const Value Address = S.pointer(HasResult, S.Does.has("shared"));
  const Slot What = slotOf(S);
  if (S.Does.has("release") || S.Does.has("acq_rel"))
    S.I.Order.fence(S.At);
  if (Does == Op::Load) {
    const Value Loaded = S.I.Traced.load(Address, What, S.At);
    S.give(What.IsFloat ? Value::vague() : Loaded);
  } else if (Does == Op::Store) {
    S.I.Traced.store(Address, What, What.IsFloat ? Value::vague() : S.input(1),
                     S.At);
  } else {
    const Value Old = S.I.Atomic.update(
        Address, What, S.input(S.operands() - 1),
        {S.At, S.Does.has("cas") || S.Does.has("exch"), HasResult});
    if (HasResult)
      S.give(Old);
  }
}

// Each lane gives the address of one row, and eight rows make a matrix. The
// lanes wait for one another on both sides of the transfer.
static void accessMatrix(const Step &S) {
  const bool IsLoad = S.Does.Does == Op::LoadMatrix;
  const Value Rows = S.pointer(IsLoad, S.Does.has("shared"));
  const Slot Row = alignedSlot(Chunk, Chunk);
  S.I.Order.presume(S.At, WarpSize);
  S.I.Paths.narrow(compare(S.I.R.Facts, Predicate::Less, S.I.Library.lane(),
                           Value::known(8 * S.Does.countAfter('x')), {})
                       .Holds,
                   [&] {
                     if (IsLoad)
                       S.I.Traced.record(AccessKind::Read, Rows, Row, S.At);
                     else
                       S.I.Traced.store(Rows, Row, Value::vague(), S.At);
                   });
  S.I.Order.presume(S.At, WarpSize);
  if (IsLoad)
    S.give(Value::vague());
}

// Each sum is as undefined as the accumulator that it began with.
static void multiplyInWarp(const Step &S) {
  S.I.Order.presume(S.At, WarpSize);
  SmallVector<Taints, 8> Marks;
  if (S.operands() > 3)
    for (const ptx::Operand &Each : S.Does.Operands[3].Parts)
      Marks.push_back(S.Held.read(Each).Tainted);
  S.give(Value::vague());
  for (const auto &[Sum, Mark] : llvm::zip(S.Does.Operands[0].Parts, Marks))
    S.Held.write(Sum, Value::vague().taintedBy(Mark));
}

// A matrix is known by its descriptor, whose low bits hold where it starts.
// Only that start is followed, as a read by the first thread of the four warps.
static void multiplyInGroup(const Step &S) {
  constexpr int64_t StartMask = 0x3FFF;
  const Value Place = calculate(Operation::Remainder, S.I.Where.threadRank(),
                                Value::known(WarpgroupSize));
  Slot Start(Chunk);
  Start.Async = Queue::Multiplies;
  S.I.Order.presume(S.At, WarpSize);
  for (const size_t Index : {1, 2}) {
    if (S.Does.Operands[Index].Is == ptx::Operand::List)
      continue;
    const Value Matrix = S.I.Things.window().pointerAt(multiply(
        calculate(Operation::And, S.input(Index), Value::known(StartMask)),
        Value::known(Chunk)));
    S.I.Paths.narrow(
        compare(S.I.R.Facts, Predicate::Equal, Place, {}, {}).Holds,
        [&] { S.I.Traced.record(AccessKind::Read, Matrix, Start, S.At); });
  }
  S.give(Value::vague());
}

// A fourth operand may say how much of the source is read, which is how a copy
// stops at the edge of a matrix. The rest of the target is filled with zeros.
static void copy(const Step &S) {
  const Value To = S.pointer(0, true), From = S.pointer(1, false);
  const Value Bytes = S.input(2);
  const int64_t Size =
      std::clamp<int64_t>(Bytes.constant().value_or(1), 1, Chunk);
  const Slot What = alignedSlot(Size, llvm::bit_floor(uint64_t(Size)));
  const size_t Plain = 3 + S.Does.has("L2::cache_hint");
  const Guards ReadsAll =
      S.operands() == Plain ? Always
      : S.Does.Operands[3].Is == ptx::Operand::Register
          ? Never
          : compare(S.I.R.Facts, Predicate::Equal, S.input(3), Bytes, {}).Holds;
  S.I.Async.readSource(From, What, ReadsAll, S.At);
  S.I.Async.write(To, What, From, Queue::Copies, S.At);
}

// The shape of a tensor's tile is in its map, so only its start is followed.
static void copyInBulk(const Step &S) {
  constexpr unsigned TileAlignment = 128;
  const bool IsTensor = S.Does.Does == Op::TensorCopy;
  const Value Bytes = IsTensor ? Value::vague() : S.input(2);
  const int64_t Size = Bytes.constant().value_or(0);
  const bool HasSize = Size > 0 && llvm::isInt<32>(Size);
  Slot What =
      alignedSlot(HasSize ? Size : Chunk, IsTensor ? TileAlignment : Chunk);
  if (!S.Does.has("mbarrier")) {
    What.Async = Queue::BulkCopies;
    S.I.Traced.record(AccessKind::Read, S.pointer(1, true), What, S.At);
    // It is not known to which buffer a map leads.
    S.I.Things.escape(S.pointer(0, false), !IsTensor, S.At);
    return;
  }
  const Value To = S.pointer(0, true), From = S.pointer(1, false);
  S.I.Async.readSource(From, What, HasSize && From.Region > 0, S.At);
  S.I.Async.write(To, What, IsTensor ? Value::vague() : From, Queue::OnBarrier,
                  S.At);
  if (!HasSize && To.Region > 0)
    S.I.Things.memory().havoc(To.Region);
  S.I.Order.signal(Sync::Landing, S.At,
                   {S.pointer(IsTensor ? 2 : 3, true), Bytes});
}

static Queue queueOf(const Step &S) {
  return S.Does.Name.starts_with("wgmma") ? Queue::Multiplies
         : S.Does.has("bulk")             ? Queue::BulkCopies
                                          : Queue::Copies;
}

bool executeTransfer(const Step &S) {
  switch (S.Does.Does) {
  case Op::Load:
  case Op::Store:
  case Op::Atomic:
  case Op::Reduce:
    accessMemory(S);
    return true;
  case Op::LoadMatrix:
  case Op::StoreMatrix:
    accessMatrix(S);
    return true;
  case Op::WarpMultiply:
    multiplyInWarp(S);
    return true;
  case Op::GroupMultiply:
    multiplyInGroup(S);
    return true;
  case Op::Copy:
    copy(S);
    return true;
  case Op::BulkCopy:
  case Op::TensorCopy:
    copyInBulk(S);
    return true;
  case Op::Commit:
    S.I.Async.commit(queueOf(S), S.At);
    return true;
  case Op::WaitAll:
    S.I.Async.commit(Queue::Copies, S.At);
    S.I.Async.drain(Queue::Copies, 0, S.At);
    return true;
  case Op::WaitGroup:
    S.I.Async.drain(queueOf(S), S.input(0).constant().value_or(0), S.At);
    // Each thread of the four warps then knows that their product is done.
    if (queueOf(S) == Queue::Multiplies)
      S.I.Order.presume(S.At, WarpgroupSize);
    return true;
  default:
    return false;
  }
}

} // namespace cudatidy::device
