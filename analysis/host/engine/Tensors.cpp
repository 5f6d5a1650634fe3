#include "analysis/host/engine/Tensors.h"
#include "analysis/host/engine/Shapes.h"
#include "analysis/models/ClassRows.h"
#include "analysis/models/Constants.h"

namespace cudatidy::host {

using models::Family;

Value createBuffer(Run &R, const Site *Made) {
  const Value Buffer = R.create(Storage::Owned);
  Object &Described = *Buffer->object();
  Described.Family = Family::Device;
  Described.Noun = models::nounFor(Family::Device);
  Described.Made = Made;
  return Buffer;
}

/// A buffer has one family on all paths, so it is on the device only if each
/// path that has asked for it knows that.
static void noteSide(Run &R, const Path &P, Object &Buffer, Value Owner) {
  if (!Owner || P.Known.number(readGhost(R, P, Owner, Ghost::Space)) !=
                    models::DeviceSpace)
    Buffer.Family = Family::Pooled;
}

static Tensor &markAsTensor(Run &R, Object &Buffer) {
  Buffer.Noun = "tensor";
  if (!Buffer.Elements)
    Buffer.Elements = new (R.Facts.Arena) Tensor;
  return *Buffer.Elements;
}

void beginBuffer(Run &R, Path &P, Value Buffer, Value Bytes, Value Owner) {
  noteSide(R, P, *Buffer->object(), Owner);
  P.record(Buffer).Bytes = Bytes;
  R.Events.onAcquire(P, Buffer, nullptr);
}

static Value bytesOf(Run &R, Path &P, Value Object, int64_t ElementBytes) {
  Shapes Sizes(R, P);
  const Value Each = Sizes.itemSize(readGhost(R, P, Object, Ghost::Type));
  // Asking for elements of another type throws.
  if (const Value Fits = R.T.equal(Each, R.T.integer(ElementBytes));
      ElementBytes && P.Known.allows(Fits))
    P.Known.assume(Fits, true);
  return R.T.multiply(Sizes.count(readGhost(R, P, Object, Ghost::Shape)),
                      ElementBytes ? R.T.integer(ElementBytes) : Each);
}

// A tensor that is made with no elements stands for none, or is there to be
// resized:
//
//   at::Tensor sums = at::empty({0}, x.options());
//   at::sum_out(sums, x, 0);
void beginStorage(Run &R, Path &P, Value Buffer, Value Object, Value Source) {
  Tensor &Made = markAsTensor(R, *Buffer->object());
  // `contiguous()` is sure to copy only some of what a caller may pass.
  if (Source && readGhost(R, P, Source, Ghost::Pointer) ==
                    readGhost(R, P, Object, Ghost::Pointer))
    Made.MayBeShared |=
        !R.Unit.Traits.hasUnseenCallers(R.Entry) ||
        !parameterBehind(R, readGhost(R, P, Source, Ghost::Contiguous));
  const Value Bytes = bytesOf(R, P, Object, 0);
  if (Bytes->integer() == 0)
    return R.Mem.write(P, R.T.member(Object, slotOf(Ghost::Shape)),
                       R.unknown());
  beginBuffer(R, P, Buffer, Bytes, Object);
}

/// The buffer of a tensor that was not made in sight is made when it is first
/// asked for. It lasts as long as the entry.
static Value bufferBehind(Run &R, Value Pointer) {
  if (Pointer->object())
    return Pointer;
  Value &Buffer = remembered(R, "buffer", Pointer);
  if (!Buffer) {
    Buffer = R.create(Storage::Global);
    Object &Described = *Buffer->object();
    Described.Family = Family::Device;
    Described.Holder = Pointer->Is == Kind::Initial ? (*Pointer)[0] : nullptr;
    markAsTensor(R, Described).Parameter = parameterBehind(R, Pointer);
  }
  return Buffer;
}

Value dataOf(Run &R, Path &P, Value Object, int64_t ElementBytes,
             const Site *At) {
  auto Read = [&](Ghost Field) { return readGhost(R, P, Object, Field); };
  // An undefined tensor gives null or throws.
  if (Read(Ghost::Defined)->integer() == 0)
    return R.unknown();
  const Value Buffer = bufferBehind(R, Read(Ghost::Pointer));
  symbolic::Object &Described = *Buffer->object();
  noteSide(R, P, Described, Object);
  if (!Described.Made)
    Described.Made = At;
  Tensor &Known = markAsTensor(R, Described);
  Known.Space = Read(Ghost::Space);
  Known.Device = Read(Ghost::Device);
  Known.Type = Read(Ghost::Type);
  // A typed access throws on another type, so no kernel is given that:
  //   AT_DISPATCH_FLOATING_TYPES(..., x.data_ptr<float>() ...)
  if (const std::optional<int64_t> Type = P.Known.number(Known.Type))
    if (const models::ScalarType *Held = models::findScalarType(*Type);
        Held && ElementBytes && Held->Bytes != ElementBytes)
      Known.Type = R.unknown();
  Known.Contiguous = Read(Ghost::Contiguous);
  Known.Taken = At;
  const Value Bytes = bytesOf(R, P, Object, ElementBytes);
  P.record(Buffer->Root).Bytes = Known.IsStrided ? nullptr : Bytes;
  return Buffer;
}

void readLayout(Run &R, Path &P, Value Object, bool ReadsStrides) {
  const Value Buffer = bufferBehind(R, readGhost(R, P, Object, Ghost::Pointer));
  Tensor *Known = tensorAt(Buffer);
  if (!Known)
    return;
  Known->IsLayoutRead = true;
  if (!ReadsStrides ||
      P.Known.truth(readGhost(R, P, Object, Ghost::Contiguous)) == true)
    return;
  Known->IsStrided = true;
  if (Resource *State = P.find(Buffer->Root))
    State->Bytes = nullptr;
}

void fillAccessor(Run &R, Path &P, Value Accessor, const ir::Type &Class,
                  Value Object) {
  const ir::Field *Sizes = ir::memberNamed(Class, models::AccessorSizes),
                  *Strides = ir::memberNamed(Class, models::AccessorStrides);
  if (!Sizes || !Strides || !Sizes->Of->Length)
    return;
  const int64_t Rank = *Sizes->Of->Length, Width = Sizes->Of->Element->size();
  const Value Shape = readGhost(R, P, Object, Ghost::Shape);
  Shapes Axes(R, P);
  // The call throws for another rank, or for more elements than it can index.
  auto Require = [&](Value Condition) {
    if (P.Known.allows(Condition))
      P.Known.assume(Condition, true);
  };
  Require(R.T.equal(Axes.rank(Shape), R.T.integer(Rank)));
  Value Stride = R.T.integer(1);
  for (int64_t Axis = Rank - 1; Axis >= 0; --Axis) {
    const Value Size = Axes.size(Shape, R.T.integer(Axis));
    for (const auto &[List, Held] : {std::pair(Sizes, Size), {Strides, Stride}})
      R.Mem.write(
          P, R.T.offset(R.T.member(Accessor, List), R.T.integer(Axis * Width)),
          R.bounded(P, Held));
    Stride = R.T.multiply(Stride, Size);
  }
  if (Sizes->Of->Element->Bits != 32)
    return;
  // PyTorch's limit on the count states no bound on one size.
  if (const Range Before = P.Known.rangeOf(Stride);
      !Before.empty() && Before.high() == Highest)
    remembered(R, LimitedByLibrary, Stride) = Stride;
  Require(R.T.less(Stride, R.T.integer(int64_t(INT32_MAX) + 1)));
}

void dropBuffer(Run &R, Path &P, Value Owner, Value Buffer, const Site *At) {
  Resource *State = P.find(Buffer);
  const Slot Held = slotOf(Ghost::Pointer);
  if (!State || !Buffer->object() ||
      Buffer->object()->Lives != Storage::Owned ||
      State->Owner != Ownership::Ours || State->ReleasedAt ||
      (tensorAt(Buffer) && tensorAt(Buffer)->MayBeShared) ||
      llvm::any_of(P.Memory.all(), [&](const Cell &Each) {
        return Each.Held == Buffer && Each.Place->is(Held) &&
               (*Each.Place)[0] != Owner;
      }))
    return;
  State->ReleasedAt = At;
  State->ReleaseTime = R.now();
}

} // namespace cudatidy::host
